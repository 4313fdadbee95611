package player

import (
	"fmt"
	"time"

	"github.com/slotlab/slotlab/core/clock"
)

const (
	// playSlice is the engine's share of a frame that is drawn, and raceSlice of one that is not.
	playSlice = 10 * time.Millisecond
	raceSlice = 30 * time.Millisecond
	// racingSpeed is where a message would cross the stage within one frame.
	racingSpeed = 100
	// answerSlice is its share before the first frame, when the browser has yet to compile it.
	answerSlice = 200 * time.Millisecond
	// lookEvery is how stale the view may get while nothing notable happens, and raceLookEvery in a race.
	lookEvery     = 100 * time.Millisecond
	raceLookEvery = 200 * time.Millisecond
	// lookPerNode spaces the views of a large cluster, which are costly to draw.
	lookPerNode = 300 * time.Microsecond
	// answerStride is the least that a paused player runs on in a frame, for a terminal's answer.
	answerStride = 20 * time.Millisecond
)

// Advance does one frame's work, and reports whether there is more.
func (p *Player) Advance(elapsed time.Duration) bool {
	switch {
	case p.failure != "":
	case p.delay > 0:
		p.delay -= elapsed
	case p.Seeking():
		p.guard(func() { p.seek(elapsed) })
	case p.playing:
		p.guard(func() { p.play(elapsed) })
	case p.awaited != "":
		p.guard(func() { p.answer(elapsed) })
	case p.take.stirred || p.take.lastView().Now != p.take.now: // it has just been paused
		p.guard(p.look)
	}
	if p.take.now >= p.furthest.now && p.take.applied >= p.furthest.applied {
		p.furthest = p.take
	}
	if p.later != nil && !p.InPast() && !p.Seeking() {
		p.queue, p.later = append(p.later, p.queue...), nil
	}
	return p.Busy()
}

// Busy reports whether Advance has work to do.
func (p *Player) Busy() bool { return p.failure == "" && (p.Seeking() || p.playing || p.awaited != "") }

// guard turns a panic in the engine into a Failure, so that the script outlives it.
func (p *Player) guard(work func()) {
	defer func() {
		if cause := recover(); cause != nil {
			p.failure, p.playing, p.target, p.queue = fmt.Sprint(cause), false, 0, nil
			p.version++
		}
	}()
	work()
	checkMemory()
}

func (p *Player) seek(elapsed time.Duration) {
	p.sinceLook += elapsed
	known := p.furthest.lastBeat()
	found := func() bool { return p.hunting && p.take.lastBeat() > known }
	if p.run(p.target, p.share(), found) {
		if found() {
			p.stepped = p.take.beatAfter(known)
		}
		p.target, p.hunting = 0, false
	}
	p.take.director.Skip()
	if !p.Seeking() || p.lookDue() {
		p.look()
	}
}

func (p *Player) play(elapsed time.Duration) {
	director := &p.take.director
	director.Advance(elapsed)
	holding := func() bool {
		if p.Speed != Auto || p.hurried() {
			director.Skip()
		}
		return director.Holding()
	}
	p.rested, p.sinceLook, p.awaited = p.rested+elapsed, p.sinceLook+elapsed, ""
	held := holding()
	if held {
		p.rested = 0
	} else {
		p.run(p.take.now.Add(p.scaled(elapsed)), p.share(), holding)
	}
	if p.lookDue() && (!held || p.take.stirred) {
		p.look()
	}
}

// Racing reports whether time passes too fast to watch, so that only each new view is worth drawing.
func (p *Player) Racing() bool { return p.Seeking() || p.playing && p.Speed >= racingSpeed }

func (p *Player) share() time.Duration {
	if p.Racing() && !p.lookDue() {
		return raceSlice
	}
	return playSlice
}

func (p *Player) lookDue() bool {
	wait := lookEvery
	if p.take.stirred && !p.Seeking() {
		wait = 0
	} else if p.Racing() {
		wait = raceLookEvery
	}
	if nodes := len(p.take.lastView().Nodes); nodes > largeCluster {
		wait = max(wait, lookPerNode*time.Duration(nodes))
	}
	return p.sinceLook >= wait
}

// scaled returns the virtual time that some wall-clock time stands for.
func (p *Player) scaled(elapsed time.Duration) time.Duration {
	speed := p.Speed
	if speed == Auto {
		speed = p.take.director.Speed(p.View())
	}
	return time.Duration(float64(elapsed) * speed)
}

// answer runs a paused world until the awaited terminal reads again.
func (p *Player) answer(elapsed time.Duration) {
	p.take.director.Advance(elapsed)
	if p.answerWithin(p.awaited, max(answerStride, p.scaled(elapsed)), playSlice) {
		p.awaited = ""
	}
}

// Answer runs a terminal's waiting lines at once, if they are quick, and leaves their hops unplayed.
func (p *Player) Answer(terminal string) {
	if !p.Seeking() && p.failure == "" {
		p.guard(func() { p.answerWithin(terminal, answerStride, answerSlice) })
	}
}

// answerWithin runs until a terminal reads again, and reports whether it does.
func (p *Player) answerWithin(terminal string, span, share time.Duration) bool {
	idle := func() bool { return p.Idle(terminal) }
	answered := p.run(p.take.now.Add(span), share, idle) && idle()
	p.take.director.Skip()
	p.look()
	return answered
}

func (p *Player) look() {
	p.take.look()
	p.sinceLook = 0
	p.version++
}

// run plays up to limit, or to the end of the instant in which stop comes true. It reports false if
// its share of the frame ran out first.
func (p *Player) run(limit clock.Time, share time.Duration, stop func() bool) bool {
	t := p.take
	t.limit, t.stop = limit, stop
	defer func() { t.now = t.engine.Now() }()
	return t.shift.work(share, func() {
		for ; ; t.shift.rest() {
			if t.stop() {
				t.limit = t.engine.Now()
			}
			if !p.step(t.limit) {
				return
			}
		}
	})
}

// step does the next thing that is due by limit. An input comes after all else in its instant, so
// that it makes no difference where frames happen to end.
func (p *Player) step(limit clock.Time) bool {
	t := p.take
	if len(p.queue) > 0 && (!p.Seeking() || p.hunting) {
		if t.now = t.engine.Now(); t.engine.Step(t.now) {
			return true
		}
		if i := p.due(); i >= 0 && !p.scripted(t.now) {
			p.commit(i)
		}
	}
	if !p.scripted(limit) {
		return t.engine.Step(limit)
	}
	if in := p.script.Inputs[t.applied]; !t.engine.Step(in.At) {
		t.applied++
		t.stirred = true
		if in.Interrupt {
			t.engine.Interrupt(in.Terminal)
		} else {
			t.engine.Input(in.Terminal, in.Line)
		}
	}
	return true
}

// scripted reports whether the script has an input to be played by limit.
func (p *Player) scripted(limit clock.Time) bool {
	return p.take.applied < len(p.script.Inputs) && p.script.Inputs[p.take.applied].At <= limit
}
