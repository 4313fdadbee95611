//go:build !js

package browsertest

import (
	"bytes"
	"encoding/base64"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/slotlab/slotlab/core/lab"
	"github.com/slotlab/slotlab/core/scenario"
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
