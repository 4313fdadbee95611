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

// driver is what a tab needs of its browser.
type driver interface {
	navigate(url string) error
	// evaluate awaits the value of a script's last statement, and decodes it into result.
	evaluate(script string, result any) error
	clickAt(x, y float64) error
	// typeLine types into what has the focus, and presses Enter.
	typeLine(line string) error
	screenshot() (png []byte, err error)
}

// tab is a browser tab. Its methods end the test when they fail.
type tab struct {
	testing.TB
	driver driver
	// ctx is nil outside Chromium.
	ctx context.Context
	// troubled allows errors in the console, which otherwise fail the test.
	troubled bool
}

// visit opens the playground as a first visit finds it.
func visit(t testing.TB) *tab {
	t.Helper()
	p := newTab(t)
	p.open(serveSite(t))
	return p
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
	p.check(p.driver.navigate(url))
	p.waitFor(`body[data-running]`, "")
}

// eval runs JavaScript in which each %s stands for an argument, quoted. It awaits a promise.
func eval[T any](p *tab, script string, args ...string) (result T) {
	p.Helper()
	quoted := make([]any, len(args))
	for i, arg := range args {
		quoted[i], _ = json.Marshal(arg)
	}
	p.check(p.driver.evaluate(fmt.Sprintf(script, quoted...), &result))
	return result
}

// textOf is a JavaScript function of a selector. innerText would leave out a terminal's lines that are off the screen.
const textOf = `(selector => [...document.querySelectorAll(selector)].flatMap(e =>
	e.matches('[role="log"]') ? [...e.querySelectorAll(".line")].map(line => line.textContent) :
	e.matches("input, textarea") ? e.value : e.innerText ?? e.textContent).join("\n"))`

// text returns the text of all that a selector finds.
func (p *tab) text(selector string) string {
	p.Helper()
	return eval[string](p, textOf+`(%s)`, selector)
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
		p.check(p.driver.clickAt(x, y))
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

func (p *tab) focus(selector string) {
	eval[struct{}](p, `document.querySelector(%s).focus()`, selector)
}

// enter types a line without waiting for its answer.
func (p *tab) enter(line string) {
	p.Helper()
	p.focus(field)
	p.check(p.driver.typeLine(line))
}

// run types a line, waits for the next prompt, and returns what was printed in between.
func (p *tab) run(line string) string {
	p.Helper()
	before := len(p.text(output))
	p.enter(line)
	var printed string
	p.until(line+" has been answered", func() bool {
		// Both are read at one go, or the prompt could be of another frame than the log.
		shown := eval[struct{ Log, Prompt string }](p, `({Log: `+textOf+`(%s), Prompt: `+textOf+`(%s)})`, output, prompt)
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
		png, err := p.driver.screenshot()
		p.check(err)
		p.check(os.WriteFile(filepath.Join(*shots, name+".png"), png, 0o644))
	}
}
