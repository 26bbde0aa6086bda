package main

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/codec"
)

// check says what is wrong with a command's output.
type check func(out []byte) error

// has wants each of the pieces, spelt as in compact JSON.
func has(pieces ...string) check {
	return func(out []byte) error {
		for _, piece := range pieces {
			if !bytes.Contains(out, []byte(piece)) {
				return fmt.Errorf("the answer lacks %s: %.200s", piece, out)
			}
		}
		return nil
	}
}

// pair spells a member of a JSON object.
func pair(key string, value any) string { return fmt.Sprintf("%q:%s", key, marshal(value)) }

// idsIn returns the id of each item of a JSON array.
func idsIn(out []byte) ([]string, error) {
	type item struct {
		ID any `json:"id"`
	}
	var items []item
	if err := codec.Unmarshal(out, &items); err != nil {
		return nil, fmt.Errorf("the answer %w: %.200s", err, out)
	}
	return names(items, func(i item) string { id, _ := i.ID.(string); return id }), nil
}

// idsThat wants an array whose ids pass a test, which want describes.
func idsThat(want string, ok func([]string) bool) check {
	return func(out []byte) error {
		got, err := idsIn(out)
		if err == nil && !ok(got) {
			err = fmt.Errorf("the answer should have %.200s, and has %d: %.200s", want, len(got), fmt.Sprint(got))
		}
		return err
	}
}

func items(n int) check {
	return idsThat(fmt.Sprint(n, " items"), func(got []string) bool { return len(got) == n })
}

func inOrder(ids []string) check {
	return idsThat(fmt.Sprint(ids), func(got []string) bool { return slices.Equal(got, ids) })
}

func including(ids []string) check {
	return idsThat(fmt.Sprint("all of ", ids), func(got []string) bool {
		slices.Sort(got)
		return !slices.ContainsFunc(ids, func(id string) bool { _, found := slices.BinarySearch(got, id); return !found })
	})
}

func lines(n int) check {
	return func(out []byte) error {
		if got := bytes.Count(out, []byte("\n")); got != n {
			return fmt.Errorf("the answer should have %d lines, and has %d", n, got)
		}
		return nil
	}
}
