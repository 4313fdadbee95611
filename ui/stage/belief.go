package stage

import (
	"slices"

	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/why"
	"github.com/slotlab/slotlab/ui/words"
)

// believe replaces the facts with what the viewer's table says, and marks where the two differ. A
// client's table has only the owners of slots, and redis-cli has none at all.
func (c *cast) believe(viewer string, table []view.Peer, say *words.Catalog) {
	facts, rows := c.runs, make(map[string]view.Peer, len(table))
	for _, row := range table {
		rows[row.Name] = row
	}
	for _, m := range c.all() {
		row, known := rows[m.Name]
		switch self := c.members[viewer]; {
		case self == nil:
			m.dispute = when(len(table) > 0, m.mapDispute(row, say))
			m.adopt(view.Peer{Slots: row.Slots, Master: when(len(row.Slots) == 0 || row.Master != "", m.Master)}, nil)
		case m == self:
			m.health, m.overdue = view.Healthy, nil
			m.dispute = m.roleDispute(row, say)
		default:
			m.dispute = m.peerDispute(row, known, say)
			m.adopt(row, self.Worries)
		}
	}
	c.settleClaims()
	if len(table) > 0 {
		c.disputed = differences(facts, c.runs)
	}
	c.remark = beliefRemark(viewer, len(table) > 0, c.disputed, say)
}

func (m *member) mapDispute(row view.Peer, say *words.Catalog) string {
	switch {
	case len(row.Slots) == 0:
		return when(m.owns, say.Say("stage.really.unmapped"))
	case m.Process == view.Down:
		return say.Say("stage.really.down")
	}
	return m.roleDispute(row, say)
}

func (m *member) peerDispute(row view.Peer, known bool, say *words.Catalog) string {
	switch {
	case !known:
		return say.Say("stage.really.unknown")
	case m.Process == view.Down && row.Health == view.Healthy, m.Process == view.Paused && row.Health == view.Healthy:
		return say.Say("stage.really." + string(m.Process))
	case m.Process == view.Running && row.Health != view.Healthy && m.roleDispute(row, say) == "":
		return say.Say("stage.really.running")
	}
	return m.roleDispute(row, say)
}

func (m *member) roleDispute(row view.Peer, say *words.Catalog) string {
	switch {
	case m.ousted() && len(row.Slots) > 0:
		return say.Say("stage.really.replaced")
	case m.Process == view.Down || row.Master == m.Master:
		return ""
	case m.Master == "":
		return say.Say("stage.really.master")
	}
	return say.Say("stage.really.replica", "node", say.Name(m.Master))
}

// adopt keeps of a node only what a peer can know.
func (m *member) adopt(row view.Peer, worries []view.Worry) {
	m.Node = view.Node{Name: m.Name, Process: view.Running, Master: row.Master, Slots: row.Slots, ConfigEpoch: row.ConfigEpoch}
	m.health, m.suspects, m.overdue, m.hearsay = row.Health, 0, nil, true
	if i := slices.IndexFunc(worries, func(w view.Worry) bool { return w.Peer == m.Name }); i >= 0 && row.Health == view.Healthy {
		m.overdue = &worries[i]
	}
}

// differences returns the slots whose owners differ between two maps.
func differences(a, b []run) (differ []slot.Range) {
	for len(a) > 0 && len(b) > 0 {
		both := slot.Range{First: max(a[0].First, b[0].First), Last: min(a[0].Last, b[0].Last)}
		if a[0].owner != b[0].owner {
			differ = append(differ, both)
		}
		if a[0].Last == both.Last {
			a = a[1:]
		}
		if b[0].Last == both.Last {
			b = b[1:]
		}
	}
	return differ
}

func beliefRemark(viewer string, hasMap bool, disputed []slot.Range, say *words.Catalog) string {
	switch name := say.Name(viewer); {
	case !hasMap:
		return say.Say("stage.belief.none", "viewer", name)
	case len(disputed) > 0:
		return say.Say("stage.belief.wrong", "viewer", name, "slots", why.Slots(say, disputed))
	default:
		return say.Say("stage.belief.right", "viewer", name)
	}
}

// Health sums the cluster up in a few words: whether it serves, and whether its nodes agree.
func Health(w *view.World, say *words.Catalog) (string, Tone) {
	maps, up, down := map[uint64]bool{}, 0, 0
	for _, n := range w.Nodes {
		if n.Process == view.Down || n.Process == view.Paused || n.Standalone || n.Known < 2 && len(n.Slots) == 0 {
			continue
		}
		maps[n.SlotMap] = true
		if up++; n.Down != "" {
			down++
		}
	}
	switch {
	case up == 0:
		return say.Say("stage.health.none"), quiet
	case down == up:
		return say.Say("stage.health.down"), Failure
	case len(maps) > 1:
		return say.Count("stage.health.split", len(maps)), Redirect
	case down > 0:
		return say.Count("stage.health.partly", down), Redirect
	}
	return say.Say("stage.health.ok"), Success
}
