//go:build !js

package browsertest

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// scrub drags the slider to one of its thousand places, and waits until the replay has got there.
func (p *tab) scrub(notch int) {
	p.Helper()
	p.set(slider, strconv.Itoa(notch))
	p.settle()
}

func (p *tab) settle() { p.waitFor(`.clock[aria-busy="false"]`, "") }

// picture is all that depends on the playhead.
func (p *tab) picture() string {
	return eval[string](p, `[".scene", ".terminal .paper", ".inspector", ".clock", ".health"].map(s => document.querySelector(s).textContent).join("\n")`)
}

func TestScrubbingShowsWhatAFreshReplayShows(t *testing.T) {
	p := visit(t)
	p.choose("Auto speed", "10× faster")
	for _, line := range []string{"SET foo bar", "lab crash 7002", "lab wait master 7005", "lab start 7002", "lab wait synced"} {
		p.run(line)
	}
	p.click("button", "Pause")
	p.click(`[role="tab"]`, "Node")
	// The end is as it was played. Going back starts a new world each time; going on does not.
	notches, fresh := []int{1000, 850, 700, 555, 400, 250, 100}, map[int]string{}
	played := p.picture()
	for _, notch := range notches[1:] {
		p.scrub(notch)
		fresh[notch] = p.picture()
	}
	if fresh[1000] = played; strings.Contains(fresh[100], "lab start 7002") {
		t.Errorf("the terminal did not rewind:\n%s", fresh[100])
	}
	for _, notch := range []int{400, 850, 250, 555, 700, 1000} {
		if p.scrub(notch); p.picture() != fresh[notch] {
			t.Errorf("at %d scrubbing shows\n%s\nand a fresh replay\n%s", notch, p.picture(), fresh[notch])
		}
	}
}

func TestAReplyItsArrowAndItsMarkLightUpTogether(t *testing.T) {
	p := visit(t)
	p.run("SET foo bar")
	const reply, arrow, mark = `.line[aria-current].redirect`, `.stage .hop.selected.tone-redirect`, `.mark[aria-current]`
	for _, click := range [][2]string{{".line", "Redirected"}, {`.stage .hop[role="button"]`, "MOVED"}, {".mark", "MOVED"}} {
		p.click(".line", "OK")
		p.until("the selection has moved", func() bool { return !p.has(reply) })
		p.click(click[0], click[1])
		for _, lit := range []string{reply, arrow, mark} {
			p.waitFor(lit, "")
		}
		p.waitFor(inspector, "44950")
	}
}

// number returns the figure that follows a label in a text.
func (p *tab) number(text, label string) int {
	p.Helper()
	match := regexp.MustCompile(label + `\s*(\d+)`).FindStringSubmatch(text)
	if match == nil {
		p.Fatalf("no %q in\n%s", label, text)
	}
	n, _ := strconv.Atoi(match[1])
	return n
}

func TestASplitBrainLosesWritesUnlessItHealsInTime(t *testing.T) {
	const writes, readBack = `for i in $(seq 20); do redis-cli -p 7000 SET {bar}$i x; sleep 0.1; done | grep -c OK`,
		`for i in $(seq 20); do redis-cli -c -p 7001 EXISTS {bar}$i; done | grep -c 1`
	p := visit(t)
	p.choose("Auto speed", "10× faster")
	p.run("exit")
	p.click("button", "Pause") // so that the time between lines is the same on any machine
	p.choose("Faults", "Partition")
	p.click("dialog label", ":7000")
	p.click("dialog label", "Terminal 1")
	p.waitFor("dialog pre", "lab partition 7000 term1")
	p.click("dialog button", "Run")
	p.waitFor(".mark", "partition")
	acknowledged := p.number(p.run(writes), "")
	p.run("lab wait master 7003; lab heal; lab wait replica 7000; lab wait synced")
	lost, found := p.number(p.run("lab writes"), "lost:"), p.number(p.run(readBack), "")
	if lost == 0 || lost != acknowledged-found {
		t.Fatalf("%d writes were acknowledged and %d read back, but the ledger says %d are lost", acknowledged, found, lost)
	}
	p.click(`[role="tab"]`, "Writes")
	p.shoot("lost-writes")
	p.click(inspector+` [data-click="select"]`, "SET {bar}")
	p.waitFor(inspector, "partition")
	p.shoot("lost-write-why")

	for notch := 1000; strings.Contains(p.text(output), "lab wait master"); notch -= 15 {
		p.scrub(notch)
	}
	p.choose("Faults", "Heal")
	p.waitFor(output, "grep -c OK\n20")
	p.run("sleep 10; lab wait synced")
	if lost, found = p.number(p.run("lab writes"), "lost:"), p.number(p.run(readBack), ""); lost != 0 || found != 20 {
		t.Errorf("after healing in time, %d are lost and %d read back", lost, found)
	}
	p.click("button", "Undo")
	p.waitFor(output, "lab wait master 7003")
}
