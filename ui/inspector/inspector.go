// Package inspector puts the panels in the inspector's tabs, and turns to the one that a click calls for.
package inspector

import (
	g "maragu.dev/gomponents"

	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/panel"
	"github.com/slotlab/slotlab/ui/screen"
)

type inspector struct {
	*app.App
	slots   slot.Range
	keyText string
}

// Mount plugs in the panels.
func Mount(a *app.App) {
	i := &inspector{App: a}
	for _, tab := range panel.Tabs {
		if tab == "apps" && a.InMode(app.Live) {
			continue
		}
		a.Inspectors.Add(app.Card{Name: string(tab), Label: "panel.tab." + string(tab), Render: func() g.Node { return panel.Render(tab, i.context()) }})
	}
	a.On("select", i.explain)
	a.On("why-now", func(screen.Event) { a.Event = 0; a.Do("inspect", "why") })
	a.On("show-node", func(e screen.Event) { a.Node = e.Arg; a.Inspectors.Show("node") })
	a.On("node", func(e screen.Event) { a.Do("show-node", e.Arg) })
	a.On("slot", func(e screen.Event) { i.slots = app.Slots(e.Arg); a.Do("inspect", "keys") })
	a.On("keys", func(e screen.Event) { i.keyText = e.Value })
	a.On("deselect", func(screen.Event) { i.slots = slot.Range{} })
	a.Offer("key", i.deselect)
}

// explain turns to Why, unless the sequence diagram is showing, which follows the selection too.
func (i *inspector) explain(e screen.Event) {
	if !e.Selecting && (i.Narrow || i.Inspectors.Shown().Name != "sequence") {
		i.Do("inspect", "why")
	}
}

func (i *inspector) deselect(e screen.Event) bool {
	if e.Key == "Escape" {
		i.Event, i.Node = 0, ""
		i.Changed()
	}
	return false // Escape may also have a dialog to close
}

func (i *inspector) context() panel.Context {
	return panel.Context{
		Words: i.Words, World: i.Player.View(), Inspector: i.Player.Engine(), Events: i.Player.Events(),
		Event: i.Explained(), Node: i.Node, Slots: i.slots, KeyText: i.keyText,
	}
}
