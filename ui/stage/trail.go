package stage

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/stage/svg"
	"github.com/slotlab/slotlab/ui/why"
)

// fanMax is how many arrows between small nodes are drawn together.
const fanMax = 8

// arrow is an event drawn as a line from one actor to another.
type arrow struct {
	event    *trace.Event
	from, to string
	tone     Tone
	// style is "bold" for clients, "fine" for the protocol and "void" for what did not arrive.
	style    string
	mark     string
	wordings []string
	route    svg.Route
}

// trail draws what the scene's events have left, and the signs that must find room among it.
func (p *picture) trail() g.Node {
	arrows, l := p.arrows(), p.labeller()
	var lines, labels g.Group
	for _, a := range arrows {
		l.mind(a.route)
		lines = append(lines, p.line(a))
	}
	signs := g.Group{p.faults(l)}
	for _, a := range arrows {
		labels = append(labels, p.arrowLabel(a, l))
	}
	signs = append(signs, p.alarmLabels(l), p.wallLabels(l))
	return p.root("trail", g.If(p.hasSlots(), svg.Group("pins", p.pinRow())), svg.Group("signs", signs), svg.Group("lines", lines), svg.Group("labels", labels))
}

func (a arrow) id(part string) g.Node {
	return g.Attr("id", part+"-"+strconv.FormatUint(uint64(a.event.ID), 10))
}

func (p *picture) arrowClass(a arrow) string {
	class := "hop " + a.style + " " + a.tone.class()
	if m := p.members[a.from]; a.event.Kind == trace.Replicated && m != nil {
		class += " copy " + m.shard.colour()
	}
	if a.event.ID == p.Event || a.event.Kind == trace.Reply && a.event.Cause == p.Event && p.Event != 0 {
		class += " selected"
	}
	return class
}

func (p *picture) line(a arrow) g.Node {
	e, d, size := a.event, a.route.Outline(), 1.0
	if a.style == "bold" {
		size = 1.3
	}
	id := strconv.FormatUint(uint64(e.ID), 10)
	return svg.Group(p.arrowClass(a), a.id("line"), svg.Click("select", id), g.Attr("data-event", id), g.Attr("data-kind", string(e.Kind)),
		g.If(e.Reason != "", g.Attr("data-reason", string(e.Reason))), g.Attr("data-from", a.from), g.Attr("data-to", a.to),
		svg.Title(why.Sentence(p.Words, e)), svg.Path("reach", d), svg.Path("line", d, g.If(a.style != "void", g.Attr("pathLength", "1"))),
		svg.Path("head", a.route.Head(size)), g.If(a.style != "void", svg.Path("packet", d, g.Attr("pathLength", "1"))))
}

func (p *picture) arrowLabel(a arrow, l *labeller) g.Node {
	if a.mark == "" && len(a.wordings) == 0 {
		return nil
	}
	share := 0.5
	if a.event.Kind == trace.Reply && p.members[a.from].row == 0 {
		share = 0.25
	}
	label := l.label(a.route, share, a.mark, a.wordings...)
	if label == nil {
		return nil
	}
	return svg.Group(p.arrowClass(a), a.id("label"), svg.Button("select", strconv.FormatUint(uint64(a.event.ID), 10), why.Sentence(p.Words, a.event)), label)
}

// arrows turns the trail into routed arrows: client hops and votes numbered, a broadcast labelled once.
func (p *picture) arrows() (arrows []arrow) {
	counts, said := map[trace.Kind]int{}, map[string]bool{}
	for _, a := range p.current() {
		e := a.event
		if kind, numbered := numbering(e); numbered {
			counts[kind]++
			a.mark = strconv.Itoa(counts[kind])
		}
		if !isClientHop(e) && len(a.wordings) > 0 {
			if said[a.wordings[0]] && (a.mark == "" || p.form < tile) {
				a.mark, a.wordings = "", nil
			} else {
				said[a.wordings[0]] = true
			}
		}
		if p.form < tile && !isClientHop(e) {
			if a.style = strings.Replace(a.style, "bold", "fine", 1); len(arrows) >= fanMax {
				continue
			}
		}
		arrows = append(arrows, a)
	}
	for i := range arrows {
		arrows[i].route, _ = p.route(arrows[i].from, arrows[i].to, trackOf(arrows, i))
	}
	return arrows
}

// current returns the arrows whose ends are on the stage. Of those between nodes, each kind clears
// away the one before, since they all share the same channels.
func (p *picture) current() (arrows []arrow) {
	for _, e := range p.scene.trail {
		a := p.arrowOf(e)
		if _, ok := p.route(a.from, a.to, only); !ok || !p.witnessed(a.from, a.to) {
			continue
		}
		arrows = append(slices.DeleteFunc(arrows, func(b arrow) bool { return supersedes(e, b.event) }), a)
	}
	return arrows
}

