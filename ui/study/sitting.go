// Package study plays the steps of lessons on a player, judges their goals, and keeps the learner's
// work. It draws nothing: that is package course's job.
package study

import (
	"slices"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/lessons/goal"
	"github.com/slotlab/slotlab/lessons/lesson"
	"github.com/slotlab/slotlab/ui/player"
)

// judgeEvery is the virtual time between two judgements while only apps are busy.
const judgeEvery = 250 * time.Millisecond

// Sitting is one attempt at a step. It always starts from the lesson's own opening, never from what
// the learner left behind, so that the replies which the text quotes are the ones that appear.
type Sitting struct {
	// Missing has an entry for each goal, which is nil if the goal is met. It is empty until Begun.
	Missing []*goal.Missing
	// Ran counts the step's blocks of commands that have been run, whether clicked or typed.
	Ran int
	// LostBefore counts the writes that were already lost when the step began.
	LostBefore int
	// Err says why the step did not open.
	Err error

	player    *player.Player
	step      lesson.Step
	seed      uint64
	rehearsal *player.Rehearsal
	// opening counts the inputs before the learner's, the last of which is at begin.
	opening int
	begin   clock.Time
	// replayed is the work that is played instead of waiting for a learner.
	replayed *Work
	lens     lens
	typist   typist
	judged   clock.Time
}

// Open starts to open a step of a lesson that was drawn with this seed.
func Open(p *player.Player, l *lesson.Lesson, step int, seed uint64, drill bool) *Sitting {
	run := l.Opening(step, seed)
	p.Pause()
	s := &Sitting{player: p, step: l.Steps[step], seed: seed, lens: lens{secret: drill}, typist: typist{player: p}}
	for _, in := range run.Inputs {
		if in.Terminal == lesson.SetupTerminal && !in.Interrupt {
			s.lens.setupLines++
		}
	}
	s.rehearsal = p.Rehearse(&scenario.Script{Run: run, Steps: make([]scenario.Step, len(run.Inputs))}, &s.lens)
	return s
}

// Replay opens a step and plays a learner's work to its end. The opening is the lesson's, so a link
// cannot pass by bringing an easier one.
func Replay(p *player.Player, l *lesson.Lesson, w Work) *Sitting {
	s := Open(p, l.Draw(w.Seed), l.Index(w.Step), w.Seed, false)
	s.replayed = &w
	return s
}

// Close lets go of the player.
func (s *Sitting) Close() {
	if s.rehearsal != nil {
		s.rehearsal.Stop()
		s.lens.Reset()
	}
	s.rehearsal, s.typist.blocks = nil, nil
}

// Opening reports whether the world is still being brought to the step's beginning.
func (s *Sitting) Opening() bool { return s.rehearsal != nil || !s.Begun() && s.player.Seeking() }

// Begun reports whether the playhead is within the step.
func (s *Sitting) Begun() bool { return s.rehearsal == nil && s.lens.begun }

// Solved reports whether there are goals, and all of them hold.
func (s *Sitting) Solved() bool {
	return len(s.Missing) > 0 && !slices.ContainsFunc(s.Missing, func(m *goal.Missing) bool { return m != nil })
}

// Replayed reports whether the playhead is at the end of the work, and nothing else was typed.
func (s *Sitting) Replayed() bool {
	return s.Begun() && s.judged == s.end() && len(s.inputs()) == len(s.replayed.Inputs)
}

// Veil keeps from the page all that happens from now on, but for what the terminals show.
func (s *Sitting) Veil(on bool) { s.lens.veiled = on }

// Rewind plays the step from its beginning.
func (s *Sitting) Rewind() {
	s.player.Seek(s.begin)
	s.player.Play()
}

// Advance does one frame's work. It returns the terminal that it has begun to type in, if any.
func (s *Sitting) Advance() (terminal string) {
	switch {
	case s.rehearsal != nil:
		if s.rehearsal.Advance() {
			s.load()
		}
	case !s.Begun():
		s.Missing = nil
	case !s.player.Seeking() && s.player.Failure() == "":
		s.judge()
		s.Ran = max(s.Ran, s.countRuns())
		return s.typist.advance()
	}
	return ""
}

func (s *Sitting) load() {
	run := s.rehearsal.Run
	defer s.rehearsal.Stop()
	if s.Err, s.rehearsal = s.rehearsal.Err, nil; s.Err != nil {
		return
	}
	s.opening, s.begin = len(run.Inputs), run.Inputs[len(run.Inputs)-1].At
	s.player.Lens = &s.lens
	s.player.Forget()
	if s.replayed != nil {
		s.player.Replace(scenario.Run{Seed: s.seed, Inputs: append(run.Inputs, shift(s.replayed.Inputs, s.begin-clock.Start)...)}, s.end())
		return
	}
	s.player.Replace(scenario.Run{Seed: s.seed, Inputs: run.Inputs}, run.Playhead)
	s.player.Play()
}

func (s *Sitting) end() clock.Time { return s.begin.Add(s.replayed.Took) }

func (s *Sitting) judge() {
	now := s.player.Now()
	if !s.lens.stirred && (now == s.judged || s.player.Playing() && now < s.judged.Add(judgeEvery)) {
		return
	}
	engine := s.player.Engine()
	state := &goal.State{World: engine.View(), Inspector: engine, Events: s.lens.events}
	if s.judged == 0 {
		s.LostBefore = state.World.Ledger.Lost
	}
	s.Missing, s.judged, s.lens.stirred = make([]*goal.Missing, len(s.step.Goals)), now, false
	for i, g := range s.step.Goals {
		s.Missing[i] = g.Missing(state)
	}
}

// inputs returns what the learner has entered up to the playhead.
func (s *Sitting) inputs() []scenario.Input {
	all := s.player.Script().Inputs
	own := all[min(s.opening, len(all)):]
	if future := slices.IndexFunc(own, func(in scenario.Input) bool { return in.At > s.player.Now() }); future >= 0 {
		return own[:future]
	}
	return own
}

// Work returns what the learner has done so far.
func (s *Sitting) Work(lessonID string, help Help) Work {
	return Work{Lesson: lessonID, Step: s.step.ID, Seed: s.seed, Help: help,
		Inputs: shift(s.inputs(), clock.Start-s.begin), Took: s.player.Now().Sub(s.begin)}
}

func shift(inputs []scenario.Input, by clock.Time) []scenario.Input {
	inputs = slices.Clone(inputs)
	for i := range inputs {
		inputs[i].At += by
	}
	return inputs
}
