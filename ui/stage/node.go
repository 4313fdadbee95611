package stage

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"

	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/stage/svg"
	"github.com/slotlab/slotlab/ui/why"
)

func (p *picture) node(m *member) g.Node {
	look := p.describe(m)
	classes := []string{"node", m.shard.colour(), look.role, string(m.Process), string(m.health), when(m.dispute != "", "disputed"),
		when(m.Down != "" && m.Process == view.Running, "refusing"), when(m.Name == p.Node, "selected"), when(m.Name == p.ViewAs, "viewer")}
	draw := [...]func(*member, portrait) g.Node{dot: p.dot, chip: p.chip, tile: p.tile, card: p.card}[p.form]
	return g.El("g", svg.Class(slices.DeleteFunc(classes, func(c string) bool { return c == "" })...),
		g.Attr("data-node", m.Name), g.Attr("data-role", look.role), g.If(m.health != "", g.Attr("data-health", string(m.health))),
		m.shard.drop(), p.nodeButton(m, look), draw(m, look))
}

// nodeButton leaves healthy dots out of the tab order, which they would make endless. The node
// panel lists them all.
func (p *picture) nodeButton(m *member, look portrait) g.Node {
	label := p.spoken(m, look)
	switch {
	case p.form != dot:
		return svg.Button("node", m.Name, label)
	case look.flag.text != "" || m.Name == p.Node || m == p.shards[0].members[0]:
		return svg.IconButton("node", m.Name, label)
	}
	return g.Group{svg.Click("node", m.Name), svg.Title(label)}
}

// spoken leaves out the counts that a small node does not show, so that traffic does not redraw it.
func (p *picture) spoken(m *member, look portrait) string {
	if p.form < card && look.status.tone == quiet {
		look.status.text = ""
	}
	parts := []string{p.Words.Name(m.Name), p.Words.Say("stage.shard", "letter", m.shard.letter),
		p.Words.Say("stage.role." + look.role), look.flag.text, look.duty.text, look.status.text}
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), ", ")
}

func (p *picture) card(m *member, look portrait) g.Node {
	b, role := m.box, p.Words.Say("stage.role."+look.role)
	left, right, step := b.X+14, b.Right()-12, (b.H-32)/2
	first, second, third := b.Y+step-3, b.Y+b.H/2+5, b.Bottom()-step/2-2
	letter, letterWidth := m.shard.emblem(at(left, first), 24)
	name := p.font.Clip(p.Words.Name(m.Name), right-left-letterWidth-60)
	role = smallBold.Clip(role, right-left-letterWidth-16-p.font.Width(name))
	flag, flagWidth := look.flag.pill(at(right, second), b.W/2)
	status := look.status.line(small, at(left, third), svg.Start, right-left)
	if look.open != nil {
		status = p.keyChips(look.open, at(left, third), right-left)
	}
	return g.Group{
		svg.Rect("face", b, 12), letter, p.font.Text("name", at(left+letterWidth+8, first), svg.Start, name),
		smallBold.Text("role", at(right, first), svg.End, role), flag,
		look.duty.line(look.dutyFont, at(left, second), svg.Start, right-left-flagWidth), status,
	}
}

func (p *picture) tile(m *member, look portrait) g.Node {
	b, mid := m.box, m.box.Centre()
	name := p.font.Clip(p.Words.Name(m.Name), b.W-p.extra+1)
	first, letterWidth := b.Y+b.H*0.42-4, max(18, smallBold.Width(m.shard.letter)+6)
	left := mid.X - (letterWidth+5+p.font.Width(name))/2
	letter, _ := m.shard.emblem(at(left, first), min(18, b.H/2-2))
	return g.Group{
		svg.Rect("face", b, 10), letter, p.font.Text("name", at(left+letterWidth+5, first), svg.Start, name),
		look.brief.line(small, at(mid.X, b.Y+b.H*0.8-3), svg.Middle, b.W-8),
	}
}

