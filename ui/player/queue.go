package player

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/scenario"
)

// readingTime is the pause before a paced line, in which the last one's outcome can be taken in.
const readingTime = 900 * time.Millisecond

// Entry is a line, or Ctrl-C, on its way into the script. A line waits until its terminal reads.
type Entry struct {
	Terminal, Line string
	Interrupt      bool
	// Paced makes it wait for the stage too. Any other line cuts the animations short.
	Paced bool
	// Think is the virtual time that it lets pass once its terminal reads, which it has done since free.
	Think time.Duration
	free  clock.Time
}

// Enter adds to the run at the playhead. In the past that drops the future, and starts the clock. A
// player that is paused in the present runs just long enough for the terminal to answer.
func (p *Player) Enter(entries ...Entry) {
	for _, e := range entries {
		if e.Interrupt {
			p.queue = slices.DeleteFunc(p.queue, func(waiting Entry) bool { return waiting.Terminal == e.Terminal })
		}
		p.queue, p.awaited = append(p.queue, e), e.Terminal
		if e.Paced || p.InPast() {
			p.Play()
		}
	}
	p.stepped, p.rested = nil, readingTime
	p.version++
}

// Lines makes an entry of each line of a text.
func Lines(terminal, text string, paced bool) []Entry {
	var entries []Entry
	for line := range strings.SplitSeq(text, "\n") {
		entries = append(entries, Entry{Terminal: terminal, Line: line, Paced: paced})
	}
	return entries
}

// Hurry starts the clock, and ends the pacing of the lines that wait.
func (p *Player) Hurry() {
	for i := range p.queue {
		p.queue[i].Paced = false
	}
	p.Play()
}

// Waiting returns the lines that a terminal has not read yet.
func (p *Player) Waiting(terminal string) []Entry {
	var waiting []Entry
	for _, e := range p.queue {
		if e.Terminal == terminal {
			waiting = append(waiting, e)
		}
	}
	return waiting
}

// Idle reports whether a terminal has nothing to do.
func (p *Player) Idle(terminal string) bool {
	return p.take.engine.Reading(terminal) && !slices.ContainsFunc(p.queue, func(e Entry) bool { return e.Terminal == terminal })
}

// hurried reports whether someone is waiting for a line to be read.
func (p *Player) hurried() bool {
	return slices.ContainsFunc(p.queue, func(e Entry) bool { return !e.Paced })
}

// due returns the index of an entry that can be handed over now, or -1.
func (p *Player) due() int {
	var busy []string
	for i, e := range p.queue {
		switch {
		case slices.Contains(busy, e.Terminal):
		case e.Interrupt, p.take.engine.Reading(e.Terminal) && p.queue[i].thought(p.take.now) && (p.hurried() || p.rested >= readingTime && !p.take.director.Holding()):
			return i
		default:
			busy = append(busy, e.Terminal)
		}
	}
	return -1
}

func (e *Entry) thought(now clock.Time) bool {
	e.free = cmp.Or(e.free, now)
	return e.Think == 0 || now.Sub(e.free) >= e.Think
}

// commit moves an entry to the script, from where it is played as it will be in every replay.
func (p *Player) commit(i int) {
	if p.InPast() || p.take.applied < len(p.script.Inputs) {
		p.fork()
	}
	e := p.queue[i]
	p.queue, p.rested = slices.Delete(p.queue, i, i+1), 0
	p.look()
	in := scenario.Input{At: p.take.now, Terminal: e.Terminal, Line: e.Line, Interrupt: e.Interrupt, Prompt: p.Client(e.Terminal).Prompt}
	p.script.Inputs = append(p.script.Inputs, in)
	p.take.director.Skip()
}
