//go:build !js

package browsertest

import (
	"bytes"
	"io/fs"
	"testing"

	"github.com/andybalholm/brotli"
)

// maxFirstVisit is the budget with gzip, which is a little above the size reached. See docs/performance.md.
const maxFirstVisit = 3_400_000

// The files that are needed for the first picture, and for a first visit.
var (
	pictureFiles = []string{"index.html", "style.*.css"}
	visitFiles   = append([]string{"loader.*.js", "icon.*.svg", "slotlab.*.wasm"}, pictureFiles...)
)

// siteFile returns the content of the one built file that matches a pattern.
func siteFile(t testing.TB, pattern string) []byte {
	t.Helper()
	names, _ := fs.Glob(siteFiles(t), pattern)
	if len(names) != 1 {
		t.Fatalf("%s matches %q", pattern, names)
	}
	content, err := fs.ReadFile(siteFiles(t), names[0])
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func gzipSize(t testing.TB, patterns ...string) (size int) {
	for _, pattern := range patterns {
		size += len(siteFile(t, pattern+".gz"))
	}
	return size
}

// brotliSize compresses as `make release` does.
func brotliSize(t testing.TB, patterns ...string) int {
	var packed bytes.Buffer
	for _, pattern := range patterns {
		w := brotli.NewWriterOptions(&packed, brotli.WriterOptions{Quality: brotli.BestCompression, LGWin: 24})
		_, _ = w.Write(siteFile(t, pattern)) // memory does not fail
		_ = w.Close()
	}
	return packed.Len()
}

func TestTheDownloadsStaySmall(t *testing.T) {
	if size := gzipSize(t, pictureFiles...); size > 40_000 {
		t.Errorf("the first picture takes %d bytes", size)
	}
	if size := gzipSize(t, visitFiles...); size > maxFirstVisit {
		t.Errorf("a first visit takes %d bytes, more than %d", size, maxFirstVisit)
	}
}

func BenchmarkFirstPicture(b *testing.B) {
	report(b, figures{"gzip-kB": float64(gzipSize(b, pictureFiles...)) / 1e3})
}

func BenchmarkFirstVisit(b *testing.B) {
	report(b, figures{"gzip-MB": float64(gzipSize(b, visitFiles...)) / 1e6, "brotli-MB": float64(brotliSize(b, visitFiles...)) / 1e6})
}
