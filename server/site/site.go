// Package site serves the playground, which is a folder of static files.
package site

import (
	"embed"
	"errors"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"regexp"
	"strings"
)

//go:embed all:built
var built embed.FS

// ErrNotBuilt says that this binary was compiled before the site was.
var ErrNotBuilt = errors.New("this binary was built without the playground: run `make build` and use bin/slotlab")

// Embedded returns the site that was built into this binary.
func Embedded() (fs.FS, error) {
	if _, err := fs.Stat(built, "built/index.html"); err != nil {
		return nil, ErrNotBuilt
	}
	return fs.Sub(built, "built")
}

// hashed matches the name of a file that is named after its content, and so never changes.
var hashed = regexp.MustCompile(`\.[0-9a-f]{12}\.\w+$`)

// encodings are the compressed copies that may lie beside a file, best first.
var encodings = []struct{ name, suffix string }{{"br", ".br"}, {"gzip", ".gz"}}

// Handler serves a built site, compressed where the browser accepts that.
func Handler(files fs.FS) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		name := r.URL.Path[1:]
		if name == "" {
			name = "index.html"
		}
		if !exists(files, name) {
			http.NotFound(w, r)
			return
		}
		describe(w.Header(), name)
		http.ServeFileFS(w, r, files, name+encode(w.Header(), r, files, name))
	})
	return mux
}

func exists(files fs.FS, name string) bool {
	info, err := fs.Stat(files, name)
	return err == nil && !info.IsDir()
}

func describe(header http.Header, name string) {
	header.Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Vary", "Accept-Encoding")
	header.Set("Cache-Control", "no-cache")
	if hashed.MatchString(name) {
		header.Set("Cache-Control", "public, max-age=31536000, immutable")
	}
}

// encode picks a compressed copy of the file, announces it and returns its suffix.
func encode(header http.Header, r *http.Request, files fs.FS, name string) string {
	for _, e := range encodings {
		if accepts(r, e.name) && exists(files, name+e.suffix) {
			header.Set("Content-Encoding", e.name)
			return e.suffix
		}
	}
	return ""
}

func accepts(r *http.Request, encoding string) bool {
	for offer := range strings.SplitSeq(r.Header.Get("Accept-Encoding"), ",") {
		name, weight, weighted := strings.Cut(strings.ReplaceAll(offer, " ", ""), ";q=")
		if name == encoding {
			return !weighted || strings.Trim(weight, "0.") != ""
		}
	}
	return false
}
