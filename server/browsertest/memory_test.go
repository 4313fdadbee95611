//go:build !js

package browsertest

import (
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/cdproto/heapprofiler"
	"github.com/chromedp/cdproto/memory"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

var heavy = flag.Bool("heavy", false, "run the tests of a tab's memory, which take a minute and 3 GB")

// gauges find the wasm's memory, and have Go's collector report the megabytes that stay live.
const gauges = `{
	window.gauge = {live: 0};
	const instantiate = WebAssembly.instantiate, log = console.log;
	WebAssembly.instantiate = async (...args) => gauge.instance = await instantiate(...args);
	console.log = (line, ...rest) => { gauge.live = +(/->(\d+) MB/.exec(line)?.[1] ?? gauge.live); log(line, ...rest) };
	Object.defineProperty(window, "Go", {
		set: Go => gauge.Go = class extends Go { env = {GODEBUG: "gctrace=1"} },
		get: () => gauge.Go,
	});
}`

func heavyTab(t *testing.T) *tab {
	if !*heavy {
		t.Skip("only with -heavy")
	}
	p := newTab(t)
	p.beforeLoad(gauges)
	p.open(serveSite(t))
	return p
}

// memory returns what the tab holds once its garbage is collected.
func (p *tab) memory() map[string]float64 {
	_, err := chromedp.Call(p.ctx, heapprofiler.CollectGarbage, struct{}{})
	p.check(err)
	heap, err := chromedp.Call(p.ctx, runtime.GetHeapUsage, struct{}{})
	p.check(err)
	dom, err := chromedp.Call(p.ctx, memory.GetDOMCounters, struct{}{})
	p.check(err)
	return map[string]float64{
		"Go MB": eval[float64](p, `gauge.live`), "wasm MB": eval[float64](p, `gauge.instance.exports.mem.buffer.byteLength >>> 20`),
		"JS kB": float64(int(heap.UsedSize) >> 10), "DOM nodes": float64(dom.Nodes),
	}
}

func TestEightHoursInATabTakeNoMoreMemoryThanFour(t *testing.T) {
	const quarters, slack = 32, 1.3
	p := heavyTab(t)
	p.run("lab up --set repl-backlog-size=64kb; lab app start") // the usual backlog would fill for hours
	p.choose("Auto speed", "000× faster")
	peaks := [2]map[string]float64{{}, {}}
	for quarter := range quarters {
		for minute := range 15 {
			at := time.Duration(15*quarter+minute+1) * time.Minute
			p.until(fmt.Sprint("the clock is at ", at), func() bool { return p.clock() >= at.Seconds() })
		}
		held, peak := p.memory(), peaks[2*quarter/quarters]
		t.Log(quarter+1, held)
		for unit, amount := range held {
			peak[unit] = max(peak[unit], amount)
		}
	}
	t.Logf("at most %v in the first four hours, and %v in the last", peaks[0], peaks[1])
	for unit, early := range peaks[0] {
		if early == 0 || peaks[1][unit] > slack*early {
			t.Errorf("%s are not flat", unit)
		}
	}
}

func TestATabThatRunsOutOfMemoryKeepsItsScript(t *testing.T) {
	p := heavyTab(t)
	p.expect("SET bar kept", "OK")
	p.run("exit")
	p.enter(`x=x; for i in {1..22}; do x=$x$x; done; for i in {1..600}; do (y=$x$i; sleep 1000) & sleep 0.001; done`)
	p.waitFor("dialog", "out of memory")
	t.Log(p.memory())
	p.waitFor(`dialog a[href^="#run"]`, "")
	p.click("dialog button", "Rewind")
	p.expect("redis-cli -p 7000 GET bar", `"kept"`)
}
