package admin

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/slot"
)

// share is the slots that one source gives up.
type share struct {
	source *node
	slots  []slot.Slot
}

func (m *manager) reshard() error {
	if err := m.loadFrom(m.Operands...); err != nil {
		return err
	}
	if m.check(true) != nil {
		return m.refuse("*** Please fix your cluster problems before resharding")
	}
	target, plan, err := m.planReshard()
	if err != nil {
		return err
	}
	if !m.Yes && !m.agrees("Do you want to proceed with the proposed reshard plan (yes/no)? ") {
		return errReported
	}
	for _, part := range plan {
		if err := m.moveSlots(part.source, target, part.slots); err != nil {
			return err
		}
	}
	return nil
}

func (m *manager) planReshard() (target *node, plan []share, err error) {
	if err := m.chooseCount(); err != nil {
		return nil, nil, err
	}
	if target, err = m.chooseTarget(); err != nil {
		return nil, nil, err
	}
	sources, err := m.chooseSources(target)
	if err != nil {
		return nil, nil, err
	}
	if len(sources) == 0 {
		return nil, nil, m.refuse("*** No source nodes given, operation aborted.")
	}
	plan = divide(m.Slots, sources)
	m.showPlan(sources, target, plan)
	return target, plan, nil
}

func (m *manager) chooseCount() error {
	for m.Slots <= 0 {
		answer, err := m.ask("How many slots do you want to move (from 1 to 16384)? ")
		if err != nil {
			return err
		}
		if n, err := strconv.Atoi(answer); err == nil && n <= slot.Count {
			m.Slots = n
		}
	}
	return nil
}

func (m *manager) chooseTarget() (*node, error) {
	if m.To != "" {
		return m.findMaster(m.To)
	}
	id, err := m.ask("What is the receiving node ID? ")
	if err != nil {
		return nil, err
	}
	return m.findMaster(id)
}

func (m *manager) findMaster(id string) (*node, error) {
	if n := m.find(id); n != nil && n.isMaster() {
		return n, nil
	}
	return nil, m.fail("*** The specified node (%s) is not known or not a master, please retry.", id)
}

func (m *manager) chooseSources(target *node) (sources []*node, err error) {
	given := append(strings.Split(strings.TrimSuffix(m.From, ","), ","), "done")
	if m.From == "" {
		m.say("Please enter all the source node IDs.\n" +
			"  Type 'all' to use all the nodes as source nodes for the hash slots.\n" +
			"  Type 'done' once you entered all the source nodes IDs.")
	}
	for err == nil {
		var id string
		if m.From != "" {
			id, given = given[0], given[1:]
		} else if id, err = m.ask("Source node #" + digits(len(sources)+1) + ": "); err != nil {
			break
		}
		switch id {
		case "all":
			return without(m.masters(), target), nil
		case "done":
			return sources, nil
		}
		sources, err = m.addSource(sources, id, target)
	}
	return nil, err
}

func (m *manager) addSource(sources []*node, id string, target *node) ([]*node, error) {
	n, err := m.findMaster(id)
	if n == target {
		m.say("*** It is not possible to use the target node as source node.")
	} else if err == nil && !slices.Contains(sources, n) {
		sources = append(sources, n)
	}
	return sources, err
}

// divide takes from each source in proportion to what it has. Only the largest share is rounded up,
// so that, as with redis-cli, a few slots fewer than wanted may move.
func divide(wanted int, sources []*node) (plan []share) {
	sources = slices.Clone(sources)
	slices.SortStableFunc(sources, func(a, b *node) int { return cmp.Compare(b.slots.Len(), a.slots.Len()) })
	total, left, round := 0, wanted, math.Ceil
	for _, n := range sources {
		total += n.slots.Len()
	}
	for _, n := range sources {
		exact := float32(wanted) / float32(max(total, 1)) * float32(n.slots.Len())
		slots := n.lowestSlots(min(int(round(min(float64(exact), slot.Count))), left))
		plan, left, round = append(plan, share{n, slots}), left-len(slots), math.Floor
	}
	return plan
}

func (n *node) lowestSlots(count int) []slot.Slot {
	slots := slices.Collect(n.slots.All())
	return slots[:min(count, len(slots))]
}

func (m *manager) showPlan(sources []*node, target *node, plan []share) {
	m.say("\nReady to move %d slots.\n  Source nodes:", m.Slots)
	for _, n := range sources {
		m.say("%s", n.describe("    "))
	}
	m.say("  Destination node:\n%s\n  Resharding plan:", target.describe("    "))
	var lines strings.Builder
	for _, part := range plan {
		for _, s := range part.slots {
			lines.WriteString("    Moving slot " + digits(s) + " from " + part.source.id + "\n")
		}
		m.total += len(part.slots)
	}
	m.Printf("%s", lines.String())
}
