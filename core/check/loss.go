package check

import (
	"math"
	"strings"

	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

// How Redis Cluster loses an acknowledged write.
const (
	NotReplicated Quirk = "a replica that lacked the write was promoted"
	EmptyMaster   Quirk = "a master came back without the write, and its replicas copied it"
	NotSaved      Quirk = "the last node that had the write stopped before its disk had it"
	DiskGone      Quirk = "the last node that had the write was wiped, reset or removed"
	SlotTaken     Quirk = "the slot went to a master that lacked the write"
	Stranded      Quirk = "a reshard or a del-node that met a fault left the key on a node that does not serve it"
)

// Durability is what the nodes' settings promise.
type Durability int

// The promises, from the least.
const (
	InMemory Durability = iota
	SurvivesCrash
	SurvivesPowerLoss
)

// Losses finds the cause of each lost write.
type Losses struct {
	Durability Durability
	// The latest events that can keep an acknowledged write from its slot's owner.
	promoted, restarted, forgot trace.ID
	faulty, resharded           bool
	// open and handovers count the open slots and the manual failovers under way.
	open, handovers int
}

// Observe takes note of the faults and the changes of owner.
func (l *Losses) Observe(e *trace.Event) {
	switch e.Kind {
	case trace.Promoted:
		l.promoted, l.handovers = e.ID, max(0, l.handovers-1)
	case trace.Loaded:
		l.restarted = e.ID
	case trace.SlotImporting, trace.SlotMigrating:
		l.resharded, l.open = true, l.open+1
	case trace.SlotClosed:
		l.open--
	case trace.NodeRemoved:
		if e.Reason == trace.ForgetCommand {
			l.forgot = e.ID
		}
	case trace.SlotsAssigned: // del-node does not look again, and may forget a node that has just been promoted
		l.faulty = l.faulty || e.Reason == trace.OwnerGone && e.Cause == l.forgot && l.forgot != 0
	case trace.FailoverRequested:
		l.handovers++
		l.faulty = l.faulty || e.Reason != trace.FailoverManual
	case trace.Crashed, trace.Exited, trace.Paused, trace.HostLost, trace.Partitioned, trace.Cut, trace.Slowed:
		l.faulty = true
	}
	// Replicas know nothing of open slots, and a target that has paused its writes freezes the source.
	l.faulty = l.faulty || l.open > 0 && l.handovers > 0
}

// Faulty reports whether there has been a fault, a failover that does not wait for the master, or
// one in the middle of a reshard or a del-node.
func (l *Losses) Faulty() bool { return l.faulty }

// Audit reads back the keys that start with prefix, each of which was written once, from the nodes'
// stores, and compares that with the ledger. All nodes must be up.
func (l *Losses) Audit(w World, prefix string) (quirks []Quirk, v *Violation) {
	held, served := readBack(w)
	for _, fate := range []view.Fate{view.Lost, view.OnDisk, view.OnlyOnMaster, view.Replicated} {
		for _, write := range w.Writes(fate, math.MaxInt) {
			if !strings.Contains(write.Key, prefix) || served[write.Key] && fate != view.Lost {
				continue
			}
			quirk, v := l.explain(write, held[write.Key])
			if v != nil {
				return nil, v
			}
			quirks = append(quirks, quirk)
		}
	}
	return quirks, nil
}

// readBack finds a node that holds each key, and the keys that a client would be sent to. A slot without
// an owner is for Excuse to explain.
func readBack(w World) (held map[string]string, served map[string]bool) {
	held, served = map[string]string{}, map[string]bool{}
	world := w.View()
	for _, n := range world.Nodes {
		for _, key := range w.Keys(n.Name, slot.Range{Last: slot.Count - 1}, n.Keys) {
			held[key.Name] = n.Name
			served[key.Name] = served[key.Name] || n.Claims(key.Slot) || imports(&n, key.Slot) || world.Owner(key.Slot) == nil
		}
	}
	return held, served
}

// explain accounts for a write that the ledger calls lost, or that no owner serves.
func (l *Losses) explain(w view.Write, holder string) (Quirk, *Violation) {
	switch {
	case !l.faulty:
		return "", NoFaultNoLoss.Broken("%s, acknowledged by %s, is not served", w.Key, w.Node)
	case w.Fate == view.Lost && holder != "":
		return "", LedgerIsTrue.Broken("%s is on %s, though lost by %+v", w.Key, holder, *w.LostBy)
	case w.Fate != view.Lost && w.Fate != view.OnDisk && holder == "":
		return "", LossHasCause.Broken("%s, acknowledged by %s and %s, is on no node", w.Key, w.Node, w.Fate)
	case w.Fate != view.Lost && !l.resharded && l.forgot == 0:
		return "", LossHasCause.Broken("%s is %s, but %q does not serve it", w.Key, w.Fate, holder)
	case w.Fate != view.Lost:
		return Stranded, nil
	}
	if quirk := l.cause(w); quirk != "" {
		return quirk, nil
	}
	return "", LossHasCause.Broken("%s, acknowledged by %s, was lost by %+v", w.Key, w.Node, *w.LostBy)
}

func (l *Losses) cause(w view.Write) Quirk {
	switch by := w.LostBy.Kind; {
	case by == trace.Wiped, by == trace.Removed, by == trace.NodeRemoved:
		return DiskGone
	case by == trace.HostLost && l.Durability < SurvivesPowerLoss:
		return NotSaved
	case (by == trace.Crashed || by == trace.Exited || by == trace.Loaded) && l.Durability < SurvivesCrash:
		return NotSaved
	case by == trace.Synced && l.promoted != 0:
		return NotReplicated
	case by == trace.Synced && l.restarted > w.Reply:
		return EmptyMaster
	case (by == trace.Synced || by == trace.KeysDropped || by == trace.KeysMigrated) && l.resharded:
		return SlotTaken
	}
	return ""
}
