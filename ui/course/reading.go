package course

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/lessons/lesson"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/study"
)

// passed is the answer to a prediction that the learner went past.
const passed = -1

// reading is a step of a lesson, and how far the learner has come in it.
type reading struct {
	// lesson is whole as it was drawn with seed. A guest has its source.
	whole, lesson *lesson.Lesson
	source        string
	seed          uint64
	drill         bool
	index         int

	sitting *study.Sitting
	// answers are the options chosen, by the position of their prediction in the body.
	answers map[int]int
	// unfolded shows the whole body, whatever has been run.
	unfolded bool
	help     study.Help
	done     bool
	// term numbers the use of a glossary word whose meaning is showing, from 1.
	term int
	// shown is the state that the guide was last drawn for, and scrolled the front that it last followed.
	shown    string
	scrolled int
}

func newReading(l *lesson.Lesson, source string, step int, seed uint64) *reading {
	return &reading{whole: l, lesson: l.Draw(seed), source: source, seed: seed, drill: l.Drill(), index: step, answers: map[int]int{}}
}

func (r *reading) translate(l *lesson.Lesson) { r.whole, r.lesson = l, l.Draw(r.seed) }

func (r *reading) step() *lesson.Step { return &r.lesson.Steps[r.index] }

func (r *reading) state() string {
	s := r.sitting
	return fmt.Sprint(s.Opening(), s.Begun(), s.Typing(), s.Ran, s.Missing, r.done)
}

// front returns the position in the body of the block that waits for the learner, or the body's
// length. What follows a prediction or a command explains it, and so stays folded until then.
func (r *reading) front() int {
	runs := 0
	for i, b := range r.step().Body {
		if _, answered := r.answers[i]; b.Prediction != nil && !answered && !r.unfolded {
			return i
		}
		if b.Run != nil {
			if runs++; runs > r.sitting.Ran && !r.unfolded {
				return i
			}
		}
	}
	return len(r.step().Body)
}

func (r *reading) read() bool { return r.front() == len(r.step().Body) }

// settled reports whether the command that a prediction is about has been run.
func (r *reading) settled(prediction int) bool {
	run := slices.IndexFunc(r.step().Body[prediction:], func(b lesson.Block) bool { return b.Run != nil })
	return r.front() > prediction+max(run, 0)
}

func predicts(b lesson.Block) bool { return b.Prediction != nil }

func (r *reading) compares() bool {
	return slices.ContainsFunc(r.step().Body, func(b lesson.Block) bool { return b.Placement })
}

func (c *course) mountSteps() {
	c.onStep("lesson-step", func(r *reading, n int) { c.goTo(r, n) })
	c.onStep("lesson-restart", func(r *reading, _ int) { r.done = false; c.sit(r) })
	c.onStep("lesson-run", func(r *reading, block int) { c.enter(r.step().Body[block].Run) })
	c.onStep("lesson-unfold", func(r *reading, _ int) { r.unfolded = true; c.Focus("#course-title") })
	c.onStep("lesson-hint", func(r *reading, _ int) { c.hint(r) })
	c.onStep("lesson-solve", func(r *reading, _ int) { c.solve(r) })
	c.onStep("lesson-look", func(r *reading, _ int) { r.help.Looked = true })
	c.onStep("lesson-stop", func(r *reading, _ int) { r.sitting.Close(); c.Player.Pause() })
	c.onStep("lesson-redraw", func(r *reading, _ int) { c.read(newReading(r.whole, r.source, 0, r.seed+1)) })
	c.onStep("lesson-term", func(r *reading, n int) {
		if r.term == n {
			n = 0
		}
		r.term = n
	})
	c.on("lesson-answer", func(arg string) {
		var block, option int
		if _, err := fmt.Sscan(arg, &block, &option); err == nil && c.open != nil && !c.open.settled(block) {
			c.open.answers[block] = option
		}
	})
	c.Offer("step", c.click)
}

