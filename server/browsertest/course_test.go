//go:build !js

package browsertest

import (
	"strings"
	"testing"
)

const (
	guide  = `.guide`
	onward = `#lesson-next`
)

// begin waits until a step has been set up.
func (p *tab) begin(title string) {
	p.Helper()
	p.waitFor(`.app:not(.preparing) #course-title`, title)
}

// workStep predicts, and runs the step's commands by clicking them.
func (p *tab) workStep() {
	p.Helper()
	const question, command = `.body .card:not(:has([aria-pressed="true"])) .option`, `.body .command:not([data-ran])`
	for !p.has(onward+`[data-primary]`) && p.has(question+","+command) {
		if p.has(question) {
			p.click(question, "")
		} else {
			p.click(command, "")
		}
		p.waitFor(`.app:not(.typing)`, "")
	}
}

// reachChallenge works through the steps before a lesson's last.
func (p *tab) reachChallenge() {
	p.Helper()
	for p.begin(""); p.text("#course-title") != "Your turn"; p.begin("") {
		p.workStep()
		p.click(onward+`[data-primary]`, "Next")
	}
}

func (p *tab) finish() {
	p.Helper()
	p.waitFor(guide, "All goals met")
	p.click(onward, "Finish")
	p.waitFor("#course-title", "Lesson finished")
}

func TestThreeLessonsAndADrill(t *testing.T) {
	p := newTab(t)
	p.prefer("prefers-reduced-motion", "reduce")
	site := serveSite(t)
	p.open(site)
	p.run("SET mine 1")
	p.choose("Auto speed", "100")
	p.click("button", "Start the course")
	p.waitFor(guide, "0 OF 25 FINISHED")
	p.audit("course-map")

	p.click("button", "Begin: Why shard")
	p.begin("Copies add no room")
	p.workStep()
	p.click(onward, "Next")
	p.begin("Which node gets a key?")
	p.click(".term", "proxy")
	p.workStep()
	p.waitFor(".compare", "75% change node")
	p.set(`[data-input="compare-after"]`, "6")
	p.waitFor(".compare", "needs only 50%")
	p.audit("lesson-comparison")
	p.reachChallenge()
	p.run("lab up --replace --masters 5 --replicas 0")
	p.waitFor(".goals", "Keys: 0, needed ≥ 900")
	p.run("lab fill 900")
	p.finish()

	p.click("button", "Next: From key to slot")
	p.reachChallenge()
	p.run("redis-cli -c -p 7000 SET city Paris")
	p.waitFor(".goals", "Restart the step")
	p.click(".extras button", "Restart the step")
	p.begin("Your turn")
	for _, help := range []string{"Hint", "Hint", "Show the solution"} {
		p.click("#lesson-more-help", help)
	}
	p.prefer("prefers-color-scheme", "dark")
	p.audit("lesson-help")
	p.click("#lesson-solution .command", "")
	p.finish()

	p.click("button", "Next: MOVED")
	p.reachChallenge()
	p.run("redis-cli -p 7002 GET name")
	p.run("redis-cli -p 7001 SET name Grace")
	p.finish()
	handIn := p.text("#lesson-link")

	p.follow("lesson=cluster-down/incident/2")
	p.begin("Bring it back")
	if shown := p.text(output + "," + caption + ", .mark"); strings.TrimSpace(shown) != "" {
		t.Errorf("the drill starts by showing %q", shown)
	}
	p.resize(360, 740)
	p.audit("drill-phone")
	p.resize(1440, 900)
	p.run("lab resume 7002 7005")
	p.finish()

	p.stored("cluster-down/incident")
	p.open(site + "?again#course")
	p.waitFor(guide, "4 OF 25 FINISHED")
	p.waitFor(output, "SET mine 1")

	p.follow(handIn[len(site):])
	p.waitFor(".verdict", "Checked: every goal was met")
	p.waitFor(output, "SET name Grace")
	p.audit("hand-in")
}
