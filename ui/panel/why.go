package panel

import (
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/ui/stage"
	"github.com/slotlab/slotlab/ui/why"
)

// causesShown is how many links of a long chain are shown at each end.
const causesShown = 8

func (c Context) why() g.Node {
	answers := g.Map(why.Not(c.Words, c.World, c.Events), c.answer)
	e := c.Events.Find(c.Event)
	if e == nil {
		return g.Group{answers, c.hint("why.empty")}
	}
	if e = c.Events.Outcome(e); e.Kind == trace.Reply {
		return g.Group{c.reply(e), answers}
	}
	return g.Group{c.change(e), answers}
}

func (c Context) reply(e *trace.Event) g.Node {
	return h.Div(h.Data("explains", id(e)), h.Data("reason", string(e.Reason)),
		h.H3(code(why.Brief(why.Line(e.Command.Args), 80)), g.Text(" → "), toned(stage.ToneOf(e), code(why.Brief(why.Gist(e), 80)))),
		c.loss(e), facts(why.Reply(c.Words, e)...), fix(why.FixFor(c.Words, c.World, e)))
}

// change shows a message opened up before its causes, and any other event's causes before the message behind it.
func (c Context) change(e *trace.Event) g.Node {
	opened := func(e *trace.Event, open bool) g.Node {
		return g.Iff(e != nil && e.Message != nil, func() g.Node { return c.section("message", open, c.message(e)) })
	}
	rule := why.Step{Label: c.Words.Say("why.label.rule"), Text: g.Text(why.Rule(c.Words, e.Reason))}
	return h.Div(h.Data("explains", id(e)), h.Div(opened(e, true)), c.chain(e), g.If(!why.Tells(c.Words, e), facts(rule)),
		fix(why.FixFor(c.Words, c.World, e)), h.Div(g.If(e.Message == nil, opened(c.Events.Find(e.Cause), false))))
}

// chain lists e and its causes.
func (c Context) chain(e *trace.Event) g.Node {
	chain := c.Events.Chain(e)
	root := chain[len(chain)-1]
	causes := slices.DeleteFunc(chain[1:], func(cause *trace.Event) bool { return c.incidental(cause) && cause != root })
	items := g.Group{c.entry(e, why.Sentence(c.Words, e))}
	for i, cause := range causes {
		if left := len(causes) - i; i < causesShown || left <= causesShown {
			items = append(items, c.entry(cause, why.Because(c.Words, c.Events.FirstLine(cause))))
		} else if i == causesShown {
			items = append(items, h.Li(c.more(left-causesShown)))
		}
	}
	return g.Group{h.Ol(h.Class("events chain"), items), g.If(root.Kind != trace.Input && root.Cause != 0, c.hint("why.forgotten"))}
}

// incidental reports whether a cause only carried one decision to the next.
func (c Context) incidental(e *trace.Event) bool {
	if e.Kind == trace.Request || e.Kind == trace.Reply {
		return c.World.Node(e.Actor) != nil && c.World.Node(e.Peer) != nil
	}
	return e.Kind == trace.Sent || e.Kind == trace.VoteCounted || e.Kind == trace.ElectionScheduled || e.Reason == trace.FailReceived
}

func (c Context) answer(a why.Answer) g.Node {
	return h.Div(h.Class("answer"), h.Data("why-not", string(a.Reason)), h.H3(g.Text(a.Question)),
		g.Map(a.Facts, func(fact string) g.Node { return h.P(g.Text(fact)) }),
		g.Iff(a.Event != nil, func() g.Node { return h.P(link("select", id(a.Event), c.text("why.trace"))) }), fix(a.Fix))
}
