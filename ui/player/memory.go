package player

import "runtime/metrics"

// MaxHeap is the live memory at which a run is given up, well before a browser would end the tab. The
// engine refuses what it can count; this is for all else that can pile up.
const MaxHeap = 1536 << 20

func checkMemory() {
	live := [1]metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	if metrics.Read(live[:]); live[0].Value.Uint64() > MaxHeap {
		panic("out of memory")
	}
}
