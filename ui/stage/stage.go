// Package stage draws the cluster: views and events in, SVG out.
//
// A Director turns the events of a run into a Scene and paces it. A Stage casts a view into shards
// and clients, lays them out, and draws both as a Frame. Hops are animated by the style sheet as
// they enter the page, so a frame in which nothing new happens costs only its moving dots.
package stage

import (
	"reflect"
	"slices"

	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/stage/svg"
	"github.com/slotlab/slotlab/ui/words"
)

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
	// Scale enlarges everything. The smallest text is 12 pixels at 1. Zero picks one to suit the room.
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
	// Still leaves out what only moves, for those who prefer reduced motion.
	Still bool
}

// area returns the stage in its own units. One that is too small is drawn larger and shrunk.
func (o Options) area() svg.Box {
	const narrowest, lowest, roomyWidth, roomyHeight = 300, 220, 1400, 540
	w, h, scale := float64(max(o.Width, 1)), float64(max(o.Height, 1)), o.Scale
	if scale == 0 {
		scale = max(1, min(w/roomyWidth, h/roomyHeight))
	}
	scale = min(scale, w/narrowest, h/lowest)
	return svg.Box{W: w / scale, H: h / scale}
}

// Frame is the stage as three svg elements, to be stacked in this order in an element of class
// "stage". They change at different rates: Board with the view, Motion every frame, Trail at each beat.
type Frame struct{ Board, Motion, Trail string }

// Stage draws frames, and keeps what did not change since the last. The zero Stage is ready.
type Stage struct {
	last  *picture
	frame Frame
}

// picture is everything that a frame is drawn from.
type picture struct {
	Options
	*cast
	layout
	world *view.World
	scene Scene
	heat  []view.Heat
	// alarms are the redirects and errors in the flow, which get a label.
	alarms []*trace.Event
}

// Render draws a frame. The inspector, which may be nil, serves ViewAs and Heat.
func (s *Stage) Render(w *view.World, in view.Inspector, scene Scene, o Options) Frame {
	p, alarms := s.last, scene.alarms()
	if p == nil || p.Options != o || !slices.Equal(p.scene.trail, scene.trail) || !p.shows(w) {
		p = compose(w, in, scene, o)
		s.last, s.frame.Board, s.frame.Trail = p, svg.Markup(p.board()), svg.Markup(p.trail())
	} else if !slices.Equal(p.alarms, alarms) {
		p.alarms = alarms
		s.frame.Trail = svg.Markup(p.trail())
	}
	p.world, p.scene = w, scene
	s.frame.Motion = svg.Markup(p.motion())
	return s.frame
}

// shows reports whether the picture is also that of w. Only cards show the counts that traffic
// changes, so a large cluster is seldom drawn anew.
func (p *picture) shows(w *view.World) bool {
	return w == p.world || p.form < card && p.Heat == NoHeat && p.ViewAs == "" && reflect.DeepEqual(uncounted(w), uncounted(p.world))
}

func uncounted(w *view.World) view.World {
	plain := view.World{Nodes: slices.Clone(w.Nodes), Clients: slices.Clone(w.Clients), Partitions: w.Partitions, Faults: w.Faults}
	for i := range plain.Nodes {
		n := &plain.Nodes[i]
		n.Keys, n.Commands, n.Position = 0, 0, trace.Position{}
	}
	for i := range plain.Clients {
		if c := &plain.Clients[i]; c.App {
			c.Node = ""
		}
	}
	for _, a := range w.Apps {
		plain.Apps = append(plain.Apps, view.App{Running: a.Running, Rate: a.Rate})
	}
	return plain
}

func compose(w *view.World, in view.Inspector, scene Scene, o Options) *picture {
	p := &picture{Options: o, cast: castOf(w), world: w, scene: scene, alarms: scene.alarms()}
	if in != nil && o.ViewAs != "" {
		p.believe(o.ViewAs, in.Table(o.ViewAs), o.Words)
	}
	if in != nil && o.Heat != NoHeat {
		p.heat = in.Heat()
	}
	p.inviteClients()
	p.arrange()
	return p
}
