package admin

import (
	"github.com/slotlab/slotlab/core/slot"
)

// fixCoverage finds owners for slots that have none. --cluster-yes does not answer its questions.
func (m *manager) fixCoverage(uncovered []slot.Slot) error {
	if err := m.guardUnreachable("slots coverage"); err != nil {
		return err
	}
	m.say(">>> Fixing slots coverage...")
	stocks, err := m.takeStock(uncovered)
	if err != nil {
		return err
	}
	m.total += len(stocks)
	declined := false
	for holders, kind := range coverings {
		group := filter(stocks, func(st stock) bool { return min(len(st.keys), 2) == holders })
		if len(group) > 0 && !m.offer(kind, group) {
			declined = true
		} else if err := m.cover(kind, group); err != nil {
			return err
		}
	}
	if declined {
		return errReported
	}
	return nil
}

// covering is the wording for slots that have keys on no node, on one, and on several.
type covering struct{ finding, remedy, action string }

var coverings = []covering{
	{"no keys across the cluster", "covering with a random node", "with"},
	{"keys in just one node", "covering with those nodes", "with"},
	{"keys in multiple nodes", "moving keys into a single node", "moving keys to"},
}

func (m *manager) offer(kind covering, group []stock) bool {
	var set slot.Set
	for _, st := range group {
		set.Add(st.slot)
	}
	m.say("The following uncovered slots have %s:\n%s", kind.finding, formatSlots(&set))
	return m.confirm("Fix these slots by " + kind.remedy + "?")
}

// cover assigns all the slots before it moves a key, because MIGRATE fails while the cluster is down.
func (m *manager) cover(kind covering, group []stock) error {
	shares := map[*node][]slot.Slot{}
	for _, st := range group {
		owner := st.masters[m.Rand().IntN(len(st.masters))]
		if len(st.keys) > 0 {
			owner = st.richest()
		}
		m.say(">>> Covering slot %d %s %s", st.slot, kind.action, owner)
		shares[owner] = append(shares[owner], st.slot)
	}
	for _, n := range m.masters() {
		if err := m.assign(n, shares[n]...); err != nil {
			return err
		}
	}
	for _, st := range group {
		if err := m.reunite(st); err != nil {
			return err
		}
	}
	return nil
}

// reunite brings the keys of a slot that has just been covered to its owner.
func (m *manager) reunite(st stock) error {
	if len(st.keys) < 2 {
		m.advance(1)
		return nil
	}
	for _, n := range st.holders() {
		m.awaitUp(n)
	}
	return m.gather(st.slot, st.richest(), without(st.holders(), st.richest()))
}
