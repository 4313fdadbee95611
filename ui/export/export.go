// Package export writes the cluster on the stage as files that real Redis starts from.
package export

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/widget"
)

// MaxNodes bounds an export, in which every node has a line about every other.
const MaxNodes = 100

type export struct{ *app.App }

// Mount plugs in the menu item and its dialog.
func Mount(a *app.App) {
	x := export{a}
	a.PutInMore(func() app.Item { return app.Item{Label: a.Words.Say("export.item"), Action: "export"} })
	a.On("export", func(screen.Event) { a.OpenDialog(a.Words.Say("export.title"), x.render) })
	a.On("export-script", func(screen.Event) { a.Browser.Download(folder+".tar", Archive(x.nodes())) })
	a.On("export-compose", func(screen.Event) { a.Browser.Download("compose.yaml", Compose(x.nodes())) })
}

func (x export) nodes() []Node { return Nodes(x.Player.View(), x.Player.Engine()) }

func (x export) render() g.Node {
	switch n := len(x.Player.View().Nodes); {
	case n == 0:
		return h.P(x.Words.Rich("export.empty"))
	case n > MaxNodes:
		return h.P(x.Words.Rich("export.too-many", "n", x.Words.Number(MaxNodes)))
	}
	return g.Group{
		h.P(x.Words.Rich("export.about")),
		x.way("script", "tar xf "+folder+".tar\nsh "+folder+"/start.sh"),
		x.way("compose", "docker compose up"),
	}
}

func (x export) way(name, commands string) g.Node {
	return h.Div(h.Class("export"),
		h.P(x.Words.Rich("export."+name+"-about")),
		h.Pre(h.Code(g.Text(commands))),
		widget.Button("export-"+name, "", g.Text(x.Words.Say("export."+name))))
}
