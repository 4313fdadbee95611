//go:build !js

package browsertest

import (
	"bytes"
	"encoding/base64"
	"html"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/domsnapshot"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"golang.org/x/text/encoding/unicode"

	"github.com/slotlab/slotlab/core/lab"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/server/site"
)

const (
	linkField = `.share input[aria-label="Link"]`
	// markup would show in the console if it ever became HTML, since the page's policy forbids it.
	markup = `<img src=x onerror=alert(1)></svg>&amp;`
)

// share opens the Share dialog and returns the fragment of its link, with the #.
func (p *tab) share() string {
	p.Helper()
	p.click("#share", "")
	return p.sharedFragment()
}

func (p *tab) sharedFragment() string {
	p.Helper()
	p.waitFor(".share button.qr:enabled", "")
	link := p.text(linkField)
	return link[strings.Index(link, "#"):]
}

// follow changes the fragment, as pasting a link into the address bar does.
func (p *tab) follow(fragment string) { eval[string](p, `location.hash = %s`, fragment) }

func fragmentOf(t *testing.T, text string) string {
	packed, err := scenario.Pack(text)
	if err != nil {
		t.Fatal(err)
	}
	return "#run1." + packed
}

// download clicks a button and returns the file that it offers.
func (p *tab) download(button string) []byte {
	p.Helper()
	eval[bool](p, `{
		window.offered = new Promise(resolve => URL.createObjectURL = blob => (resolve(blob), ""));
		HTMLAnchorElement.prototype.click = () => {};
		true
	}`)
	p.click("dialog button", button)
	content, err := base64.StdEncoding.DecodeString(eval[string](p, `offered.then(blob => blob.bytes()).then(bytes => btoa(Array.from(bytes, b => String.fromCharCode(b)).join("")))`))
	p.check(err)
	if *shots != "" {
		p.check(os.WriteFile(filepath.Join(*shots, strings.ToLower(strings.ReplaceAll(button, ": ", "."))), content, 0o644))
	}
	return content
}

// transcript returns what `slotlab run` prints for a link, without its settings, and the digest.
func transcript(t *testing.T, link string) (string, *scenario.Script, uint64) {
	script, err := scenario.ParseLink(link)
	if err != nil {
		t.Fatal(err)
	}
	world := lab.New(script.Seed)
	defer world.Close()
	run, played, err := world.Rehearse(script, func() {})
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for line := range strings.Lines(played.Text()) {
		if !strings.HasPrefix(line, "@ ") {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, ""), script, run.Digest
}

func TestALinkMadeDuringAFailover(t *testing.T) {
	author := visit(t)
	author.run(`SET '` + markup + `' '` + markup + `'`)
	author.run(`GET '` + markup + `'`)
	author.run("lab crash 7002")
	author.waitFor(".mark", "FAIL")
	author.share()
	author.set(`.share input[aria-label^="Title"]`, "Title "+markup)
	author.click(`.share [role="tab"]`, "Captions")
	author.set(`.share label:last-child input`, "Caption "+markup)
	fragment := author.sharedFragment()
	author.review("share-captions")
	author.click(`.share [role="tab"]`, "Export")
	if text := string(author.download("Terminal: TXT")); !strings.Contains(text, `"`+markup+`"`) {
		t.Errorf("the terminal was exported as\n%s", text)
	}
	for _, subject := range []string{"Stage", "Sequence diagram"} {
		if size, err := png.DecodeConfig(bytes.NewReader(author.download(subject + ": PNG"))); err != nil || size.Width < 700 {
			t.Errorf("%s as PNG: %+v, error %v", subject, size, err)
		}
	}
	const frame = `.stage .board, .stage .trail, .caption, .narration, .clock, ` + output

	// Another port is another origin, whose storage is as empty as a fresh profile's.
	reader := newTab(t)
	reader.open(serveSite(t) + fragment)
	if again := reader.share(); again != fragment || reader.text(frame) != author.text(frame) || reader.has(".banner, img") {
		t.Errorf("the link shows\n%s\nin place of\n%s", reader.text(frame), author.text(frame))
	}
	reader.review("share")
	reader.press(kb.Escape)
	reader.waitFor(".guide h2", "Title "+markup)
	reader.waitFor(".narration", "Caption "+markup)
	reader.review("link")
	if printed, script, digest := transcript(t, fragment); printed != reader.text(output)+"\n" || digest != script.Digest {
		t.Errorf("natively the digest is %x, not %x, and the transcript\n%s", digest, script.Digest, printed)
	}
}

func TestAStrangersLinks(t *testing.T) {
	p := visit(t)
	p.expect("SET bar mine", "OK")
	good := fragmentOf(t, "$ lab up\n$ echo a few more words")
	for _, bad := range [][2]string{
		{good[:len(good)-8], "cut short"}, {good[:len(good)-5] + "AAAAA", "damaged"}, {"#run1." + strings.Repeat("A", scenario.MaxLink+1), "too large"},
	} {
		// Listeners run in order, so the refusal must be there by the end of the page's own.
		said := eval[string](p, `new Promise(resolve => {
			const began = performance.now();
			addEventListener("hashchange", () => resolve(document.querySelector(".banner")?.innerText + " " + Math.round(performance.now() - began) + " ms"), {once: true});
			location.hash = %s;
		})`, bad[0])
		if t.Log(said); !strings.Contains(said, bad[1]) {
			t.Errorf("want %q", bad[1])
		}
	}
	p.follow(fragmentOf(t, "@ playhead 600000\n@ 0\n$ lab up --masters 20"))
	p.click(".banner button", "Stop")
	p.waitFor(".banner", "Stopped")
	p.shoot("stopped")
	p.click("button", "Back to my work")
	p.waitFor(output, "SET bar mine")
}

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

// smallestText returns the size on the screen of the smallest visible text, in pixels.
func (p *tab) smallestText() float64 {
	return eval[float64](p, `Math.min(...[...document.querySelectorAll("#page *")]
		.filter(e => e.checkVisibility() && !e.matches("title") && [...e.childNodes].some(n => n.nodeType == Node.TEXT_NODE && n.data.trim()))
		.map(e => parseFloat(getComputedStyle(e).fontSize) * (e.getScreenCTM?.().a ?? 1)))`)
}

func TestPresenting(t *testing.T) {
	p := newTab(t)
	p.resize(1280, 720)
	p.open(serveSite(t) + fragmentOf(t, "$ lab up\n@ caption Ask the wrong node.\n$ redis-cli -c -p 7000 GET foo") + "&present")
	p.until("the story has been stepped to MOVED", func() bool {
		p.press(kb.PageDown)
		p.settle()
		return strings.Contains(p.text(caption), "does not own")
	})
	p.review("presenter")
	if size := p.smallestText(); size < 23.99 {
		t.Errorf("the smallest text is %.1f px", size)
	}
	p.press(kb.Home)
	p.waitFor(caption, "The cluster is up")
	p.press(kb.Escape)
	p.waitFor(".app:not(.presenter)", "")
}

// review is an audit in a test of its own, so that the rest goes on where axe-core is missing.
func (p *tab) review(screen string) {
	p.TB.(*testing.T).Run(screen, func(t *testing.T) { (&tab{TB: t, driver: p.driver, ctx: p.ctx}).audit(screen) })
}
