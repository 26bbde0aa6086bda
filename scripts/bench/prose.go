package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const (
	commonWords = `the a to of and in is that for it with when on not be as this should from by after before each
		test file error user request cache config client server token handler query index schema retry timeout build
		add fix remove return update parse check move validate render migrate login session payment queue worker route
		empty missing stale slow invalid nested default optional naïve → ✓`
	syllables = `ba con de ex fi gra hu in jo ka lem mor nu ob pre qui ran sto tur un vel wid xy yar ter ing tion al ly er ment sub`

	// rareWord is in a few issues of every project, and the syllables cannot spell it.
	rareWord = "zeppelin"
)

// prose makes text whose words are as unevenly common as those of real writing.
type prose struct {
	*rand.Rand
	sentences []string
}

func newProse(r *rand.Rand) *prose {
	words, parts := strings.Fields(commonWords), strings.Fields(syllables)
	for len(words) < 30_000 {
		word := ""
		for range 2 + r.IntN(3) {
			word += pick(r, parts...)
		}
		words = append(words, word)
	}
	zipf := rand.NewZipf(r, 1.1, 4, uint64(len(words)-1))
	p := &prose{Rand: r, sentences: make([]string, 40_000)}
	for i := range p.sentences {
		sentence := []string{pick(r, "Add", "Fix", "The", "When", "Check", "Move", "If", "Each", "Keep", "Split")}
		for range 5 + r.IntN(9) {
			word := words[zipf.Uint64()]
			if r.IntN(14) == 0 {
				word = fmt.Sprintf(pick(r, "%q", "`%s()`", "internal/%s.go", "%s,", "<%s>"), word)
			}
			sentence = append(sentence, word)
		}
		p.sentences[i] = strings.Join(sentence, " ")
	}
	return p
}

func (p *prose) line() string { return pick(p.Rand, p.sentences...) }

// text returns Markdown of about size bytes.
func (p *prose) text(size int) string {
	var b strings.Builder
	for size = size/2 + p.IntN(size); ; {
		b.WriteString(p.line())
		if b.Len() >= size {
			return b.String() + "."
		}
		b.WriteString(pick(p.Rand, ". ", ". ", ". ", ".\n\n", ":\n- ", ".\n- "))
	}
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }
