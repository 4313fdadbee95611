// Package stage draws the cluster: views and events in, SVG out.
package stage

import (
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/words"
)

// Tone is the colour of a mark, named as the page's CSS variable.
type Tone string

// The tones.
const (
	Plain    Tone = "ink"
	Redirect Tone = "redirect"
	Failure  Tone = "failure"
	Success  Tone = "success"
)

// Beat is a notable event: one that the stage shows and that stepping stops at.
type Beat struct {
	Event *trace.Event
	Tone  Tone
	// Landmark is the message key of its label on the timeline. Most beats have none.
	Landmark string
}

// Director picks the notable events of a run and paces their playback. The zero Director is ready.
type Director struct {
	beats []Beat
}

// Feed takes the run's next event.
func (d *Director) Feed(e *trace.Event) {
	if e.Kind == trace.Reply {
		d.beats = append(d.beats, Beat{Event: e, Tone: Plain})
	}
}

// Beats returns the notable events so far, oldest first.
func (d *Director) Beats() []Beat { return d.beats }

// Holding reports whether the clock must stand still while a hop plays. Ask after every step.
func (d *Director) Holding() bool { return false }

// Advance lets wall-clock time pass.
func (d *Director) Advance(wall time.Duration) {}

// Skip drops the hops that wait to be played.
func (d *Director) Skip() {}

// Speed returns how many virtual seconds a second should take while nothing holds the clock.
func (d *Director) Speed(w *view.World) float64 { return 1 }

// Scene returns what is playing now.
func (d *Director) Scene(now clock.Time) Scene { return d.SceneAt(now) }

// SceneAt returns what the events up to an instant leave on the stage.
func (d *Director) SceneAt(at clock.Time) Scene { return Scene{Now: at} }

// SceneAfter is SceneAt for the moment just after one event, since beats can share an instant.
func (d *Director) SceneAfter(e *trace.Event) Scene { return Scene{Now: e.At} }

// Scene is what events add to a view: trails, traffic and a caption.
type Scene struct {
	Now clock.Time
	// Latest is the event that the caption tells of, if any.
	Latest *trace.Event
}

// Caption says what just happened.
func (s Scene) Caption(c *words.Catalog) string { return "" }

// Heat is what the slot bar measures.
type Heat string

// The heat maps.
const (
	NoHeat      Heat = ""
	KeyHeat     Heat = "keys"
	TrafficHeat Heat = "traffic"
)

// Options are the viewer's choices.
type Options struct {
	// Width and Height are the room for the stage, in CSS pixels.
	Width, Height int
	// Scale enlarges everything. The smallest text is 12 pixels at 1, for which zero also stands.
	Scale float64
	Words *words.Catalog
	// Event and Node are selected. Terminal is the one that the user types in.
	Event          trace.ID
	Node, Terminal string
	// ViewAs names the node or client whose beliefs are shown.
	ViewAs string
	// Zoom is the part of the slot bar that shows. The zero range stands for all of it.
	Zoom slot.Range
	Heat Heat
	// Picked are the slots being dragged to another shard.
	Picked *slot.Range
	// Still leaves out what only moves, for those who prefer reduced motion.
	Still bool
}

// Frame is the stage as three svg elements, to be stacked in this order in an element of class
// "stage". They change at different rates: Board with the view, Motion every frame, Trail at each beat.
type Frame struct{ Board, Motion, Trail string }

// Stage draws frames, and keeps what did not change since the last. The zero Stage is ready.
type Stage struct{}

// Render draws a frame. The inspector, which may be nil, serves ViewAs and Heat.
func (s *Stage) Render(w *view.World, in view.Inspector, scene Scene, o Options) Frame {
	return Frame{}
}
