package cluster

import (
	"cmp"
	"slices"

	"github.com/slotlab/slotlab/core/order"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
)

// openSlots are slots on their way to or from other nodes, in order.
type openSlots []openSlot

type openSlot struct {
	slot slot.Slot
	peer *Peer
}

func (open openSlots) search(s slot.Slot) (int, bool) {
	return slices.BinarySearchFunc(open, s, func(o openSlot, s slot.Slot) int { return cmp.Compare(o.slot, s) })
}

func (open openSlots) peer(s slot.Slot) *Peer {
	if i, found := open.search(s); found {
		return open[i].peer
	}
	return nil
}

func (open *openSlots) put(s slot.Slot, p *Peer) {
	open.take(s)
	i, _ := open.search(s)
	*open = slices.Insert(*open, i, openSlot{s, p})
}

func (open *openSlots) take(s slot.Slot) bool {
	i, found := open.search(s)
	if found {
		*open = slices.Delete(*open, i, i+1)
	}
	return found
}

func (open openSlots) set() *slot.Set {
	if len(open) == 0 {
		return noSlots
	}
	set := new(slot.Set)
	for _, o := range open {
		set.Add(o.slot)
	}
	return set
}

// MigratingTo returns the node that s is leaving for, or nil.
func (c *Cluster) MigratingTo(s slot.Slot) *Peer { return c.migrating.peer(s) }

// ImportingFrom returns the node that s is coming from, or nil.
func (c *Cluster) ImportingFrom(s slot.Slot) *Peer { return c.importing.peer(s) }

// Serves reports whether s is the node's own, its master's, or being imported.
func (c *Cluster) Serves(s slot.Slot) bool {
	return c.me.head().slots.Has(s) || c.ImportingFrom(s) != nil
}

// Migrate opens one of our slots towards another master.
func (c *Cluster) Migrate(s slot.Slot, to *Peer) {
	c.migrating.put(s, to)
	c.noteOpen(trace.SlotMigrating, s, to, trace.SetSlotCommand)
}

// Import opens a slot that we do not own to clients that come with ASKING.
func (c *Cluster) Import(s slot.Slot, from *Peer) {
	c.importing.put(s, from)
	c.noteOpen(trace.SlotImporting, s, from, trace.SetSlotCommand)
}

// Stabilize closes a slot, wherever its keys are.
func (c *Cluster) Stabilize(s slot.Slot) {
	c.closeSlot(&c.migrating, s, trace.SetSlotCommand)
	c.closeSlot(&c.importing, s, trace.SetSlotCommand)
}

// Assign gives a slot to a master, which ends a migration.
func (c *Cluster) Assign(s slot.Slot, to *Peer) {
	if !c.node.HasKeys(s) {
		c.closeSlot(&c.migrating, s, trace.SetSlotCommand)
	}
	from, imported := c.Owner(s), to == c.me && c.closeSlot(&c.importing, s, trace.SetSlotCommand)
	// Nobody has voted on this. A new epoch makes our claim beat the old owner's everywhere.
	if imported && c.bumpEpoch(trace.SlotImported) {
		c.notice("configEpoch updated after importing slot %d", s)
	}
	c.transfer(single(s), from, to, trace.SetSlotCommand)
	c.news = c.news || imported
	if from == c.me && c.me.slotCount == 0 && c.cfg.ClusterAllowReplicaMigration {
		c.followSuccessor(to)
	}
}

func (c *Cluster) closeSlot(open *openSlots, s slot.Slot, why trace.Reason) bool {
	p := open.peer(s)
	if open.take(s) {
		c.noteOpen(trace.SlotClosed, s, p, why)
	}
	return p != nil
}

// closeSlotsWith closes the slots that are open towards or from p, or all of them if p is nil.
func (c *Cluster) closeSlotsWith(p *Peer) {
	for _, open := range []*openSlots{&c.migrating, &c.importing} {
		for _, o := range slices.Backward(slices.Clone(*open)) {
			if p == nil || o.peer == p {
				c.closeSlot(open, o.slot, trace.OwnerGone)
			}
		}
	}
}

func (c *Cluster) noteOpen(kind trace.Kind, s slot.Slot, p *Peer, why trace.Reason) {
	c.trace.Emit(trace.Event{Kind: kind, Peer: p.Name(), Slots: []slot.Range{{First: s, Last: s}}, Reason: why})
	c.mustSave(soon)
}

// OpenSlots returns the open slots in order. One that is open both ways counts as migrating.
func (c *Cluster) OpenSlots() []OpenSlot {
	var open []OpenSlot
	for _, o := range c.migrating {
		open = append(open, OpenSlot{Slot: o.slot, Peer: o.peer.ID()})
	}
	for _, o := range c.importing {
		if c.MigratingTo(o.slot) == nil {
			open = append(open, OpenSlot{Slot: o.slot, Importing: true, Peer: o.peer.ID()})
		}
	}
	order.Stable(open, func(a, b OpenSlot) int { return cmp.Compare(a.Slot, b.Slot) })
	return open
}
