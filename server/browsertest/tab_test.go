//go:build !js

package browsertest

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var shots = flag.String("shots", "", "a folder to keep screenshots in")

// patience only ends a hang. It asserts nothing about speed.
const patience = 60 * time.Second

// The names that the design fixes, and other parts that tests look at.
const (
	field     = `textarea[aria-label="Terminal input"]`
	output    = `[role="log"][aria-label="Terminal output"]`
	prompt    = `#terminal-prompt`
	caption   = `[role="status"][aria-label="Caption"]`
	stageBox  = `.stage`
	inspector = `.inspector [role="tabpanel"]`
	slider    = `input[aria-label="Timeline"]`
)

// node selects a local node on the stage.
func node(port string) string { return `.stage [data-node="127.0.0.1:` + port + `"]` }

// tab is a browser tab. Its methods end the test when they fail.
type tab struct {
	testing.TB
	ctx context.Context
	// troubled allows errors in the console, which otherwise fail the test.
	troubled bool
}

// newTab opens a blank tab of laptop size.
func newTab(t testing.TB) *tab {
	t.Helper()
	setUp(t)
	ctx, closeTab := chromedp.NewContext(shared.browser, chromedp.WithNewWindow(true))
	p, messages, errors := &tab{TB: t, ctx: ctx}, chromedp.Console(ctx), make(chan []string)
	go func() {
		var seen []string
		for m, err := range messages {
			if err == nil && (m.IsException() || m.Type == "error") {
				seen = append(seen, m.Text)
			}
		}
		errors <- seen
	}()
	t.Cleanup(func() {
		closeTab()
		if seen := <-errors; len(seen) > 0 && !p.troubled {
			t.Errorf("errors in the console:\n%s", strings.Join(seen, "\n"))
		}
	})
	p.resize(1440, 900)
	return p
}

// visit opens the playground as a first visit finds it.
func visit(t testing.TB) *tab {
	t.Helper()
	p := newTab(t)
	p.open(serveSite(t))
	return p
}

func (p *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	p.check(chromedp.Do(ctx, steps...))
}

func (p *tab) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

// open loads a URL and waits until the wasm program has taken over.
func (p *tab) open(url string) {
	p.Helper()
	p.do(chromedp.Navigate(url))
	p.waitFor(`body[data-running]`, "")
}

// beforeLoad runs a script at the start of every page that the tab loads from now on.
func (p *tab) beforeLoad(script string) {
	_, err := chromedp.Call(p.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
	p.check(err)
}

func (p *tab) resize(width, height int64) { p.do(chromedp.EmulateViewport(width, height)) }

// prefer sets a media feature, such as prefers-color-scheme.
func (p *tab) prefer(feature, value string) {
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: feature, Value: value}}})
	p.check(err)
}

// eval runs JavaScript in which each %s stands for an argument, quoted. It awaits a promise.
func eval[T any](p *tab, script string, args ...string) T {
	p.Helper()
	quoted := make([]any, len(args))
	for i, arg := range args {
		quoted[i], _ = json.Marshal(arg)
	}
	for attempt := 1; ; attempt++ {
		result, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](fmt.Sprintf(script, quoted...), chromedp.EvalAwaitPromise))
		if err == nil || attempt == 3 || !strings.Contains(err.Error(), "navigated") { // the page may be reloading itself
			p.check(err)
			return result
		}
	}
}

// text returns the text of all that a selector finds.
func (p *tab) text(selector string) string {
	p.Helper()
	return eval[string](p, `[...document.querySelectorAll(%s)].map(e => e.matches("input, textarea") ? e.value : e.innerText ?? e.textContent).join("\n")`, selector)
}

func (p *tab) has(selector string) bool {
	return eval[bool](p, `!!document.querySelector(%s)`, selector)
}

func (p *tab) until(what string, holds func() bool) {
	p.Helper()
	for limit := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(limit) {
			p.Fatalf("gave up waiting until %s; the page says:\n%s", what, p.text("body"))
		}
	}
}

// waitFor waits until a selector finds something that holds the text.
func (p *tab) waitFor(selector, text string) {
	p.Helper()
	p.until(fmt.Sprintf("%s shows %q", selector, text), func() bool { return p.has(selector) && strings.Contains(p.text(selector), text) })
}

