package stage

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"

	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/stage/svg"
	"github.com/slotlab/slotlab/ui/why"
)

const (
	// zoomStep is how much one click zooms, down to zoomMin slots.
	zoomStep = 8
	zoomMin  = 32
	// sliver is the least width that a stretch of slots is drawn with.
	sliver = 3
)

var allSlots = slot.Range{Last: slot.Count - 1}

// shown returns the slots that the bar spans.
func (p *picture) shown() slot.Range {
	if p.Zoom.Last <= p.Zoom.First || p.Zoom.Last >= slot.Count {
		return allSlots
	}
	return p.Zoom
}

// span returns the part of r that shows, and its place on the bar.
func (p *picture) span(r slot.Range) (slot.Range, svg.Box, bool) {
	shown, box := p.shown(), p.bar
	r = slot.Range{First: max(r.First, shown.First), Last: min(r.Last, shown.Last)}
	if r.First > r.Last {
		return r, box, false
	}
	each := box.W / float64(shown.Len())
	box.X, box.W = box.X+float64(r.First-shown.First)*each, max(sliver, float64(r.Len())*each)
	return r, box, true
}

// hasSlots is false while every node is outside cluster mode.
func (p *picture) hasSlots() bool {
	return len(p.world.Nodes) == 0 || slices.ContainsFunc(p.world.Nodes, func(n view.Node) bool { return !n.Standalone })
}

func (p *picture) slotBar() g.Node {
	var segments g.Group
	edge := -1.0
	for _, r := range p.runs {
		// Stretches that fall on the same pixels as the last are left out.
		if part, box, ok := p.span(r.Range); ok && box.Right() >= edge+sliver-0.01 {
			box.X, box.W = max(box.X, edge), box.Right()-max(box.X, edge)
			segments, edge = append(segments, p.segment(run{part, r.owner}, box)), box.Right()
		}
	}
	return svg.Group("bar", svg.Group("segments", g.Attr("data-drag", "slots"), g.Attr("data-arg", p.shown().String()), segments), p.cells(), p.heatMap(),
		g.Map(p.disputed, p.dispute), p.toolbar())
}

func (p *picture) dispute(r slot.Range) g.Node {
	_, box, ok := p.span(r)
	return g.If(ok, svg.Rect("disputed", box.Grow(2), 6))
}

func (p *picture) segment(r run, box svg.Box) g.Node {
	class, name := "segment vacant", p.Words.Say("stage.vacant")
	if p.ViewAs != "" && len(p.runs) == 1 {
		name = p.Words.Say("stage.unknown")
	}
	if r.owner != nil {
		class, name = "segment "+r.owner.shard.colour()+when(r.owner.health == view.Fail, " failed"), r.owner.shard.letter
	}
	full := name + " · " + why.Range(r.Range) + when(r.owner != nil && r.owner.health == view.Fail, " · FAIL")
	if box.W > 8 {
		box.X, box.W = box.X+1, box.W-2
	}
	label, start, anchor := "", at(box.X+9, box.Centre().Y), svg.Start
	if bodyBold.Width(full) <= box.W-14 {
		label = full
	} else if smallBold.Width(name) <= box.W-2 && box.W >= 13 {
		label, start, anchor = name, box.Centre(), svg.Middle
	}
	return svg.Group(class, svg.Click("slot", r.String()), svg.Title(full),
		svg.Rect("solid", box, min(5, box.W/4)), svg.Font{Size: 12.5, Bold: true}.Text("on-solid", start, anchor, label))
}

// cells ticks off single slots, once they are wide enough to count.
func (p *picture) cells() g.Node {
	shown := p.shown()
	each := p.bar.W / float64(shown.Len())
	if each < 4 {
		return nil
	}
	var d strings.Builder
	for i := 1; i < shown.Len(); i++ {
		d.WriteString("M" + at(p.bar.X+float64(i)*each, p.bar.Bottom()).String() + "v-5")
	}
	return svg.Path("cells", d.String())
}

