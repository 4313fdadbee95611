package stage

import (
	_ "embed"

	g "maragu.dev/gomponents"

	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/stage/svg"
)

//go:embed stage.css
var styles string

// Export draws the stage and its caption as an SVG file that needs nothing else.
func Export(w *view.World, in view.Inspector, scene Scene, o Options, dark bool) string {
	const captionHeight = 40
	p, font := compose(w, in, scene, o), svg.Font{Size: 16}
	caption := scene.Caption(o.Words)
	font.Size = max(9, min(font.Size, font.Size*(p.room.W-16)/font.Width(caption)))
	layers := g.El("svg", svg.Attr("width", p.room.W), svg.Attr("height", p.room.H), p.board(), p.motion(), p.trail())
	return Standalone(p.room.W, p.room.H+captionHeight, dark, svg.Title(caption), layers,
		font.Text("", at(p.room.W/2, p.room.H+captionHeight/2), svg.Middle, font.Clip(caption, p.room.W-8)))
}

// Standalone wraps a drawing in the colours and styles that the page would have given it.
func Standalone(width, height float64, dark bool, drawing ...g.Node) string {
	return svg.Markup(svg.Root("drawing exported"+when(dark, " dark"), width, height, svg.Attr("width", width), svg.Attr("height", height),
		g.El("style", g.Text(styles)), svg.Rect("paper", svg.Box{W: width, H: height}, 0), g.Group(drawing)))
}
