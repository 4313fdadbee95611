// Package compare is the first lesson's comparison: the same keys under five ways to place them,
// as nodes are added.
package compare

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/lessons/placement"
	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/stage/svg"
	"github.com/slotlab/slotlab/ui/words"
)

// keys is how many are placed. The lesson's text quotes figures for this number.
const keys = 10_000

// Comparison is the sizes that the learner has chosen, and what came of them.
type Comparison struct {
	before, after int
	outcomes      []placement.Outcome
}

// New returns a comparison that the page's actions change.
func New(a *app.App) *Comparison {
	c := new(Comparison)
	c.Reset()
	a.On("compare-before", func(e screen.Event) { n := size(e); c.resize(min(n, placement.MaxNodes-1), max(c.after, n+1)) })
	a.On("compare-after", func(e screen.Event) { n := size(e); c.resize(min(c.before, n-1), max(n, 2)) })
	return c
}

func size(e screen.Event) int {
	n, _ := strconv.Atoi(e.Value)
	return n
}

// Reset returns to a fourth node joining three.
func (c *Comparison) Reset() { c.resize(3, 4) }

func (c *Comparison) resize(before, after int) {
	*c = Comparison{before: max(before, 1), after: min(after, placement.MaxNodes)}
}

// Render draws the controls and a row for each scheme.
func (c *Comparison) Render(w *words.Catalog) g.Node {
	if c.outcomes == nil {
		c.outcomes = placement.Compare(placement.Keys(keys), c.before, c.after)
	}
	tallest := 0
	for _, o := range c.outcomes {
		tallest = max(tallest, slices.Max(o.After))
	}
	return h.Section(h.Class("compare card"),
		h.H3(g.Text(w.Say("compare.title", "keys", w.Number(keys)))),
		slider(w.Say("compare.before"), "compare-before", c.before), slider(w.Say("compare.after"), "compare-after", c.after),
		h.Ul(g.Map(c.outcomes, func(o placement.Outcome) g.Node { return row(w, o, tallest) })),
		h.P(h.Class("aside"), g.Text(w.Say("compare.ideal", "percent", percent(c.outcomes[0].Ideal))+" "+w.Say("compare.key"))),
	)
}

func percent(count int) string { return strconv.Itoa((100*count + keys/2) / keys) }

func slider(label, action string, value int) g.Node {
	return h.Label(h.Span(g.Text(label)),
		h.Input(h.Type("range"), h.Min("1"), h.Max(strconv.Itoa(placement.MaxNodes)), h.Value(strconv.Itoa(value)), screen.OnInput(action)),
		h.B(h.Aria("hidden", "true"), g.Text(strconv.Itoa(value))))
}

func row(w *words.Catalog, o placement.Outcome, tallest int) g.Node {
	fate, tone := "compare.stranded", "failure"
	if o.MovesData {
		fate, tone = "compare.carried", "success"
	}
	return h.Li(h.Data("tone", tone),
		h.Div(h.Strong(g.Text(w.Say("compare."+o.Name))),
			svg.Root("moved", keys, 1, g.Attr("preserveAspectRatio", "none"), h.Aria("hidden", "true"), svg.Rect("", svg.Box{W: float64(o.Moved), H: 1}, 0)),
			h.Span(g.Text(w.Say(fate, "percent", percent(o.Moved)))),
			h.Span(h.Class("aside"), g.Text(w.Say("compare.overload", "percent", strconv.Itoa(o.Overload))+" · "+w.Count("compare.hops", o.Hops)))),
		bars(w, o, tallest))
}

func bars(w *words.Catalog, o placement.Outcome, tallest int) g.Node {
	const width, height = 96.0, 48.0
	var drawn g.Group
	var counts []string
	for i, count := range o.After {
		class, step, tall := "old", width/float64(len(o.After)), (height-2)*float64(count)/float64(tallest)
		if i >= len(o.Before) {
			class = "new"
		}
		drawn, counts = append(drawn, svg.Rect(class, svg.Box{X: step*float64(i) + 1, Y: height - 1 - tall, W: step * 0.7, H: tall}, 1)), append(counts, strconv.Itoa(count))
	}
	return svg.Root("bars", width, height, h.Role("img"), g.El("title", g.Text(w.Say("compare.counts", "counts", strings.Join(counts, ", ")))), drawn)
}
