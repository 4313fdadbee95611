//go:build !js

package browsertest

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/cdproto/profiler"
	"github.com/chromedp/chromedp"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/scenario"
)

var profiles = flag.String("profiles", "", "a folder to keep each benchmark's CPU profile in, for Chromium's developer tools")

// span is how long a steady state is watched.
const span = 3 * time.Second

// figures are results by their units.
type figures map[string]float64

// report leaves out ns/op, which would time the setting up.
func report(b *testing.B, all figures) {
	b.ReportMetric(0, "ns/op")
	for unit, value := range all {
		b.ReportMetric(value, unit)
	}
}

// instruments count the frames that the page asks for and the tasks of over 50 ms, and find its memory.
const instruments = `{
	window.meter = {frames: 0, long: []};
	const request = requestAnimationFrame, instantiate = WebAssembly.instantiate;
	window.requestAnimationFrame = f => request(stamp => { meter.frames++; f(stamp) });
	WebAssembly.instantiate = async (...args) => meter.instance = await instantiate(...args);
	new PerformanceObserver(list => meter.long.push(...list.getEntries().map(e => e.duration))).observe({type: "longtask"});
}`

// bench opens the playground with instruments, in real time, and runs some lines.
func bench(b *testing.B, lines ...string) *tab {
	p := newTab(b)
	p.beforeLoad(instruments)
	p.open(serveSite(b))
	_, err := chromedp.Call(p.ctx, performance.Enable, performance.EnableParams{TimeDomain: "threadTicks"})
	p.check(err)
	p.choose("Auto speed", "Real time")
	for _, line := range lines {
		p.run(line)
	}
	return p
}

// cost is what some work took.
type cost struct {
	// cpu is the time of the page's thread, and virtual that of the world.
	wall, cpu, virtual, frames float64
	// long are the tasks of over 50 ms.
	long []float64
}

// measure returns the cost of some work, in seconds.
func (p *tab) measure(work func()) cost {
	defer p.profile()()
	eval[int](p, `meter.long = [], meter.frames = 0`)
	start, cpu, virtual := time.Now(), p.threadTime(), p.clock()
	work()
	return cost{
		virtual: p.clock() - virtual, wall: time.Since(start).Seconds(), cpu: p.threadTime() - cpu,
		frames: eval[float64](p, `meter.frames`), long: eval[[]float64](p, `meter.long`),
	}
}

func wait() { time.Sleep(span) }

func (c cost) smoothness() figures {
	longest := 0.0
	for _, task := range c.long {
		longest = max(longest, task)
	}
	return figures{"frames/s": c.frames / c.wall, "cpu-ms/frame": 1e3 * c.cpu / c.frames, "long-tasks": float64(len(c.long)), "longest-ms": longest}
}

func (c cost) pace() figures {
	return figures{"virtual-s/s": c.virtual / c.wall, "virtual-s/cpu-s": c.virtual / c.cpu}
}

func (p *tab) threadTime() float64 {
	result, err := chromedp.Call(p.ctx, performance.GetMetrics, struct{}{})
	p.check(err)
	for _, m := range result.Metrics {
		if m.Name == "ThreadTime" {
			return m.Value
		}
	}
	p.Fatal("no ThreadTime among the metrics")
	return 0
}

func (p *tab) clock() float64 {
	return eval[float64](p, `parseFloat(document.querySelector(".transport .clock").textContent)`)
}

// profile starts a CPU profile, if a folder was given for them.
func (p *tab) profile() (stop func()) {
	if *profiles == "" {
		return func() {}
	}
	_, err := chromedp.Call(p.ctx, profiler.Enable, struct{}{})
	p.check(err)
	_, err = chromedp.Call(p.ctx, profiler.Start, struct{}{})
	p.check(err)
	return func() {
		result, err := chromedp.Call(p.ctx, profiler.Stop, struct{}{})
		p.check(err)
		text, err := json.Marshal(result.Profile)
		p.check(err)
		p.check(os.WriteFile(filepath.Join(*profiles, strings.ReplaceAll(p.Name(), "/", "-")+".cpuprofile"), text, 0o644))
	}
}

// BenchmarkIdle plays a cluster that only gossips at the page's top speed, drawing included.
func BenchmarkIdle(b *testing.B) {
	for _, nodes := range []int{6, 100, 1000} {
		b.Run(fmt.Sprint(nodes, "nodes"), func(b *testing.B) {
			p := bench(b)
			forming := p.measure(func() { p.run(fmt.Sprintf("lab up --masters %d --node-timeout 15000", nodes/2)) })
			p.choose("Real time", "000× faster")
			report(b, p.measure(func() { wait(); wait() }).pace())
			report(b, figures{"up-s": forming.wall, "MB": eval[float64](p, `meter.instance.exports.mem.buffer.byteLength / 1e6`)})
		})
	}
}

// failoverRun is 3+3 nodes and an app, with a crash halfway.
func failoverRun(length time.Duration) scenario.Run {
	input := func(at time.Duration, line string) scenario.Input {
		return scenario.Input{At: clock.Start.Add(at), Terminal: scenario.DefaultTerminal, Prompt: "$ ", Line: line}
	}
	return scenario.Run{Seed: scenario.DefaultSeed, Playhead: clock.Start.Add(length), Inputs: []scenario.Input{
		input(time.Millisecond, "lab up"), input(time.Second, "lab app start --rate 50"), input(length/2, "lab crash 7002"),
	}}
}

