package player

import (
	"fmt"

	"github.com/slotlab/slotlab/core/scenario"
)

// Rehearsal plays a script out of sight, to give its inputs their times. If its Run is loaded next,
// the player carries on in its world instead of playing all that again. Otherwise it must be stopped.
type Rehearsal struct {
	// Run, Transcript and Err are set at the end.
	Run        scenario.Run
	Transcript *scenario.Script
	Err        error

	player *Player
	script *scenario.Script
	take   *take
	// looked says that this frame has had its view.
	looked bool
}

// Rehearse prepares a rehearsal on a Replayable engine. The lens is the one that Run will be loaded with.
func (p *Player) Rehearse(script *scenario.Script, lens Lens) *Rehearsal {
	return &Rehearsal{player: p, script: script, take: p.newTake(script.Seed, lens)}
}

// Advance does one frame's work, and reports whether the rehearsal has ended.
func (r *Rehearsal) Advance() (ended bool) {
	r.looked = false
	return r.take.shift.work(raceSlice, r.play)
}

func (r *Rehearsal) play() {
	defer func() {
		if cause := recover(); cause != nil {
			r.Err = fmt.Errorf("%v", cause)
		}
	}()
	t := r.take
	r.Run, r.Transcript, r.Err = t.engine.(Replayable).Rehearse(r.script, r.pause)
	t.applied = len(r.Run.Inputs)
	t.director.Skip()
	t.look()
	r.player.rehearsed = r
}

// pause records views for the timeline to scrub through.
func (r *Rehearsal) pause() {
	if t := r.take; t.stirred && !r.looked {
		r.looked = true
		t.director.Skip()
		t.look()
	}
	r.take.shift.rest()
}

// Stop ends the rehearsal and its world, unless the player has taken that over.
func (r *Rehearsal) Stop() {
	if r.player.rehearsed == r {
		r.player.rehearsed = nil
	}
	if t := r.take; t != nil {
		defer func() { _ = recover() }() // a world that has panicked may do so again, which Err has told
		r.take = nil
		t.close()
	}
}

// handOver returns the take if it has played the start of a run, and else nil.
func (r *Rehearsal) handOver(run scenario.Run) (t *take) {
	if r == nil {
		return nil
	}
	if run.Extends(r.Run) {
		t, r.take = r.take, nil
	}
	r.Stop()
	return t
}
