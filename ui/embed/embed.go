// Package embed fits the page into a frame in someone's article, and writes the HTML that puts it there.
package embed

import (
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/browser"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/why"
	"github.com/slotlab/slotlab/ui/widget"
)

var (
	// Panels can be chosen for an embed.
	Panels = []string{"stage", "timeline", "terminal", "inspector", "guide"}
	// UsualPanels are those of an embed that names none.
	UsualPanels = Panels[:3:3]
	// LessonPanels are those of a lesson's.
	LessonPanels = append(UsualPanels, "guide")
)

const outIcon widget.Icon = "M9.5 2.5h4v4M13.5 2.5l-6 6M11.5 9.5v4h-9v-9h4"

// Mount plugs in the fragment's parts "embed" and "theme".
func Mount(a *app.App) {
	a.On("visit", func(screen.Event) { arrange(a) })
	a.Put(app.Status, func() g.Node {
		return g.If(a.InMode(app.Embed), h.Strong(h.Class("embed-title"), g.Text(why.Brief(a.Player.Script().Title, 200))))
	})
	a.Put(app.Pinned, func() g.Node { return g.Iff(a.InMode(app.Embed), func() g.Node { return buttons(a) }) })
}

// arrange sets the mode "embed", and a mode such as "no-guide" for each panel that is left out.
func arrange(a *app.App) {
	named, embedded := a.Fragment().Part("embed")
	chosen := slices.DeleteFunc(slices.Clone(Panels), func(panel string) bool { return !strings.Contains(named, panel) })
	if _, lesson := a.Fragment().Part("lesson"); len(chosen) == 0 && lesson {
		chosen = LessonPanels
	} else if len(chosen) == 0 {
		chosen = UsualPanels
	}
	a.SetMode(app.Embed, embedded)
	for _, panel := range Panels {
		a.SetMode("no-"+panel, embedded && !slices.Contains(chosen, panel))
	}
	for _, pane := range []app.Pane{app.InspectorPane, app.GuidePane, app.TerminalPane} {
		a.Reveal(pane) // the last of those that are there stays in front
	}
	if theme, _ := a.Fragment().Part("theme"); theme == "light" || theme == "dark" {
		a.SetMode("light", theme == "light")
		a.SetMode("dark", theme == "dark")
	}
}

func buttons(a *app.App) g.Node {
	content, _, _ := strings.Cut(string(a.Fragment()), "&")
	if !a.Routed() {
		content = ""
	}
	return g.Group{
		widget.Button("replay", "", h.Aria("label", a.Words.Say("embed.replay")), widget.Undo.Draw(), h.Span(g.Text(a.Words.Say("embed.replay")))),
		h.A(h.Class("embed-out"), h.Href(browser.Site(a.Browser.Address())+"#"+content), h.Target("_blank"), h.Rel("noopener"),
			h.Aria("label", a.Words.Say("embed.open")), h.Span(g.Text(a.Words.Say("embed.open"))), outIcon.Draw()),
	}
}
