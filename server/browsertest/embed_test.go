//go:build !js

package browsertest

import (
	"html"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/domsnapshot"
	"github.com/chromedp/chromedp"
)

func TestAnArticleWithThreeEmbeds(t *testing.T) {
	var downloads atomic.Int32
	playground := withWasm(t, func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		downloads.Add(1)
		w.Header().Set("Cache-Control", "no-store")
		http.FileServerFS(siteFiles(t)).ServeHTTP(w, r)
	})
	cluster := func(attributes, text string) string {
		return `<slotlab-cluster ` + attributes + `><pre>` + html.EscapeString(text) + `</pre></slotlab-cluster><p>More prose.</p>`
	}
	article := `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><script src="` + playground + `embed.js" async></script>
		<body style="max-width: 720px; margin: auto"><input autofocus>` +
		cluster("", "\n    127.0.0.1:7000> SET foo '"+markup+"'\n    OK\n") +
		cluster(`panels="stage" height="380" theme="dark"`, "$ lab up\n$ lab crash 7002\n$ lab wait master 7005") +
		`<div style="height: 3000px"></div>` + cluster(`panels="terminal inspector" height="300"`, "$ redis-cli -p 7000 GET foo")
	p := newTab(t)
	p.resize(900, 1100)
	p.do(chromedp.Navigate(serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(article)) }))))
	live := func(n int) func() bool {
		return func() bool { return eval[int](p, `document.querySelectorAll("iframe:not([inert])").length`) == n }
	}
	p.until("two clusters run", live(2))
	if p.text("slotlab-cluster:last-of-type") != "$ redis-cli -p 7000 GET foo" || !p.has("input:focus") || eval[int](p, `scrollY`) != 0 {
		t.Error("an embed started early, or took the focus or the scroll")
	}
	p.untilAFrameShows("Redirected to slot [12182]")
	p.untilAFrameShows("lab wait master 7005")
	p.shoot("article")
	eval[chromedp.Void](p, `scrollTo(0, document.body.scrollHeight)`)
	p.until("three clusters run", live(3))
	p.untilAFrameShows("(error) MOVED 12182")
	p.shoot("article-end")
	if downloads.Load() != 1 || !p.has("input:focus") {
		t.Errorf("the wasm was downloaded %d times", downloads.Load())
	}
}

// untilAFrameShows looks into frames of other origins, which a script in the page cannot.
func (p *tab) untilAFrameShows(text string) {
	p.Helper()
	p.until("a frame shows "+text, func() bool {
		snapshot, err := chromedp.Call(p.ctx, domsnapshot.CaptureSnapshot, domsnapshot.CaptureSnapshotParams{ComputedStyles: []string{}})
		p.check(err)
		return slices.ContainsFunc(snapshot.Strings, func(s string) bool { return strings.Contains(s, text) && !strings.Contains(s, "\n") })
	})
}
