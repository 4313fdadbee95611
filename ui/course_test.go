package ui_test

import (
	"flag"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/lessons"
	"github.com/slotlab/slotlab/lessons/goal"
	"github.com/slotlab/slotlab/lessons/lesson"
	"github.com/slotlab/slotlab/ui/browser"
	"github.com/slotlab/slotlab/ui/course"
	"github.com/slotlab/slotlab/ui/language"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/study"
	"github.com/slotlab/slotlab/ui/words"
)

var wholeCourse = flag.Bool("course", false, "click through every lesson, and every cause of every drill")

// fence stands for the backquotes that a Go string cannot hold.
var fence = strings.NewReplacer("~~~", "```", "'", "`")

var twoSteps = fence.Replace(`# Two steps

~~~setup
$ lab up
$ redis-cli -p 7002 SET foo secret-setup
~~~

## Ask {#ask}

A [slot](term:slot) <img src=x>.

~~~predict
Who has 'foo'?
- [ ] 7000
- [x] 7002
~~~

~~~run
$ redis-cli -p 7000 GET foo
~~~

So it was elsewhere.

## Store {#store}

~~~goal
- Store bar
  key bar = one
~~~

~~~hint
It lives on 7000.
~~~

~~~solution
$ redis-cli -p 7000 SET bar one
~~~

Well done.
`)

var incident = fence.Replace(`# An incident

## Mend it {#mend}

~~~setup
$ lab up --replicas 0
~~~

~~~goal
- The cluster is well
  healthy
~~~

### A crash {#crash}

~~~setup
$ lab crash 7001
$ lab wait down
~~~

~~~solution
$ lab start 7001
$ lab wait ok
~~~
`)

// learner is a page whose site has the course, and two lessons of the tests' own.
type learner struct {
	page
	browser *browser.Fake
}

func newSite(fragment string) *browser.Fake {
	b := browser.NewFake(fragment)
	b.Files[course.File("en")] = string(lessons.Served("en"))
	return b
}

func attend(t testing.TB, b *browser.Fake) learner {
	l := learner{load(t, b), b}
	l.rest()
	return l
}

func linkTo(t *testing.T, source string) string {
	packed, err := scenario.Pack(source)
	if err != nil {
		t.Fatal(err)
	}
	return "lesson=1." + packed
}

// rest plays until the step is open and its commands have ended.
func (l learner) rest() {
	l.Helper()
	for quiet, frames := 0, 0; quiet < 4; frames++ {
		if !l.Advance(100*time.Millisecond) && (l.Player.Playing() || l.Player.Seeking()) {
			l.Fatal("the page asks for no more frames, though the player has work")
		}
		if quiet++; l.InMode("preparing") || l.InMode("typing") || l.Player.Seeking() || !l.Player.Idle(l.Terminal) {
			quiet = 0
		}
		if frames > 20_000 || l.Player.Failure() != "" {
			l.Fatalf("stuck at\n%s%s", l.text(), l.Player.Failure())
		}
	}
}

var tag = regexp.MustCompile(`<[^>]*>`)

func (l learner) text() string { return tag.ReplaceAllString(l.html(), "") }

// press clicks the first button that holds this text.
func (l learner) press(label string) {
	l.Helper()
	for _, b := range l.all(`(?s)<button type="button" data-click="([^"]*)" data-arg="([^"]*)"(.*?)</button>`) {
		if strings.Contains(tag.ReplaceAllString("<"+b[2], ""), label) {
			l.Handle(screen.Event{Action: b[0], Arg: b[1]})
			l.rest()
			return
		}
	}
	l.Fatalf("no button %q in\n%s", label, l.text())
}

func (l learner) enter(line string) { l.page.enter(line); l.rest() }

// shows wants each text on the page, but none of those that start with "!".
func (l learner) shows(texts ...string) {
	l.Helper()
	shown := l.text()
	for _, text := range texts {
		if text, absent := strings.CutPrefix(text, "!"); strings.Contains(shown, text) == absent {
			l.Fatalf("%q is there: %t, in\n%s", text, absent, shown)
		}
	}
}

func (l learner) link() string {
	_, fragment, _ := strings.Cut(l.all(`id="lesson-link"[^>]* value="([^"]*)"`)[0][0], "#")
	return fragment
}

