// Package checker plays lessons on the engine, and finds where they say something that is not so.
package checker

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"time"

	"github.com/slotlab/slotlab/core/lab"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/lessons/goal"
	"github.com/slotlab/slotlab/lessons/lesson"
)

const (
	// Seeds is how many seeds a lesson is played with, unless it has more causes than that.
	Seeds = 5
	// With even seeds this much time passes before each block, for nobody can tell how fast a learner reads.
	reading = 7 * time.Second
	// A wrong answer is watched for so long, in case the cluster puts it right.
	aftermath = 10 * time.Second
	// The page judges all the time, so the goals are also looked at this often while a wrong answer plays.
	lookEvery = 500 * time.Millisecond
)

// Check plays a lesson with each seed, and returns the faults of the first that has any.
func Check(l *lesson.Lesson) error {
	for seed := range uint64(max(Seeds, l.Causes())) {
		if err := Play(l, seed+1, io.Discard); err != nil {
			return fmt.Errorf("with seed %d:\n%w", seed+1, err)
		}
	}
	return nil
}

// Play checks a lesson with one seed, and writes the transcript of its steps.
func Play(l *lesson.Lesson, seed uint64, transcript io.Writer) error {
	l = l.Draw(seed)
	t := newTrial(seed, transcript)
	defer t.world.Close()
	for i := range l.Steps {
		fmt.Fprintf(transcript, "## %s\n", l.Steps[i].ID)
		t.solve(&l.Steps[i])
		for _, wrong := range l.Steps[i].Wrong {
			t.faults = append(t.faults, tryWrong(l.Opening(i, seed), &l.Steps[i], wrong, transcript))
		}
	}
	return errors.Join(t.faults...)
}

// trial is a world in which a lesson is played.
type trial struct {
	world      *lab.World
	pause      time.Duration
	events     []*trace.Event
	transcript io.Writer
	faults     []error
}

func newTrial(seed uint64, transcript io.Writer) *trial {
	return &trial{world: lab.New(seed), pause: reading * time.Duration(1-seed%2), transcript: transcript}
}

func (t *trial) fault(line int, format string, args ...any) {
	t.faults = append(t.faults, fmt.Errorf("line %d: %s", line, fmt.Sprintf(format, args...)))
}

// begin starts the record that a step's goals are judged on.
func (t *trial) begin() {
	t.events = nil
	t.world.Tracer().Sink = func(e *trace.Event) { t.events = append(t.events, e) }
}

func (t *trial) state() *goal.State {
	return &goal.State{World: t.world.View(), Inspector: t.world, Events: t.events}
}

// met reports whether the step's goals all hold, which ends it.
func (t *trial) met(step *lesson.Step) bool {
	state := t.state()
	return !slices.ContainsFunc(step.Goals, func(g lesson.Goal) bool { return g.Missing(state) != nil })
}

func (t *trial) solve(step *lesson.Step) {
	t.play(step.Setup...)
	if t.begin(); len(step.Goals) > 0 && t.met(step) {
		t.fault(step.Line, "this step is done as soon as it begins")
	}
	solution := step.Runs()
	if step.Solution != nil {
		t.play(solution...)
		solution = []*scenario.Script{step.Solution}
	}
	for _, g := range step.Goals {
		if g.Missing(t.state()) == nil {
			t.fault(g.Line, "this goal is met before the solution")
		}
	}
	t.play(solution...)
	for _, g := range step.Goals {
		if missing := g.Missing(t.state()); missing != nil {
			t.fault(g.Line, "this goal is not met after the solution: %v", missing)
		}
	}
}

func (t *trial) play(scripts ...*scenario.Script) {
	for _, script := range scripts {
		t.world.RunUntil(t.world.Now().Add(t.pause))
		played, err := t.world.Play(script)
		fmt.Fprint(t.transcript, played.Text())
		if last := len(script.Inputs) - 1; err != nil {
			t.faults = append(t.faults, err)
		} else if !t.world.Reading(script.Inputs[last].Terminal) {
			t.fault(script.Steps[last].Line, "a block's last command must end: add ^C, or go on in another terminal")
		}
		t.compare(script, played)
	}
}

var labError = regexp.MustCompile(`^lab( \w+)?: `)

// compare lets a command that quotes no output print anything, except that `lab` failed.
func (t *trial) compare(script, played *scenario.Script) {
	for i, step := range played.Steps {
		if !scenario.Matches(script.Steps[i].Output, nil) {
			continue
		}
		if j := slices.IndexFunc(step.Output, func(o scenario.Output) bool { return labError.MatchString(o.Text) }); j >= 0 {
			t.fault(step.Line, "%s", step.Output[j].Text)
		}
		played.Steps[i].Output = nil
	}
	for _, difference := range script.Differences(played) {
		t.faults = append(t.faults, errors.New(difference))
	}
}

// tryWrong opens the step as a link to it would, so that this way in is checked too.
func tryWrong(opening scenario.Run, step *lesson.Step, wrong *scenario.Script, transcript io.Writer) error {
	t := newTrial(opening.Seed, io.Discard)
	defer t.world.Close()
	t.world.Tracer().Sink = func(*trace.Event) {} // the ledger follows the trace
	for _, in := range opening.Inputs {
		if err := t.world.Enter(in); err != nil {
			return fmt.Errorf("line %d: the step does not open: %w", step.Line, err)
		}
	}
	if t.begin(); step.Solution != nil {
		t.play(step.Runs()...)
	}
	fmt.Fprintln(transcript, "## a wrong answer")
	if t.transcript = transcript; t.passes(step, wrong) {
		t.fault(wrong.Steps[0].Line, "this wrong answer meets every goal")
	}
	return errors.Join(t.faults...)
}

// passes reports whether the goals all hold at some moment during or soon after the commands.
func (t *trial) passes(step *lesson.Step, commands *scenario.Script) (passed bool) {
	t.world.Clock = &watchedClock{Clock: t.world.Clock, look: func() { passed = passed || t.met(step) }}
	t.play(commands)
	t.world.RunUntil(t.world.Now().Add(aftermath))
	return passed
}
