package lab

import (
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/desk"
	"github.com/slotlab/slotlab/core/scenario"
)

// Rehearse plays a script in this world, which must be new. It returns the transcript, and the run
// as a link holds it: with exact times, a playhead (by default its end) and the digest there. Before
// each step it calls pause, which lets a caller in a coroutine spread the work over frames.
func (w *World) Rehearse(script *scenario.Script, pause func()) (scenario.Run, *scenario.Script, error) {
	r := &rehearsal{Clock: w.Clock, world: w, run: script.Run, pause: pause}
	w.Clock = r
	defer func() { w.Clock = r.Clock }()
	whole := *script
	if n := len(whole.Inputs); n > 0 && whole.Inputs[n-1].At > whole.Playhead {
		whole.Playhead = 0 // the last input is still answered
	}
	transcript, err := w.Play(&whole)
	if !r.marked {
		r.mark()
	}
	r.run.Inputs = w.Inputs()
	return r.run, transcript, err
}

// rehearsal is a clock that notes the digest as it passes the playhead.
type rehearsal struct {
	desk.Clock
	world  *World
	run    scenario.Run
	pause  func()
	marked bool
}

func (r *rehearsal) Step(limit clock.Time) bool {
	r.pause()
	if playhead := r.run.Playhead; !r.marked && playhead != 0 && limit > playhead {
		if r.Clock.Step(playhead) {
			return true
		}
		r.mark()
	}
	return r.Clock.Step(limit)
}

func (r *rehearsal) mark() { r.run.Playhead, r.run.Digest, r.marked = r.Now(), r.world.Digest(), true }
