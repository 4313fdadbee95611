package sched

import (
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

// queue is a binary min-heap. container/heap would allocate once for every simulated event.
type queue struct {
	heap []entry
	seq  uint64
}

func (q *queue) push(at clock.Time, cause trace.ID, a Action) {
	q.seq++
	e := entry{at, q.seq, cause, a}
	q.heap = append(q.heap, e)
	i := len(q.heap) - 1
	for ; i > 0 && e.before(&q.heap[(i-1)/2]); i = (i - 1) / 2 {
		q.heap[i] = q.heap[(i-1)/2]
	}
	q.heap[i] = e
}

func (q *queue) pop() entry {
	n := len(q.heap) - 1
	first, last := q.heap[0], q.heap[n]
	i := 0
	for child := 1; child < n; child = 2*i + 1 {
		if child+1 < n && q.heap[child+1].before(&q.heap[child]) {
			child++
		}
		if !q.heap[child].before(&last) {
			break
		}
		q.heap[i], i = q.heap[child], child
	}
	q.heap[i] = last
	q.heap[n] = entry{}
	q.heap = q.heap[:n]
	return first
}
