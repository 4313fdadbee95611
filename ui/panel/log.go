package panel

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/ui/why"
)

// entriesShown bounds the log.
const entriesShown = 80

// log lists the latest events, newest first: those of the selected node, or else everyone's.
func (c Context) log() g.Node {
	latest := c.Events.Latest(entriesShown, func(e *trace.Event) bool {
		return !background(e) && e.Kind != trace.Request && (c.Node == "" || e.Actor == c.Node || e.Peer == c.Node || e.Subject == c.Node)
	})
	return g.Group{
		g.If(c.Node != "", h.Div(h.Class("title"), c.heading("log.of", "node", c.Words.Name(c.Node)), link("show-node", "", c.text("node.all")))),
		g.Iff(c.World.Node(c.Node) != nil, func() g.Node { return c.section("node.log", false, c.logFile()) }),
		g.If(len(latest) == 0, c.hint("log.empty")), c.list(latest),
	}
}

func (c Context) list(events why.Events) g.Node {
	return h.Ol(h.Class("events"), g.Map(events, func(e *trace.Event) g.Node { return c.entry(e, why.Sentence(c.Words, e)) }))
}

// background reports whether events like e go on all the time, and would drown the rest.
func background(e *trace.Event) bool {
	switch e.Kind {
	case trace.Sent:
		return why.Heartbeat(e)
	case trace.Request, trace.Reply, trace.Unreachable:
		return e.App
	}
	return e.Kind == trace.Output || e.Kind == trace.Replicated
}
