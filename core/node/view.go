package node

import (
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/store"
	"github.com/slotlab/slotlab/core/view"
)

// previewBytes is how much of a string the screen gets.
const previewBytes = 64

// View returns what the node believes about itself. The host fills in Name and Process.
func (n *Node) View() view.Node {
	v := view.Node{Standalone: !n.cfg.ClusterEnabled, Keys: n.db.Len(), Commands: n.answered, Position: n.position()}
	n.viewCluster(&v)
	n.viewReplication(&v)
	return v
}

// Settings returns the directives that differ from the defaults.
func (n *Node) Settings() []view.Setting { return n.cfg.Changed() }

// Warn puts the host's own words in the log.
func (n *Node) Warn(text string) { n.log.Warning("%s", text) }

// LogTail returns the end of the log.
func (n *Node) LogTail() []string { return n.log.Tail() }

// Store returns the node's keys, for checkers and the write ledger to look at. A lookup by Peek or
// Read may delete an expired key, and so change the run: use Has, InSlot, All and Digest.
func (n *Node) Store() *store.Store { return n.db }

// Keys returns up to limit of the keys in these slots, ordered by slot.
func (n *Node) Keys(slots slot.Range, limit int) []view.Key {
	var keys []view.Key
	for s := slots.First; s <= slots.Last; s++ {
		for e := range n.db.InSlot(s) {
			if len(keys) == limit {
				return keys
			}
			keys = append(keys, viewKey(e))
		}
	}
	return keys
}

func viewKey(e *store.Entry) view.Key {
	text := e.Text()
	return view.Key{
		Name: string(e.Key()), Slot: e.Slot(), Type: e.Type().String(), Len: e.Value().Len(),
		Preview: string(text[:min(len(text), previewBytes)]), Expires: clock.FromMilli(e.Expires()),
	}
}

// Heat returns the figures of each slot that holds keys here or has had commands, ordered by slot.
func (n *Node) Heat() []view.Heat {
	if n.db.Len() == 0 && n.answered == 0 {
		return nil
	}
	var heat []view.Heat
	for s := range slot.Slot(slot.Count) {
		if keys, commands := n.db.SlotLen(s), n.stats.Slot(s).Commands; keys > 0 || commands > 0 {
			heat = append(heat, view.Heat{Slot: s, Keys: keys, Commands: commands})
		}
	}
	return heat
}
