package panel

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/ui/stage/svg"
	"github.com/slotlab/slotlab/ui/why"
)

// message opens up a packet of the cluster bus. Its fields keep the names that they have on the wire.
func (c Context) message(e *trace.Event) g.Node {
	m := e.Message
	field := func(name string, value g.Node) why.Step { return why.Step{Label: name, Text: value} }
	fields := []why.Step{
		field("type", code(why.MessageName(m.Type))), c.fact("message.path", c.nodeLink(e.Actor), g.Text(" → "), c.nodeLink(e.Peer)),
		field("sender", code(m.Sender.ID)), field("flags", code(m.Flags.String())),
		field("currentEpoch", unsigned(m.CurrentEpoch)), field("configEpoch", unsigned(m.ConfigEpoch)),
		field("offset", g.Text(strconv.FormatInt(m.Offset, 10))), field("state", code(map[bool]string{false: "ok", true: "fail"}[m.Down])),
	}
	optional := [][2]string{{"slaveof", m.Master}, {"about", m.Failed}, {"channel", m.Channel}, {"message", m.Payload}, {"mflags", messageFlags(m)}}
	for _, pair := range optional {
		if pair[1] != "" {
			fields = append(fields, field(pair[0], code(why.Brief(pair[1], 200))))
		}
	}
	fields = append(fields, field("myslots", c.bitmap(m.Slots)))
	if claim := m.Claim; claim != nil {
		fields = append(fields, field("nodename", code(claim.ID)), field("configEpoch", unsigned(claim.ConfigEpoch)), field("slots", c.bitmap(claim.Slots)))
	}
	return g.Group{facts(fields...), g.If(len(m.Gossip) > 0, c.gossip(m.Gossip))}
}

func messageFlags(m *bus.Message) string {
	return strings.TrimSpace(map[bool]string{true: "PAUSED "}[m.Paused] + map[bool]string{true: "FORCEACK"}[m.Force])
}

// bitmap draws the 2 KB with a pixel for each bit.
func (c Context) bitmap(set *slot.Set) g.Node {
	const across = 256
	set = cmp.Or(set, new(slot.Set))
	ranges := set.Ranges()
	var d strings.Builder
	for _, r := range ranges {
		for first := int(r.First); first <= int(r.Last); {
			n := min(int(r.Last)+1-first, across-first%across)
			fmt.Fprintf(&d, "M%d %dh%dv1h-%dz", first%across, first/across, n, n)
			first += n
		}
	}
	summary := c.Words.Count("panel.message.bits", set.Len())
	return g.Group{
		svg.Root("bitmap", across, slot.Count/across, h.Role("img"), h.Aria("label", summary), svg.Path("", d.String())),
		h.P(h.Class("aside"), g.Text(summary+" "), code(c.Words.List(why.Ranges(ranges)))),
	}
}

func (c Context) gossip(entries []bus.Gossip) g.Node {
	return g.Group{c.heading("message.gossip"), c.table("node flags id", g.Map(entries, func(e bus.Gossip) g.Node {
		return row(code(c.Words.Name(e.Node.Addr())), code(e.Flags.String()), code(why.Brief(e.Node.ID, 9)))
	}))}
}