// witnessed reports whether the viewer, if there is one, knows of traffic between these two.
func (p *picture) witnessed(from, to string) bool {
	return p.ViewAs == "" || p.ViewAs == from || p.ViewAs == to
}

func supersedes(later, earlier *trace.Event) bool {
	ballot := func(e *trace.Event) bool { return e.Kind == trace.VoteGranted || e.Kind == trace.VoteRefused }
	return later.Kind != trace.Replicated && !isClientHop(later) && !isClientHop(earlier) && later.Kind != earlier.Kind && (!ballot(later) || !ballot(earlier))
}

func numbering(e *trace.Event) (series trace.Kind, numbered bool) {
	if isClientHop(e) {
		return trace.Request, true
	}
	return e.Kind, e.Kind == trace.VoteGranted
}

// trackOf sets an arrow beside those that share its way. A request leaves room for its reply.
func trackOf(arrows []arrow, i int) (t track) {
	a := arrows[i]
	if a.event.Kind == trace.Replicated {
		return only
	}
	for j, b := range arrows {
		same := a.from == b.from && a.to == b.to || a.from == b.to && a.to == b.from
		if isClientHop(a.event) && same || !isClientHop(a.event) && !isClientHop(b.event) {
			if t.n++; j < i {
				t.i++
			}
		}
	}
	t.n += t.n % 2
	return t
}

// arrowOf returns an arrow without ends for an event that has none.
func (p *picture) arrowOf(e *trace.Event) arrow {
	a := arrow{event: e, from: e.Actor, to: e.Peer, tone: cueOf(e).tone, style: "fine"}
	say := func(key string) []string {
		return []string{p.Words.Say("stage.arrow."+key, "node", p.Words.Name(e.Subject))}
	}
	switch e.Kind {
	case trace.Request:
		a.style, a.wordings = "bold", p.shorten(why.Line(e.Command.Args))
	case trace.Reply:
		a.style, a.wordings = "bold", p.shorten(why.Gist(e))
	case trace.Blocked:
		a.style, a.wordings = "void", say("blocked")
	case trace.Unreachable:
		a.style, a.wordings = "void", say("unreachable")
	case trace.Replicated:
		a.from, a.to, a.wordings = e.Peer, e.Actor, p.shorten(why.Line(e.Command.Args[:min(2, len(e.Command.Args))]))
	case trace.Synced, trace.Resumed:
		a.from, a.to, a.wordings = e.Peer, e.Actor, say(string(e.Kind))
	case trace.KeysMigrated:
		a.style, a.wordings = "bold", []string{why.Line(e.Names), p.Words.Count("stage.keys", e.Count)}
	case trace.Suspected:
		a.to, a.style, a.wordings = e.Subject, "void", say("silent")
	case trace.Reported:
		a.from, a.to, a.wordings = e.Peer, e.Actor, append(say("report"), "PFAIL")
	case trace.VoteGranted:
		a.style, a.wordings = "bold", say("vote")
	case trace.VoteRefused:
		a.style, a.wordings = "void", say("refusal")
	case trace.NodeAdded:
		a.from, a.to, a.wordings = e.Peer, e.Actor, say("added")
	case trace.SlotsAssigned:
		a.from, a.to, a.wordings = when(cueOf(e).topic.reason == trace.Gossiped, e.Subject), e.Actor, say("claim")
	case trace.Sent:
		a.to, a.wordings = p.messageArrow(e)
	default:
		a.to = ""
	}
	return a
}

// messageArrow leaves out the vote requests to nodes that have no vote, which would only crowd the rest.
func (p *picture) messageArrow(e *trace.Event) (to string, wordings []string) {
	name := why.MessageName(e.Message.Type)
	if e.Message.Type == bus.VoteRequest {
		peer := p.members[e.Peer]
		return when(peer != nil && peer.owns && peer.Process != view.Down, e.Peer), []string{p.Words.Say("stage.arrow.canvass")}
	}
	return e.Peer, []string{strings.TrimSpace(name + " " + p.Words.Name(e.Subject)), name}
}

// shorten returns text and then its first word, or that alone where room is short.
func (p *picture) shorten(text string) []string {
	text = why.Brief(text, 40)
	first, _, _ := strings.Cut(strings.TrimPrefix(text, "(integer) "), " ")
	if p.room.W < 620 {
		return []string{why.Brief(first, 12)}
	}
	return []string{text, why.Brief(text, 18), why.Brief(first, 12)}
}
