// Package panel draws the inspectors beside the stage: views and events in, HTML out.
package panel

import (
	"strconv"
	"strings"
	"time"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/stage"
	"github.com/slotlab/slotlab/ui/stage/svg"
	"github.com/slotlab/slotlab/ui/why"
	"github.com/slotlab/slotlab/ui/widget"
	"github.com/slotlab/slotlab/ui/words"
)

// Tab names a panel. Its label is the message "panel.tab." and the name.
type Tab string

// Tabs are the panels, in order.
var Tabs = []Tab{"why", "node", "keys", "sequence", "log", "writes", "apps"}

var panels = map[Tab]func(Context) g.Node{
	"why": Context.why, "node": Context.node, "keys": Context.keys, "sequence": Context.sequence,
	"log": Context.log, "writes": Context.writes, "apps": Context.apps,
}

// Context is what the panels show, and what the user has picked.
type Context struct {
	Words     *words.Catalog
	World     *view.World
	Inspector view.Inspector
	// Events are those recorded up to the playhead, in the order of their IDs.
	Events why.Events

	Event trace.ID
	Node  string
	// Slots limits the keys that are listed. The zero range stands for all slots.
	Slots slot.Range
	// KeyText is what the key explorer holds.
	KeyText string
}

// Render draws one panel.
func Render(tab Tab, c Context) g.Node {
	return h.Div(h.Class("panel"), h.Data("panel", string(tab)), panels[tab](c))
}

func (c Context) say(key string, pairs ...string) string { return c.Words.Say("panel."+key, pairs...) }

func (c Context) text(key string, pairs ...string) g.Node {
	return c.Words.Rich("panel."+key, pairs...)
}

func (c Context) hint(key string, pairs ...string) g.Node {
	return h.P(h.Class("aside"), c.text(key, pairs...))
}

func (c Context) heading(key string, pairs ...string) g.Node { return h.H3(c.text(key, pairs...)) }

func (c Context) number(n int) g.Node { return g.Text(c.Words.Number(n)) }

// more counts what a list leaves out.
func (c Context) more(n int) g.Node {
	return g.If(n > 0, h.P(h.Class("aside"), g.Text(c.Words.Count("words.more", n))))
}

// section is a part that folds away.
func (c Context) section(key string, open bool, content ...g.Node) g.Node {
	return h.Details(h.Data("section", key), g.If(open, g.Attr("open")), h.Summary(c.text(key)), g.Group(content))
}

func (c Context) fact(key string, value ...g.Node) why.Step {
	return why.Step{Label: c.say(key), Text: g.Group(value)}
}

func facts(steps ...why.Step) g.Node {
	return h.Dl(g.Map(steps, func(s why.Step) g.Node { return g.Group{h.Dt(g.Text(s.Label)), h.Dd(s.Text)} }))
}

// table takes the keys of its column headings, separated by spaces.
func (c Context) table(columns string, rows g.Node) g.Node {
	heading := func(key string) g.Node { return h.Th(g.Attr("scope", "col"), c.text("column."+key)) }
	return h.Table(h.THead(h.Tr(g.Map(strings.Fields(columns), heading))), h.TBody(rows))
}

func row(cells ...g.Node) g.Node {
	return h.Tr(g.Map(cells, func(cell g.Node) g.Node { return h.Td(cell) }))
}

func code(text string) g.Node { return h.Code(g.Text(text)) }

func unsigned(n uint64) g.Node { return g.Text(strconv.FormatUint(n, 10)) }

func toned(tone stage.Tone, content g.Node) g.Node {
	return h.Span(h.Class("toned tone-"+string(tone)), content)
}

// link is a button that looks like text.
func link(action, arg string, content ...g.Node) g.Node {
	return widget.Button(action, arg, h.Class("link"), g.Group(content))
}

func (c Context) nodeLink(name string) g.Node {
	return link("show-node", name, code(c.Words.Name(name)))
}

func id(e *trace.Event) string { return strconv.FormatUint(uint64(e.ID), 10) }

// entry is an event in a list: when, and what. A click selects it.
func (c Context) entry(e *trace.Event, text string) g.Node {
	return h.Li(h.Data("event", id(e)), h.Data("kind", string(e.Kind)), g.If(e.ID == c.Event, h.Aria("current", "true")),
		h.Span(h.Class("time tone-"+string(stage.ToneOf(e))), g.Text(c.instant(e.At))), link("select", id(e), g.Text(text)))
}

// instant writes a virtual time as the timeline does, and a real one by the clock.
func (c Context) instant(t clock.Time) string {
	if since := t.Sub(clock.Start); since >= 0 && since < 24*time.Hour {
		seconds := strconv.FormatFloat(since.Seconds(), 'f', 3, 64)
		return c.Words.Say("words.seconds", "n", strings.Replace(seconds, ".", c.Words.Say("words.point"), 1))
	}
	return t.UTC().Format("15:04:05.000")
}

func fix(f why.Fix) g.Node {
	return g.If(f.Line != "", widget.Button("run", f.Line, h.Class("fix"), h.Span(g.Text(f.Label)), code(f.Line)))
}

// meter is a bar filled to a share of its width.
func meter(class string, part, whole int) g.Node {
	return svg.Root("meter", 100, 8, g.Attr("preserveAspectRatio", "none"), h.Aria("hidden", "true"),
		svg.Rect(class, svg.Box{W: 100 * float64(part) / float64(max(whole, 1)), H: 8}, 0))
}