func TestAStepUnfoldsAsItIsWorked(t *testing.T) {
	l := attend(t, newSite(linkTo(t, twoSteps)))
	l.shows("Who has foo?", "&lt;img src=x&gt;", "!GET foo", "!secret-setup", "!lab up")
	l.Do("lesson-term", "1")
	l.shows("16,384")
	l.press("7000")
	l.shows("Now run it", "!Not quite", "!elsewhere")
	l.enter("redis-cli  -p 7000 get foo")
	l.shows("MOVED 12182", "Not quite", "So it was elsewhere")
	l.press("Next")
	if !strings.HasSuffix(l.browser.Fragment, "/store") {
		t.Error(l.browser.Fragment)
	}
	l.shows("bar is not on :7000", "!Well done", "!It lives on")
	l.enter("redis-cli -c SET bar two")
	l.enter("redis-cli -c -p 7001 SET bar two")
	l.shows("bar now holds two")
	l.press("Hint")
	l.shows("It lives on 7000", "!SET bar one")
	l.press("Restart the step")
	l.shows("bar is not on :7000", "!bar two")
	l.enter("redis-cli -p 7002")
	l.press("Show the solution")
	l.press("SET bar one")
	l.shows("All goals met", "Well done")
}

// A script gives a write time to reach the replicas before its next line. So must a click.
func TestABlockLeavesTimeBetweenItsLines(t *testing.T) {
	l := attend(t, newSite(linkTo(t, fence.Replace("# Pace\n\n## Go {#go}\n\n~~~run\n$ sleep 1\n$ echo next\n~~~\n"))))
	l.Player.Speed = 10
	l.press("sleep 1")
	inputs := l.Player.Script().Inputs
	if gap := inputs[len(inputs)-1].At.Sub(inputs[len(inputs)-2].At); gap < time.Second+scenario.ThinkTime {
		t.Errorf("the lines are %v apart", gap)
	}
}

func TestAHandInChecksItself(t *testing.T) {
	site := newSite(linkTo(t, twoSteps))
	l := attend(t, site)
	l.press("Skip")
	l.press("Hint")
	l.enter("redis-cli -c -p 7001 SET bar one")
	l.press("Finish")
	l.shows("Not finished yet", "!Hand it in")
	l.press("Step 1: Ask")
	l.press("Show the rest")

	again := newSite(linkTo(t, twoSteps) + "/store")
	again.Stored, again.Clock = site.Stored, site.Clock
	l = attend(t, again)
	l.press("Finish")
	l.Handle(screen.Event{Action: "lesson-learner", Value: "<b>Ada"})
	link := l.link()
	if l.press("QR code"); len(l.all(`class="qr"><svg[^>]*><path d="(M0 0h7)`)) != 1 {
		t.Error("no code starts with a finder pattern")
	}

	teacher := attend(t, newSite(link))
	teacher.shows("Handed in by &lt;b&gt;Ada", "every goal was met", "!not every", "1 hint used", "-p 7001 SET bar one")
	if len(teacher.browser.Stored) > 0 {
		t.Errorf("the teacher's browser keeps %v", teacher.browser.Stored)
	}
	in, _ := study.UnpackHandIn(strings.TrimPrefix(link, "handin=1."))
	in.Works[0].Inputs[0].Line = "redis-cli -p 7001 SET bar one"
	forged, _ := in.Pack()
	attend(t, newSite("handin=1."+forged)).shows("not every goal was met", "bar is not on :7000")
	attend(t, newSite(link[:len(link)-20])).shows("cut short")
}

func TestADrillKeepsItsCause(t *testing.T) {
	l := attend(t, newSite(linkTo(t, incident)))
	l.Player.Seek(l.Player.Now().Add(-time.Second))
	if l.rest(); len(l.Player.View().Nodes) > 0 {
		t.Error("rewinding shows the setup")
	}
	l.press("Restart the step")
	l.enter("sleep 20")
	if l.shows("only the terminal", "!lab crash", "!crashed", "!A crash"); !l.InMode("veiled") || len(l.Player.Beats()) > 0 {
		t.Errorf("modes %v, marks %v", l.Modes, l.Player.Beats())
	}
	l.enter("lab start 7001; lab wait ok; sleep 1")
	l.shows("All goals met", "A crash", "!only the terminal")
}

func TestALessonLeavesTheVisitorsRunAlone(t *testing.T) {
	l := attend(t, newSite(""))
	l.enter("SET bar mine")
	l.press("Start the course")
	l.press("MOVED")
	l.enter("echo in the lesson")
	l.shows("!SET bar mine")
	l.press("Lesson 3")
	l.press("Back to the playground")
	l.shows("SET bar mine", "!in the lesson")
	for name, text := range l.browser.Stored {
		if strings.HasPrefix(name, "run") && strings.Contains(text, "in the lesson") || l.browser.Fragment != "" {
			t.Errorf("at #%s, %s holds\n%s", l.browser.Fragment, name, text)
		}
	}
}

