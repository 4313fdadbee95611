//go:build !js

package browsertest

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func (p *tab) wantDraft(want string) {
	p.Helper()
	if got := p.text(field); got != want {
		p.Fatalf("the field holds %q, want %q", got, want)
	}
}

func TestTerminalComfort(t *testing.T) {
	url, p := serveSite(t), newTab(t)
	p.open(url)
	p.press("CLUSTER KEYS" + kb.Tab)
	p.wantDraft("CLUSTER KEYSLOT ")
	p.waitFor(".terminal .hint", "key")
	p.press("c", chromedp.ModifierCtrl)
	p.wantDraft("")

	// Enter ends a composition without entering the line.
	p.write("SET {bar}")
	_, err := chromedp.Call(p.ctx, input.ImeSetComposition, input.ImeSetCompositionParams{Text: "ming", SelectionStart: 4, SelectionEnd: 4})
	p.check(err)
	eval[bool](p, `document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", isComposing: true, bubbles: true}))`)
	p.write("名")
	p.wantDraft("SET {bar}名")
	p.enter(" <b>1</b>")
	p.waitFor(output, "SET {bar}名 <b>1</b>\nOK")

	p.enter("BLPOP {bar}list 0")
	p.waitFor(caption, "waits")
	p.press("c", chromedp.ModifierCtrl)
	p.waitFor(prompt, "$")
	p.press("l", chromedp.ModifierCtrl)
	if got := p.text(output); got != "" {
		t.Errorf("after Ctrl-L the log holds %q", got)
	}

	// Typing brings a terminal that was scrolled back all the way to its end, where it follows new lines.
	const scroller = `document.querySelector(".terminal .scroll").scrollTop`
	p.run("seq 200")
	eval[float64](p, scroller+" = -2000")
	p.run("seq 3")
	p.until("the terminal is at its end", func() bool { return eval[float64](p, scroller) > -1 })

	p.click("button", "New terminal")
	p.expect("redis-cli -p 7000 DBSIZE", "(integer) 1")
	p.waitFor(stageBox, "Terminal 2")
	p.run("redis-cli -a hunter2 -p 7000 PING")

	p.open(url)
	p.until("the history is back", func() bool {
		p.press(kb.ArrowUp)
		return p.text(field) != ""
	})
	p.wantDraft("redis-cli -p 7000 DBSIZE")
}

func TestPastingATutorial(t *testing.T) {
	p := visit(t)
	p.paste("$ redis-cli –c -p 7001\r\n127.0.0.1:7001> SET foo “hello there”\r\nOK\r\n127.0.0.1:7002> GET foo  # read it\r\n\"hello there\"\r\n")
	p.waitFor(output, "> GET foo\n\"hello there\"")
	p.waitFor("#terminal-repairs", "“hello there”")
	if strings.Contains(p.text(output), "error") {
		t.Errorf("output was run as a command:\n%s", p.text(output))
	}
	p.shoot("paste")

	p.choose("Auto speed", "10× faster")
	p.run("redis-cli --cluster create 10.0.0.1:7000 10.0.0.2:7000 10.0.0.3:7000 --cluster-yes")
	p.shoot("advice")
	p.click("#terminal-advice button", "run it again")
	p.waitFor(output, "[OK] All 16384 slots covered.")
}
