package panel

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/core/order"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/stage"
	"github.com/slotlab/slotlab/ui/why"
	"github.com/slotlab/slotlab/ui/widget"
)

const (
	// peersShown bounds a table of peers. Those in trouble come first.
	peersShown    = 100
	messagesShown = 8
)

func (c Context) node() g.Node {
	if n := c.World.Node(c.Node); n != nil {
		return g.Group{
			c.title(), facts(c.nodeFacts(n)...), g.If(!n.Standalone, c.section("node.table", true, c.peers())),
			g.If(!n.Standalone, c.section("node.messages", false, c.messages())), c.section("node.config", false, c.config()), c.section("node.log", false, c.logFile()),
		}
	}
	if i := slices.IndexFunc(c.World.Clients, func(client view.Client) bool { return client.Name == c.Node }); i >= 0 {
		return g.Group{c.title(), c.client(c.World.Clients[i])}
	}
	return g.Group{c.hint("node.pick"), h.Div(h.Class("picker"), g.Map(c.World.Nodes, func(n view.Node) g.Node { return c.nodeLink(n.Name) }))}
}

func (c Context) title() g.Node {
	return h.Div(h.Class("title"), h.H3(code(c.Words.Name(c.Node))),
		widget.Button("view-as", c.Node, c.text("node.view-as")), link("show-node", "", c.text("node.all")))
}

func (c Context) client(client view.Client) g.Node {
	owners := slices.DeleteFunc(c.Inspector.Table(client.Name), func(p view.Peer) bool { return len(p.Slots) == 0 })
	return g.Group{
		g.If(client.Command != "", facts(c.fact("client.runs", code(client.Command)))),
		g.If(client.Node != "", facts(c.fact("client.node", c.nodeLink(client.Node)))),
		g.If(len(owners) == 0, c.hint("client.no-map")),
		g.If(len(owners) > 0, c.table("node slots", g.Map(owners, func(p view.Peer) g.Node { return row(c.nodeLink(p.Name), c.duty(p)) }))),
	}
}

func (c Context) nodeFacts(n *view.Node) []why.Step {
	role := c.text("node.master")
	if n.Master != "" {
		role = c.text("node.replica", "master", c.Words.Name(n.Master))
	}
	offset := c.fact("node.offset", c.text("node.position", "offset", strconv.FormatInt(n.Position.Offset, 10), "history", why.Brief(n.Position.History, 9)))
	list := []why.Step{c.fact("node.role", role), c.fact("node.state", c.state(n)), c.fact("node.keys", link("slot", "", g.Text(c.Words.Count("stage.keys", n.Keys)))), offset}
	if n.Standalone {
		return list
	}
	if len(n.Slots) > 0 {
		list = append(list, c.fact("node.slots", code(c.Words.List(why.Ranges(n.Slots)))))
	}
	for _, open := range n.Open[:min(len(n.Open), messagesShown)] {
		key := map[bool]string{false: "stage.open.migrating", true: "stage.open.importing"}[open.Importing]
		list = append(list, c.fact("node.open", g.Text(c.Words.Say(key, "slot", strconv.Itoa(int(open.Slot)), "node", c.Words.Name(open.Peer)))))
	}
	epoch := func(e uint64) string { return strconv.FormatUint(e, 10) }
	return append(list, c.fact("node.epochs", c.text("node.epochs.all", "config", epoch(n.ConfigEpoch), "current", epoch(n.CurrentEpoch), "vote", epoch(n.LastVoteEpoch))),
		c.fact("column.id", code(n.ID)))
}

func (c Context) state(n *view.Node) g.Node {
	switch {
	case n.Process != view.Running:
		return toned(stage.Failure, c.text("node.stopped", "state", c.Words.Say("stage.process."+string(n.Process))))
	case n.Down != "":
		return toned(stage.Failure, c.text("node.refusing", "reason", why.Rule(c.Words, n.Down)))
	case n.Master != "" && !n.LinkUp:
		return toned(stage.Redirect, g.Text(c.Words.Say("stage.unlinked")))
	}
	return toned(stage.Success, c.text("node.serving"))
}

func (c Context) peers() g.Node {
	peers := c.Inspector.Table(c.Node)
	trouble := func(p view.Peer) int { return min(1, len(p.Health)+len(p.Reporters)) }
	order.Stable(peers, func(a, b view.Peer) int {
		if len(peers) > peersShown && trouble(a) != trouble(b) {
			return trouble(b) - trouble(a)
		}
		return strings.Compare(a.Name, b.Name)
	})
	return g.Group{c.table("node flags slots epoch pong", g.Map(peers[:min(len(peers), peersShown)], c.peer)), c.more(len(peers) - peersShown)}
}

func (c Context) peer(p view.Peer) g.Node {
	tone := map[view.Health]stage.Tone{view.Healthy: stage.Plain, view.PFail: stage.Redirect, view.Fail: stage.Failure}[p.Health]
	pong := "–"
	if p.PongReceived != 0 && p.Name != c.Node {
		pong = c.Words.Say("words.seconds", "n", strconv.Itoa(int(c.World.Now.Sub(p.PongReceived).Seconds())))
	}
	reports := h.Tr(h.Td(), h.Td(h.ColSpan("4"), toned(stage.Redirect, c.text("node.reports", "nodes", c.Words.Names(p.Reporters)))))
	return g.Group{row(c.nodeLink(p.Name), toned(tone, g.Text(strings.ReplaceAll(p.Flags, ",", ", "))), c.duty(p), unsigned(p.ConfigEpoch), g.Text(pong)), g.If(len(p.Reporters) > 0, reports)}
}

func (c Context) duty(p view.Peer) g.Node {
	if p.Master != "" {
		return g.Text(c.Words.Say("stage.copies", "node", c.Words.Name(p.Master)))
	}
	return g.Text(c.Words.List(why.Ranges(p.Slots)))
}

func (c Context) messages() g.Node {
	sent := c.Events.Latest(messagesShown, func(e *trace.Event) bool { return e.Kind == trace.Sent && (e.Actor == c.Node || e.Peer == c.Node) })
	return g.Group{c.hint("node.messages.hint"), c.list(sent)}
}

func (c Context) config() g.Node {
	var text strings.Builder
	for _, s := range c.Inspector.Config(c.Node) {
		text.WriteString(s.Name + " " + s.Value + "\n")
	}
	return h.Pre(g.Text(text.String()))
}

func (c Context) logFile() g.Node { return h.Pre(g.Text(strings.Join(c.Inspector.Log(c.Node), "\n"))) }
