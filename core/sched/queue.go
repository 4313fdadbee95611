package sched

import (
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/trace"
)

type entry struct {
	at     clock.Time
	seq    uint64
	cause  trace.ID
	action Action
}

func (e *entry) before(o *entry) bool { return e.at < o.at || e.at == o.at && e.seq < o.seq }

// horizon is a little more than a packet's trip.
const horizon = time.Millisecond

// queue orders what will happen. Most of it is packets and wake-ups, which are due within the horizon
// and so need not climb past all the timers.
type queue struct {
	soon, later heap
	seq         uint64
}

func (q *queue) push(now, at clock.Time, cause trace.ID, a Action) {
	h := &q.later
	if at < now.Add(horizon) {
		h = &q.soon
	}
	q.seq++
	h.push(entry{at, q.seq, cause, a})
}

// front returns the heap that holds the next entry, or nil if there is none.
func (q *queue) front() *heap {
	switch {
	case len(q.soon) > 0 && (len(q.later) == 0 || q.soon[0].before(&q.later[0])):
		return &q.soon
	case len(q.later) > 0:
		return &q.later
	}
	return nil
}

// heap is a binary min-heap. container/heap would allocate once for every simulated event.
type heap []entry

func (h *heap) push(e entry) {
	entries := append(*h, e)
	i := len(entries) - 1
	for ; i > 0 && e.before(&entries[(i-1)/2]); i = (i - 1) / 2 {
		entries[i] = entries[(i-1)/2]
	}
	entries[i], *h = e, entries
}

func (h *heap) pop() entry {
	entries, n := *h, len(*h)-1
	first, last := entries[0], entries[n]
	i := 0
	for child := 1; child < n; child = 2*i + 1 {
		if child+1 < n && entries[child+1].before(&entries[child]) {
			child++
		}
		if !entries[child].before(&last) {
			break
		}
		entries[i], i = entries[child], child
	}
	entries[i] = last
	entries[n].action, *h = nil, entries[:n]
	return first
}
