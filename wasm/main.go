//go:build js

// Command wasm is the playground in a browser: the page, on a virtual world.
package main

import (
	"runtime/debug"

	"github.com/slotlab/slotlab/ui/dom"
)

// The collector shares the page's one thread, so a small heap may grow well between its runs. Wasm
// memory never shrinks, so a large one may not.
const (
	heapGrowthPercent = 300
	softMemoryLimit   = 540e6
)

func main() {
	debug.SetGCPercent(heapGrowthPercent)
	debug.SetMemoryLimit(softMemoryLimit)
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
