package admin

import (
	"cmp"
	"slices"

	"github.com/slotlab/slotlab/core/cluster"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/slot"
)

// stock is where the keys of one slot are.
type stock struct {
	slot    slot.Slot
	masters []*node
	keys    map[*node]int64 // only those that hold any
}

// holders are the masters that have keys of the slot.
func (st stock) holders() []*node {
	return filter(st.masters, func(n *node) bool { return st.keys[n] > 0 })
}

// owners are the masters that claim the slot or have keys of it.
func (st stock) owners() []*node {
	return filter(st.masters, func(n *node) bool { return n.slots.Has(st.slot) || st.keys[n] > 0 })
}

// richest is the master with the most keys of the slot. Of equals it is the first.
func (st stock) richest() *node {
	return slices.MaxFunc(st.masters, func(a, b *node) int { return cmp.Compare(st.keys[a], st.keys[b]) })
}

// slotsPerPipeline bounds how many slots one batch of commands is about.
const slotsPerPipeline = 1024

// takeStock counts the keys of these slots on every master.
func (m *manager) takeStock(slots []slot.Slot) ([]stock, error) {
	stocks, masters := make([]stock, len(slots)), m.masters()
	if len(masters) == 0 {
		return nil, m.fail("[ERR] Can't select a slot owner. Impossible to fix.")
	}
	for i, s := range slots {
		stocks[i] = stock{s, masters, map[*node]int64{}}
	}
	for _, n := range masters {
		size, err := n.do("DBSIZE")
		for batch := range slices.Chunk(stocks, slotsPerPipeline) {
			if err == nil && size.Int > 0 {
				err = m.countKeys(n, batch)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return stocks, nil
}

// countKeys fills in one node's counts. A node hides the keys of a slot that it neither owns nor
// imports, and a fix that believed it would strand them. So fix has it import the slot for the length
// of a transaction, which no client can see.
func (m *manager) countKeys(n *node, stocks []stock) error {
	positions, queued := make([]int, len(stocks)), 0
	n.send("MULTI")
	for i, st := range stocks {
		reveal := m.fixing() && !n.slots.Has(st.slot) && !n.importing(st.slot)
		if reveal {
			n.setSlot(st.slot, "IMPORTING", n.id)
			queued++
		}
		n.send("CLUSTER", "COUNTKEYSINSLOT", digits(st.slot))
		positions[i], queued = queued, queued+1
		if reveal {
			n.setSlot(st.slot, "STABLE")
			queued++
		}
	}
	reply, err := n.do("EXEC")
	if err != nil {
		return err
	}
	if len(reply.Elems) != queued || slices.ContainsFunc(reply.Elems, func(v resp.Value) bool { return v.Kind == resp.Error }) {
		return m.fail("[ERR] Node %s could not count its keys.", n)
	}
	for i, st := range stocks {
		if count := reply.Elems[positions[i]].Int; count > 0 {
			st.keys[n] = count
		}
	}
	return nil
}

func (n *node) importing(s slot.Slot) bool {
	return slices.ContainsFunc(n.open, func(o cluster.OpenSlot) bool { return o.Slot == s && o.Importing })
}

// migratingTo returns the ID of the node that the slot is leaving for, or "".
func (n *node) migratingTo(s slot.Slot) string {
	if i := slices.IndexFunc(n.open, func(o cluster.OpenSlot) bool { return o.Slot == s && !o.Importing }); i >= 0 {
		return n.open[i].Peer
	}
	return ""
}

// close queues the command that ends a migration or an import.
func (n *node) close(s slot.Slot) {
	n.setSlot(s, "STABLE")
	n.open = slices.DeleteFunc(n.open, func(o cluster.OpenSlot) bool { return o.Slot == s })
}
