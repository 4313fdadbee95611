package player

import (
	"runtime"
	"runtime/metrics"
)

// MaxHeap is the live memory at which a run is given up, well before a browser would end the tab. The
// engine refuses what it can count; this is for all else that can pile up.
const MaxHeap = 1536 << 20

func checkMemory() {
	if liveHeap() <= MaxHeap {
		return
	}
	// The figure is the last collection's, and may be of a world that has been left since.
	if runtime.GC(); liveHeap() > MaxHeap {
		panic("out of memory")
	}
}

func liveHeap() uint64 {
	live := [1]metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live[:])
	return live[0].Value.Uint64()
}
