package live

import (
	"sync"
	"time"

	"github.com/slotlab/slotlab/core/check"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

// Hub merges the events of all nodes and terminals into one trace. It is a local.Watcher.
type Hub struct {
	mu     sync.Mutex
	last   trace.ID
	latest clock.Time
	guests guests
	causes causes
	// The ledger sees every event, and the journal keeps what a page can take.
	ledger  check.Ledger
	journal journal
}

// NewHub returns an empty hub.
func NewHub() *Hub { return &Hub{guests: newGuests(), causes: newCauses(), journal: newJournal()} }

// Tracer implements local.Watcher.
func (h *Hub) Tracer() *trace.Tracer {
	return &trace.Tracer{Now: now, Sink: h.record, Heartbeats: true}
}

// Saved implements local.Watcher.
func (h *Hub) Saved(node string) {
	h.withLedger(func(l *check.Ledger) { l.Saved(node, h.tick()) })
}

func now() clock.Time { return clock.Of(time.Now()) }

// tick returns a time that never goes back, as the wall clock may.
func (h *Hub) tick() clock.Time {
	h.latest = max(h.latest, now())
	return h.latest
}

func (h *Hub) record(e *trace.Event) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.last++
	e.ID, e.At = h.last, h.tick()
	e.App = h.guests.name(e)
	h.causes.restore(e)
	h.ledger.Observe(e)
	h.journal.add(e, e.App)
}

// fill adds the events after an ID, and the guests, to a frame.
func (h *Hub) fill(frame *view.Frame, after trace.ID) {
	h.mu.Lock()
	defer h.mu.Unlock()
	frame.Events, frame.World.Now = h.journal.since(after), h.tick()
	frame.World.Clients = append(frame.World.Clients, h.guests.present(h.latest)...)
}

// withLedger runs use on the ledger.
func (h *Hub) withLedger(use func(*check.Ledger)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	use(&h.ledger)
}
