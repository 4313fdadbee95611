package stage

import (
	"cmp"
	"slices"

	"github.com/slotlab/slotlab/ui/stage/svg"
)

// form is how much of a node is drawn.
type form int

const (
	dot form = iota
	chip
	tile
	card
)

// tier is one size of node, with the spaces that go with it.
type tier struct {
	form form
	// A node is between narrow and wide, but never narrower than its name in font and extra.
	narrow, wide, height, extra float64
	font                        svg.Font
	// gap lies between the nodes of a shard, pad around them, head above them and gutter between shards.
	gap, pad, head, gutter float64
	// single says that it is too dense for more than one row of shards.
	single bool
}

var tiers = []tier{
	{form: card, narrow: 200, wide: 250, height: 84, extra: 136, font: svg.Font{Size: 17, Mono: true, Bold: true}, gap: 44, pad: 13, gutter: 24},
	{form: card, narrow: 196, wide: 250, height: 72, extra: 132, font: svg.Font{Size: 16, Mono: true, Bold: true}, gap: 27, pad: 8, gutter: 12},
	{form: tile, narrow: 96, wide: 210, height: 50, extra: 40, font: svg.Font{Size: 15, Mono: true, Bold: true}, gap: 28, pad: 8, gutter: 12},
	{form: tile, narrow: 88, wide: 190, height: 42, extra: 36, font: svg.Font{Size: 14, Mono: true, Bold: true}, gap: 18, pad: 4, gutter: 5},
	{form: tile, narrow: 88, wide: 190, height: 35, extra: 36, font: svg.Font{Size: 13, Mono: true, Bold: true}, gap: 12, pad: 2, gutter: 5, single: true},
	{form: chip, narrow: 48, wide: 100, height: 28, extra: 12, font: svg.Font{Size: 13, Mono: true}, gap: 10, pad: 5, head: 18, gutter: 8},
	{form: chip, narrow: 44, wide: 80, height: 20, extra: 7, font: svg.Font{Size: 12, Mono: true}, gap: 3, pad: 3, head: 15, gutter: 3},
	dots(22, 15), dots(16, 15), dots(12, 15), dots(16, 0), dots(12, 0), dots(9, 0), dots(7, 0), dots(5, 0), dots(4, 0), dots(3, 0), dots(2, 0), dots(1, 0),
}

func dots(size, head float64) tier {
	t := tier{form: dot, narrow: size, wide: size, height: size, gap: size / 6, pad: size / 8, head: head, gutter: size / 5}
	if head > 0 {
		t.pad = max(t.pad, (22-size)/2) // room for two letters
	}
	return t
}

// layout is where the fixed parts stand. Nodes, shards and clients keep their own boxes.
type layout struct {
	tier
	room, bar svg.Box
	// tight says that room is short, as on a phone.
	tight  bool
	margin float64
	// lane is the free band between the clients and the first row of shards.
	lane svg.Box
}

const (
	pinsHeight = 30
	heatHeight = 26
	toolSize   = 26
	laneMax    = 130
)

func (p *picture) arrange() {
	p.room = p.area()
	p.tight = p.room.W < 620 || p.room.H < 400
	p.margin = min(28, p.room.W/40)
	p.bar = svg.Box{X: p.margin, Y: pinsHeight, W: p.room.W - 2*p.margin - float64(len(p.tools()))*(toolSize+4), H: 26}
	if p.Heat != NoHeat {
		p.bar.Y += heatHeight
	}
	top, clientHeight, laneMin := p.bar.Bottom()+16, 50.0, 68.0
	if p.tight {
		top, clientHeight, laneMin = p.bar.Bottom()+13, 30, min(62, p.room.H/5)
	}
	area := svg.Box{X: p.margin, Y: top + clientHeight + laneMin, W: p.room.W - 2*p.margin}
	area.H = p.room.H - 4 - area.Y
	g := p.chooseGrid(area)
	g.deepen(area.H - laneMin/16)
	spare := max(0, area.H-g.height())
	more := min(spare, laneMax-laneMin)
	top += (spare - more) / 3
	p.lane = svg.Box{X: 0, Y: top + clientHeight, W: p.room.W, H: laneMin + more}
	area.Y = p.lane.Bottom()
	g.place(area)
	p.tier = g.tier
	p.placeClients(svg.Box{X: p.margin, Y: top, W: area.W, H: clientHeight})
}

// grid is shards flowed into rows. A shard with more than depth nodes takes several columns.
type grid struct {
	tier
	width float64
	depth int
	rows  [][]*shard
}

// chooseGrid returns the largest tier that fits.
func (p *picture) chooseGrid(area svg.Box) (g grid) {
	longest, deepest := "", 1
	for _, m := range p.members {
		if name := p.Words.Name(m.Name); len(name) > len(longest) {
			longest = name
		}
		deepest = max(deepest, len(m.shard.members))
	}
	for _, t := range tiers {
		width := t.narrow
		if t.form != dot {
			width = max(width, min(t.font.Width(longest), 13*t.font.Size)+t.extra)
		}
		for depth := deepest; depth > 0; depth = depth * 2 / 3 {
			g = grid{tier: t, width: width, depth: depth}
			if g.flow(p.shards, area.W) && g.height() <= area.H && (!t.single || len(g.rows) == 1) {
				return g
			}
			if t.form >= tile {
				break // a shard of cards is one column
			}
		}
	}
	return g
}

