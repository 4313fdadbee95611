package study

import (
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/ui/player"
)

const shellPrompt = "$ "

// typist enters blocks of commands at the pace of the stage, in the order that a scenario plays them.
type typist struct {
	player *player.Player
	blocks [][]scenario.Input
	// last is the terminal that has had the first block's lines so far.
	last string
}

// Type enters blocks of commands, each after the one before it has ended.
func (s *Sitting) Type(scripts ...*scenario.Script) {
	for _, script := range scripts {
		s.typist.blocks = append(s.typist.blocks, script.Inputs)
	}
	if s.Begun() {
		s.player.Play()
	}
}

// Typing reports whether a block has yet to end.
func (s *Sitting) Typing() bool { return len(s.typist.blocks) > 0 }

func (t *typist) advance() (terminal string) {
	switch {
	case len(t.blocks) == 0:
	case len(t.blocks[0]) == 0:
		if t.player.Idle(t.last) {
			t.blocks, t.last = t.blocks[1:], ""
		}
	case t.ready(t.blocks[0][0]):
		t.enter()
		return t.last
	}
	return ""
}

func (t *typist) ready(next scenario.Input) bool {
	if t.last == "" || t.player.Idle(t.last) {
		return true
	}
	patience, script := scenario.SwitchAfter, t.player.Script().Inputs
	if next.Interrupt {
		patience = scenario.InterruptAfter
	}
	return len(t.player.Waiting(t.last)) == 0 && t.player.Now().Sub(script[len(script)-1].At) >= patience
}

// enter hands over the lines up to the next Ctrl-C or change of terminal.
func (t *typist) enter() {
	block, n := t.blocks[0], 1
	for n < len(block) && !block[n].Interrupt && block[n].Terminal == block[0].Terminal {
		n++
	}
	t.last, t.blocks[0] = block[0].Terminal, block[n:]
	paced := t.player.Speed <= 1 // who asks for speed wants no time to read
	if block[0].Prompt == shellPrompt && !block[0].Interrupt && len(t.player.Client(t.last).Prompt) > len(shellPrompt) {
		t.player.Enter(player.Entry{Terminal: t.last, Line: "quit", Paced: paced}) // the learner has left redis-cli open
	}
	for _, in := range block[:n] {
		t.player.Enter(player.Entry{Terminal: in.Terminal, Line: in.Line, Interrupt: in.Interrupt, Paced: paced, Think: scenario.ThinkTime})
	}
}

// countRuns finds the step's blocks, in order, among what has been entered and answered.
func (s *Sitting) countRuns() (ran int) {
	entered := s.inputs()
	if n := len(entered); n > 0 && !s.player.Engine().Reading(entered[n-1].Terminal) {
		entered = entered[:n-1]
	}
	for _, script := range s.step.Runs() {
		for _, want := range gist(script.Inputs) {
			i := slices.IndexFunc(entered, func(in scenario.Input) bool { return same(in, want) })
			if i < 0 {
				return ran
			}
			entered = entered[i+1:]
		}
		ran++
	}
	return ran
}

// Untouched reports whether nothing has been entered but the first Ran blocks.
func (s *Sitting) Untouched() bool {
	var want []scenario.Input
	for _, script := range s.step.Runs()[:s.Ran] {
		want = append(want, script.Inputs...)
	}
	return s.Begun() && !s.Typing() && slices.EqualFunc(s.inputs(), want, same)
}

// gist leaves out the lines that someone who types a block may well skip.
func gist(inputs []scenario.Input) []scenario.Input {
	if kept := slices.DeleteFunc(slices.Clone(inputs), func(in scenario.Input) bool { return in.Line == "" || in.Line == "quit" }); len(kept) > 0 {
		return kept
	}
	return inputs
}

func same(a, b scenario.Input) bool {
	return slices.EqualFunc(strings.Fields(a.Line), strings.Fields(b.Line), strings.EqualFold)
}
