package live

import (
	"slices"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/shell/complete"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

// cushion is how far the engine stays behind the latest frame, so that its clock runs evenly between two.
const cushion = 150 * time.Millisecond

// engine is a player.Engine that plays the frames of a cluster that runs elsewhere. While the stage
// holds its clock they queue up, and afterwards it catches up at once.
type engine struct {
	inspector
	commands []*command.Command
	sink     func(*trace.Event)

	now clock.Time
	// shown is the frame that the latest event came in, with the events that are still to be played.
	shown   frame
	waiting []frame
	// received is the latest event of all frames, and horizon the time of the latest frame.
	received trace.ID
	horizon  clock.Time
	// typed are the lines that no frame on show reflects yet. The first so many have been sent.
	typed []view.Typed
	sent  int
}

type frame struct {
	view.Frame
	// typed counts the lines of the poll that it answered.
	typed int
}

func newEngine(commands []*command.Command) *engine {
	return &engine{inspector: newInspector(), commands: commands, shown: frame{Frame: view.Frame{World: &view.World{}}}}
}

// poll returns what is to be sent now.
func (e *engine) poll() *view.Poll {
	p := &view.Poll{After: e.received, Typed: slices.Clone(e.typed[e.sent:]), Queries: e.queries()}
	e.sent = len(e.typed)
	return p
}

func (e *engine) receive(p *view.Poll, f *view.Frame) {
	e.learn(p.Queries, f.Answers)
	if n := len(f.Events); n > 0 {
		e.received = f.Events[n-1].ID
	}
	e.waiting, e.horizon = append(e.waiting, frame{*f, len(p.Typed)}), f.World.Now
}

// lose forgets a poll that got no answer. Its lines may have run, so they are not sent again.
func (e *engine) lose(p *view.Poll) {
	e.typed = slices.Delete(e.typed, e.sent-len(p.Typed), e.sent)
	e.sent -= len(p.Typed)
}

func (e *engine) lag() time.Duration { return e.horizon.Sub(e.now) }

// Step goes past its limit if it has fallen behind, unless it is asked only to finish this instant.
func (e *engine) Step(limit clock.Time) bool {
	if limit != e.now {
		limit = min(max(limit, e.horizon.Add(-cushion), e.now), e.horizon)
	}
	switch events := e.shown.Events; {
	case len(events) > 0 && events[0].At <= limit:
		e.now, e.shown.Events = max(e.now, events[0].At), events[1:]
		e.sink(events[0])
	case len(events) == 0 && len(e.waiting) > 0 && e.waiting[0].begins() <= limit:
		e.shown, e.waiting = e.waiting[0], e.waiting[1:]
		e.typed, e.sent = e.typed[e.shown.typed:], e.sent-e.shown.typed
	default:
		e.now = limit
		return false
	}
	return true
}

// begins returns when its turn comes.
func (f *frame) begins() clock.Time {
	if len(f.Events) > 0 {
		return f.Events[0].At
	}
	return f.World.Now
}

func (e *engine) Now() clock.Time { return e.now }

// View withholds a terminal's prompt until all that comes before it has been printed.
func (e *engine) View() *view.World {
	w := *e.shown.World
	w.Now, w.Clients = e.now, slices.Clone(w.Clients)
	for i, c := range w.Clients {
		if !e.Reading(c.Name) {
			w.Clients[i].Prompt = ""
		}
	}
	return &w
}

func (e *engine) Reading(terminal string) bool {
	return !slices.ContainsFunc(e.typed, func(t view.Typed) bool { return t.Terminal == terminal }) &&
		!slices.ContainsFunc(e.shown.Events, func(next *trace.Event) bool { return next.Actor == terminal }) &&
		!slices.ContainsFunc(e.shown.World.Clients, func(c view.Client) bool { return c.Name == terminal && c.Prompt == "" })
}

func (e *engine) Input(terminal, line string) {
	e.typed = append(e.typed, view.Typed{Terminal: terminal, Line: line})
}

func (e *engine) Interrupt(terminal string) {
	e.typed = append(e.typed, view.Typed{Terminal: terminal, Interrupt: true})
}

func (e *engine) Vocabulary(string) complete.Context {
	return complete.Context{Commands: e.commands, Lab: e.shown.Verbs}
}

func (e *engine) Close() {}
