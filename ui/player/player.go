// Package player runs an engine in slices between frames, records what it does, and travels in its
// time. Going back is replay: a new world plays the script up to the instant, and until it gets
// there the recording stands in.
package player

import (
	"slices"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/stage"
	"github.com/slotlab/slotlab/ui/why"
)

// Auto is the Speed at which the director sets the pace.
const Auto = 0

// Player is a run, and a playhead in it.
type Player struct {
	// Speed is in virtual seconds a second, or Auto.
	Speed float64
	// Lens may be nil. A change counts from the next Load.
	Lens Lens

	start  Start
	wall   func() time.Time
	script scenario.Run
	// queue waits to be entered now, and later when the playhead is back in the present.
	queue, later []Entry
	undo         []branch
	// take is being played. furthest has got furthest in the script, and is often the same.
	take, furthest *take
	takes          int
	// rehearsed has ended, and its take may be the next.
	rehearsed *Rehearsal

	playing bool
	// target is the instant that the take is hurrying to, or zero.
	target clock.Time
	// delay is the wall-clock time before it sets out.
	delay time.Duration
	// stepped is the notable event that stepping has stopped at.
	stepped *trace.Event
	// hunting makes the take stop short of its target, at the next notable event.
	hunting bool
	// awaited is a terminal whose command is run to its end although the player is paused.
	awaited string
	// rested is the wall-clock time since the last line was handed over or hop was played.
	rested, sinceLook time.Duration
	version           int
	failure           string
}

// New returns a paused player with an empty world. It measures its share of a frame by wall.
func New(start Start, wall func() time.Time) *Player {
	p := &Player{start: start, wall: wall, script: scenario.Run{Seed: scenario.DefaultSeed}}
	p.restart()
	p.furthest = p.take
	return p
}

// Run returns the script. Every input in it has its time.
func (p *Player) Run() scenario.Run {
	run := p.script
	run.Inputs = slices.Clone(run.Inputs)
	return run
}

// Playing reports whether the clock runs.
func (p *Player) Playing() bool { return p.playing }

// Running reports whether the engine is breaking new ground or playing, and so whether Pause would
// stop anything.
func (p *Player) Running() bool { return p.playing || p.awaited != "" || p.target > p.furthest.now }

// Seeking reports whether the engine has yet to reach the playhead.
func (p *Player) Seeking() bool { return p.target != 0 }

// Failure returns what the engine panicked with. Seek, Undo and Load leave that world behind.
func (p *Player) Failure() string { return p.failure }

// Version changes whenever something other than the clock may have changed.
func (p *Player) Version() int { return p.version }

// Now returns the playhead.
func (p *Player) Now() clock.Time {
	if p.Seeking() && !p.hunting && p.target <= p.furthest.now {
		return p.target
	}
	return p.take.now
}

// End returns the latest instant that is known: played, or given an input.
func (p *Player) End() clock.Time {
	if n := len(p.script.Inputs); n > 0 {
		return max(p.furthest.now, p.script.Inputs[n-1].At)
	}
	return p.furthest.now
}

// InPast reports whether there is a future, which a new input would replace.
func (p *Player) InPast() bool { return p.Now() < p.End() }

// shown returns the take that knows the playhead.
func (p *Player) shown() *take {
	if p.Now() > p.take.now {
		return p.furthest
	}
	return p.take
}

// View returns the world at the playhead.
func (p *Player) View() *view.World { return p.shown().viewAt(p.Now()) }

// Engine returns the world for inspection. It lags behind the playhead while Seeking.
func (p *Player) Engine() Engine { return p.take.engine }

// Events returns what is remembered of the run up to the playhead.
func (p *Player) Events() why.Events { return p.shown().log.until(p.Now()) }

// Beats returns the notable events of the whole run, also those after the playhead.
func (p *Player) Beats() []stage.Beat { return p.furthest.director.Beats() }

// Scene returns the trails and the caption at the playhead.
func (p *Player) Scene() stage.Scene {
	switch director := &p.shown().director; {
	case p.stepped != nil:
		return director.SceneAfter(p.stepped)
	case p.Seeking() || !p.playing && !director.Holding():
		return director.SceneAt(p.Now())
	default:
		return director.Scene(p.Now())
	}
}

// Screens returns the terminals as they were at the playhead, in the order of their first use.
func (p *Player) Screens() []Screen {
	var screens []Screen
	for _, s := range p.shown().screens {
		if s.opened <= p.Now() {
			screens = append(screens, s.until(p.Now()))
		}
	}
	return screens
}

// Client returns a terminal or an app at the playhead. One that is not there yet is a fresh shell.
func (p *Player) Client(name string) view.Client {
	clients := p.View().Clients
	if i := slices.IndexFunc(clients, func(c view.Client) bool { return c.Name == name }); i >= 0 {
		return clients[i]
	}
	return view.Client{Name: name, Prompt: "$ "}
}

// Stepped returns the notable event that the playhead was stepped to, or nil.
func (p *Player) Stepped() *trace.Event { return p.stepped }
