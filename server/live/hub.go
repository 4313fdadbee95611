package live

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/slotlab/slotlab/core/check"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

const (
	keptEvents = 20_000
	// trafficPerSecond bounds the client traffic that is shown. A benchmark sends far more than an eye
	// or a page can take; the ledger still sees all of it.
	trafficPerSecond = 600
	// An outside client leaves the stage after this long a silence.
	guestStays = 30 * time.Second
	maxGuests  = 40
)

// Hub merges the events of all nodes and terminals into one trace. A socket carries no causes, so the
// hub puts them back from who last sent what to whom.
type Hub struct {
	mu     sync.Mutex
	events []*trace.Event
	last   trace.ID
	latest clock.Time
	ledger check.Ledger

	second  int64
	traffic int
	// heard is the latest event that each node or client has had from each other, and trouble the fault
	// that lies on a node.
	heard   map[[2]string]trace.ID
	trouble map[string]trace.ID
	// guests are the programs that connect from outside, by the addresses of their connections.
	guests map[string]*guest
	count  int
	// ours has the names of the nodes and terminals.
	ours map[string]bool
}

type guest struct {
	name, node string
	seen       clock.Time
	// redirected is the command that it was last told to take elsewhere.
	redirected []string
}

// NewHub returns an empty hub.
func NewHub() *Hub {
	return &Hub{heard: map[[2]string]trace.ID{}, trouble: map[string]trace.ID{}, guests: map[string]*guest{}, ours: map[string]bool{}}
}

// Tracer returns a tracer for one goroutine or node. It is a local.Watch.
func (h *Hub) Tracer() *trace.Tracer {
	return &trace.Tracer{Now: now, Sink: h.record}
}

func now() clock.Time { return clock.Of(time.Now()) }

func (h *Hub) record(e *trace.Event) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.last, h.latest = h.last+1, max(h.latest, now())
	e.ID, e.At = h.last, h.latest
	h.nameGuests(e)
	h.restoreCause(e)
	h.ledger.Observe(e)
	if h.shown(e) {
		if len(h.events) == 2*keptEvents {
			h.events = slices.Delete(h.events, 0, keptEvents)
		}
		h.events = append(h.events, e)
	}
}

func (h *Hub) shown(e *trace.Event) bool {
	if e.Kind != trace.Request && e.Kind != trace.Reply && e.Kind != trace.Replicated {
		return true
	}
	if e.At.Unix() != h.second {
		h.second, h.traffic = e.At.Unix(), 0
	}
	h.traffic++
	return h.traffic <= trafficPerSecond
}

func (h *Hub) restoreCause(e *trace.Event) {
	switch e.Kind {
	case trace.Input:
		h.heard[[2]string{e.Actor}] = e.ID
	case trace.Request, trace.Output:
		e.Cause = cmp.Or(h.heard[[2]string{e.Actor}], e.Cause)
	case trace.Reply:
		h.heard[[2]string{e.Peer}] = e.ID
	case trace.Sent:
		h.heard[[2]string{e.Peer, e.Actor}] = e.ID
	case trace.Crashed, trace.Paused, trace.Cut, trace.Slowed:
		h.trouble[e.Subject] = e.ID
	case trace.Partitioned:
		for _, name := range e.Names {
			h.trouble[name] = e.ID
		}
	case trace.Started, trace.Continued:
		delete(h.trouble, e.Subject)
	case trace.Suspected:
		e.Cause = cmp.Or(h.trouble[e.Subject], h.trouble[e.Actor])
	case trace.MasterLost:
		e.Cause = cmp.Or(h.trouble[e.Peer], h.trouble[e.Actor])
	default:
		e.Cause = cmp.Or(e.Cause, h.heard[[2]string{e.Actor, e.Peer}])
	}
}

func (h *Hub) nameGuests(e *trace.Event) {
	switch e.Kind {
	case trace.Input, trace.Interrupt:
		h.ours[e.Actor] = true
	case trace.Request:
		if h.ours[e.Peer] = true; !h.ours[e.Actor] {
			g := h.guest(e.Actor, e.Command.Args)
			g.node, g.seen, e.Actor = e.Peer, e.At, g.name
		}
	case trace.Reply, trace.Blocked:
		if g := h.guests[e.Peer]; g != nil {
			if g.redirected, e.Peer = nil, g.name; e.Reason == trace.Moved || e.Reason == trace.Ask {
				g.redirected = e.Command.Args
			}
		}
	default:
		h.ours[e.Actor] = true
	}
}

// guest finds who is behind a connection. One that follows a redirect comes back on another, and is
// known by the command that it repeats.
func (h *Hub) guest(addr string, command []string) *guest {
	if g := h.guests[addr]; g != nil {
		return g
	}
	var oldest *guest
	distinct := map[*guest]bool{}
	for other, g := range h.guests {
		silence := h.latest.Sub(g.seen)
		if g.redirected != nil && silence < time.Second && (slices.Equal(g.redirected, command) || strings.EqualFold(command[0], "asking")) {
			h.guests[addr] = g
			return g
		}
		if silence > guestStays || len(h.guests) > 100*maxGuests {
			delete(h.guests, other)
			delete(h.heard, [2]string{g.name})
		} else if distinct[g] = true; oldest == nil || g.seen < oldest.seen {
			oldest = g
		}
	}
	if h.guests[addr] = oldest; len(distinct) < maxGuests {
		h.count++
		h.guests[addr] = &guest{name: "client" + strconv.Itoa(h.count)}
	}
	return h.guests[addr]
}

// fill adds the events after an ID, the guests and the ledger to a frame.
func (h *Hub) fill(frame *view.Frame, after trace.ID) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.latest = max(h.latest, now())
	first := sort.Search(len(h.events), func(i int) bool { return h.events[i].ID > after })
	frame.Events, frame.World.Ledger, frame.World.Now = slices.Clone(h.events[first:]), h.ledger.Tally(), h.latest
	var guests []view.Client
	for _, g := range h.guests {
		if h.latest.Sub(g.seen) <= guestStays {
			guests = append(guests, view.Client{Name: g.name, Node: g.node})
		}
	}
	slices.SortFunc(guests, func(a, b view.Client) int { return cmp.Or(len(a.Name)-len(b.Name), cmp.Compare(a.Name, b.Name)) })
	frame.World.Clients = append(frame.World.Clients, slices.Compact(guests)...)
}

// withLedger runs use on the ledger.
func (h *Hub) withLedger(use func(*check.Ledger)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	use(&h.ledger)
}
