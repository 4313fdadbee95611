package lesson

import (
	"cmp"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/scenario"
)

// SetupTerminal is where setup is typed. The page does not show it, for it would give a drill away.
const SetupTerminal = "setup"

// Drill reports whether the lesson has hidden causes.
func (l *Lesson) Drill() bool { return l.Causes() > 0 }

// Causes returns the most causes that a step has. So many consecutive seeds draw them all.
func (l *Lesson) Causes() (most int) {
	for _, s := range l.Steps {
		most = max(most, len(s.causes))
	}
	return most
}

// Draw returns the lesson as it is played with this seed: in a drill, the seed's cause has become
// part of its step. Show and play only what Draw returns.
func (l *Lesson) Draw(seed uint64) *Lesson {
	drawn := *l
	drawn.Steps = slices.Clone(l.Steps)
	for i, s := range l.Steps {
		drawn.Steps[i] = s.with(int(seed % uint64(max(1, len(s.causes)))))
	}
	return &drawn
}

func (s Step) with(nth int) Step {
	if len(s.causes) == 0 {
		return s
	}
	cause := s.causes[nth]
	s.Setup, s.Goals = slices.Concat(s.Setup, cause.Setup), slices.Concat(s.Goals, cause.Goals)
	s.Hints, s.Wrong = slices.Concat(s.Hints, cause.Hints), slices.Concat(s.Wrong, cause.Wrong)
	s.Solution, s.causes = cmp.Or(cause.Solution, s.Solution), nil
	s.Debrief = Prose(strings.TrimSpace("#### " + cause.Title + "\n\n" + string(cause.Debrief) + "\n\n" + string(s.Debrief)))
	return s
}

// Runs returns the commands in the step's body.
func (s *Step) Runs() (scripts []*scenario.Script) {
	for _, b := range s.Body {
		if b.Run != nil {
			scripts = append(scripts, b.Run)
		}
	}
	return scripts
}

// Answer returns all that takes the step from its beginning to its end: its Runs, then its Solution.
func (s *Step) Answer() []*scenario.Script {
	if s.Solution == nil {
		return s.Runs()
	}
	return append(s.Runs(), s.Solution)
}

// Opening returns the run that leads from an empty world to the beginning of a step: the setup and
// answer of each step before it, then its own setup. No input has an exact time. The step begins at
// the last one, an empty line in SetupTerminal.
func (l *Lesson) Opening(step int, seed uint64) scenario.Run {
	var scripts []*scenario.Script
	for _, s := range l.Steps[:step] {
		scripts = slices.Concat(scripts, s.Setup, s.Answer())
	}
	inputs := Inputs(append(scripts, l.Steps[step].Setup...))
	return scenario.Run{Seed: seed, Inputs: append(settled(inputs), scenario.Input{Terminal: SetupTerminal})}
}

// Inputs joins blocks of commands so that each has ended before the next begins.
func Inputs(scripts []*scenario.Script) (inputs []scenario.Input) {
	for _, script := range scripts {
		if n := len(inputs); n > 0 && inputs[n-1].Terminal != script.Inputs[0].Terminal {
			inputs = settled(inputs)
		}
		inputs = append(inputs, script.Inputs...)
	}
	return inputs
}

// settled adds an empty line, which waits for the last command. An input in another terminal would not.
func settled(inputs []scenario.Input) []scenario.Input {
	if len(inputs) == 0 {
		return nil
	}
	return append(inputs, scenario.Input{Terminal: inputs[len(inputs)-1].Terminal})
}
