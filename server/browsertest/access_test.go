//go:build !js

package browsertest

import (
	"os"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/slotlab/slotlab/server/testenv"
)

// audit fails the test for each violation of WCAG A or AA that axe-core finds on the screen.
func (p *tab) audit(screen string) {
	p.Helper()
	if !eval[bool](p, `"axe" in window`) {
		axe, err := os.ReadFile(os.Getenv("AXE_CORE"))
		if err != nil {
			testenv.Missing(p, "axe-core (AXE_CORE)")
		}
		p.do(chromedp.Evaluate[chromedp.Void](string(axe)))
	}
	for _, violation := range eval[[]string](p, `
		Promise.allSettled(document.getAnimations().filter(a => a.effect.getTiming().iterations == 1).map(a => a.finished))
			.then(() => axe.run({preload: false, resultTypes: ["violations"], runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}))
			.then(r => r.violations.flatMap(v => v.nodes.map(n => v.id + ": " + n.html.slice(0, 200) + "\n" + n.failureSummary)))`) {
		p.Errorf("%s: %s", screen, violation)
	}
	if eval[bool](p, `document.documentElement.scrollWidth > innerWidth`) {
		p.Errorf("%s is wider than the window", screen)
	}
	p.shoot(screen)
}

// review is an audit in a test of its own, so that the rest goes on where axe-core is missing.
func (p *tab) review(screen string) {
	p.TB.(*testing.T).Run(screen, func(t *testing.T) { (&tab{TB: t, driver: p.driver, ctx: p.ctx}).audit(screen) })
}

func TestAccessibility(t *testing.T) {
	p := visit(t)
	p.click("button", "Pause")
	p.audit("first-visit")
	p.run("SET foo bar")
	p.click(".line", "Redirected")
	p.audit("why")
	p.click(node("7001"), "")
	p.audit("node-menu")
	p.click(".menu button", "Partition the network")
	p.audit("dialog")
	p.press(kb.Escape)
	for _, name := range []string{"Keys", "Sequence", "Log", "Writes"} {
		p.click(`[role="tab"]`, name)
		p.audit("inspector-" + name)
	}
	p.prefer("prefers-color-scheme", "dark")
	p.run("lab crash 7001")
	p.run("lab wait master 7004")
	p.click(".mark", "")
	p.settle()
	p.audit("dark")
	p.resize(360, 740)
	p.audit("phone-why")
	p.prefer("prefers-color-scheme", "light")
	p.click(`.panes [role="tab"]`, "Terminal")
	p.audit("phone")
}

func TestMenusWorkByKeyboard(t *testing.T) {
	p := visit(t)
	p.focus(node("7002"))
	p.press(kb.Enter)
	p.press(kb.ArrowDown)
	p.waitFor(".menu :focus", "Pause")
	p.press(kb.ArrowUp)
	p.press(kb.Enter)
	p.waitFor(caption, ":7002 crashed")
	p.waitFor(node("7002")+":focus", "")
}
