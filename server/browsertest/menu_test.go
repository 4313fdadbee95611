//go:build !js

package browsertest

import (
	"testing"

	"github.com/chromedp/chromedp"
)

func TestGrowingAndShrinkingByMenuAndDrag(t *testing.T) {
	p := visit(t)
	p.choose("Auto speed", "100× faster")
	p.expect("SET bar kept", "OK")
	p.choose("Cluster", "Add an empty master")
	p.click(".notice button", "Show output")
	p.waitFor(output, "[OK] New node added correctly.")
	p.run("lab wait settled")

	x, y := p.middle(`.segment[data-arg="0-5460"]`, "")
	toX, toY := p.middle(`[data-drop="127.0.0.1:7006"]`, "")
	p.do(chromedp.MouseEvent(chromedp.MousePressed, x, y, chromedp.ButtonLeft), chromedp.MouseEvent(chromedp.MouseMoved, x+20, y, chromedp.ButtonLeft),
		chromedp.MouseEvent(chromedp.MouseReleased, toX, toY, chromedp.ButtonLeft))
	p.waitFor("dialog pre", "for slot in {27")
	p.set(`dialog input[name="first"]`, "2800")
	p.set(`dialog input[name="last"]`, "2819")
	p.waitFor("dialog pre", "{2800..2819}")
	p.shoot("move-slots")
	p.click("dialog button", "Run")
	p.waitFor(`.segment[data-arg="2800-2819"]`, "")

	p.click(node("7006"), "")
	p.click(".menu button", "Remove")
	p.click("dialog button", "Run")
	p.until("the node is gone", func() bool { return !p.has(`[data-arg="127.0.0.1:7006"]`) })
	p.click(`[role="tab"]`, "Terminal 1")
	p.expect("GET bar", `"kept"`)
}