// middle returns the centre of the last visible element that a selector finds with this text or name.
func (p *tab) middle(selector, text string) (x, y float64) {
	p.Helper()
	var at []float64
	p.until(fmt.Sprintf("%s with %q is visible", selector, text), func() bool {
		at = eval[[]float64](p, `{
			const e = [...document.querySelectorAll(%s)].findLast(e => e.checkVisibility() && (e.textContent + e.ariaLabel).includes(%s));
			e?.scrollIntoView({block: "nearest", inline: "nearest"});
			const r = e?.getBoundingClientRect();
			r ? [r.x + r.width / 2, r.y + r.height / 2] : [];
		}`, selector, text)
		return len(at) > 0
	})
	return at[0], at[1]
}

// click clicks with the mouse, and so cannot reach what is covered. The page may move between the
// aim and the click: a click that lands elsewhere is kept from the page, and made again.
func (p *tab) click(selector, text string) {
	p.Helper()
	p.until(fmt.Sprintf("a click lands on %s with %q", selector, text), func() bool {
		x, y := p.middle(selector, text)
		eval[bool](p, `{
			window.aim?.abort();
			window.aim = new AbortController();
			addEventListener("click", click => {
				aim.hit = click.composedPath().some(e => e.matches?.(%s) && (e.textContent + e.ariaLabel).includes(%s));
				if (!aim.hit) click.stopImmediatePropagation(), click.preventDefault();
			}, {capture: true, once: true, signal: aim.signal});
			true;
		}`, selector, text)
		p.do(chromedp.MouseClickXY(x, y))
		return eval[bool](p, `!!aim.hit`)
	})
}

// choose opens a menu by its button, and picks an item.
func (p *tab) choose(button, item string) {
	p.Helper()
	p.click("button", button)
	p.click(".menu button", item)
}

// set gives a field or a slider a value.
func (p *tab) set(selector, value string) {
	p.Helper()
	eval[bool](p, `{ const e = document.querySelector(%s); e.value = %s; e.dispatchEvent(new Event("input", {bubbles: true})) }`, selector, value)
}

func (p *tab) press(key string, held ...chromedp.Modifier) {
	p.Helper()
	p.do(chromedp.KeyEvent(key, chromedp.KeyModifiers(held...)))
}

// write puts text in the terminal's field, as a keyboard or an input method would.
func (p *tab) write(text string) {
	p.Helper()
	eval[chromedp.Void](p, `document.querySelector(%s).focus()`, field)
	_, err := chromedp.Call(p.ctx, input.InsertText, input.InsertTextParams{Text: text})
	p.check(err)
}

// enter types a line without waiting for its answer.
func (p *tab) enter(line string) {
	p.Helper()
	p.write(line)
	p.press(kb.Enter)
}

// run types a line, waits for the next prompt, and returns what was printed in between.
func (p *tab) run(line string) string {
	p.Helper()
	before := len(p.text(output))
	p.enter(line)
	var printed string
	p.until(line+" has been answered", func() bool {
		// Both are read at one go, or the prompt could be of another frame than the log.
		shown := eval[struct{ Log, Prompt string }](p, `({Log: document.querySelector(%s).innerText, Prompt: document.querySelector(%s).innerText})`, output, prompt)
		var echoed bool
		_, printed, echoed = strings.Cut(shown.Log[before:], line)
		return echoed && shown.Prompt != ""
	})
	return strings.Trim(printed, "\n")
}

// expect runs a line and compares what it prints.
func (p *tab) expect(line, want string) {
	p.Helper()
	if got := p.run(line); got != want {
		p.Fatalf("%s printed\n%s\nwant\n%s", line, got, want)
	}
}

// paste pastes text into the terminal.
func (p *tab) paste(text string) {
	p.Helper()
	eval[bool](p, `{
		const clipboardData = new DataTransfer();
		clipboardData.setData("text/plain", %s);
		document.querySelector(%s).dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}));
	}`, text, field)
}

// shoot keeps a screenshot, if a folder was given for them.
func (p *tab) shoot(name string) {
	p.Helper()
	if *shots != "" {
		png, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
		p.check(err)
		p.check(os.WriteFile(filepath.Join(*shots, name+".png"), png, 0o644))
	}
}
