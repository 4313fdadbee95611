package stage

import (
	"math"
	"slices"

	g "maragu.dev/gomponents"

	"github.com/slotlab/slotlab/ui/stage/svg"
)

// labeller finds room for labels: on their own line, clear of everything solid, and if possible of
// other lines too.
type labeller struct {
	area   svg.Box
	taken  []svg.Box
	lines  []svg.Point
	font   svg.Font
	height float64
}

func (p *picture) labeller() *labeller {
	top := p.bar.Bottom() + 2
	l := &labeller{area: svg.Box{X: p.margin / 3, Y: top, W: p.room.W - p.margin*2/3, H: p.room.H - top - 1}, font: bodyMono, height: 26}
	if p.tight || p.gap < 30 && p.form >= tile {
		l.font, l.height = smallMono, 21
	}
	for _, c := range p.clients {
		l.taken = append(l.taken, c.box)
	}
	for _, s := range p.shards {
		if p.form < tile {
			l.taken = append(l.taken, s.box)
			continue
		}
		for _, m := range s.members {
			l.taken = append(l.taken, m.box.Grow(-3)) // a label may touch a border, where there is no text
			if m.overdue != nil {
				centre, radius := p.dial(m)
				l.taken = append(l.taken, svg.Around(centre, 2*radius, 2*radius))
			}
		}
		if s.leader != nil {
			l.taken = append(l.taken, svg.Around(at(s.leader.box.X+3, s.leader.box.Y+1), 18, 18))
		}
	}
	return l
}

// mind asks labels to keep off a line, and above all off its arrowhead.
func (l *labeller) mind(r svg.Route) {
	const samples = 24
	for i := 1; i <= samples; i++ {
		l.lines = append(l.lines, r.At(float64(i)/samples))
	}
	l.lines = append(l.lines, r.At(0.98), r.At(0.99), r.At(1))
}

// label draws a pill near the given share of the route, with the first wording that there is room
// for. The mark, such as a number, is kept to the last. If not even that fits, there is no label.
func (l *labeller) label(r svg.Route, share float64, mark string, wordings ...string) g.Node {
	if mark != "" {
		wordings = append(wordings, "")
	}
	for _, text := range wordings {
		text = l.font.Clip(text, min(280, l.area.W/2))
		width := l.font.Width(text) + l.height*0.8
		if text == "" {
			width = l.height
		} else if mark != "" {
			width += l.height * 0.75
		}
		if box, ok := l.find(r, share, width); ok {
			l.taken = append(l.taken, box.Grow(1))
			return l.pill(box, mark, text)
		}
	}
	return nil
}

func (l *labeller) find(r svg.Route, share, width float64) (best svg.Box, found bool) {
	const steps = 20
	least, slide := math.Inf(1), max(0, width/2-l.height/2)
	beside := width/2 + 8
	for i := 1; i < steps; i++ {
		t := float64(i) / steps
		on := r.At(t)
		for j, shift := range []svg.Point{{}, {X: -slide}, {X: slide}, {X: beside}, {X: -beside}, {Y: -l.height / 2}, {Y: -l.height - 4}} {
			box := svg.Around(at(on.X+shift.X, on.Y+shift.Y), width, l.height)
			cost := 10*math.Abs(t-share) + 2*float64((j+1)/2)
			if cost >= least || !l.area.Holds(box) || slices.ContainsFunc(l.taken, box.Grow(1).Overlaps) {
				continue
			}
			if cost += l.hidden(box); cost < least {
				best, least, found = box, cost, true
			}
		}
	}
	return best, found
}

// hidden is the cost of the lines that a box would cover.
func (l *labeller) hidden(box svg.Box) (cost float64) {
	box = box.Grow(3)
	for _, point := range l.lines {
		if box.Holds(svg.Box{X: point.X, Y: point.Y}) {
			cost += 0.5
		}
	}
	return cost
}

func (l *labeller) pill(box svg.Box, mark, text string) g.Node {
	y, radius := box.Centre().Y, l.height/2
	if mark == "" {
		return svg.Group("label", svg.Rect("", box, radius), l.font.Text("toned", box.Centre(), svg.Middle, text))
	}
	disc := at(box.X+radius, y)
	return svg.Group("label", svg.Rect("", box, radius), svg.Circle("", disc, radius-3), smallBold.Text("on-solid", disc, svg.Middle, mark),
		l.font.Text("toned", at(box.X+l.height+1, y), svg.Start, text))
}
