package site

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"
)

func TestHandler(t *testing.T) {
	const wasm = "slotlab.0123456789ab.wasm"
	handler := Handler(fstest.MapFS{
		"index.html": {Data: []byte("page")}, "index.html.gz": {Data: []byte("page in gzip")},
		wasm: {Data: []byte("code")}, wasm + ".gz": {Data: []byte("code in gzip")}, wasm + ".br": {Data: []byte("code in brotli")},
		"folder/file": {},
	})
	for _, c := range []struct{ path, accept, body, encoding, kind, cache string }{
		{"/", "", "page", "", "text/html", "no-cache"},
		{"/", "br, gzip", "page in gzip", "gzip", "text/html", "no-cache"},
		{"/" + wasm, "gzip, deflate, br", "code in brotli", "br", "application/wasm", "immutable"},
		{"/" + wasm, "gzip;q=0.5, br;q=0.0", "code in gzip", "gzip", "application/wasm", "immutable"},
		{"/missing", "gzip", "404 page not found\n", "", "text/plain", ""},
		{"/folder", "", "404 page not found\n", "", "text/plain", ""},
	} {
		request, response := httptest.NewRequest(http.MethodGet, c.path, nil), httptest.NewRecorder()
		request.Header.Set("Accept-Encoding", c.accept)
		handler.ServeHTTP(response, request)
		header := response.Header()
		if response.Body.String() != c.body || header.Get("Content-Encoding") != c.encoding ||
			!strings.HasPrefix(header.Get("Content-Type"), c.kind) || !strings.HasSuffix(header.Get("Cache-Control"), c.cache) {
			t.Errorf("%+v: got %q with %v", c, response.Body, header)
		}
	}
}