func (g *grid) columns(s *shard) int { return (len(s.members) + g.depth - 1) / g.depth }

func (g *grid) shardWidth(s *shard) float64 {
	return float64(g.columns(s))*(g.width+g.gap) - g.gap + 2*g.pad
}

func (g *grid) shardHeight() float64 {
	return g.head + float64(g.depth)*(g.tier.height+g.gap) - g.gap + 2*g.pad
}

func (g *grid) rowGap() float64 { return max(g.gutter, g.gap/2) }

func (g *grid) height() float64 {
	return float64(len(g.rows))*(g.shardHeight()+g.rowGap()) - g.rowGap()
}

func (g *grid) rowWidth(row []*shard) float64 {
	width := -g.gutter
	for _, s := range row {
		width += g.shardWidth(s) + g.gutter
	}
	return width
}

// flow deals the shards into rows of about equal length, and reports whether each is narrow enough.
func (g *grid) flow(shards []*shard, width float64) bool {
	g.wrap(shards, width, len(shards))
	if n := len(g.rows); n > 1 {
		g.wrap(shards, width, (len(shards)+n-1)/n)
	}
	return !slices.ContainsFunc(g.rows, func(row []*shard) bool { return g.rowWidth(row) > width })
}

func (g *grid) wrap(shards []*shard, width float64, most int) {
	g.rows = nil
	used := width
	for _, s := range shards {
		if used += g.gutter + g.shardWidth(s); used > width || len(g.rows[len(g.rows)-1]) == most {
			g.rows, used = append(g.rows, nil), g.shardWidth(s)
		}
		g.rows[len(g.rows)-1] = append(g.rows[len(g.rows)-1], s)
	}
}

// deepen gives spare height to the channel between tiles, until labels fit in it.
func (g *grid) deepen(height float64) {
	const roomy = 30
	for g.form == tile && len(g.rows) == 1 && g.gap < roomy && g.height()+float64(g.depth) < height {
		g.gap++
	}
}

// widen shares out the spare width: first to the nodes, then to the gutters.
func (g *grid) widen(width float64) (widest float64) {
	nodes, gutters := max(0, g.wide-g.width), 2*g.gutter
	for _, row := range g.rows {
		columns := 0
		for _, s := range row {
			columns += g.columns(s)
		}
		nodes = min(nodes, (width-g.rowWidth(row))/float64(columns))
	}
	g.width += nodes
	for _, row := range g.rows {
		gutters = min(gutters, (width-g.rowWidth(row))/float64(len(row)))
	}
	g.gutter += gutters
	for _, row := range g.rows {
		widest = max(widest, g.rowWidth(row))
	}
	return widest
}

func (g *grid) place(area svg.Box) {
	step := g.shardHeight() + g.rowGap()
	left := area.Centre().X - g.widen(area.W)/2
	for r, row := range g.rows {
		x := left
		for _, s := range row {
			s.box = svg.Box{X: x, Y: area.Y + float64(r)*step, W: g.shardWidth(s), H: g.shardHeight()}
			x += s.box.W + g.gutter
			for i, m := range s.members {
				column, level := float64(i/g.depth), i%g.depth
				m.row = r*g.depth + level
				m.box = svg.Box{
					X: s.box.X + g.pad + column*(g.width+g.gap), W: g.width,
					Y: s.box.Y + g.pad + g.head + float64(level)*(g.tier.height+g.gap), H: g.tier.height,
				}
			}
		}
	}
}

// placeClients centres the clients, but puts one that is cut off above the nodes on its side.
func (p *picture) placeClients(row svg.Box) {
	width, n := 200.0, float64(len(p.clients))
	if p.tight {
		width = min(170, row.W*0.36)
	}
	gap := min(20, row.W/n/8)
	if len(p.world.Partitions) > 0 {
		gap = min(48, row.W/n/5) // room for a wall
	}
	width = min(width, (row.W+gap)/n-gap)
	boxes := make([]*svg.Box, len(p.clients))
	for i, c := range p.clients {
		x := row.Centre().X + (float64(i)-(n-1)/2)*(width+gap)
		if m := p.companion(c.Name); m != nil {
			x = m.box.Centre().X
		}
		c.box = svg.Box{X: x - width/2, Y: row.Y, W: width, H: row.H}
		boxes[i] = &c.box
	}
	spread(boxes, row, gap)
}

// companion returns a node that is cut off together with the client, if any.
func (p *picture) companion(client string) *member {
	for _, group := range p.world.Partitions {
		i := slices.IndexFunc(group, func(name string) bool { return p.members[name] != nil })
		if i >= 0 && slices.Contains(group, client) {
			return p.members[group[i]]
		}
	}
	return nil
}

// spread moves boxes sideways until they are apart and inside the row, which must be wide enough.
func spread(boxes []*svg.Box, row svg.Box, gap float64) {
	slices.SortStableFunc(boxes, func(a, b *svg.Box) int { return cmp.Compare(a.Centre().X, b.Centre().X) })
	edge := row.X
	for _, b := range boxes {
		b.X = max(b.X, edge)
		edge = b.Right() + gap
	}
	edge = row.Right()
	for _, b := range slices.Backward(boxes) {
		b.X = min(b.X, edge-b.W)
		edge = b.X - gap
	}
}
