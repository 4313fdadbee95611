package app

import (
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/widget"
)

// Place is a part of the page that components fill, in the order that they were plugged in.
type Place int

// The places.
const (
	// Title and Status follow the name in the header. Tools and Pinned are at its other end: on a phone the
	// first fold into a menu, and the second stay.
	Title Place = iota
	Status
	Tools
	Pinned
	Stage
	Transport
	Terminal
	// Chips are under the terminal on a phone.
	Chips
	// Welcome is under the stories of a first visit.
	Welcome
	placeCount
)

// Put adds to a place.
func (a *App) Put(place Place, render func() g.Node) {
	a.places[place] = append(a.places[place], render)
}

// Fill renders what has been put in a place.
func (a *App) Fill(place Place) g.Node {
	return g.Map(a.places[place], func(render func() g.Node) g.Node { return render() })
}

// Card is one of the things that a panel can show.
type Card struct {
	Name string
	// Label is a message key.
	Label  string
	Render func() g.Node
}

// Deck is a panel that shows one card at a time: at first, the first that was added.
type Deck struct {
	cards []Card
	shown int
}

// Add adds a card.
func (d *Deck) Add(c Card) { d.cards = append(d.cards, c) }

// Show turns to the card of this name, if there is one.
func (d *Deck) Show(name string) {
	if i := slices.IndexFunc(d.cards, func(c Card) bool { return c.Name == name }); i >= 0 {
		d.shown = i
	}
}

// Shown returns the card on show.
func (d *Deck) Shown() Card {
	if len(d.cards) == 0 {
		return Card{Render: func() g.Node { return nil }}
	}
	return d.cards[d.shown]
}

// Pane is one of the panels that take turns under the stage on a narrow screen.
type Pane string

// The panes.
const (
	GuidePane     Pane = "guide"
	TerminalPane  Pane = "terminal"
	InspectorPane Pane = "inspector"
)

// Reveal brings a pane to the front on a narrow screen, unless an embed leaves it out.
func (a *App) Reveal(pane Pane) {
	if !a.InMode("no-" + string(pane)) {
		a.pane = pane
	}
}

const (
	// narrowBelow is the width in pixels at which app.css changes the layout.
	narrowBelow   = 900
	toolsOpen     = "tools-open"
	tallInspector = "tall-inspector"
)

func (a *App) mountLayout() {
	a.On("page-size", func(e screen.Event) { a.Narrow = e.Width < narrowBelow })
	a.On("pane", func(e screen.Event) { a.Reveal(Pane(e.Arg)) })
	a.On("mode", func(e screen.Event) { a.SetMode(e.Arg, !a.InMode(e.Arg)) })
	a.On("inspect", func(e screen.Event) {
		a.Inspectors.Show(e.Arg)
		a.Reveal(InspectorPane)
	})
}

// Render returns the whole page. Keys that no field wants go to the action "key".
func (a *App) Render() g.Node {
	return h.Div(h.Class(strings.Join(append([]string{"app"}, a.Modes...), " ")), h.Data("pane", string(a.pane)),
		h.Lang(a.Words.Language()), screen.OnKey("key"), screen.OnSize("page-size"), h.TabIndex("-1"),
		h.Header(h.Class("header"), a.Calm("header", a.header)),
		h.Main(h.Class("main"),
			h.Aside(h.Class("guide"), h.Aria("label", a.Words.Say(a.Guides.Shown().Label)), a.Calm("guide", a.Guides.Shown().Render)),
			h.Section(h.Class("scene"), h.Aria("label", a.Words.Say("app.stage")), a.Fill(Stage)),
			h.Section(h.Class("transport"), h.Aria("label", a.Words.Say("app.transport")), a.Fill(Transport)),
			h.Div(h.Class("panes"), a.Calm("panes", a.panes)),
			h.Section(h.Class("terminal"), h.Aria("label", a.Words.Say("app.terminal")), a.Calm("terminal", func() g.Node { return a.Fill(Terminal) })),
			h.Section(h.Class("inspector"), h.Aria("label", a.Words.Say("app.inspector")), a.Calm("inspector", a.inspector)),
			h.Div(h.Class("notices"), h.Aria("live", "polite"), a.Calm("notices", a.renderNotice)),
			h.Div(h.Class("overlays"), a.Calm("overlays", a.renderOverlays)),
		),
	)
}

func (a *App) header() g.Node {
	return g.Group{
		h.H1(g.Text("slotlab")),
		h.Div(h.Class("status"), a.Fill(Title), a.Fill(Status)),
		h.Div(h.Class("tools"), a.Fill(Tools)),
		a.Fill(Pinned),
		widget.IconButton(widget.Bars, a.Words.Say("app.tools"), "mode", toolsOpen, h.Class("narrow-only"), widget.Flag("expanded", a.InMode(toolsOpen))),
	}
}

func (a *App) panes() g.Node {
	pane := func(p Pane, label string) g.Node {
		return widget.Tab(a.Words.Say(label), a.pane == p, "pane", string(p))
	}
	return widget.Tabs(a.Words.Say("app.panes"), g.Group{
		pane(GuidePane, a.Guides.Shown().Label), pane(TerminalPane, "app.terminal"), a.inspectorTabs(a.pane == InspectorPane),
	})
}

func (a *App) inspectorTabs(inFront bool) g.Group {
	return g.Map(a.Inspectors.cards, func(c Card) g.Node {
		return widget.Tab(a.Words.Say(c.Label), inFront && c.Name == a.Inspectors.Shown().Name, "inspect", c.Name)
	})
}

func (a *App) inspector() g.Node {
	card, icon, label := a.Inspectors.Shown(), widget.Grow, "app.grow"
	if a.InMode(tallInspector) {
		icon, label = widget.Shrink, "app.shrink"
	}
	return g.Group{
		h.Div(h.Class("strip"), widget.Tabs(a.Words.Say("app.inspector"), a.inspectorTabs(true)), widget.IconButton(icon, a.Words.Say(label), "mode", tallInspector)),
		h.Div(h.Class("card"), h.Role("tabpanel"), h.Aria("label", a.Words.Say(card.Label)), h.TabIndex("0"), a.Slow("inspector-"+card.Name, card.Render)),
	}
}