func (p *picture) chip(m *member, look portrait) g.Node {
	name := p.font.Clip(p.Words.Name(m.Name), m.box.W-p.extra+1)
	return g.Group{
		svg.Rect("face"+when(look.role == "master", " solid"), m.box, 6), p.font.Text("name", m.box.Centre(), svg.Middle, name),
		g.Iff(look.flag.text != "", func() g.Node { return symbol(m, at(m.box.Right()-2, m.box.Y+1), 5.5) }),
	}
}

// dot tells roles apart by shape: a master is a full square, a replica a ring.
func (p *picture) dot(m *member, look portrait) g.Node {
	if look.flag.text != "" {
		return symbol(m, m.box.Centre(), m.box.W/2)
	}
	if look.role == "master" {
		return svg.Rect("spot solid", m.box, m.box.W/4)
	}
	return svg.Circle("spot", m.box.Centre(), m.box.W*0.4, svg.Attr("stroke-width", m.box.W/6))
}

// symbol marks a small node that is in trouble: a cross if it is down or FAIL, else an exclamation mark.
func symbol(m *member, centre svg.Point, radius float64) g.Node {
	tone, d := Redirect, "M0 -5V1M0 5V5"
	if m.Process == view.Down || m.health == view.Fail {
		tone, d = Failure, "M-4 -4L4 4M4 -4L-4 4"
	}
	place := "translate(" + centre.String() + ") scale(" + strconv.FormatFloat(radius/10, 'f', 2, 64) + ")"
	return svg.Group("symbol "+tone.class(), g.Attr("transform", place), svg.Circle("", svg.Point{}, 10), svg.Path("", d))
}

// emblem is the shard's letter on its colour, starting at p.
func (s *shard) emblem(p svg.Point, size float64) (g.Node, float64) {
	font := svg.Font{Size: max(12, size*0.6), Bold: true}
	box := svg.Box{X: p.X, Y: p.Y - size/2, W: max(size, font.Width(s.letter)+6), H: size}
	return g.Group{svg.Rect("solid", box, size/4), font.Text("on-solid", box.Centre(), svg.Middle, s.letter)}, box.W
}

func (n note) line(font svg.Font, p svg.Point, anchor svg.Anchor, width float64) g.Node {
	return font.Text("toned "+n.tone.class(), p, anchor, font.Clip(n.text, width))
}

// pill is the note on its colour, ending at p.
func (n note) pill(p svg.Point, width float64) (g.Node, float64) {
	if n.text == "" {
		return nil, 0
	}
	text := smallBold.Clip(n.text, width-14)
	width = smallBold.Width(text) + 14
	box := svg.Box{X: p.X - width, Y: p.Y - 9, W: width, H: 18}
	return svg.Group("flag "+n.tone.class(), svg.Rect("", box, 9), smallBold.Text("on-solid", box.Centre(), svg.Middle, text)), width + 6
}

// keyChips shows the keys on this side of a slot that is being moved. Those of the latest command stand out.
func (p *picture) keyChips(open *view.OpenSlot, start svg.Point, width float64) g.Node {
	const tally = 34
	if open.Keys == 0 || len(open.Sample) == 0 {
		return note{p.Words.Count("stage.keys.here", open.Keys), quiet}.line(small, start, svg.Start, width)
	}
	var chips g.Group
	x, end := start.X, start.X+width
	for i, key := range open.Sample {
		room := end - x - 10
		if i+1 < open.Keys {
			room -= tally
		}
		text := smallMono.Clip(why.Word(key), room)
		if i > 0 && text != why.Word(key) {
			break
		}
		box := svg.Box{X: x, Y: start.Y - 8.5, W: smallMono.Width(text) + 8, H: 17}
		chips = append(chips, svg.Group("key"+when(p.asked(key), " asked"), g.Attr("data-key", key), svg.Rect("", box, 4), smallMono.Text("", box.Centre(), svg.Middle, text)))
		x = box.Right() + 3
	}
	if more := open.Keys - len(chips); more > 0 {
		chips = append(chips, small.Text("dim", at(x, start.Y), svg.Start, small.Fit(end-x, "+"+strconv.Itoa(more), "+…")))
	}
	return chips
}

func (p *picture) asked(key string) bool {
	e := p.scene.command()
	return e != nil && slices.ContainsFunc(why.Keys(e), func(k trace.Key) bool { return k.Name == key })
}
