//go:build js

// Command wasm is the playground in a browser: the page, on a virtual world.
package main

import (
	"github.com/slotlab/slotlab/ui"
	"github.com/slotlab/slotlab/ui/dom"
	"github.com/slotlab/slotlab/wasm/engine"
)

func main() {
	saved := newStore()
	page := ui.New(engine.Start, saved)
	page.Still = dom.PrefersStill()
	window := dom.Show(page)
	saved.open(func() {
		page.Changed()
		window.Refresh()
	})
	select {}
}
