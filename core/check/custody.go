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
	// saved is the time up to which the journal is on the disk.
	saved clock.Time
	// only counts the writes that no other node has had.
	only int
	// arriving are the writes whose keys MIGRATE has copied here, and not yet deleted at their source.
	arriving []*write
}

// intake is when a node got a write, and where that ends in its replication stream.
type intake struct {
	*write
	at     clock.Time
	offset int64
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
	}
}

// Saved says that a node's disk has all that the node took in up to a time.
func (l *Ledger) Saved(node string, through clock.Time) {
	h := l.holder(node)
	first := sort.Search(len(h.journal), func(i int) bool { return h.journal[i].at >= h.saved })
	for _, in := range h.journal[first:] {
		if in.at <= through && slices.Contains(in.memory, h) && !slices.Contains(in.disks, h) {
			in.disks = append(in.disks, h)
		}
	}
	h.saved = max(h.saved, through)
}

func (l *Ledger) onReply(e *trace.Event) {
	if !e.Command.Write || e.Command.Failed || e.Position == (trace.Position{}) {
		return
	}
	switch name := e.Command.Args[0]; {
	case strings.EqualFold(name, "migrate"):
	case strings.EqualFold(name, "restore-asking") && l.named[e.Peer] != nil:
		l.onRestore(e)
	default:
		l.give(l.holder(e.Actor), intake{l.acknowledge(e), e.At, e.Position.Offset}, false)
	}
}

func (l *Ledger) give(h *holder, in intake, replicated bool) {
	if !slices.Contains(in.memory, h) {
		l.change(in.write, nil, func() { in.memory, in.replicated = append(in.memory, h), in.replicated || replicated })
		h.journal = append(h.journal, in)
	}
	h.offset, h.down = in.offset, false
}

// catchUp gives a replica what its master took in, up to the position in the event.
func (l *Ledger) catchUp(e *trace.Event) {
	replica, master := l.holder(e.Actor), l.holder(e.Peer)
	first := sort.Search(len(master.journal), func(i int) bool { return master.journal[i].offset > replica.offset })
	if e.Kind == trace.Synced {
		first = 0
	}
	for _, in := range master.journal[first:] {
		if in.offset > e.Position.Offset {
			break
		}
		if master.down || slices.Contains(in.memory, master) {
			l.give(replica, intake{in.write, e.At, in.offset}, true)
		}
	}
	replica.offset = e.Position.Offset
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
			l.give(h, intake{in.write, e.At, min(in.offset, e.Position.Offset)}, false)
		}
	}
}

// onRestore lets a key's writes follow it to the target of a MIGRATE, and into that shard's stream.
func (l *Ledger) onRestore(e *trace.Event) {
	source, target := l.holder(e.Peer), l.holder(e.Actor)
	for _, w := range l.byKey[e.Command.Keys[0].Name] {
		if slices.Contains(w.memory, source) {
			l.give(target, intake{w, e.At, e.Position.Offset}, true)
			target.arriving = append(target.arriving, w)
		}
	}
}

func (l *Ledger) onMigrated(e *trace.Event) {
	source, target := l.holder(e.Actor), l.holder(e.Peer)
	for _, w := range target.arriving {
		// The source's shard held it before the target did, so those nodes come first in the list.
		if at := slices.Index(w.memory, target); at > 0 && slices.Contains(w.memory, source) {
			l.change(w, e, func() {
				w.memory, w.replicated = w.memory[at:], len(w.memory)-at > 1
				w.disks = slices.DeleteFunc(w.disks, func(h *holder) bool { return !slices.Contains(w.memory, h) })
			})
		}
	}
	target.arriving = nil
}

// onDropped loses the writes at once: their deletion is replicated and logged like any other.
func (l *Ledger) onDropped(e *trace.Event) {
	h, dropped := l.holder(e.Actor), slot.SetOf(e.Slots...)
	for _, in := range h.journal {
		if dropped.Has(in.slot) && slices.Contains(in.memory, h) {
			l.change(in.write, e, func() { in.memory, in.disks = nil, nil })
		}
	}
}

func without(holders []*holder, h *holder) []*holder {
	return slices.DeleteFunc(holders, func(other *holder) bool { return other == h })
}
