//go:build !js

package browsertest

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/slotlab/slotlab/server/site"
)

// withWasm serves the site, but leaves requests for the wasm to another handler.
func withWasm(t *testing.T, wasm func(w http.ResponseWriter, r *http.Request, site http.Handler)) string {
	files := site.Handler(siteFiles(t))
	return serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".wasm") {
			wasm(w, r, files)
		} else {
			files.ServeHTTP(w, r)
		}
	}))
}

func TestTheFirstPictureComesBeforeTheWasmAndKeepsTyping(t *testing.T) {
	arrive := make(chan struct{}, 1)
	url := withWasm(t, func(w http.ResponseWriter, r *http.Request, site http.Handler) {
		select {
		case <-arrive:
			site.ServeHTTP(w, r)
		case <-r.Context().Done():
		}
	})
	p := newTab(t)
	eval[string](p, `location.href = %s`, url)
	p.until("the page has loaded", func() bool {
		loaded, _ := chromedp.Run(p.ctx, chromedp.Evaluate[bool](`!!document.querySelector("textarea") && document.readyState != "loading"`))
		return loaded
	})
	p.waitFor(stageBox, "7005")
	p.waitFor(output, "$ redis-cli -c -p 7000")
	p.shoot("first-picture")
	p.enter("SET bar early")
	p.write("GET b")
	arrive <- struct{}{}
	p.waitFor(output, "127.0.0.1:7000> SET bar early\nOK")
	if got := p.text(field); got != "GET b" {
		t.Errorf("the field holds %q", got)
	}
}

func TestThePageSaysWhyTheWasmFailed(t *testing.T) {
	for want, wasm := range map[string]http.HandlerFunc{
		"could not download its engine": http.NotFound,
		"could not start its engine":    func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>")) },
	} {
		p := newTab(t)
		p.troubled = true
		p.do(chromedp.Navigate(withWasm(t, func(w http.ResponseWriter, r *http.Request, _ http.Handler) { wasm(w, r) })))
		p.waitFor(`[role="alert"]:not([hidden])`, want)
	}
}

func TestASubPathWithStorageDenied(t *testing.T) {
	p := newTab(t)
	p.beforeLoad(`Object.defineProperty(window, "indexedDB", {get() { throw new DOMException("denied", "SecurityError") }})`)
	p.open(serve(t, http.StripPrefix("/deep/down", http.FileServerFS(siteFiles(t)))) + "deep/down/")
	p.expect("SET bar 1", "OK")
}
