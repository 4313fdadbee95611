package ui

import (
	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/browser"
	"github.com/slotlab/slotlab/ui/faults"
	"github.com/slotlab/slotlab/ui/header"
	"github.com/slotlab/slotlab/ui/inspector"
	"github.com/slotlab/slotlab/ui/language"
	"github.com/slotlab/slotlab/ui/live"
	"github.com/slotlab/slotlab/ui/player"
	"github.com/slotlab/slotlab/ui/scene"
	"github.com/slotlab/slotlab/ui/terminal"
)

// NewLive returns the page on a cluster that runs over TCP. It has only the components that need no replay.
func NewLive(link *live.Link, b browser.Browser) *app.App {
	a := app.New(player.New(link.Start, b.Now), b)
	a.SetMode(app.Live, true)
	for _, mount := range []func(*app.App){scene.Mount, link.Mount, terminal.Mount, inspector.Mount, faults.Mount, language.Mount, header.Mount} {
		mount(a)
	}
	a.Visit()
	return a
}
