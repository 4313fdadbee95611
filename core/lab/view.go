package lab

import (
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/store"
	"github.com/slotlab/slotlab/core/view"
)

// View returns everything on the stage now.
func (w *World) View() *view.World {
	v := &view.World{Now: w.Now(), Clients: w.Clients(), Ledger: w.ledger.Tally(), Nodes: make([]view.Node, len(w.servers))}
	for i, s := range w.servers {
		v.Nodes[i] = w.nodeView(s)
	}
	w.viewApps(v)
	v.Partitions, v.Faults = w.sim.Faults()
	return v
}

func (w *World) nodeView(s *server) view.Node {
	n := s.node.View()
	n.Name, n.Process, n.Master = s.name, s.process.State(), w.canonical(n.Master)
	if !s.up() {
		n.Keys = s.lastKeys
	}
	for i := range n.Open {
		n.Open[i].Peer = w.canonical(n.Open[i].Peer)
	}
	for i := range n.Worries {
		n.Worries[i].Peer = w.canonical(n.Worries[i].Peer)
	}
	return n
}

// Table implements view.Inspector.
func (w *World) Table(name string) []view.Peer {
	s := w.named[name]
	if s == nil {
		return w.appTable(name)
	}
	table := s.node.Table()
	for i := range table {
		peer := &table[i]
		peer.Name, peer.Master = w.canonical(peer.Name), w.canonical(peer.Master)
		for j, reporter := range peer.Reporters {
			peer.Reporters[j] = w.canonical(reporter)
		}
	}
	return table
}

// Config implements view.Inspector.
func (w *World) Config(name string) []view.Setting {
	if s := w.named[name]; s != nil {
		return s.node.Settings()
	}
	return nil
}

// Log implements view.Inspector.
func (w *World) Log(name string) []string {
	if s := w.named[name]; s != nil {
		return s.node.LogTail()
	}
	return nil
}

// Keys implements view.Inspector.
func (w *World) Keys(name string, slots slot.Range, limit int) []view.Key {
	if s := w.named[name]; s != nil && s.up() {
		return s.node.Keys(slots, limit)
	}
	return nil
}

// Heat implements view.Inspector.
func (w *World) Heat() []view.Heat {
	var all []view.Heat
	for _, s := range w.servers {
		if n := s.node.View(); s.up() {
			all = append(all, n.OwnHeat(s.node.Heat())...)
		}
	}
	return view.MergeHeat(all)
}

// Writes implements view.Inspector.
func (w *World) Writes(fate view.Fate, limit int) []view.Write { return w.ledger.Writes(fate, limit) }

// DataDigest returns a fingerprint of a node's keys and values.
func (w *World) DataDigest(name string) store.Digest { return w.named[name].node.Store().Digest() }
