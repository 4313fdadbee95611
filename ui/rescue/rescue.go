// Package rescue keeps the user's script when the engine panics.
package rescue

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/widget"
)

type rescue struct {
	*app.App
	// reported is the failure that the user has been told of.
	reported string
}

// Mount plugs in the dialog that opens on a panic.
func Mount(a *app.App) {
	r := &rescue{App: a}
	a.EachFrame(r.watch)
	a.On("close", r.rewind)
}

func (r *rescue) watch() {
	if failure := r.Player.Failure(); failure != r.reported {
		if r.reported = failure; failure != "" {
			r.OpenDialog(r.Words.Say("rescue.title"), r.render)
			r.Changed()
		}
	}
}

// rewind goes to just before the last input that was played, when the dialog closes.
func (r *rescue) rewind(screen.Event) {
	if r.Player.Failure() == "" {
		return
	}
	before := clock.Start
	for _, in := range r.Player.Run().Inputs {
		if in.At <= r.Player.Now() {
			before = in.At - 1
		}
	}
	r.Player.Seek(before)
}

func (r *rescue) render() g.Node {
	run := r.Player.Run()
	run.Playhead = r.Player.Now()
	link, err := run.Link("")
	return g.Group{
		h.P(r.Words.Rich("rescue.about")),
		h.Pre(h.Code(g.Text(r.reported))),
		h.Textarea(h.ReadOnly(), h.Rows("8"), h.Aria("label", r.Words.Say("rescue.script")), g.Text(run.Text())),
		h.Div(h.Class("buttons"), g.If(err == nil, h.A(h.Href(link), h.Target("_blank"), g.Text(r.Words.Say("rescue.link")))),
			widget.Button("close", "", widget.Primary(), g.Text(r.Words.Say("rescue.rewind")))),
	}
}
