//go:build !js

package browsertest

import (
	"encoding/base64"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"golang.org/x/text/encoding/unicode"

	"github.com/slotlab/slotlab/server/site"
)

// stored waits until IndexedDB holds a run with this text.
func (p *tab) stored(text string) {
	p.Helper()
	p.until(text+" is stored", func() bool {
		return eval[bool](p, `new Promise(resolve => indexedDB.open("slotlab").onsuccess = ({target: {result: db}}) =>
			db.transaction("texts").objectStore("texts").getAll(IDBKeyRange.lowerBound("run")).onsuccess = ({target}) => resolve(target.result.join().includes(%s)))`, text)
	})
}

func TestTwoTabsKeepTheirRunsOfflineUnderASubPath(t *testing.T) {
	var offline atomic.Bool
	files := http.StripPrefix("/deep/down", http.FileServerFS(siteFiles(t)))
	url := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if w.Header().Set("Cache-Control", "no-store"); offline.Load() {
			panic(http.ErrAbortHandler)
		}
		files.ServeHTTP(w, r)
	})) + "deep/down/"
	first, second := newTab(t), newTab(t)
	first.open(url)
	first.expect("SET bar 1", "OK")
	first.stored("SET bar 1")
	first.until("the build is kept", func() bool { return eval[bool](first, `!!navigator.serviceWorker.controller`) })
	offline.Store(true)
	second.open(url)
	second.waitFor(output, "SET bar 1")
	first.expect("APPEND bar 2", "(integer) 2")
	second.expect("APPEND bar 3", "(integer) 2")
	second.stored("APPEND bar 3")
	first.do(chromedp.Reload())
	first.waitFor("body[data-running] "+output, "APPEND bar 2")
	first.expect("GET bar", `"12"`)

	first.choose("More", "Saved work")
	_, before := first.middle(".saves button", "Download this run")
	first.set(".saves input", markup)
	first.click(".saves button", "Save")
	first.waitFor(".saves section:first-child li", markup)
	if _, after := first.middle(".saves button", "Download this run"); after != before {
		t.Errorf("the list moved a button from %v to %v", before, after)
	}
	first.review("saved-work")
	second.drop("run.txt", first.download("Download this run"))
	second.waitFor(output, `"12"`)

	second.drop("latin-1.txt", []byte("$ echo\n$ echo caf\xe9"))
	second.waitFor(".banner", "line 2: this is not UTF-8")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte("$ echo café\r\n"))
	second.check(err)
	second.drop("powershell.txt", utf16)
	second.waitFor(output, "$ echo café\ncafé")
}

// drop drops a file on the page.
func (p *tab) drop(name string, content []byte) {
	eval[bool](p, `{
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([Uint8Array.from(atob(%s), c => c.charCodeAt())], %s));
		document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
	}`, base64.StdEncoding.EncodeToString(content), name)
}

// A page of another build stands for a deployment that is half-way through.
func TestAMixedBuildIsNotKept(t *testing.T) {
	files := site.Handler(siteFiles(t))
	p := newTab(t)
	p.troubled = true
	p.do(chromedp.Navigate(serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/embed.html" {
			_, _ = w.Write([]byte(`<!doctype html><body data-build="another">`))
		} else {
			files.ServeHTTP(w, r)
		}
	})) + "embed.html"))
	outcome := eval[string](p, `navigator.serviceWorker.register("sw.js")
		.then(({installing: worker}) => new Promise(resolve => worker.onstatechange = () => resolve(worker.state)))
		.then(async state => state + (await caches.keys()).length)`)
	if outcome != "redundant0" {
		t.Errorf("the worker's state and its number of caches are %s", outcome)
	}
}

func TestFullStorageIsReportedOnce(t *testing.T) {
	p := newTab(t)
	p.beforeLoad(`{ const put = IDBObjectStore.prototype.put; IDBObjectStore.prototype.put = function(...args) {
		const request = put.apply(this, args);
		Object.defineProperty(this.transaction, "error", {value: new DOMException("full", "QuotaExceededError")});
		request.addEventListener("success", () => { this.transaction.abort(); window.refused = (window.refused ?? 0) + 1 });
		return request;
	}}`)
	p.open(serveSite(t))
	p.expect("SET bar 1", "OK")
	p.waitFor(".notice", "Nothing is being saved")
	p.click(".notice button", "Dismiss")
	before := eval[int](p, `refused`)
	p.expect("GET bar", `"1"`)
	p.until("more has been refused", func() bool { return eval[int](p, `refused`) > before+1 })
	if p.has(".notice") {
		t.Error("it was said again")
	}
}
