package stage

import (
	"math"
	"slices"

	"github.com/slotlab/slotlab/ui/stage/svg"
)

// track says that a line is the i-th of n that run side by side.
type track struct{ i, n int }

var only = track{0, 1}

// offset is the track's place between -1 and 1.
func (t track) offset() float64 {
	if t.n < 2 {
		return 0
	}
	return 2*float64(t.i)/float64(t.n-1) - 1
}

func at(x, y float64) svg.Point { return svg.Point{X: x, Y: y} }

// route finds a way between two actors that passes behind no card. It fails if either is off stage.
func (p *picture) route(from, to string, t track) (svg.Route, bool) {
	a, b := p.members[from], p.members[to]
	switch {
	case a != nil && b != nil && a != b:
		return p.between(a, b, t), true
	case b != nil && p.client(from) != nil:
		return p.descend(p.client(from), b, t), true
	case a != nil && p.client(to) != nil:
		return p.descend(p.client(to), a, t).Reversed(), true
	}
	return svg.Route{}, false
}

// descend leads from a client to a node. Earlier tracks lie further out, so that none cross.
func (p *picture) descend(c *client, m *member, t track) svg.Route {
	side := math.Copysign(1, m.box.Centre().X-c.box.Centre().X-1)
	x := m.box.Centre().X - side*t.offset()*max(4, min(m.box.W*0.3, c.box.W/2-10))
	end := []svg.Point{at(x, m.box.Y)}
	if m.row > 0 && p.form != dot {
		y := m.box.Centre().Y - t.offset()*m.box.H/5
		edge := m.box.Centre().X - side*m.box.W/2
		x = edge - side*(p.pad+p.gutter/2+t.offset()*min(8, p.gutter/3))
		end = []svg.Point{at(x, y), at(edge, y)}
	}
	return svg.Through(80, append(p.leave(c, x, t), end...)...)
}

// leave leads from a client to the point where a line turns down at x.
func (p *picture) leave(c *client, x float64, t track) []svg.Point {
	const inset = 14
	mid := c.box.Centre()
	side := math.Copysign(1, x-mid.X)
	if math.Abs(x-mid.X) <= c.box.W/2-inset/2 {
		return []svg.Point{at(x, c.box.Bottom())}
	}
	way := c.box.Union(svg.Around(at(x, mid.Y), inset, 1))
	blocked := slices.ContainsFunc(p.clients, func(o *client) bool { return o != c && o.box.Overlaps(way) })
	if y := mid.Y + t.offset()*c.box.H/4; !blocked && math.Abs(x-mid.X) > c.box.W/2+inset {
		return []svg.Point{at(mid.X+side*c.box.W/2, y), at(x, y)}
	}
	start, y := mid.X+side*c.box.W*(0.22-0.16*t.offset()), p.lane.Y+p.lane.H*(0.42+0.16*t.offset())
	return []svg.Point{at(start, c.box.Bottom()), at(start, y), at(x, y)}
}

// between leads from node to node along the channels between rows and the gutters between shards.
func (p *picture) between(a, b *member, t track) svg.Route {
	if p.form == dot {
		return p.leap(a.box, b.box)
	}
	if a.row > b.row {
		return p.between(b, a, t).Reversed()
	}
	from, to := a.box.Centre(), b.box.Centre()
	if from.X != to.X && (t.n > 2 || p.gap < 40) {
		t = only // in a narrow channel, lines are clearer as one
	}
	side := math.Copysign(1, to.X-from.X)
	ax, bx := from.X+side*a.box.W*(0.26+0.1*t.offset()), to.X-side*b.box.W*(0.26+0.14*t.offset())
	channel := a.box.Bottom() + p.gap*(0.48+0.2*t.offset())
	switch {
	case a.row == b.row:
		y := p.above(a, t)
		return svg.Through(22, at(ax, a.box.Y), at(ax, y), at(bx, y), at(bx, b.box.Y))
	case from.X == to.X && b.row == a.row+1:
		x := from.X
		if t.n > 1 {
			x += a.box.W * (0.3 + 0.1*t.offset()) // beside the replication link
		}
		return svg.Through(0, at(x, a.box.Bottom()), at(x, b.box.Y))
	case from.X == to.X:
		x := a.box.X - p.pad - min(p.gutter/3, 4)
		return svg.Through(10, at(a.box.X, from.Y), at(x, from.Y), at(x, to.Y), at(b.box.X, to.Y))
	case b.row == a.row+1:
		return svg.Through(22, at(ax, a.box.Bottom()), at(ax, channel), at(bx, channel), at(bx, b.box.Y))
	}
	edge := to.X - side*b.box.W/2
	x := edge - side*(p.pad+p.gutter/2)
	return svg.Through(16, at(ax, a.box.Bottom()), at(ax, channel), at(x, channel), at(x, to.Y), at(edge, to.Y))
}

// above returns the height of the channel over a node's row.
func (p *picture) above(m *member, t track) float64 {
	if m.row == 0 {
		return p.lane.Bottom() - min(p.lane.H, 70)*(0.32+0.16*t.offset())
	}
	return m.box.Y - p.gap*(0.55-0.2*t.offset())
}

// leap is a plain arc, for nodes so small that crossing some hides nothing.
func (p *picture) leap(a, b svg.Box) svg.Route {
	from, to := a.Centre(), b.Centre()
	top := from.Toward(to, 0.5)
	top.Y = max(p.lane.Y, min(from.Y, to.Y)-max(14, from.Distance(to)/6))
	top.X++ // so that nodes in one column still have a corner
	return svg.Through(1000, from, top, to.Toward(top, min(0.9, b.H/2/to.Distance(top))))
}
