// Package header is the header's own menu: colours, and starting over.
package header

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/widget"
)

// themes are modes of the page. Without one it follows the system.
var themes = []string{"system", "light", "dark"}

type header struct {
	*app.App
	theme string
}

// Mount plugs in the menu.
func Mount(a *app.App) {
	m := &header{a, themes[0]}
	a.Put(app.Tools, func() g.Node {
		return widget.IconButton(widget.Dots, a.Words.Say("header.more"), "more-menu", "", h.Aria("haspopup", "menu"))
	})
	a.On("more-menu", m.open)
	a.On("theme", func(e screen.Event) {
		m.setTheme(e.Arg)
		a.Store.Update("theme", func(string) string { return e.Arg })
	})
	a.Store.Load("theme", m.setTheme)
}

func (m *header) setTheme(chosen string) {
	m.theme = chosen
	for _, theme := range themes[1:] {
		m.SetMode(theme, theme == chosen)
	}
}

func (m *header) open(screen.Event) {
	var items []app.Item
	if !m.InMode(app.Live) {
		items = append(items, app.Item{Label: m.Words.Say("header.start-over"), Action: "start-over"})
	}
	if !m.InMode(app.Secret) {
		items = append(items, m.More()...) // these save or export the run
	}
	items = append(items, app.Item{Label: m.Words.Say("header.colours")})
	for _, theme := range themes {
		items = append(items, app.Item{Label: m.Words.Say("header." + theme), Action: "theme", Arg: theme, Choice: true, Chosen: theme == m.theme})
	}
	m.OpenMenu(m.Words.Say("header.more"), items)
}
