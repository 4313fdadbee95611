package player

import (
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/shell/complete"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

// Engine is a world of nodes and terminals. It is all that the UI knows of what it shows.
type Engine interface {
	view.Inspector
	View() *view.World
	Now() clock.Time
	// Step does the next thing that is due by limit. If there is none, it moves the clock there and
	// returns false.
	Step(limit clock.Time) bool
	// Reading reports whether a terminal waits for a line.
	Reading(terminal string) bool
	Input(terminal, line string)
	Interrupt(terminal string)
	// Vocabulary returns what a terminal could complete, apart from the names in views.
	Vocabulary(terminal string) complete.Context
	Close()
}

// Start makes an empty world that tells sink all that happens in it. The same seed and inputs must
// give the same events.
type Start func(seed uint64, sink func(*trace.Event)) Engine

// Lens stands between the engine and the recording, to watch what happens or to hide some of it.
type Lens interface {
	// Reset is called before each new world starts.
	Reset()
	// Admit reports whether an event is recorded.
	Admit(*trace.Event) bool
	// Show returns the view to be recorded in place of the engine's.
	Show(*view.World) *view.World
}

// clearLens is the Lens that hides nothing.
type clearLens struct{}

func (clearLens) Reset()                         {}
func (clearLens) Admit(*trace.Event) bool        { return true }
func (clearLens) Show(w *view.World) *view.World { return w }