func TestAnAuthorGoesFromARunToALink(t *testing.T) {
	l := attend(t, newSite(""))
	l.enter("SET foo bar")
	l.Do("lesson-skeleton", "")
	l.press("Download")
	text := l.browser.Downloads["lesson.md"]
	l.OpenFile("mine.md", strings.Replace(strings.ReplaceAll(text, "\n", "\r\n"), "```run", "```rnu", 1))
	l.shows("1 mistake", "Line 17", "no kind of block")
	l.Handle(screen.Event{Action: "lesson-source", Value: text})
	reader := attend(t, newSite(l.link()+"."))
	reader.press("SET foo bar")
	reader.shows("Redirected to slot [12182]")
}

func TestAClickerWorksThroughALesson(t *testing.T) {
	l := attend(t, newSite(linkTo(t, twoSteps)+"&present"))
	for range 5 {
		l.Handle(screen.Event{Action: "key", Key: "PageDown"})
		l.rest()
	}
	l.shows("Lesson finished")
}

func TestLanguagesLoadOnDemand(t *testing.T) {
	b := newSite("lesson=moved")
	b.Language, b.Files[language.File("ro")] = "ro-MD", "course.predict = Prezice"
	l := attend(t, b)
	l.shows("Prezice", "Ask the wrong node", "Translated by a language model")
	l.Do("language", "ru")
	l.shows("Prezice", "could not be loaded")
	l.Do("language", "en")
	attend(t, b).shows("Predict", "!Translated by")
}

func TestLessonsThatCannotBeHad(t *testing.T) {
	b := browser.NewFake("lesson=nothing")
	l := attend(t, b)
	l.shows("could not be loaded")
	b.Files = newSite("").Files
	l.press("Try again")
	l.shows("no lesson at that address", "CROSSSLOT")
}

func TestAllThatAGoalCanLackHasWords(t *testing.T) {
	for _, kind := range goal.Kinds() {
		if kind != goal.NotYet && !words.English().Has("course.missing."+string(kind)) {
			t.Errorf("no message for %s", kind)
		}
	}
}

// The checker plays lessons at a script's pace. This plays them at the page's.
func TestEveryLessonCanBeClickedThrough(t *testing.T) {
	all, err := lesson.NewCourse(lessons.Folder("en"), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, each := range all.Lessons {
		for seed := range max(1, each.Causes()) {
			t.Run(each.ID, func(t *testing.T) {
				if !*wholeCourse && each.ID != "failover" {
					t.Skip("needs -course")
				}
				clickThrough(attend(t, newSite("lesson="+each.ID+"//"+string(rune('1'+seed)))), each)
			})
		}
	}
}

func clickThrough(l learner, each *lesson.Lesson) {
	for clicks := 0; !strings.Contains(l.text(), "Lesson finished"); clicks++ {
		if clicks > 12*len(each.Steps) {
			l.Fatalf("stuck at #%s:\n%s", l.browser.Fragment, l.text())
		}
		l.Do("step", "next")
		l.rest()
		if route := strings.Split(l.browser.Fragment, "/"); !each.Drill() {
			l.compare(each.Steps[each.Index(route[1])].Answer())
		}
	}
	if strings.Contains(l.text(), "Hand it in") {
		attend(l.TB, newSite(l.link())).shows("every goal was met", "!not every")
	}
}

// compare wants the replies that a step quotes, if the last lines typed in the first terminal are its own.
func (l learner) compare(blocks []*scenario.Script) {
	var typed []string
	var replies [][]scenario.Output
	for _, screen := range l.Player.Screens() {
		for _, line := range screen.Lines {
			if screen.Terminal == scenario.DefaultTerminal && line.Typed {
				typed, replies = append(typed, line.Text), append(replies, nil)
			} else if screen.Terminal == scenario.DefaultTerminal {
				replies[len(replies)-1] = append(replies[len(replies)-1], scenario.Output{Terminal: screen.Terminal, Text: line.Text})
			}
		}
	}
	var lines []string
	var quotes []scenario.Step
	for _, block := range blocks {
		for i, in := range block.Inputs {
			lines, quotes = append(lines, in.Line), append(quotes, block.Steps[i])
		}
	}
	if first := len(typed) - len(lines); first >= 0 && slices.Equal(typed[first:], lines) {
		for i, quote := range quotes {
			if !scenario.Matches(quote.Output, nil) && !scenario.Matches(quote.Output, replies[first+i]) {
				l.Errorf("line %d: %s printed %v", quote.Line, lines[i], replies[first+i])
			}
		}
	}
}
