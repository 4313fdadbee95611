package course

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/lessons/lesson"
	"github.com/slotlab/slotlab/ui/browser"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/study"
	"github.com/slotlab/slotlab/ui/visit"
	"github.com/slotlab/slotlab/ui/why"
	"github.com/slotlab/slotlab/ui/widget"
)

// maxLearner is how long a name may be.
const maxLearner = 80

// verdict is the end of a message's key.
type verdict string

const (
	waiting verdict = "waiting"
	met     verdict = "passed"
	unmet   verdict = "failed"
	absent  verdict = "absent"
)

// report is a hand-in that is being checked. The link is trusted for what was typed, and nothing else.
type report struct {
	study.HandIn
	// verdicts has one for each step with goals, by its position.
	verdicts []verdict
	// watching says that the reader has picked a step, which is to be shown from its beginning.
	watching bool
}

func (c *course) mountHandIn() {
	c.On("lesson-learner", func(e screen.Event) { c.learner = e.Value; c.changed() })
	c.on("lesson-copy", func(link string) {
		c.Browser.Copy(link, func(ok bool) {
			if ok {
				c.Notify(c.text("copied"))
			} else {
				c.Focus("#lesson-link")
			}
		})
	})
	c.onStep("lesson-replay", func(r *reading, step int) {
		c.report.watching, c.report.verdicts[step] = true, waiting
		c.replay(r.whole, step)
	})
	c.onStep("lesson-take", func(r *reading, _ int) { c.read(newReading(r.whole, r.source, 0, r.seed)) })
}

// handIn offers the link, for a lesson that has something to check.
func (c *course) handIn(r *reading) g.Node {
	in := study.HandIn{Learner: c.learner, Lesson: r.lesson.ID, Source: r.source}
	for i, step := range r.lesson.Steps {
		if w, _ := c.progress.Work(r.lesson, i); len(step.Goals) > 0 {
			in.Works = append(in.Works, w)
		}
	}
	packed, err := in.Pack()
	return g.If(len(in.Works) > 0, card("lesson-hand-in", c.say("hand-in"), h.P(c.text("hand-in-about")),
		h.Label(c.text("name"), h.Input(h.Value(c.learner), h.MaxLength(strconv.Itoa(maxLearner)), h.AutoComplete("name"), screen.OnInput("lesson-learner"))),
		c.link("handin="+linkFormat+packed, err)))
}

func (c *course) link(fragment string, err error) g.Node {
	if err != nil {
		return h.P(h.Role("alert"), g.Text(visit.Refusal(c.Words, err)))
	}
	link := browser.Site(c.Browser.Address()) + "#" + fragment
	return h.Div(h.Class("link"), h.Input(h.ID("lesson-link"), h.ReadOnly(), h.Aria("label", c.say("link")), h.Value(link)),
		c.press("copy", "lesson-copy", link), widget.Button("qr-code", link, g.Text(c.Words.Say("share.qr-code"))))
}

func (c *course) visitHandIn(value string) {
	packed, err := packedIn(value)
	in := study.HandIn{}
	if err == nil {
		in, err = study.UnpackHandIn(packed)
	}
	if err != nil {
		c.refuse(err)
		return
	}
	l, _, ok := c.lookUp(in.Lesson, in.Source)
	if !ok {
		return
	}
	rep := &report{HandIn: in, verdicts: make([]verdict, len(l.Steps))}
	for i, step := range l.Steps {
		if w, found := rep.work(step); found {
			rep.verdicts[i] = waiting
		} else if len(l.Draw(w.Seed).Steps[i].Goals) > 0 {
			rep.verdicts[i] = absent
		}
	}
	first := slices.Index(rep.verdicts, waiting)
	if first < 0 {
		c.refuse(scenario.ErrLinkDamaged)
		return
	}
	c.drop()
	c.report = rep
	c.replay(l, first)
	c.show(reportPage)
}

func (rep *report) work(step lesson.Step) (study.Work, bool) {
	if i := slices.IndexFunc(rep.Works, func(w study.Work) bool { return w.Step == step.ID }); i >= 0 {
		return rep.Works[i], true
	}
	return study.Work{}, false
}

func (c *course) replay(l *lesson.Lesson, step int) {
	if c.open != nil {
		c.open.sitting.Close()
	}
	w, _ := c.report.work(l.Steps[step])
	c.open = newReading(l, c.report.Source, step, w.Seed)
	c.open.sitting = study.Replay(c.Player, l, w)
	c.Deselect()
}

// check gives the step its verdict once its work has been played to the end.
func (c *course) check() {
	r, rep := c.open, c.report
	if rep.verdicts[r.index] != waiting || r.sitting.Err == nil && !r.sitting.Replayed() {
		return
	}
	if rep.verdicts[r.index] = unmet; r.sitting.Solved() {
		rep.verdicts[r.index] = met
	}
	defer c.changed()
	if next := slices.Index(rep.verdicts, waiting); rep.watching {
		r.sitting.Rewind()
	} else if next >= 0 {
		c.replay(r.whole, next)
	} else {
		r.done = r.sitting.Solved()
		c.Player.Play() // a goal may be met before the command has printed its reply
	}
}

func (c *course) verdicts() g.Node {
	r, rep := c.open, c.report
	kicker, summary, tone := c.say("handed-in"), "passed", "success"
	if rep.Learner != "" {
		kicker = c.say("handed-in-by", "name", why.Brief(rep.Learner, maxLearner))
	}
	if slices.Contains(rep.verdicts, unmet) || slices.Contains(rep.verdicts, absent) {
		summary, tone = "failed", "failure"
	} else if slices.Contains(rep.verdicts, waiting) {
		summary, tone = "checking", "ink"
	}
	body := g.Group{g.If(r.source != "", h.P(h.Class("aside"), g.Text(c.part(r.whole)))), h.P(h.Class("verdict"), h.Role("status"), h.Data("tone", tone), c.text(summary))}
	for i, v := range rep.verdicts {
		body = append(body, g.Iff(v != "", func() g.Node { return c.verdict(i, v) }))
	}
	return sheet(kicker, c.name(r.whole), body, c.press("take", "lesson-take", ""))
}

func (c *course) verdict(step int, v verdict) g.Node {
	r := c.open
	w, _ := c.report.work(r.lesson.Steps[step])
	return card(fmt.Sprint("lesson-verdict-", step), c.say("step", "n", strconv.Itoa(step+1), "title", r.lesson.Steps[step].Title),
		h.P(h.Class("outcome"), h.Data("verdict", string(v)), h.Strong(c.text("verdict."+string(v))), g.Text(c.helped(w.Help))),
		g.Iff(step == r.index, (&pen{course: c, reading: r}).checklist),
		g.If(v != absent, c.press("replay", "lesson-replay", strconv.Itoa(step), widget.Play.Draw())))
}

func (c *course) helped(help study.Help) string {
	notes := []string{""}
	if help.Hints > 0 {
		notes = append(notes, c.Words.Count("course.hints-used", help.Hints))
	}
	if help.Solution {
		notes = append(notes, c.say("solution-used"))
	}
	if help.Looked {
		notes = append(notes, c.say("looked"))
	}
	return strings.Join(notes, " · ")
}
