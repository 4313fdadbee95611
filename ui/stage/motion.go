package stage

import (
	"slices"
	"strconv"
	"strings"
	"time"

	g "maragu.dev/gomponents"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/stage/svg"
	"github.com/slotlab/slotlab/ui/why"
)

// timersMax and pathsShown bound the draining arcs and the lit paths of one frame.
const (
	timersMax  = 40
	pathsShown = 32
)

// motion draws what changes with the clock alone. It is the only layer that every frame pays for.
func (p *picture) motion() g.Node {
	return p.root("motion", g.Attr("aria-hidden", "true"), g.Iff(!p.Still, p.gossip), p.flows(), p.timers())
}

// progress returns how far along its way a pulse is.
func (p *picture) progress(q pulse) float64 {
	return float64(p.scene.Now.Sub(q.at)) / float64(pulseLife)
}

// spots is many dots as one path with round caps, which costs the page far less than an element each.
type spots struct{ strings.Builder }

func (s *spots) add(p svg.Point) { s.WriteString("M" + p.String() + "h0") }

// gossip is a sample of the heartbeats, drawn faintly.
func (p *picture) gossip() g.Node {
	var lines strings.Builder
	var dots spots
	for _, q := range p.scene.gossip {
		if r, ok := p.route(q.from, q.to, only); ok && p.witnessed(q.from, q.to) {
			lines.WriteString(r.Outline())
			dots.add(r.At(p.progress(q) * p.reach(q)))
		}
	}
	return svg.Group("gossip", svg.Path("ways", lines.String()), svg.Path("spots", dots.String()))
}

// reach is how much of its way a message gets: at a wall, a part.
func (p *picture) reach(q pulse) float64 {
	if why.Apart(p.world, q.from, q.to) {
		return 0.3
	}
	return 1
}

// flows lights the paths that traffic has lately taken, and sends a few dots along them.
func (p *picture) flows() g.Node {
	var lines strings.Builder
	dots, lit := map[string]*spots{}, map[[2]string]bool{}
	for _, class := range spotClasses {
		dots[class] = &spots{}
	}
	for _, q := range slices.Backward(p.scene.traffic[max(0, len(p.scene.traffic)-2*pulsesShown):]) {
		path, moving := [2]string{min(q.from, q.to), max(q.from, q.to)}, p.progress(q) < 1 && !p.Still
		if lit[path] && !moving || !lit[path] && len(lit) == pathsShown || !p.witnessed(q.from, q.to) {
			continue
		}
		r, ok := p.route(q.from, q.to, only)
		if !ok || q.event.Kind == trace.Replicated && p.form < tile {
			continue
		}
		if !lit[path] && q.event.Kind != trace.Replicated {
			lines.WriteString(r.Outline())
		}
		if lit[path] = true; moving {
			dots[spotClass(q)].add(r.At(p.progress(q) * p.reach(q)))
		}
	}
	return svg.Group("flow", svg.Path("ways", lines.String()),
		g.Map(spotClasses, func(class string) g.Node { return svg.Path("spots "+class, dots[class].String()) }))
}

const keySpots = "keys tone-redirect"

var spotClasses = []string{Plain.class(), Success.class(), Redirect.class(), Failure.class(), keySpots}

func spotClass(q pulse) string {
	if q.event.Kind == trace.KeysMigrated {
		return keySpots
	}
	return q.tone.class()
}

// timers drains an arc on each node whose PONG is overdue, and on each replica that waits to stand.
func (p *picture) timers() (timers g.Group) {
	for _, s := range p.shards {
		for _, m := range s.members {
			switch e := m.Election; {
			case len(timers) == timersMax:
			case m.overdue != nil && m.health == view.Healthy:
				timers = append(timers, p.timer(m, "timeout", m.overdue.PingSent, deadline(m.overdue)))
			case e != nil && m.role() == "candidate" && e.Epoch == 0 && e.Starts > e.Scheduled:
				timers = append(timers, p.timer(m, "election", e.Scheduled, e.Starts))
			}
		}
	}
	return timers
}

func (p *picture) timer(m *member, kind string, start, end clock.Time) g.Node {
	left := max(0, end.Sub(p.scene.Now))
	share := min(1, float64(left)/float64(max(1, end.Sub(start))))
	centre, radius := p.dial(m)
	seconds := strconv.Itoa(int((left + time.Second - 1) / time.Second))
	return svg.Group("timer"+when(p.form >= tile, " dial"), g.Attr("data-timer", kind), g.Attr("data-node", m.Name), svg.Circle("track", centre, radius),
		svg.Circle("arc", centre, radius, g.Attr("pathLength", "100"), g.Attr("stroke-dasharray", svg.Number(100*share)+" 100"),
			g.Attr("transform", "rotate(-90 "+centre.String()+")")),
		g.If(p.form >= tile && len(seconds) < 3, smallBold.Text("", centre, svg.Middle, seconds)))
}

// dial returns where a node's timer goes.
func (p *picture) dial(m *member) (centre svg.Point, radius float64) {
	switch p.form {
	case dot:
		return m.box.Centre(), m.box.W/2 + 3
	case chip:
		return at(m.box.Right()-2, m.box.Y+1), 7
	}
	return at(m.box.Right()-7, m.box.Y-3), 12
}
