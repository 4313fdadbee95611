package study

import (
	"slices"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/lessons/lesson"
	"github.com/slotlab/slotlab/ui/why"
)

const (
	// A step may be left running for hours. Of its events, goals get to see all that are recent, and
	// the first alike of each sort.
	recent = 4 * time.Second
	alike  = 100
	// thinAbove is how many events are kept before any is dropped.
	thinAbove = 2000
)

// traffic is what an app causes all the time. A terminal's is followed by output.
var traffic = []trace.Kind{trace.Request, trace.Reply, trace.Replicated, trace.Unreachable}

// lens is a player.Lens. It keeps the setup out of the page, and gathers the events that goals need,
// which the player's own record may have dropped.
type lens struct {
	// secret hides all that came before the step, and not just the terminal of the setup.
	// veiled goes on hiding all but the terminals.
	secret, veiled bool
	// The step begins with the last of setupLines, of which seen have been entered.
	setupLines, seen int

	begun bool
	// hidden lists the events that the page was not given. A drill has too many, and notes only the last.
	hidden     []trace.ID
	lastSecret trace.ID
	events     []*trace.Event
	thinAt     int
	// stirred says that more than traffic has happened since the last judgement.
	stirred bool
}

func (l *lens) Reset() {
	*l = lens{secret: l.secret, veiled: l.veiled, setupLines: l.setupLines, thinAt: thinAbove}
}

// Admit also ends a chain of causes where it would lead to a hidden event.
func (l *lens) Admit(e *trace.Event) bool {
	if _, hidden := slices.BinarySearch(l.hidden, e.Cause); hidden || e.Cause <= l.lastSecret {
		e.Cause = 0
	}
	shown := l.watch(e)
	if !shown && l.secret {
		l.lastSecret = e.ID
	} else if !shown {
		l.hidden = append(l.hidden, e.ID)
	}
	return shown
}

// watch reports whether the page may know of an event.
func (l *lens) watch(e *trace.Event) bool {
	setup := e.Actor == lesson.SetupTerminal || e.Peer == lesson.SetupTerminal
	printed := e.Kind == trace.Input || e.Kind == trace.Interrupt || e.Kind == trace.Output
	if setup && e.Kind == trace.Input {
		l.seen++
	}
	switch {
	case l.begun:
		if l.gather(e); l.veiled {
			return printed && !setup
		}
	case l.seen == l.setupLines:
		l.begun, l.stirred = true, true
	case l.secret:
		return false
	case e.Kind == trace.Input && e.Text == "" && slices.Equal(e.Names, []string{shellPrompt}):
		return false // an opening's way to wait for a command
	}
	return !setup || !printed && e.Command == nil && e.Kind != trace.Unreachable
}

func (l *lens) Show(w *view.World) *view.World {
	if l.secret && !l.begun {
		return &view.World{Now: w.Now}
	}
	w.Clients = slices.DeleteFunc(w.Clients, func(c view.Client) bool { return c.Name == lesson.SetupTerminal })
	return w
}

func (l *lens) gather(e *trace.Event) {
	if why.Heartbeat(e) {
		return
	}
	l.stirred = l.stirred || !slices.Contains(traffic, e.Kind)
	if l.events = append(l.events, e); len(l.events) >= l.thinAt {
		l.thin(e.At)
		l.thinAt = len(l.events)*3/2 + thinAbove
	}
}

// sort is what makes events alike.
type sort struct {
	kind                 trace.Kind
	reason               trace.Reason
	actor, peer, command string
}

func (l *lens) thin(now clock.Time) {
	seen := map[sort]int{}
	l.events = slices.DeleteFunc(l.events, func(e *trace.Event) bool {
		s := sort{kind: e.Kind, reason: e.Reason, actor: e.Actor, peer: e.Peer}
		if e.Command != nil && len(e.Command.Args) > 0 {
			s.command = e.Command.Args[0]
		}
		seen[s]++
		return seen[s] > alike && now.Sub(e.At) > recent
	})
}
