//go:build js

package dom

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// The collector shares the page's one thread, and finishes a cycle before Go returns to the browser. So
// a small heap may grow well between cycles. Wasm memory never shrinks, so a large one may not.
const (
	heapGrowthPercent = 400
	softMemoryLimit   = 540e6
	// earlyPercent is how far toward its goal the heap gets. The runtime starts a cycle at 70 or later.
	earlyPercent = 65
)

func init() {
	debug.SetGCPercent(heapGrowthPercent)
	debug.SetMemoryLimit(softMemoryLimit)
}

var heap = []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/heap/goal:bytes"}}

// collectEarly runs a cycle that is soon due, and reports whether it did. On top of a frame's other
// work it would make a long task.
func collectEarly() bool {
	metrics.Read(heap)
	live, used, goal := heap[0].Value.Uint64(), heap[1].Value.Uint64(), heap[2].Value.Uint64()
	// A heap at its limit would be collected in every frame.
	if wanted := max(softMemoryLimit, int64(live+live/4)); wanted != debug.SetMemoryLimit(-1) {
		debug.SetMemoryLimit(wanted)
		return false
	}
	if goal <= live || used < live+(goal-live)*earlyPercent/100 {
		return false
	}
	runtime.GC()
	return true
}
