package panel

import (
	"maps"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/stage"
	"github.com/slotlab/slotlab/ui/stage/svg"
	"github.com/slotlab/slotlab/ui/why"
)

// writesShown bounds the list of each fate.
const writesShown = 20

// tally is one fate in the ledger.
type tally struct {
	fate  view.Fate
	tone  stage.Tone
	count int
}

func (c Context) writes() g.Node {
	if c.World.Ledger.Acknowledged() == 0 {
		return c.hint("writes.empty")
	}
	return g.Group{Ledger(c), h.Div(c.losses()), h.Div(c.atRisk(view.OnlyOnMaster)), h.Div(c.atRisk(view.OnDisk))}
}

// Ledger sums up what became of the acknowledged writes. It needs only Words and World.
func Ledger(c Context) g.Node {
	l := c.World.Ledger
	tallies := []tally{
		{view.Replicated, stage.Success, l.Replicated}, {view.OnlyOnMaster, stage.Redirect, l.OnlyOnMaster},
		{view.OnDisk, stage.Plain, l.OnDisk}, {view.Lost, stage.Failure, l.Lost},
	}
	return g.Group{
		h.H3(g.Text(c.Words.Count("panel.writes.title", l.Acknowledged()))), stack(tallies, l.Acknowledged()),
		h.Ul(h.Class("tallies"), g.Map(tallies, c.tally)),
	}
}

// stack is one bar with a part for each fate. A part is never too thin to see.
func stack(tallies []tally, total int) g.Node {
	var parts g.Group
	x := 0.0
	for _, t := range tallies {
		if t.count > 0 {
			width := 1 + 100*float64(t.count)/float64(total)
			parts, x = append(parts, svg.Rect("tone-"+string(t.tone), svg.Box{X: x, W: width, H: 8}, 0)), x+width+0.4
		}
	}
	return svg.Root("meter stack", x-0.4, 8, g.Attr("preserveAspectRatio", "none"), h.Aria("hidden", "true"), parts)
}

func (c Context) tally(t tally) g.Node {
	text := c.say("writes." + string(t.fate))
	if t.fate == view.Lost {
		text = c.Words.Count("panel.writes.lost", t.count)
	} else if t.fate == view.OnlyOnMaster && t.count > 0 {
		text = c.say("writes.only-on", "nodes", c.Words.Names(slices.Sorted(maps.Keys(c.World.Ledger.OnlyOn))))
	}
	return g.If(t.count > 0 || t.fate != view.OnDisk, h.Li(h.Data("fate", string(t.fate)), h.B(toned(t.tone, c.number(t.count))), g.Text(" "+text)))
}

// losses lists the lost writes under the event that destroyed them, with its causes.
func (c Context) losses() (parts g.Group) {
	for lost := c.Inspector.Writes(view.Lost, writesShown); len(lost) > 0; {
		by := lost[0].LostBy
		n := slices.IndexFunc(lost, func(w view.Write) bool { return w.LostBy != by })
		if n < 0 {
			n = len(lost)
		}
		parts = append(parts, c.section("writes.why-lost", true, g.Iff(by != nil, func() g.Node { return c.chain(by) }), c.writeTable(lost[:n])))
		lost = lost[n:]
	}
	return parts
}

// loss tells how the write that a reply acknowledged came to be lost, if it was.
func (c Context) loss(reply *trace.Event) g.Node {
	const searched = 5000
	if reply.Position.History == "" || c.World.Ledger.Lost == 0 {
		return nil
	}
	for _, w := range c.Inspector.Writes(view.Lost, searched) {
		if w.Reply == reply.ID && w.LostBy != nil {
			return h.Div(h.Data("fate", string(view.Lost)), h.H3(toned(stage.Failure, c.text("writes.this-lost"))), c.chain(w.LostBy))
		}
	}
	return nil
}

func (c Context) atRisk(fate view.Fate) g.Node {
	writes := c.Inspector.Writes(fate, writesShown)
	return g.If(len(writes) > 0, c.section("writes.list."+string(fate), false, c.writeTable(writes)))
}

func (c Context) writeTable(writes []view.Write) g.Node {
	return g.Group{c.table("time write node", g.Map(writes, func(w view.Write) g.Node {
		command := code(why.Brief(why.Line(w.Args), 40))
		if e := c.Events.Find(w.Reply); e != nil {
			command = link("select", id(e), g.Text(why.Brief(why.Line(w.Args), 40)))
		}
		return row(g.Text(c.instant(w.At)), g.Group{command, g.If(w.Count > 1, g.Text(" ×"+c.Words.Number(w.Count)))}, c.nodeLink(w.Node))
	})), g.If(len(writes) == writesShown, c.hint("writes.some"))}
}
