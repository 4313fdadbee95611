package course

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/lessons/goal"
	"github.com/slotlab/slotlab/ui/panel"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/why"
	"github.com/slotlab/slotlab/ui/widget"
)

// quoted is how much of a command, a reply or a value a goal repeats.
const quoted = 60

// goals wait for the predictions, whose answers they may give away, and for the text that sets a challenge.
func (p *pen) goals() g.Node {
	step := p.reading.step()
	if len(step.Goals) == 0 || slices.ContainsFunc(step.Body[p.front():], predicts) || step.Solution != nil && !p.reading.read() {
		return nil
	}
	return card("lesson-goals", p.say("goals"), p.checklist())
}

func (p *pen) checklist() g.Node {
	var items g.Group
	for i, goal := range p.reading.step().Goals {
		judged := i < len(p.sitting.Missing)
		label := h.Span(goal.Label.Inline(p.word))
		if p.done || judged && p.sitting.Missing[i] == nil {
			items = append(items, h.Li(h.Class("met"), widget.Check.Draw(), h.Span(h.Class("unseen"), p.text("met")), label))
			continue
		}
		items = append(items, h.Li(ring.Draw(), h.Span(h.Class("unseen"), p.text("unmet")), label,
			g.Iff(judged, func() g.Node { return p.lack(p.sitting.Missing[i]) })))
	}
	return h.Ul(h.Class("goals"), items)
}

const ring widget.Icon = "M8 3a5 5 0 1 0 0 10A5 5 0 0 0 8 3z"

// lack says what is still missing. In a drill that could be the diagnosis, so it waits for a hint.
func (p *pen) lack(m *goal.Missing) g.Node {
	if m.Kind == goal.NotYet || p.veiled() && p.help.Hints == 0 && m.Kind != goal.Forbidden {
		return nil
	}
	have, want := why.Brief(m.Have, quoted), m.Want
	if m.Kind == goal.OtherMaster || m.Kind == goal.OtherOwner {
		have, want = p.node(have), p.node(want)
	}
	key, pairs := "course.missing."+string(m.Kind), []string{"node", p.node(m.Node), "name", why.Brief(m.Name, quoted), "have", have, "want", strings.TrimPrefix(want, "= ")}
	if strings.HasPrefix(string(m.Kind), "count-") && m.Node != "" {
		return h.Small(p.text("missing.at", "node", p.node(m.Node), "what", p.Words.Say(key, pairs...)))
	}
	return h.Small(p.Words.Rich(key, pairs...))
}

// node names a node that a lesson may know by its port alone.
func (p *pen) node(name string) string {
	if _, err := strconv.Atoi(name); err == nil {
		return ":" + name
	}
	return p.Words.Name(name)
}

// ledger follows the acknowledged writes while some are in danger, or have been lost in this step.
func (c *course) ledger() g.Node {
	return h.Div(screen.Region("lesson-ledger", func() g.Node {
		w := c.Player.View()
		return g.Iff(!c.veiled() && c.open.sitting.Begun() && (w.Ledger.Lost > c.open.sitting.LostBefore || len(w.Partitions) > 0 && w.Ledger.OnlyOnMaster > 0), func() g.Node {
			return h.Section(h.Class("card panel"), panel.Ledger(panel.Context{Words: c.Words, World: w}))
		})
	}))
}
