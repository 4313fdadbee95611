package admin

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/slot"
)

// account is a master's part in a rebalance. Weights are single precision because the rounding decides
// how many slots redis-cli moves.
type account struct {
	*node
	weight float32
	// surplus is how many slots it has too many.
	surplus int
}

// maxWeight keeps sums of weights finite.
const maxWeight = 1e30

func (m *manager) rebalance() error {
	if err := m.loadFrom(m.Operands...); err != nil {
		return err
	}
	accounts, total, err := m.weigh()
	if err != nil {
		return err
	}
	if m.check(false) != nil {
		return m.fail("*** Please fix your cluster problems before rebalancing")
	}
	if total < 1/maxWeight {
		return m.fail("*** At least one master needs a weight above 0.")
	}
	if !settleAccounts(accounts, total, m.Threshold) {
		m.say("*** No rebalancing needed! All nodes are within the %.2f%% threshold.", m.Threshold)
		return nil
	}
	m.say(">>> Rebalancing across %d nodes. Total weight = %.2f", len(accounts), total)
	for _, a := range accounts {
		if m.total += max(a.surplus, 0); m.Verbose {
			m.say("%s balance is %d slots", a, a.surplus)
		}
	}
	return m.level(accounts)
}

// weigh returns the masters that take part, and the sum of their weights.
func (m *manager) weigh() (accounts []*account, total float32, err error) {
	weights := map[*node]float32{}
	for _, pair := range m.Weights {
		prefix, text, _ := strings.Cut(pair, "=")
		n := first(m.nodes, func(n *node) bool { return strings.HasPrefix(n.id, prefix) })
		weight, err := strconv.ParseFloat(text, 32)
		if n == nil || prefix == "" {
			return nil, 0, m.fail("*** No such master node %s", prefix)
		} else if sound := err == nil && weight >= 0 && weight < maxWeight; !sound {
			return nil, 0, m.fail("*** The weight of %s must be a number, 0 or above.", prefix)
		}
		weights[n] = float32(weight)
	}
	for _, n := range m.masters() {
		weight, given := weights[n]
		if !given {
			weight = 1
		}
		if m.UseEmptyMasters || n.slots.Len() > 0 {
			accounts, total = append(accounts, &account{node: n, weight: weight}), total+weight
		}
	}
	return accounts, total, nil
}

// settleAccounts works out the surpluses and sorts by them. It reports whether any is past the threshold.
func settleAccounts(accounts []*account, total float32, threshold float64) (uneven bool) {
	leftOver := 0
	for _, a := range accounts {
		has, due := a.slots.Len(), int(slot.Count/total*a.weight)
		a.surplus, leftOver = has-due, leftOver+has-due
		uneven = uneven || has == 0 && due > 1 || has > 0 && math.Abs(100-float64(100*due)/float64(has)) > threshold
	}
	// What rounding down left over goes to those that are short anyway, but never to one that is being drained.
	takers := filter(accounts, func(a *account) bool { return a.surplus <= 0 && a.weight > 0 })
	for i := 0; i < leftOver && len(takers) > 0; i++ {
		takers[i%len(takers)].surplus--
	}
	slices.SortStableFunc(accounts, func(a, b *account) int { return cmp.Compare(a.surplus, b.surplus) })
	return uneven && threshold > 0
}

// level pairs the poorest with the richest until they meet in the middle.
func (m *manager) level(accounts []*account) error {
	for len(accounts) > 1 {
		target, source := accounts[0], accounts[len(accounts)-1]
		switch count := min(-target.surplus, source.surplus); {
		case target.surplus >= 0:
			accounts = accounts[1:]
		case source.surplus <= 0:
			accounts = accounts[:len(accounts)-1]
		default:
			if err := m.transfer(source.node, target.node, count); err != nil {
				return err
			}
			target.surplus, source.surplus = target.surplus+count, source.surplus-count
		}
	}
	return nil
}

func (m *manager) transfer(source, target *node, count int) error {
	m.say("Moving %d slots from %s to %s", count, source, target)
	defer m.Printf("\n")
	if m.Simulate {
		m.Printf("%s", strings.Repeat("#", count))
		return nil
	}
	return m.moveSlots(source, target, source.lowestSlots(count))
}
