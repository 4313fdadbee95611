package panel

import (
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
	e := c.events().Find(c.Event)
	if e == nil {
		return g.Group{answers, c.hint("why.empty")}
	}
	if e = c.events().Outcome(e); e.Kind == trace.Reply {
		return g.Group{c.reply(e), answers}
	}
	return g.Group{c.change(e), answers}
}

func (c Context) reply(e *trace.Event) g.Node {
	return h.Div(h.Data("explains", id(e)), h.Data("reason", string(e.Reason)),
		h.H3(code(why.Brief(why.Line(e.Command.Args), 80)), g.Text(" → "), toned(stage.ToneOf(e), code(why.Brief(why.Gist(e), 80)))),
		facts(why.Reply(c.Words, e)...), fix(why.FixFor(c.Words, c.World, e)))
}

func (c Context) change(e *trace.Event) g.Node {
	chain, rule := c.events().Chain(e), why.Rule(c.Words, e.Reason)
	var message g.Node
	for _, near := range chain[:min(2, len(chain))] {
		if near.Message != nil && message == nil {
			message = c.section("message", near == e, c.message(near))
		}
	}
	return h.Div(h.Data("explains", id(e)), c.chain(chain),
		g.If(rule != "" && !why.Tells(c.Words, e), facts(why.Step{Label: c.Words.Say("why.label.rule"), Text: g.Text(rule)})),
		fix(why.FixFor(c.Words, c.World, e)), message)
}

func (c Context) chain(chain why.Events) g.Node {
	items := g.Group{c.entry(chain[0], why.Sentence(c.Words, chain[0]))}
	for i, cause := range chain[1:] {
		if left := len(chain) - 1 - i; i < causesShown || left <= causesShown {
			items = append(items, c.entry(cause, why.Because(c.Words, cause)))
		} else if i == causesShown {
			items = append(items, h.Li(c.more(left-causesShown)))
		}
	}
	root := chain[len(chain)-1]
	return g.Group{h.Ol(h.Class("events chain"), items), g.If(root.Kind != trace.Input && root.Cause != 0, c.hint("why.forgotten"))}
}

func (c Context) answer(a why.Answer) g.Node {
	return h.Div(h.Class("answer"), h.Data("why-not", string(a.Reason)), h.H3(g.Text(a.Question)),
		g.Map(a.Facts, func(fact string) g.Node { return h.P(g.Text(fact)) }),
		g.Iff(a.Event != nil, func() g.Node { return h.P(link("select", id(a.Event), c.text("why.trace"))) }), fix(a.Fix))
}
