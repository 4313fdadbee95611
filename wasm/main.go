//go:build js

// Command wasm is the playground in a browser: the page, on a virtual world.
package main

import "github.com/slotlab/slotlab/ui/dom"

func main() {
	b := newBrowser()
	page := newPage(b)
	page.Still = dom.PrefersStill()
	// Saved work comes before the first frame, so that nothing is typed into a run that it replaces.
	b.open(func() { page.Do("storage-failed", "") })
	window := dom.Show(page)
	b.changed = func() {
		page.Changed()
		window.Refresh()
	}
	b.listen(page)
	select {}
}
