package stage

import (
	"slices"
	"strconv"

	g "maragu.dev/gomponents"

	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/stage/svg"
)

// alarms returns one redirect or error of each kind in the present flow. It is that of the first
// node by name, so that the label stays put.
func (s Scene) alarms() (alarms []*trace.Event) {
	const most = 3
	for _, q := range s.traffic {
		e := q.event
		if q.tone == Success || e.Kind != trace.Reply && e.Kind != trace.Unreachable {
			continue
		}
		i := slices.IndexFunc(alarms, func(a *trace.Event) bool { return a.Reason == e.Reason })
		if i < 0 && len(alarms) < most {
			alarms = append(alarms, e)
		} else if i >= 0 && e.Actor+e.Peer < alarms[i].Actor+alarms[i].Peer {
			alarms[i] = e
		}
	}
	return alarms
}

func (p *picture) alarmLabels(l *labeller) (labels g.Group) {
	for _, e := range p.alarms {
		a := p.arrowOf(e)
		if r, ok := p.route(a.from, a.to, only); ok && p.witnessed(a.from, a.to) {
			labels = append(labels, svg.Group("sign "+a.tone.class(), g.Attr("data-reason", string(e.Reason)),
				svg.Click("select", strconv.FormatUint(uint64(e.ID), 10)), l.label(r, 0.4, "!", a.wordings[len(a.wordings)-1])))
		}
	}
	return labels
}

// faults draws cut and slow paths. A head marks one that is one-way, and one with a single end is a sign at its node.
func (p *picture) faults(l *labeller) (signs g.Group) {
	const most = 12
	faults := p.world.Faults[:min(len(p.world.Faults), most)]
	for i, f := range faults {
		mirror := view.Fault{From: f.To, To: f.From, Delay: f.Delay, Replication: f.Replication}
		if slices.Contains(faults[:i], mirror) {
			continue
		}
		tone, text := Failure, p.Words.Say("stage.fault.cut")
		if f.Delay > 0 {
			tone, text = Redirect, p.Words.Say("stage.fault.slow"+when(f.Replication, "-replication"), "delay", p.Words.Duration(f.Delay))
		}
		class := "sign hop void " + tone.class()
		if r, ok := p.route(f.From, f.To, track{1, 2}); ok {
			signs = append(signs, svg.Group(class, svg.Click("link", f.From+" "+f.To), svg.Path("line", r.Outline()),
				g.If(!slices.Contains(faults, mirror), svg.Path("head", r.Head(1))), l.label(r, 0.5, "", text)))
		} else if r, ok := p.rim(f.From + f.To); ok {
			signs = append(signs, svg.Group(class, l.label(r, 0.2, "", text)))
		}
	}
	return signs
}

// rim returns the upper and lower edges of an actor, or the lane for nobody in particular.
func (p *picture) rim(name string) (svg.Route, bool) {
	b := p.lane.Grow(-20)
	if m := p.members[name]; m != nil {
		b = m.box.Grow(14)
	} else if c := p.client(name); c != nil {
		b = c.box.Grow(14)
	} else if name != "" {
		return svg.Route{}, false
	}
	return svg.Through(0, at(b.X, b.Y), at(b.Right(), b.Y), at(b.Right(), b.Bottom()), at(b.X, b.Bottom())), true
}
