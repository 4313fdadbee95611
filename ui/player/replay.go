package player

import (
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/scenario"
)

// Replayable is an Engine whose runs can be played again, as the virtual world's can. Links and saves
// need one.
type Replayable interface {
	Engine
	// Digest sums up all that has happened.
	Digest() uint64
	// WatchWork has f told of the work within a step, wherever the world can be left for a while.
	WatchWork(f func(steps int))
	// Rehearse plays a script in a new world, and calls pause between its steps.
	Rehearse(script *scenario.Script, pause func()) (timed scenario.Run, transcript *scenario.Script, err error)
}

// Replayable reports whether the engine is.
func (p *Player) Replayable() bool {
	_, ok := p.Engine().(Replayable)
	return ok
}

// Digest returns that of a Replayable engine.
func (p *Player) Digest() uint64 { return p.Engine().(Replayable).Digest() }

// Script is Run without the copy, for a look in every frame. It is valid until the player moves on.
func (p *Player) Script() scenario.Run { return p.script }

// Annotate takes over the title and captions of a run, if that has the same actions.
func (p *Player) Annotate(run scenario.Run) {
	if run.SameActions(p.script) {
		p.script.Title = run.Title
		for i, in := range run.Inputs {
			p.script.Inputs[i].Caption = in.Caption
		}
		p.version++
	}
}

// Replace is a Load that Undo does not take back, for a run that is not worth keeping.
func (p *Player) Replace(run scenario.Run, at clock.Time) { p.enter(branch{run, at}) }

// Hold pauses at the end of the present instant, where a replay would stop. A seek goes on to its end.
func (p *Player) Hold() {
	if p.playing, p.awaited = false, ""; !p.Seeking() {
		p.target = p.Now()
	}
	p.version++
}

// Finish pauses as soon as a terminal has run all the lines that wait for it.
func (p *Player) Finish(terminal string) {
	p.Hurry()
	p.playing, p.awaited = false, terminal
}
