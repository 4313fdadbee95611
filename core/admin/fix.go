package admin

import (
	"slices"

	"github.com/slotlab/slotlab/core/slot"
)

// guardUnreachable stops a fix that would give away the slots of masters that are only out of reach.
func (m *manager) guardUnreachable(what string) error {
	if m.unreachableMasters == 0 || m.FixWithUnreachableMasters {
		return nil
	}
	return m.fail("*** Fixing %s with %d unreachable masters is dangerous: redis-cli will assume that slots about "+
		"masters that are not reachable are not covered, and will try to reassign them to the reachable nodes. "+
		"This can cause data loss and is rarely what you want to do. If you really want to proceed use the "+
		"--cluster-fix-with-unreachable-masters option.", what, m.unreachableMasters)
}

func (m *manager) fixOpenSlots(open []slot.Slot) error {
	if err := m.guardUnreachable("open slots"); err != nil {
		return err
	}
	m.total += len(open)
	for _, s := range open {
		m.say(">>> Fixing open slot %d", s)
		stocks, err := m.takeStock([]slot.Slot{s})
		if err != nil {
			return err
		}
		if err := m.fixOpenSlot(stocks[0]); err != nil {
			return err
		}
	}
	return nil
}

// fixOpenSlot makes the choices that redis-cli makes, and names its cases as redis-cli does.
func (m *manager) fixOpenSlot(st stock) error {
	owners := st.owners()
	migrating, importing := m.describeOpenSlot(st)
	involved := filter(st.masters, func(n *node) bool {
		return slices.Contains(owners, n) || slices.Contains(migrating, n) || slices.Contains(importing, n)
	})
	if len(owners) != 1 {
		m.say(">>> No single clear owner for the slot, selecting an owner by # of keys...")
		owners = []*node{st.richest()}
		m.say("*** Configuring %s as the slot owner", owners[0])
	} else if slices.Equal(migrating, owners) && owners[0].slots.Has(st.slot) {
		return m.resumeMigration(st.slot, owners[0], importing)
	}
	m.say(">>> Case 2: Moving all the %d slot keys to its owner %s", st.slot, owners[0])
	return m.gather(st.slot, owners[0], without(involved, owners[0]))
}

func (m *manager) describeOpenSlot(st stock) (migrating, importing []*node) {
	for _, n := range st.holders() {
		if !n.slots.Has(st.slot) {
			m.say("*** Found keys about slot %d in non-owner node %s!", st.slot, n)
		}
	}
	migrating = filter(st.masters, func(n *node) bool { return n.migratingTo(st.slot) != "" })
	if len(migrating) > 0 {
		m.say("Set as migrating in: %s", join(migrating, (*node).String))
	}
	importing = filter(st.masters, func(n *node) bool { return n.importing(st.slot) })
	if len(importing) > 0 {
		m.say("Set as importing in: %s", join(importing, (*node).String))
	}
	return migrating, importing
}

// resumeMigration finishes or calls off a migration in which no key has left the owner yet.
func (m *manager) resumeMigration(s slot.Slot, owner *node, importing []*node) error {
	target := m.find(owner.migratingTo(s))
	switch {
	case len(importing) == 0:
		m.say(">>> Case 4: Closing slot %d on %s", s, owner)
		return m.closeSlot(s, owner)
	case len(importing) == 1:
		target = importing[0]
		m.say(">>> Case 1: Moving slot %d from %s to %s", s, owner, target)
	case slices.Contains(importing, target):
		m.say(">>> Case 3: Moving slot %d from %s to %s and closing it on all the other importing nodes.", s, owner, target)
	default:
		m.say(">>> Case 3: Closing slot %d on both migrating and importing nodes.", s)
		return m.closeSlot(s, append(importing, owner)...)
	}
	if err := m.moveSlots(owner, target, []slot.Slot{s}); err != nil {
		return err
	}
	return m.closeSlot(s, importing...)
}

func (m *manager) closeSlot(s slot.Slot, nodes ...*node) error {
	for _, n := range nodes {
		n.close(s)
	}
	m.advance(1)
	return m.finishMasters()
}

func (m *manager) fixOwners(st stock) error {
	m.say(">>> Fixing multiple owners for slot %d...", st.slot)
	owner := st.richest()
	m.say(">>> Setting slot %d owner: %s", st.slot, owner)
	return m.gather(st.slot, owner, without(st.owners(), owner))
}

// gather moves all keys of a slot to owner, and then gives it the slot. redis-cli does these the other
// way round, and loses keys: a master that hears of a newer claim to its slot deletes what it has of it.
func (m *manager) gather(s slot.Slot, owner *node, others []*node) error {
	if err := m.admit(s, owner, others); err != nil {
		return err
	}
	for _, n := range others {
		if err := m.drain(s, n, owner); err != nil {
			return err
		}
	}
	if err := m.assign(owner, s); err != nil {
		return err
	}
	for _, n := range others {
		m.say(">>> Setting %d as STABLE in %s", s, n)
	}
	return m.closeSlot(s, others...)
}

// admit makes owner accept the slot's keys, without taking the slot from a node that claims it.
func (m *manager) admit(s slot.Slot, owner *node, others []*node) error {
	claimant := first(others, func(n *node) bool { return n.slots.Has(s) })
	switch {
	case owner.slots.Has(s):
		owner.close(s)
	case claimant != nil:
		owner.setSlot(s, "IMPORTING", claimant.id)
	default:
		return m.assign(owner, s)
	}
	return finish(owner)
}

// drain moves one node's keys of the slot. A node that claims the slot sends its clients after them.
func (m *manager) drain(s slot.Slot, source, owner *node) error {
	if source.slots.Has(s) {
		source.setSlot(s, "MIGRATING", owner.id)
	} else {
		source.setSlot(s, "IMPORTING", owner.id)
	}
	return m.moveKeys([]slot.Slot{s}, source, owner)
}

// assign gives slots to owner under a new epoch, which makes its claim win, and tells the other masters.
// None of those may still claim one of the slots and have keys of it.
func (m *manager) assign(owner *node, slots ...slot.Slot) error {
	for batch := range slices.Chunk(slots, slotsPerPipeline) {
		owner.setSlots(batch, "NODE", owner.id)
		owner.send("CLUSTER", "BUMPEPOCH")
		if err := m.announce(owner, batch); err != nil {
			return err
		}
		if err := m.finishMasters(); err != nil {
			return err
		}
	}
	return nil
}
