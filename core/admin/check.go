package admin

import (
	"cmp"
	"slices"

	"github.com/slotlab/slotlab/core/cluster"
	"github.com/slotlab/slotlab/core/order"
	"github.com/slotlab/slotlab/core/slot"
)

func (m *manager) info() error {
	if err := m.loadFrom(m.Operands...); err != nil {
		return err
	}
	keys := int64(0)
	for _, n := range m.masters() {
		size, err := n.do("DBSIZE")
		if err != nil {
			return err
		}
		m.say("%s (%.8s...) -> %d keys | %d slots | %d slaves.", n, n.id, size.Int, n.slots.Len(), n.replicas)
		keys += size.Int
	}
	m.say("[OK] %d keys in %d masters.\n%.2f keys per slot on average.", keys, len(m.masters()), float64(keys)/slot.Count)
	return nil
}

// checkAll is the subcommands check and fix.
func (m *manager) checkAll() error {
	if err := m.info(); err != nil {
		return err
	}
	return m.check(true)
}

func (m *manager) fixing() bool { return m.Command == "fix" }

// check reports what is wrong with the cluster. Under fix it mends that too.
func (m *manager) check(listNodes bool) error {
	m.say(">>> Performing Cluster Check (using node %s)", m.nodes[0])
	for _, n := range m.nodes {
		if listNodes {
			m.say("%s", n.describe(""))
		}
	}
	disagreement := m.checkAgreement()
	err := cmp.Or(m.report(m.checkOpenSlots()), m.report(m.checkCoverage()), m.report(m.checkOwners()))
	if m.fixing() && m.done > 0 {
		return err // the nodes disagreed about what has since been mended
	}
	return cmp.Or(disagreement, err)
}

func (m *manager) checkAgreement() error {
	if !m.agreed() {
		return m.fail("[ERR] Nodes don't agree about configuration!")
	}
	m.say("[OK] All nodes agree about slots configuration.")
	return nil
}

// agreed reports whether all views give each slot to the same node.
func (m *manager) agreed() bool {
	want := owners(m.nodes[0].view)
	return !slices.ContainsFunc(m.nodes[1:], func(n *node) bool {
		return !slices.EqualFunc(want, owners(n.view), func(a, b cluster.Entry) bool { return a.ID == b.ID && *a.Slots == *b.Slots })
	})
}

func owners(view *cluster.Listing) []cluster.Entry {
	list := filter(view.Nodes, func(e cluster.Entry) bool { return *e.Slots != slot.Set{} })
	order.Stable(list, func(a, b cluster.Entry) int { return cmp.Compare(a.ID, b.ID) })
	return list
}

func (m *manager) checkOpenSlots() error {
	m.say(">>> Check for open slots...")
	var set slot.Set
	for _, n := range m.nodes {
		m.warnOfOpenSlots(n, "migrating", false)
		m.warnOfOpenSlots(n, "importing", true)
		for _, o := range n.open {
			set.Add(o.Slot)
		}
	}
	open := slices.Collect(set.All())
	if len(open) == 0 {
		return nil
	}
	if m.say("[WARNING] The following slots are open: %s.", join(open, digits)); !m.fixing() {
		return errReported
	}
	return m.fixOpenSlots(open)
}

func (m *manager) warnOfOpenSlots(n *node, state string, importing bool) {
	if open := filter(n.open, func(o cluster.OpenSlot) bool { return o.Importing == importing }); len(open) > 0 {
		m.say("[WARNING] Node %s has slots in %s state %s.", n, state, join(open, func(o cluster.OpenSlot) string { return digits(o.Slot) }))
	}
}

var allSlots = slot.Range{Last: slot.Count - 1}

func (m *manager) checkCoverage() error {
	m.say(">>> Check slots coverage...")
	uncovered := slot.SetOf(allSlots)
	for _, n := range m.nodes {
		for s := range n.slots.All() {
			uncovered.Remove(s)
		}
	}
	if uncovered.Len() == 0 {
		m.say("[OK] All 16384 slots covered.")
		return nil
	}
	if m.say("[ERR] Not all 16384 slots are covered by nodes.\n"); !m.fixing() {
		return errReported
	}
	return m.fixCoverage(slices.Collect(uncovered.All()))
}

func (m *manager) checkOwners() error {
	if !m.SearchMultipleOwners {
		return nil
	}
	m.say(">>> Check for multiple slot owners...")
	all, err := m.takeStock(slices.Collect(slot.SetOf(allSlots).All()))
	if err != nil {
		return err
	}
	shared := filter(all, func(st stock) bool { return len(st.owners()) > 1 })
	if len(shared) == 0 {
		m.say("[OK] No multiple owners found.")
	}
	for _, st := range shared {
		m.say("[WARNING] Slot %d has %d owners:", st.slot, len(st.owners()))
		for _, n := range st.owners() {
			m.say("    %s", n)
		}
		if !m.fixing() {
			err = errReported
		} else if m.report(m.fixOwners(st)) != nil {
			return m.fail("Failed to fix multiple owners for slot %d", st.slot)
		}
	}
	return err
}
