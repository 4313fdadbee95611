//go:build !js

package browsertest

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// chromium is the driver of most tests.
type chromium struct{ ctx context.Context }

// newTab opens a blank tab of laptop size in Chromium.
func newTab(t testing.TB) *tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(sharedChromium(t), chromedp.WithNewWindow(true))
	p, messages, errors := &tab{TB: t, driver: chromium{ctx}, ctx: ctx}, chromedp.Console(ctx), make(chan []string)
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

func (c chromium) do(steps ...chromedp.Action[chromedp.Void]) error {
	ctx, cancel := context.WithTimeout(c.ctx, patience)
	defer cancel()
	return chromedp.Do(ctx, steps...)
}

func (c chromium) navigate(url string) error { return c.do(chromedp.Navigate(url)) }

func (c chromium) evaluate(script string, result any) error {
	for attempt := 1; ; attempt++ {
		value, err := chromedp.Run(c.ctx, chromedp.Evaluate[[]byte](script, chromedp.EvalAwaitPromise))
		if err == nil && len(value) > 0 {
			return json.Unmarshal(value, result)
		}
		if err == nil || attempt == 3 || !strings.Contains(err.Error(), "navigated") { // the page may be reloading itself
			return err
		}
	}
}

func (c chromium) clickAt(x, y float64) error { return c.do(chromedp.MouseClickXY(x, y)) }

func (c chromium) insert(text string) error {
	_, err := chromedp.Call(c.ctx, input.InsertText, input.InsertTextParams{Text: text})
	return err
}

func (c chromium) typeLine(line string) error {
	if err := c.insert(line); err != nil {
		return err
	}
	return c.do(chromedp.KeyEvent(kb.Enter))
}

func (c chromium) screenshot() ([]byte, error) {
	return chromedp.Run(c.ctx, chromedp.CaptureScreenshot())
}

// What follows works in Chromium only.

func (p *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	p.check(chromium{p.ctx}.do(steps...))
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

func (p *tab) press(key string, held ...chromedp.Modifier) {
	p.Helper()
	p.do(chromedp.KeyEvent(key, chromedp.KeyModifiers(held...)))
}

// write puts text in the terminal's field, as a keyboard or an input method would.
func (p *tab) write(text string) {
	p.Helper()
	p.focus(field)
	p.check(chromium{p.ctx}.insert(text))
}
