// Package scene puts the stage and its caption on the page, and keeps the choices of how to look at it.
package scene

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/stage"
	"github.com/slotlab/slotlab/ui/widget"
)

type scene struct {
	*app.App
	stage         stage.Stage
	width, height int
}

// Mount plugs in the stage, the caption and the View as menu.
func Mount(a *app.App) {
	s := &scene{App: a}
	a.Put(app.Stage, s.render)
	a.Put(app.Status, s.health)
	a.Put(app.Tools, s.viewAsButton)
	a.On("stage-size", func(e screen.Event) { s.width, s.height = e.Width, e.Height })
	a.On("zoom", func(e screen.Event) { a.Zoom = app.Slots(e.Arg) })
	a.On("heat", func(e screen.Event) { a.Heat = stage.Heat(e.Arg) })
	a.On("view-as", func(e screen.Event) { a.ViewAs = e.Arg })
	a.On("view-as-menu", s.openViewAs)
}

func (s *scene) render() g.Node {
	o, now := s.StageOptions(), s.Player.Scene()
	o.Width, o.Height = s.width, s.height
	return g.Group{
		h.Div(h.Class("stage"), screen.OnSize("stage-size"), s.layers(now, o)),
		h.P(h.Class("caption"), h.Role("status"), h.Aria("label", s.Words.Say("scene.caption")),
			screen.Region("caption", func() g.Node { return g.Text(now.Caption(s.Words)) })),
	}
}

func (s *scene) layers(now stage.Scene, o stage.Options) g.Node {
	if o.Width == 0 {
		return g.Group{s.guess("wide-only", 1100, 480, now, o), s.guess("narrow-only", 390, 330, now, o)}
	}
	frame := s.stage.Render(s.Player.View(), s.Player.Engine(), now, o)
	return g.Group{layer("board", frame.Board), layer("motion", frame.Motion), layer("trail", frame.Trail)}
}

// guess draws the stage before it has been measured, as in the pre-rendered page.
func (s *scene) guess(class string, width, height int, now stage.Scene, o stage.Options) g.Node {
	o.Width, o.Height = width, height
	return h.Div(h.Class(class), g.Raw(new(stage.Stage).Render(s.Player.View(), nil, now, o).Board))
}

func layer(name, svg string) g.Node {
	return h.Div(screen.Memo("stage-"+name, svg, func() g.Node { return g.Raw(svg) }))
}

func (s *scene) health() g.Node {
	text, tone := stage.Health(s.Player.View(), s.Words)
	return widget.Button("why-now", "", h.Class("health"), h.Data("tone", string(tone)), h.Span(g.Text(text)))
}

func (s *scene) viewAsButton() g.Node {
	who := s.Words.Say("scene.everyone")
	if s.ViewAs != "" {
		who = s.Words.Name(s.ViewAs)
	}
	return s.MenuButton(s.Words.Say("scene.view-as", "who", who), "view-as-menu", g.If(s.ViewAs != "", widget.Primary()))
}

func (s *scene) openViewAs(screen.Event) {
	choice := func(label, name string) app.Item {
		return app.Item{Label: label, Action: "view-as", Arg: name, Choice: true, Chosen: s.ViewAs == name}
	}
	items := []app.Item{{Label: s.Words.Say("scene.beliefs")}, choice(s.Words.Say("scene.everyone"), "")}
	for _, name := range s.Members() {
		items = append(items, choice(s.Words.Name(name), name))
	}
	s.OpenMenu(s.Words.Say("scene.beliefs"), items)
}
