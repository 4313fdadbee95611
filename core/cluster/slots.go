package cluster

import (
	"hash/fnv"
	"slices"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/rng"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
)

// Owner returns the node that we believe to own s, or nil. The rows' shared bitmaps are the only
// record of that: a table by slot would cost a simulated cluster of 1,000 nodes 128 MB.
func (c *Cluster) Owner(s slot.Slot) *Peer {
	if head := c.me.head(); head.slots.Has(s) {
		return head
	}
	for _, p := range c.peers {
		if p.slotCount > 0 && p.slots.Has(s) {
			return p
		}
	}
	return nil
}

// Assigned returns the slots that have an owner.
func (c *Cluster) Assigned() *slot.Set {
	all := noSlots
	for _, p := range c.peers {
		all = union(all, p.slots)
	}
	return all
}

// AddSlots claims slots that have no owner.
func (c *Cluster) AddSlots(slots *slot.Set) {
	c.importing = slices.DeleteFunc(c.importing, func(o openSlot) bool { return slots.Has(o.slot) })
	c.transfer(slots, nil, c.me, trace.AddSlotsCommand)
}

// DelSlots makes this node, and no other, believe that these slots have no owner.
func (c *Cluster) DelSlots(slots *slot.Set) {
	for _, p := range c.peers {
		c.transfer(intersection(slots, p.slots), p, nil, trace.DelSlotsCommand)
	}
}

// transfer moves slots between two owners, either of which may be nobody.
func (c *Cluster) transfer(slots *slot.Set, from, to *Peer, why trace.Reason) {
	if slots == noSlots || from == to {
		return
	}
	event := c.traceTransfer(slots, from, to, why)
	if from == c.me || to == c.me {
		c.claimCause = event
	}
	if from != nil {
		from.setSlots(difference(from.slots, slots))
	}
	if to != nil {
		c.receiveSlots(to, slots)
	}
	if from == c.me.head() {
		c.node.Release(slots)
	}
	c.slotMap += weight(slots) * (to.key() - from.key())
	c.recount()
	c.mustSave(soon)
}

func (c *Cluster) traceTransfer(slots *slot.Set, from, to *Peer, why trace.Reason) trace.ID {
	if !c.trace.On() {
		return 0
	}
	e := trace.Event{Kind: trace.SlotsAssigned, Subject: to.Name(), Peer: from.Name(), Slots: slots.Ranges(), Reason: why}
	if to != nil {
		e.Epoch = to.configEpoch
	}
	return c.trace.Lead(e)
}

func (c *Cluster) receiveSlots(p *Peer, slots *slot.Set) {
	// A new master deserves a replica, unless this cluster does without them.
	if p.slotCount == 0 && slices.ContainsFunc(c.peers, func(other *Peer) bool { return other.master != nil }) {
		p.flags |= bus.MigrateTo
	}
	p.setSlots(union(p.slots, slots))
	if p.notes != nil && p.notes.released != nil {
		p.notes.released = difference(p.notes.released, slots)
	}
}

func (p *Peer) setSlots(slots *slot.Set) {
	if p.slots, p.slotCount = slots, uint16(slots.Len()); p.slotCount == 0 {
		p.slots = noSlots
	}
}

// key and weight make the digest of the slot map, which is the sum of their products over all owners.
func (p *Peer) key() uint64 {
	if p == nil {
		return 0
	}
	h := fnv.New64a()
	_, _ = h.Write([]byte(p.ID())) // a hash never fails
	return h.Sum64()
}

func weight(slots *slot.Set) (sum uint64) {
	for s := range slots.All() {
		sum += rng.Mix(uint64(s))
	}
	return sum
}
