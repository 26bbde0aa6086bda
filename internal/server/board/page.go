package board

import (
	"embed"
	"io/fs"
	"net/http"
	"strings"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// page holds, in built/, what make has built from web/. Its other file lets a build go without.
//
//go:embed page
var page embed.FS

const indexFile = "page/built/index.html"

func checkPage(files fs.FS) error {
	if _, err := fs.Stat(files, indexFile); err == nil {
		return nil
	}
	text, _ := page.ReadFile("page/missing.txt") // it is committed
	message, hint, _ := strings.Cut(strings.TrimSpace(string(text)), "\n")
	return crumb.Errorf(crumb.Failure, "%s", message).WithHint("%s", hint)
}

// routePage serves the static page, which holds nothing of the project.
func routePage(mux *http.ServeMux) {
	for _, view := range []string{"{$}", "board", "issues", "graph", "timeline"} {
		mux.HandleFunc("GET /"+view, func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, page, indexFile) })
	}
	mux.HandleFunc("GET /assets/{file}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "max-age=31536000, immutable") // each name has a hash of its content
		http.ServeFileFS(w, r, page, "page/built/assets/"+r.PathValue("file"))
	})
}
