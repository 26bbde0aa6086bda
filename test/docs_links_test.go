package test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestDocsLinksLeadSomewhere(t *testing.T) {
	for _, page := range docsPages(t, "*.md", "docs/*.md", "examples/*/README.md") {
		for _, link := range docsLinks(t, page) {
			if _, err := os.Stat(filepath.Join("..", link.file)); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if link.anchor != "" && !slices.Contains(docsAnchors(t, link.file), link.anchor) {
				t.Errorf("%s: %s has no heading for #%s", page, link.file, link.anchor)
			}
		}
	}
}

func TestReadmeLinksEveryPage(t *testing.T) {
	links := docsLinks(t, "README.md")
	for _, page := range docsPages(t, "docs/*.md") {
		if !slices.Contains(links, docsLink{file: page}) {
			t.Errorf("the README has no link to %s", page)
		}
	}
}

// docsLink is a relative link, with its file given from the top of the repository.
type docsLink struct{ file, anchor string }

func docsPages(t *testing.T, patterns ...string) (pages []string) {
	t.Helper()
	for _, pattern := range patterns {
		found, err := filepath.Glob("../" + pattern)
		check(t, err)
		if found == nil {
			t.Fatalf("no page matches %s", pattern)
		}
		for _, page := range found {
			pages = append(pages, strings.TrimPrefix(page, "../"))
		}
	}
	return pages
}

// docsProse leaves out the blocks of code, whose comments look like headings.
func docsProse(t *testing.T, page string) string {
	t.Helper()
	return regexp.MustCompile("(?ms)^```.*?^```$").ReplaceAllString(readmePage(t, page), "")
}

func docsLinks(t *testing.T, page string) (links []docsLink) {
	t.Helper()
	for _, match := range regexp.MustCompile(`\]\(([^):]+)\)`).FindAllStringSubmatch(docsProse(t, page), -1) {
		file, anchor, _ := strings.Cut(match[1], "#")
		if file == "" {
			file = filepath.Base(page)
		}
		links = append(links, docsLink{filepath.Join(filepath.Dir(page), file), anchor})
	}
	return links
}

// docsAnchors names a page's headings as GitHub does.
func docsAnchors(t *testing.T, page string) (anchors []string) {
	t.Helper()
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(docsProse(t, page), -1) {
		anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return anchors
}
