package main

import (
	g "maragu.dev/gomponents"

	"github.com/slotlab/slotlab/ui"
	"github.com/slotlab/slotlab/ui/browser"
	"github.com/slotlab/slotlab/wasm/engine"
)

// firstPicture is what the wasm program will draw first, from the same code and the same engine.
func firstPicture() string {
	page := ui.New(engine.Start, browser.NewFake(""))
	defer page.Player.Engine().Close()
	return g.Group{page.Render()}.String()
}
