package player

import (
	"slices"
	"sort"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/core/trace"
)

const (
	// maxUndo is how many abandoned futures can be brought back.
	maxUndo = 20
	// huntLimit is how far a step goes on when nothing notable happens.
	huntLimit = 30 * time.Second
	// Scrubbing a cluster of more than largeCluster nodes shows the recording for scrubDelay.
	largeCluster = 30
	scrubDelay   = 200 * time.Millisecond
)

// branch is a run that was left, and how far it had got.
type branch struct {
	script scenario.Run
	end    clock.Time
}

// Play starts the clock.
func (p *Player) Play() {
	if p.hunting {
		p.target, p.hunting = 0, false
	}
	p.playing, p.stepped = true, nil
	p.version++
}

// Pause stops the clock. It also ends a seek into the unknown, such as a long run being opened.
func (p *Player) Pause() {
	if p.target > p.furthest.now {
		p.target, p.hunting = p.take.now, false
	}
	p.playing, p.awaited = false, ""
	p.version++
}

// Seek pauses and moves the playhead.
func (p *Player) Seek(at clock.Time) {
	at = max(at, clock.Start)
	if at < p.take.now || p.failure != "" {
		p.restart()
	}
	p.playing, p.awaited = false, ""
	p.later, p.queue = append(p.later, p.queue...), nil
	p.target, p.delay, p.stepped, p.hunting = at, 0, nil, false
	p.version++
}

// Scrub is a Seek that more may follow. A large cluster is costly even to form, so its replay waits
// until the hand has come to rest.
func (p *Player) Scrub(at clock.Time) {
	large := len(p.View().Nodes) > largeCluster
	if p.Seek(at); large {
		p.delay = scrubDelay
	}
}

// SeekEvent moves the playhead to just after an event. For a reply, that is when it has been printed.
func (p *Player) SeekEvent(e *trace.Event) {
	p.Seek(p.furthest.printed(e))
	p.stepped = e
}

// Next steps to the next notable event, running on to find one if need be.
func (p *Player) Next() {
	if beats, i := p.Beats(), p.beatsBehind(); i < len(beats) {
		p.SeekEvent(beats[i].Event)
	} else if p.failure == "" {
		p.playing, p.stepped = false, nil
		p.target, p.hunting = p.End().Add(huntLimit), true
	}
}

// Previous steps to the notable event before the one on show, or to the start.
func (p *Player) Previous() {
	beats, i := p.Beats(), p.beatsBehind()-1
	if i >= 0 && (p.stepped != nil || beats[i].Event.At == p.Now()) {
		i--
	}
	if i >= 0 {
		p.SeekEvent(beats[i].Event)
	} else {
		p.Seek(clock.Start)
	}
}

// beatsBehind counts the notable events up to the playhead.
func (p *Player) beatsBehind() int {
	beats, now := p.Beats(), p.Now()
	return sort.Search(len(beats), func(i int) bool {
		if p.stepped != nil {
			return beats[i].Event.ID > p.stepped.ID
		}
		return beats[i].Event.At > now
	})
}

// Load replaces the run, which Undo brings back, and seeks in the new one. Its inputs must have times.
func (p *Player) Load(run scenario.Run, at clock.Time) {
	p.leave()
	p.enter(branch{run, at})
}

// CanUndo reports whether a run has been left, by Load or by acting in its past.
func (p *Player) CanUndo() bool { return len(p.undo) > 0 }

// Forget leaves nothing to undo.
func (p *Player) Forget() { p.undo = nil }

// Undo returns to the run that was left last, at its end.
func (p *Player) Undo() {
	if last := len(p.undo) - 1; last >= 0 {
		p.enter(p.undo[last])
		p.undo = p.undo[:last]
	}
}

func (p *Player) leave() {
	if len(p.script.Inputs) > 0 {
		p.undo = append(p.undo[max(0, len(p.undo)-maxUndo+1):], branch{p.Run(), p.End()})
	}
}

func (p *Player) enter(b branch) {
	p.script = b.script
	p.script.Inputs = slices.Clone(b.script.Inputs)
	p.switchTo(p.rehearsed.handOver(p.script))
	p.furthest, p.queue, p.later = p.take, nil, nil
	p.Seek(b.end)
}

// fork drops the future, so that the present can take another path.
func (p *Player) fork() {
	p.leave()
	p.script.Inputs = p.script.Inputs[:p.take.applied]
	p.furthest, p.later = p.take, nil
}

func (p *Player) restart() { p.switchTo(nil) }

// switchTo ends the take, and goes on in another or else in a new one.
func (p *Player) switchTo(next *take) {
	if p.take != nil {
		p.guard(p.take.close)
	}
	if p.take, p.failure = next, ""; next == nil {
		p.take = p.newTake(p.script.Seed, p.Lens)
	}
}
