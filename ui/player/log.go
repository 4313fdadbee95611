package player

import (
	"slices"
	"sort"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/ui/why"
)

// tier is a class of events that compete for room, so that a flood of one cannot push out another.
type tier int

const (
	heartbeat tier = iota
	appTraffic
	terminalTraffic
	change
)

// room is how many of the latest events of each tier are kept.
var room = [...]int{heartbeat: 1000, appTraffic: 4000, terminalTraffic: 4000, change: 8000}

// causeDepth is how far back the causes of a change are kept with it, whatever their tier.
const causeDepth = 64

func tierOf(e *trace.Event) tier {
	if why.Heartbeat(e) {
		return heartbeat
	}
	switch e.Kind {
	case trace.Replicated:
		return appTraffic
	case trace.Request, trace.Reply, trace.Unreachable:
		if e.App {
			return appTraffic
		}
		return terminalTraffic
	case trace.Output, trace.KeysMigrated, trace.SlotMigrating, trace.SlotImporting, trace.SlotClosed, trace.SlotsAssigned:
		return terminalTraffic
	}
	return change
}

// log is a bounded record of events.
type log struct {
	events why.Events
	// thinAt is the length at which old events are next dropped.
	thinAt int
}

func (l *log) until(at clock.Time) why.Events {
	return l.events[:sort.Search(len(l.events), func(i int) bool { return l.events[i].At > at })]
}

func (l *log) add(e *trace.Event) {
	if l.events = append(l.events, e); len(l.events) >= l.thinAt {
		l.thin()
		l.thinAt = len(l.events)*3/2 + 2000
	}
}

func (l *log) thin() {
	left := room
	wanted := map[trace.ID]int{} // the causes still to be met, with how much further back to go
	kept := make(why.Events, 0, len(l.events))
	for _, e := range slices.Backward(l.events) {
		t, depth := tierOf(e), wanted[e.ID]
		if left[t]--; left[t] >= 0 && t == change {
			depth = causeDepth
		}
		if depth > 1 {
			wanted[e.Cause] = max(wanted[e.Cause], depth-1)
		}
		if left[t] >= 0 || depth > 0 {
			kept = append(kept, e)
		}
	}
	slices.Reverse(kept)
	l.events = kept
}
