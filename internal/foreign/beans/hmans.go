package beans

import (
	"bytes"
	"path"
	"strings"
	"unicode"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign/yamldoc"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// hmans/beans keeps a bean in ID--SLUG.md, and has keys and words of its own.

// draft is kept as a status of its own. Deferred would also hold up the bean's children, which that tool offers.
const draft crumb.Status = "draft"

func hasHmansName(name string) bool {
	return strings.Index(name, "--") > 0 && strings.EqualFold(path.Ext(name), ".md")
}

// namedAsHmans tells the dialect of a folder that came without its settings. No slug of bn's has two hyphens in a row.
func namedAsHmans(names []string) bool {
	count := 0
	for _, name := range names {
		if hasHmansName(path.Base(name)) {
			count++
		}
	}
	return count > 0 && 2*count >= len(names)
}

// idOf returns the id in a file's name: ID--SLUG, or as in early versions ID.SLUG, ID-SLUG or ID.
func (d *dialect) idOf(stem string, front []byte) string {
	if id, _, cut := strings.Cut(stem, "--"); cut && id != "" {
		return cleanID(id)
	}
	// A title with no letters leaves no slug, and the hyphen is then the prefix's. The tool also writes the id as a comment.
	if bytes.Contains(front, []byte("\n# "+stem+"\n")) {
		return cleanID(stem)
	}
	rest, prefixed := strings.CutPrefix(stem, d.prefix)
	end := strings.IndexByte(rest, '.')
	if end <= 0 {
		end = strings.IndexByte(rest+"-", '-')
	}
	if prefixed {
		return cleanID(d.prefix + rest[:end])
	}
	return cleanID(rest[:end])
}

// cleanID makes an id usable here. The tool starts it with the name of the project's folder, spaces and all.
func cleanID(id string) string {
	return strings.TrimLeft(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '_' {
			return r
		}
		return '-'
	}, id), "._-")
}

func cleanIDs(v *yamldoc.Value) (ids []string) {
	for _, id := range v.Strings() {
		ids = append(ids, cleanID(id))
	}
	return ids
}

// setHmans is set for this dialect.
func (b *bean) setHmans(key string, v *yamldoc.Value) (used bool, err error) {
	f, word := &b.fields, strings.ToLower(strings.TrimSpace(v.Text))
	switch {
	case key == "tags", key == "labels":
		f.Labels = append(f.Labels, v.Strings()...)
	case key == "dependencies", key == "produces", key == "requires", key == "bean_type": // they hold nothing up in that tool
		return false, nil
	case key == "blocked_by":
		b.dependencies = cleanIDs(v)
	case key == "blocking":
		b.blocking = cleanIDs(v)
	case key == "parent" && v.Kind == yamldoc.Scalar:
		b.parent = cleanID(strings.TrimSpace(v.Text))
	case key == "status" && word == "todo":
		f.Status = crumb.Open
	case key == "status" && word == "backlog": // an early name
		f.Status = draft
	case key == "status" && word == "scrapped":
		f.Status, f.Resolution = crumb.Closed, crumb.Dropped
	case key == "priority" && word == "normal":
		f.Priority = event.To(crumb.DefaultPriority)
	case key == "priority" && word == "deferred":
		f.Priority = event.To(crumb.Priority(4))
	default:
		return b.set(key, v)
	}
	return true, nil
}