func (p *picture) load(h view.Heat) int {
	if p.Heat == KeyHeat {
		return h.Keys
	}
	return int(h.Commands)
}

// heatMap stands a column on the bar for every few pixels, as high as the load of the slots under it.
func (p *picture) heatMap() g.Node {
	shown := p.shown()
	sums := make([]int, min(shown.Len(), int(p.bar.W/5)))
	most := 0
	for _, h := range p.heat {
		if shown.Has(h.Slot) {
			i := int(h.Slot-shown.First) * len(sums) / shown.Len()
			sums[i] += p.load(h)
			most = max(most, sums[i])
		}
	}
	var columns g.Group
	width := p.bar.W / float64(len(sums))
	for i, sum := range sums {
		if sum > 0 {
			height, colour := max(2, (heatHeight-3)*float64(sum)/float64(most)), "shard-none"
			if owner := p.ownerOf(shown.First + slot.Slot((2*i+1)*shown.Len()/(2*len(sums)))); owner != nil {
				colour = owner.shard.colour()
			}
			columns = append(columns, svg.Rect("solid "+colour, svg.Box{X: p.bar.X + float64(i)*width, Y: p.bar.Y - 2 - height, W: width - 1, H: height}, 1))
		}
	}
	return svg.Group("heat", columns)
}

// hottest returns the slot with the most load among those shown. It has none if there is no load.
func (p *picture) hottest() (top view.Heat) {
	for _, h := range p.heat {
		if p.shown().Has(h.Slot) && p.load(h) > p.load(top) {
			top = h
		}
	}
	return top
}

// tool is a button beside the bar.
type tool struct{ name, action, arg, icon string }

func (p *picture) tools() []tool {
	shown := p.shown()
	var tools []tool
	if shown != allSlots {
		middle := int(shown.First) + shown.Len()/2
		tools = append(tools,
			tool{"left", "zoom", window(middle-shown.Len()/2, shown.Len()), "M2 -5L-3 0L2 5"},
			tool{"right", "zoom", window(middle+shown.Len()/2, shown.Len()), "M-2 -5L3 0L-2 5"},
			tool{"out", "zoom", window(middle, shown.Len()*zoomStep), "M-5 0H5"})
	}
	if shown.Len() > zoomMin {
		tools = append(tools, tool{"in", "zoom", window(int(p.focus()), max(zoomMin, shown.Len()/zoomStep)), "M-5 0H5M0 -5V5"})
	}
	next := map[Heat]Heat{NoHeat: KeyHeat, KeyHeat: TrafficHeat}[p.Heat]
	return append(tools, tool{"heat-" + cmp.Or(string(next), "off"), "heat", string(next), "M-5 5V0M0 5V-5M5 5V-2"})
}

// window returns the zoom argument for so many slots around one.
func window(middle, size int) string {
	if size >= slot.Count {
		return ""
	}
	first := min(max(0, middle-size/2), slot.Count-size)
	return strconv.Itoa(first) + "-" + strconv.Itoa(first+size-1)
}

// focus is the slot to zoom in on: the first that has a pin, or else the middle one.
func (p *picture) focus() slot.Slot {
	shown := p.shown()
	if pins := p.pins(); len(pins) > 0 {
		return pins[0].slot
	}
	return shown.First + slot.Slot(shown.Len()/2)
}

func (p *picture) toolbar() (buttons g.Group) {
	for i, t := range p.tools() {
		box, label := svg.Box{X: p.bar.Right() + 4 + float64(i)*(toolSize+4), Y: p.bar.Y, W: toolSize, H: p.bar.H}, p.Words.Say("stage.tool."+t.name)
		buttons = append(buttons, svg.Group("tool"+when(t.action == "heat" && p.Heat != NoHeat, " selected"), svg.IconButton(t.action, t.arg, label),
			svg.Rect("face", box, 6), svg.Path("", t.icon, g.Attr("transform", "translate("+box.Centre().String()+")"))))
	}
	return buttons
}
