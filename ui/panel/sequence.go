package panel

import (
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/ui/stage"
	"github.com/slotlab/slotlab/ui/stage/svg"
	"github.com/slotlab/slotlab/ui/why"
)

const (
	// stepsMax and lifelinesMax bound a diagram. What is nearest to the selected event is kept.
	stepsMax     = 40
	lifelinesMax = 7
	headHeight   = 34
	stepHeight   = 30
)

// step is one row of a sequence diagram: an arrow or, without a receiver, a note on a lifeline.
type step struct {
	event          *trace.Event
	from, to, text string
}

type diagram struct {
	Context
	steps     []step
	lifelines []string
	width     float64
}

func (c Context) sequence() g.Node {
	d := c.diagram()
	if len(d.steps) == 0 {
		return c.hint("sequence.empty")
	}
	return svg.Root("drawing sequence", d.width, d.height(), svg.Attr("width", d.width), h.Role("group"), h.Aria("label", c.say("tab.sequence")), d.draw())
}

// ExportSequence draws the selected exchange as an SVG file that needs nothing else.
func ExportSequence(c Context, dark bool) string {
	d := c.diagram()
	return stage.Standalone(d.width, d.height(), dark, d.draw())
}

func (c Context) diagram() *diagram {
	d := &diagram{Context: c}
	if e := c.Events.Find(c.Event); e != nil {
		d.choose(c.exchange(e))
	}
	d.width = max(380, 68*float64(len(d.lifelines)))
	return d
}

// exchange returns all that followed from the same input as e. Of what goes on in the background,
// it has only what led to e or came straight from it.
func (c Context) exchange(e *trace.Event) (steps []step) {
	chain := c.Events.Chain(c.Events.Outcome(e))
	if e.App {
		chain = chain[:min(len(chain), 4)] // an app's requests all follow from one input
	}
	root := chain[len(chain)-1]
	start, _ := c.Events.Index(root.ID)
	follows := map[trace.ID]bool{root.ID: true}
	for _, later := range c.Events[start:] {
		if later != root && (!follows[later.Cause] || later.Kind == trace.Input) {
			continue
		}
		follows[later.ID] = true
		copies := later.Kind == trace.Replicated && e.Command != nil && !e.App
		if s := c.stepOf(later); s.text != "" && (!background(later) && later.Kind != trace.Reported || copies || slices.Contains(chain, later)) {
			steps = append(steps, s)
		}
	}
	return steps
}

// stepOf returns a step without text for an event that the diagram leaves out.
func (c Context) stepOf(e *trace.Event) step {
	switch e.Kind {
	case trace.Request:
		return step{e, e.Actor, e.Peer, why.Line(e.Command.Args)}
	case trace.Reply:
		return step{e, e.Actor, e.Peer, why.Gist(e)}
	case trace.Replicated:
		return step{e, e.Peer, e.Actor, why.Line(e.Command.Args)}
	case trace.Reported:
		return step{e, e.Peer, e.Actor, c.Words.Say("stage.arrow.report", "node", c.Words.Name(e.Subject))}
	case trace.Sent:
		return step{e, e.Actor, e.Peer, why.MessageName(e.Message.Type)}
	}
	s := step{event: e, from: e.Actor}
	if key := "panel.note." + string(e.Kind); c.Words.Has(key) && e.Reason != trace.FailReceived {
		s.text = c.Words.Say(key, "node", c.Words.Name(e.Subject))
	}
	if c.World.Node(e.Actor) == nil && e.Subject != "" {
		s.from = e.Subject // the lab did it to the node
	}
	return s
}

func (d *diagram) choose(steps []step) {
	selected, _ := slices.BinarySearchFunc(steps, d.Event, func(s step, id trace.ID) int { return int(s.event.ID) - int(id) })
	first := max(0, min(selected-stepsMax/2, len(steps)-stepsMax))
	steps, selected = steps[first:min(len(steps), first+stepsMax)], selected-first
	for _, s := range slices.Concat(steps[min(selected, len(steps)):min(selected+1, len(steps))], steps) {
		for _, actor := range []string{s.from, s.to} {
			if actor != "" && len(d.lifelines) < lifelinesMax && !slices.Contains(d.lifelines, actor) {
				d.lifelines = append(d.lifelines, actor)
			}
		}
	}
	d.steps = slices.DeleteFunc(steps, func(s step) bool {
		return !slices.Contains(d.lifelines, s.from) || s.to != "" && !slices.Contains(d.lifelines, s.to)
	})
	slices.SortStableFunc(d.lifelines, func(a, b string) int { return d.rank(a) - d.rank(b) })
}

// rank puts clients first, and nodes in their usual order.
func (d *diagram) rank(actor string) int {
	for i, n := range d.World.Nodes {
		if n.Name == actor {
			return i
		}
	}
	return -1
}

func (d *diagram) height() float64 { return headHeight + stepHeight*float64(len(d.steps)) + 8 }

func (d *diagram) x(actor string) float64 {
	return (float64(slices.Index(d.lifelines, actor)) + 0.5) * d.width / float64(len(d.lifelines))
}

var stepFont = svg.Font{Size: 12, Mono: true}

func (d *diagram) draw() g.Node {
	parts := g.Map(d.lifelines, d.lifeline)
	for i, s := range d.steps {
		parts = append(parts, d.step(s, headHeight+stepHeight*float64(i+1)-6))
	}
	return parts
}

func (d *diagram) lifeline(actor string) g.Node {
	head := svg.Around(svg.Point{X: d.x(actor), Y: 14}, min(110, d.width/float64(len(d.lifelines))-6), 24)
	return g.Group{
		svg.Path("lifeline", "M"+head.Centre().String()+"V"+svg.Number(d.height())), svg.Rect("face", head, 7),
		stepFont.Text("", head.Centre(), svg.Middle, stepFont.Clip(d.Words.Name(actor), head.W-4)),
	}
}

func (d *diagram) step(s step, y float64) g.Node {
	from, text := svg.Point{X: d.x(s.from), Y: y}, stepFont.Clip(why.Brief(s.text, 60), d.width*0.7)
	middle, width := from, stepFont.Width(text)+12
	var line g.Node
	if s.to != "" && s.to != s.from {
		r := svg.Through(0, from, svg.Point{X: d.x(s.to), Y: y})
		middle, line = r.At(0.5), g.Group{svg.Path("line", r.Outline()), svg.Path("head", r.Head(1))}
	}
	box := svg.Around(svg.Point{X: min(max(middle.X, width/2+1), d.width-width/2-1), Y: y - 13}, width, 17)
	class, label := "step", svg.Group("", svg.Rect("backing", box, 4), stepFont.Text("toned", box.Centre(), svg.Middle, text))
	if line == nil {
		box = svg.Around(svg.Point{X: box.Centre().X, Y: y - 7}, width, 20)
		label = svg.Group("label", svg.Rect("", box, 10), stepFont.Text("toned", box.Centre(), svg.Middle, text))
	}
	if s.event.ID == d.Event {
		class += " selected"
	}
	return svg.Group(class+" tone-"+string(stage.ToneOf(s.event)), h.Data("kind", string(s.event.Kind)),
		svg.Button("select", id(s.event), d.instant(s.event.At)+" · "+why.Sentence(d.Words, s.event)), label, line)
}
