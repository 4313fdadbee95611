package check

import (
	"slices"
	"sort"
	"strings"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
)

// holder is a node, as a place that writes can be in.
type holder struct {
	name string
	// journal is what the node took in during its latest life, in order. It outlasts a crash, because
	// what the node had sent by then still arrives.
	journal []intake
	offset  int64
	down    bool
	// history is the replication ID of its latest own write. erased is its journal in erasedHistory,
	// the end of which may still be on its way to the replicas when the node has lost it.
	history, erasedHistory string
	erased                 []intake
	// copies says that its latest write came from a master.
	copies bool
	// saved is the time up to which the journal is on the disk.
	saved clock.Time
	// only counts the writes that no other node has had.
	only int
	// arriving are the writes whose keys MIGRATE has copied here, and not yet deleted at their source.
	arriving []intake
}

// intake is when a node got a write, and where that ends in its replication stream.
type intake struct {
	*write
	at     clock.Time
	offset int64
	// undoneBy is set if the node did not get the write but deleted it, having lost its key or its slot.
	undoneBy *trace.Event
}

// Observe takes note of an event that makes, copies or destroys writes.
func (l *Ledger) Observe(e *trace.Event) {
	switch e.Kind {
	case trace.Formed:
		*l = Ledger{}
	case trace.Reply:
		l.onReply(e)
	case trace.Replicated:
		l.catchUp(e)
	case trace.Synced:
		l.erase(l.holder(e.Actor), e)
		l.catchUp(e)
	case trace.Persisted:
		l.Saved(e.Actor, e.At.Add(-e.Duration))
	case trace.Loaded:
		l.onLoaded(e)
	case trace.KeysMigrated:
		l.onMigrated(e)
	case trace.KeysDropped:
		l.onDropped(e)
	case trace.Crashed, trace.Exited:
		l.stop(l.holder(e.Subject), e)
	case trace.HostLost:
		for _, name := range e.Names {
			l.stop(l.holder(name), e)
		}
	case trace.Wiped, trace.Removed:
		l.erase(l.holder(e.Subject), e)
	case trace.NodeRemoved:
		l.onReset(e)
	}
}

// Saved says that a node's disk has all that the node took in up to a time.
func (l *Ledger) Saved(node string, through clock.Time) {
	h := l.holder(node)
	first := sort.Search(len(h.journal), func(i int) bool { return h.journal[i].at >= h.saved })
	for _, in := range h.journal[first:] {
		switch {
		case in.at > through:
		case in.undoneBy != nil:
			l.change(in.write, in.undoneBy, func() { in.disks = without(in.disks, h) })
		case !h.down && !slices.Contains(in.disks, h):
			l.change(in.write, nil, func() { in.disks = append(in.disks, h) })
		}
	}
	h.saved = max(h.saved, through)
}

func (l *Ledger) onReply(e *trace.Event) {
	if !e.Command.Write || e.Command.Failed || e.Position == (trace.Position{}) {
		return
	}
	h := l.holder(e.Actor)
	switch name := e.Command.Args[0]; {
	case strings.EqualFold(name, "migrate"):
	case strings.EqualFold(name, "restore-asking") && l.named[e.Peer] != nil:
		l.onRestore(e)
	default:
		l.give(h, intake{l.acknowledge(e), e.At, e.Position.Offset, nil}, false)
	}
	h.copies, h.history = false, e.Position.History
}

func (l *Ledger) give(h *holder, in intake, replicated bool) {
	switch held := slices.Contains(in.memory, h); {
	case in.undoneBy != nil && held:
		l.change(in.write, in.undoneBy, func() { in.memory, in.replicated = without(in.memory, h), len(in.memory) > 2 })
		h.journal = append(h.journal, in)
	case in.undoneBy == nil && !held:
		l.change(in.write, nil, func() { in.memory, in.replicated = append(in.memory, h), in.replicated || replicated })
		h.journal = append(h.journal, in)
	}
	h.offset, h.down = in.offset, false
}

// catchUp gives a replica what its master took in, up to the position in the event.
func (l *Ledger) catchUp(e *trace.Event) {
	replica, master := l.holder(e.Actor), l.holder(e.Peer)
	journal := master.journal
	if e.Kind == trace.Replicated && e.Position.History == master.erasedHistory && len(journal) == 0 {
		journal = master.erased
	}
	first := sort.Search(len(journal), func(i int) bool { return journal[i].offset > replica.offset })
	if e.Kind == trace.Synced {
		first = 0
	}
	for _, in := range journal[first:] {
		if in.offset > e.Position.Offset {
			break
		}
		in.at = e.At
		l.give(replica, in, true)
	}
	replica.offset, replica.copies = e.Position.Offset, true
}

// stop empties a node's memory.
func (l *Ledger) stop(h *holder, cause *trace.Event) {
	h.down = true
	for _, in := range h.journal {
		l.change(in.write, cause, func() { in.memory = without(in.memory, h) })
	}
}

// erase empties its memory and its disk.
func (l *Ledger) erase(h *holder, cause *trace.Event) {
	for _, in := range h.journal {
		l.change(in.write, cause, func() { in.memory, in.disks = without(in.memory, h), without(in.disks, h) })
	}
	if len(h.journal) > 0 {
		h.erased, h.erasedHistory = h.journal, h.history
	}
	h.journal, h.offset = nil, 0
}

func (l *Ledger) onLoaded(e *trace.Event) {
	h := l.holder(e.Actor)
	if e.Reason == trace.NothingSaved {
		l.erase(h, e)
	}
	old := h.journal
	h.journal, h.down = nil, false
	for _, in := range old {
		if slices.Contains(in.disks, h) {
			// After an append-only file the stream starts anew, and all that was loaded lies before it.
			l.give(h, intake{in.write, e.At, min(in.offset, e.Position.Offset), nil}, false)
		}
	}
}

// onRestore lets a key's writes follow it to the target of a MIGRATE, and into that shard's stream.
func (l *Ledger) onRestore(e *trace.Event) {
	source, target := l.holder(e.Peer), l.holder(e.Actor)
	for _, w := range l.writesTo(e.Command.Keys[0].Name) {
		if slices.Contains(w.memory, source) {
			in := intake{w, e.At, e.Position.Offset, nil}
			l.give(target, in, true)
			target.arriving = append(target.arriving, in)
		}
	}
}

func (l *Ledger) onMigrated(e *trace.Event) {
	target := l.holder(e.Peer)
	for _, in := range target.arriving {
		if in.at >= e.At.Add(-e.Duration) { // the source kept what an earlier MIGRATE copied or gave up on
			l.undo(in.write, e)
		}
	}
	target.arriving = nil
}

func (l *Ledger) onDropped(e *trace.Event) {
	dropped := slot.SetOf(e.Slots...)
	for _, in := range l.holder(e.Actor).journal {
		if dropped.Has(in.slot) {
			l.undo(in.write, e)
		}
	}
}

// onReset empties a replica's memory. Its disk follows when it is next written.
func (l *Ledger) onReset(e *trace.Event) {
	if h := l.holder(e.Actor); e.Reason == trace.ResetCommand && h.copies {
		for _, in := range h.journal {
			l.give(h, intake{in.write, e.At, h.offset, e}, false)
		}
	}
}

// undo deletes a write from a master's memory. Its replicas and its disk keep it until they catch up.
func (l *Ledger) undo(w *write, e *trace.Event) {
	l.give(l.holder(e.Actor), intake{w, e.At, e.Position.Offset + 1, e}, false)
}

func without(holders []*holder, h *holder) []*holder {
	return slices.DeleteFunc(holders, func(other *holder) bool { return other == h })
}