// openRun opens the link to a run, and waits for its playhead.
func (p *tab) openRun(run scenario.Run) {
	link, err := run.Link("")
	p.check(err)
	p.follow(link)
	p.await(fmt.Sprint(`parseFloat(document.querySelector(".clock[aria-busy=false]")?.textContent) >= `, run.Playhead.Sub(clock.Start).Seconds()))
}

// await waits inside the page, which takes less of its time than being asked again and again.
func (p *tab) await(condition string) {
	if !eval[bool](p, `new Promise(resolve => {
		setTimeout(resolve, +%s, false);
		const look = () => `+condition+` ? resolve(true) : setTimeout(look, 10);
		look();
	})`, fmt.Sprint(patience.Milliseconds())) {
		p.Fatalf("gave up waiting for %s at %s: %q", condition, p.text(".clock"), p.text(".banner"))
	}
}

// BenchmarkLink opens a link in a page that has just started.
func BenchmarkLink(b *testing.B) {
	for _, minutes := range []time.Duration{1, 10} {
		b.Run(fmt.Sprint(int(minutes), "minutes"), func(b *testing.B) {
			p := bench(b)
			opening := p.measure(func() { p.openRun(failoverRun(minutes * time.Minute)) })
			report(b, opening.pace())
			report(b, opening.smoothness())
		})
	}
}

// BenchmarkFrames counts frames and long tasks while the page is busy.
func BenchmarkFrames(b *testing.B) {
	run := func(name string, work func(*tab), lines ...string) {
		b.Run(name, func(b *testing.B) {
			p := bench(b, lines...)
			report(b, p.measure(func() { work(p) }).smoothness())
		})
	}
	const app = "lab app start --rate 200"
	run("6nodes", func(*tab) { wait() }, app)
	run("100nodes", func(*tab) { wait() }, "lab up --masters 50", app)
	run("1000nodes", func(*tab) { wait() }, "lab up --masters 500 --node-timeout 15000", app)
	run("reshard", (*tab).reshard, "lab fill 20000", app)
	run("scrub", (*tab).scrubBackAndForth, app, "lab crash 7002", "lab wait ok")
	for _, lines := range []int{200, 2000} {
		run(fmt.Sprint("scrollback", lines), (*tab).pings, "exit", fmt.Sprint("seq ", lines), "redis-cli -p 7000")
	}
}

func (p *tab) reshard() {
	p.enter("redis-cli --cluster reshard 127.0.0.1:7000 --cluster-from all --cluster-to " + p.run("lab id 7000") + " --cluster-slots 1000 --cluster-yes")
	p.await(`document.querySelector('[role="log"]').childElementCount > 1 && document.querySelector("#terminal-prompt").textContent`)
}

// scrubBackAndForth drags the slider to the start and back.
func (p *tab) scrubBackAndForth() {
	for notch := -1000; notch <= 1000; notch += 20 {
		p.set(slider, fmt.Sprint(max(notch, -notch)))
		time.Sleep(30 * time.Millisecond)
	}
}

func (p *tab) pings() {
	for range 40 {
		p.enter("PING")
		time.Sleep(50 * time.Millisecond)
	}
}

// BenchmarkExcess shows how long the tab is held by lines that run into a limit.
func BenchmarkExcess(b *testing.B) {
	for _, c := range []struct{ name, line string }{
		{"script", `r EVAL 'while true do end' 0`},
		{"glob", `a=$(printf %99999s | tr " " a); r SET $a$a 1; r KEYS "*${a}b"`},
		{"regexp", `seq -s , 1200 | sed -E 's/.*x|[0-9]/-/g' | wc`},
		{"1000nodes", `lab up --masters 500`},
		{"restart", `lab fill 500000; r SAVE; lab crash 7000; lab start 7000`},
		{"MGET", `r SETRANGE k 1000000 x; r MGET $(yes k | head -100)`},
		{"string", `r SETRANGE k 33000000 x; r GET k | wc`},
		{"arguments", `r SADD s $(seq 1000000)`},
	} {
		b.Run(c.name, func(b *testing.B) {
			p := bench(b, "exit", `lab up --masters 1 --replicas 0; r() { redis-cli -p 7000 "$@"; }`)
			held := p.measure(func() { p.run(c.line) })
			report(b, figures{"s": held.wall, "longest-ms": held.smoothness()["longest-ms"]})
		})
	}
}

// BenchmarkRest shows that a page which is paused or hidden does nothing.
func BenchmarkRest(b *testing.B) {
	run := func(name string, rest func(*tab)) {
		b.Run(name, func(b *testing.B) {
			p := bench(b, "lab app start")
			rest(p)
			wait()
			resting := p.measure(wait)
			report(b, figures{"frames": resting.frames, "cpu-ms/s": 1e3 * resting.cpu / resting.wall})
		})
	}
	run("paused", func(p *tab) { p.click("button", "Pause") })
	run("hidden", (*tab).minimize)
}

func (p *tab) minimize() {
	window, err := chromedp.Call(p.ctx, browser.GetWindowForTarget, browser.GetWindowForTargetParams{})
	p.check(err)
	_, err = chromedp.Call(p.ctx, browser.SetWindowBounds, browser.SetWindowBoundsParams{WindowID: window.WindowID, Bounds: &browser.Bounds{WindowState: "minimized"}})
	p.check(err)
}