func (c *course) onStep(action string, handle func(r *reading, n int)) {
	c.on(action, func(arg string) {
		if n, _ := strconv.Atoi(arg); c.open != nil {
			handle(c.open, n)
		}
	})
}

func (c *course) read(r *reading) {
	c.drop()
	c.comparison.Reset()
	c.open = r
	c.SetRoute(r.route())
	c.sit(r)
	c.show(stepPage)
}

// sit starts the step afresh. What the learner has predicted and asked for stays.
func (c *course) sit(r *reading) {
	if r.sitting != nil {
		r.sitting.Close()
	}
	r.sitting = study.Open(c.Player, r.lesson, r.index, r.seed, r.drill)
	c.Deselect()
}

func (c *course) goTo(r *reading, step int) {
	switch {
	case step == len(r.lesson.Steps):
		c.turn(endPage)
	case step == r.index && c.page == endPage:
		c.turn(stepPage)
	case step >= 0:
		c.read(newReading(r.whole, r.source, step, r.seed))
		c.turn(stepPage)
	}
}

func (c *course) enter(scripts ...*scenario.Script) {
	c.Event = 0
	c.open.sitting.Type(scripts...)
}

// hint gives the next hint, and after the last the solution.
func (c *course) hint(r *reading) {
	if r.help.Hints < len(r.step().Hints) {
		r.help.Hints++
	} else {
		r.help.Solution = true
	}
	c.ScrollTo("#lesson-help")
}

// solve types the solution. It is only known to work from the step's beginning.
func (c *course) solve(r *reading) {
	if r.help.Solution = true; !r.sitting.Untouched() {
		c.sit(r)
	}
	c.enter(r.step().Answer()[r.sitting.Ran:]...)
}

// follow scrolls to what has just been unfolded.
func (c *course) follow(r *reading) {
	front := r.front()
	switch {
	case front == r.scrolled || r.sitting.Ran+len(r.answers) == 0:
	case r.compares():
		c.ScrollTo(".compare")
	default:
		c.ScrollTo("#lesson-front")
	}
	r.scrolled = front
}

// mark records the step once it is done. It then stays done, whatever becomes of the cluster.
func (c *course) mark() {
	r := c.open
	if c.follow(r); r.done || !r.sitting.Solved() && (len(r.step().Goals) > 0 || !r.sitting.Begun() || !r.read()) {
		return
	}
	r.done = true
	c.progress.Keep(r.sitting.Work(r.lesson.ID, r.help))
	if len(r.step().Goals) > 0 {
		r.unfolded = true
		c.ScrollTo("#lesson-debrief")
	}
}

// click is a presenter's clicker, which does whatever the step asks for next.
func (c *course) click(e screen.Event) bool {
	r := c.open
	if c.page != stepPage && c.page != endPage {
		return false
	}
	defer c.changed()
	switch front := r.front(); {
	case e.Arg == "reset":
		c.read(newReading(r.whole, r.source, r.index, r.seed))
	case e.Arg == "previous" && c.page == endPage:
		c.goTo(r, r.index)
	case e.Arg == "previous":
		c.goTo(r, r.index-1)
	case r.sitting.Typing() || r.sitting.Opening():
		c.Player.Hurry()
	case !r.read() && r.step().Body[front].Run == nil:
		r.answers[front] = passed
	case !r.read():
		c.enter(r.step().Body[front].Run)
	case !r.done && len(r.step().Goals) > 0:
		c.solve(r)
	default:
		c.goTo(r, r.index+1)
	}
	return true
}

// unsolved reports whether the learner is in a drill, and has yet to find its cause.
func (c *course) unsolved() bool {
	r := c.open
	return r != nil && c.report == nil && r.drill && len(r.step().Goals) > 0 && !r.done
}

// veiled reports whether a drill keeps the stage and the inspectors from the learner.
func (c *course) veiled() bool { return c.unsolved() && !c.open.help.Looked }
