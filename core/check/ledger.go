// Package check watches a run from outside the nodes, through its events and views.
package check

import (
	"cmp"
	"slices"

	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

const (
	// recentWrites is how many writes are followed one by one. Older ones are merged by key, so that
	// memory does not grow with time.
	recentWrites = 10_000
	// maxKeys is about where they are merged by slot instead. While a slot is open, its old writes then count
	// as moving together.
	maxKeys = 50_000
)

// Ledger follows every acknowledged write. It knows which memories and disks hold each, and a write is
// lost when the last of them lets go. The zero value is ready to use.
type Ledger struct {
	tally view.Ledger
	nodes []*holder
	named map[string]*holder
	// writes are in the order of their acknowledgement. byKey has the first so many of them for each key:
	// only a MIGRATE needs it.
	writes  []*write
	byKey   map[string][]*write
	indexed int
	// compactAt is the length of writes at which old ones are next merged.
	compactAt int
}

// write is a view.Write with the places that hold it.
type write struct {
	view.Write
	slot          slot.Slot
	memory, disks []*holder
	replicated    bool
	// firstHolders is room for memory.
	firstHolders [2]*holder
}

// Tally counts the writes by their fate.
func (l *Ledger) Tally() view.Ledger {
	tally := l.tally
	for _, h := range l.nodes {
		if h.only > 0 {
			if tally.OnlyOn == nil {
				tally.OnlyOn = map[string]int{}
			}
			tally.OnlyOn[h.name] = h.only
		}
	}
	return tally
}

// Writes returns the latest writes that have this fate, up to limit, newest first.
func (l *Ledger) Writes(fate view.Fate, limit int) []view.Write {
	var found []view.Write
	for i := len(l.writes) - 1; i >= 0 && len(found) < limit; i-- {
		if l.writes[i].Fate == fate {
			found = append(found, l.writes[i].Write)
		}
	}
	return found
}

func (l *Ledger) holder(name string) *holder {
	h := l.named[name]
	if h == nil {
		if l.named == nil {
			l.named = map[string]*holder{}
		}
		h = &holder{name: name}
		l.named[name], l.nodes = h, append(l.nodes, h)
	}
	return h
}

func (l *Ledger) acknowledge(e *trace.Event) *write {
	if len(l.writes) >= l.compactAt {
		l.compact()
	}
	w := &write{Write: view.Write{Reply: e.ID, At: e.At, Client: e.Peer, Node: e.Actor, Args: e.Command.Args, Count: 1}}
	if keys := e.Command.Keys; len(keys) > 0 {
		w.Key, w.slot = keys[0].Name, keys[0].Slot
	}
	w.memory, l.writes = w.firstHolders[:0], append(l.writes, w)
	return w
}

func (l *Ledger) writesTo(key string) []*write {
	if l.indexed == 0 {
		l.byKey = make(map[string][]*write, len(l.writes))
	}
	for _, w := range l.writes[l.indexed:] {
		l.byKey[w.Key] = append(l.byKey[w.Key], w)
	}
	l.indexed = len(l.writes)
	return l.byKey[key]
}

// change edits the places that hold a write, and keeps its fate and the counts true. cause is to blame
// if none is left.
func (l *Ledger) change(w *write, cause *trace.Event, edit func()) {
	l.count(w, -w.Count)
	edit()
	blamed := cmp.Or(w.LostBy, cause)
	w.LostBy = nil // a write that was in flight when its master died may yet arrive
	switch {
	case len(w.memory) > 0 && w.replicated:
		w.Fate = view.Replicated
	case len(w.memory) > 0:
		w.Fate = view.OnlyOnMaster
	case len(w.disks) > 0:
		w.Fate = view.OnDisk
	default:
		w.Fate, w.LostBy = view.Lost, blamed
	}
	l.count(w, w.Count)
}

func (l *Ledger) count(w *write, n int) {
	switch w.Fate {
	case view.Replicated:
		l.tally.Replicated += n
	case view.OnlyOnMaster:
		l.tally.OnlyOnMaster += n
		w.memory[0].only += n
	case view.OnDisk:
		l.tally.OnDisk += n
	case view.Lost:
		l.tally.Lost += n
	}
}

// compact merges old writes, and forgets those that another now stands for.
func (l *Ledger) compact() {
	old := l.writes[:max(0, len(l.writes)-recentWrites)]
	if len(old) < 2*maxKeys {
		merge(old, func(w *write) string { return w.Key })
	} else {
		merge(old, func(w *write) slot.Slot { return w.slot })
	}
	l.writes, l.byKey, l.indexed = slices.DeleteFunc(l.writes, (*write).merged), nil, 0
	for _, h := range l.nodes {
		h.journal = slices.DeleteFunc(h.journal, intake.merged)
	}
	l.compactAt = 2 * max(len(l.writes), recentWrites)
}

// merge adds each write to the next of its group, if the same places hold both.
func merge[G comparable](writes []*write, group func(*write) G) {
	latest := map[G]*write{}
	for _, b := range writes {
		if a := latest[group(b)]; a != nil && a.Fate == b.Fate && a.LostBy == b.LostBy &&
			slices.Equal(a.memory, b.memory) && slices.Equal(a.disks, b.disks) {
			a.Count, b.Count = 0, a.Count+b.Count
		}
		latest[group(b)] = b
	}
}

func (w *write) merged() bool { return w.Count == 0 }
