package cluster

import (
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/bus"
)

// Table is a listing made ready to be loaded. All nodes of a generated cluster share one, and none
// changes it.
type Table struct {
	listing *Listing
	// rows are ordered by ID, and point into the listing. entries and masters go with them.
	rows    []Peer
	entries []*Entry
	// masters are the rows of those that are replicated, or -1.
	masters []int
	slotMap uint64
	epoch   uint64
}

// Table leaves out the handshakes.
func (l *Listing) Table() *Table {
	t := &Table{listing: l, epoch: l.CurrentEpoch}
	for i := range l.Nodes {
		if e := &l.Nodes[i]; !e.Flags.Has(bus.Handshake) {
			t.entries = append(t.entries, e)
		}
	}
	slices.SortFunc(t.entries, func(a, b *Entry) int { return strings.Compare(a.ID, b.ID) })
	t.rows, t.masters = make([]Peer, len(t.entries)), make([]int, len(t.entries))
	for i, e := range t.entries {
		t.addRow(&t.rows[i], e)
	}
	for i, e := range t.entries {
		t.masters[i] = -1
		if master := t.find(e.Master); t.rows[i].IsReplica() && master >= 0 && master != i {
			t.masters[i], t.rows[i].configEpoch = master, 0
			t.rows[master].flags |= bus.MigrateTo
		}
	}
	return t
}

func (t *Table) addRow(p *Peer, e *Entry) {
	*p = Peer{node: &e.Node, labels: &e.Labels, flags: e.Flags &^ bus.Myself, slots: noSlots, configEpoch: e.ConfigEpoch}
	t.epoch = max(t.epoch, e.ConfigEpoch)
	if p.IsReplica() {
		p.flags &^= bus.Master
	} else {
		p.flags |= bus.Master
		p.setSlots(e.Slots)
		t.slotMap += weight(p.slots) * p.key()
	}
}

// find returns the row with this ID, or -1.
func (t *Table) find(id string) int {
	if i, found := slices.BinarySearchFunc(t.entries, id, func(e *Entry, id string) int { return strings.Compare(e.ID, id) }); found {
		return i
	}
	return -1
}

// load fills the node's table, in which it has this row.
func (c *Cluster) load(t *Table, mine int) {
	rows := slices.Clone(t.rows) // side by side, which is how a sweep and gossip read them
	c.peers, c.me = make([]*Peer, len(rows)), &rows[mine]
	c.currentEpoch, c.lastVoteEpoch, c.slotMap = t.epoch, t.listing.LastVoteEpoch, t.slotMap
	for i := range rows {
		p := &rows[i]
		if c.peers[i] = p; t.masters[i] >= 0 {
			p.master = &rows[t.masters[i]]
		}
		if p != c.me {
			c.loadTimes(p, t.entries[i])
		}
	}
	c.me.flags = c.me.flags&^(bus.PFail|bus.Failed|bus.NoAddr) | bus.Myself
	for _, o := range t.entries[mine].Open {
		if peer := c.Lookup(o.Peer); peer != nil && o.Importing {
			c.importing.put(o.Slot, peer)
		} else if peer != nil {
			c.migrating.put(o.Slot, peer)
		}
	}
}

// loadTimes takes the times in a listing for long past. All that counts is whether they were set.
func (c *Cluster) loadTimes(p *Peer, e *Entry) {
	if e.PingSent != 0 {
		p.pingSent = c.now
	}
	if e.PongReceived != 0 {
		p.pongReceived = c.now
	}
	if p.Failed() {
		p.note().failedAt = c.now
	}
}
