package desk

import (
	"fmt"
	"strings"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/core/trace"
)

const (
	// Patience is how long an input waits for its terminal, not counting sleep and `lab wait`.
	Patience = 5 * time.Minute
	longest  = 24 * time.Hour
)

// Enter waits until it is an input's turn, and gives it.
func (d *Desk) Enter(in scenario.Input) error {
	if err := d.awaitTurn(in); err != nil {
		return err
	}
	d.Apply(in)
	return nil
}

// Finish lets the latest input run to its end. One that has none, such as SUBSCRIBE, is left running.
func (d *Desk) Finish() {
	if len(d.inputs) > 0 {
		d.awaitPrompt(d.inputs[len(d.inputs)-1].Terminal)
		d.RunUntil(d.Now().Add(d.Slack * scenario.ThinkTime))
	}
}

func (d *Desk) awaitTurn(in scenario.Input) error {
	if in.At != 0 || len(d.inputs) == 0 {
		d.RunUntil(max(in.At, d.Now()))
		return nil
	}
	if previous := d.inputs[len(d.inputs)-1].Terminal; in.Interrupt {
		d.runWhileBusy(previous, d.Now().Add(scenario.InterruptAfter))
	} else if previous != in.Terminal {
		d.runWhileBusy(previous, d.Now().Add(d.Slack*scenario.SwitchAfter))
	}
	if !in.Interrupt && !d.awaitPrompt(in.Terminal) {
		return fmt.Errorf("%s is still busy with `%s`: end that with ^C, or go on in another terminal with @ NAME",
			in.Terminal, d.terminal(in.Terminal).Command())
	}
	d.RunUntil(d.Now().Add(d.Slack * scenario.ThinkTime))
	return nil
}

func (d *Desk) awaitPrompt(name string) bool {
	for end := d.Now().Add(longest); !d.runWhileBusy(name, d.Now().Add(Patience)); {
		program, _, _ := strings.Cut(d.terminal(name).Command(), " ")
		if program != "sleep" && program != "lab" || d.Now() >= end {
			return false
		}
	}
	return true
}

func (d *Desk) runWhileBusy(name string, limit clock.Time) (reading bool) {
	t := d.terminal(name)
	for t.Prompt() == "" {
		if !d.Step(limit) {
			return false
		}
	}
	return true
}

// Play plays a script and returns it with the prompts and the output that really appeared. After an
// error, that is the part that was played.
func (d *Desk) Play(script *scenario.Script) (*scenario.Script, error) {
	r := recorder{Script: scenario.Script{Run: script.Run, Tail: script.Tail}, open: -1}
	r.Inputs = nil
	outer := d.Tracer().Sink
	defer func() { d.Tracer().Sink = outer }()
	d.Tracer().Sink = func(e *trace.Event) {
		if e.Kind == trace.Output {
			r.print(e.Actor, e.Text)
		}
		if outer != nil {
			outer(e)
		}
	}
	for i, in := range script.Inputs {
		if err := d.awaitTurn(in); err != nil {
			return &r.Script, fmt.Errorf("line %d: %w", script.Steps[i].Line, err)
		}
		r.begin(in, script.Steps[i])
		d.Apply(in)
		r.Inputs[i].Prompt = d.inputs[len(d.inputs)-1].Prompt
	}
	if script.Playhead != 0 {
		d.RunUntil(max(script.Playhead, d.Now()))
	} else {
		d.Finish()
	}
	return &r.Script, nil
}

// recorder gathers output into the lines of a transcript.
type recorder struct {
	scenario.Script
	// open is the index of the step's line that has not ended yet, or -1.
	open int
}

func (r *recorder) begin(in scenario.Input, step scenario.Step) {
	step.Output, r.open = nil, -1
	r.Inputs, r.Steps = append(r.Inputs, in), append(r.Steps, step)
}

func (r *recorder) print(terminal, text string) {
	if len(r.Steps) == 0 {
		return
	}
	lines := &r.Steps[len(r.Steps)-1].Output
	for piece := range strings.Lines(text) {
		if r.open < 0 || (*lines)[r.open].Terminal != terminal {
			r.open, *lines = len(*lines), append(*lines, scenario.Output{Terminal: terminal})
		}
		line := &(*lines)[r.open].Text
		piece, ended := strings.CutSuffix(piece, "\n")
		if *line += piece; ended {
			// As on a screen, a carriage return lets the rest of the line replace its start.
			*line, r.open = strings.TrimRight(*line, "\r"), -1
			*line = (*line)[strings.LastIndexByte(*line, '\r')+1:]
		}
	}
}
