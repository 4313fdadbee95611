package node

import (
	"cmp"
	"slices"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/order"
	"github.com/slotlab/slotlab/core/slot"
)

// slotMetric is one column of CLUSTER SLOT-STATS.
type slotMetric struct {
	name string
	of   func(slot.Slot) int64
}

func (n *Node) slotMetrics() []slotMetric {
	metrics := []slotMetric{{"key-count", func(s slot.Slot) int64 { return int64(n.db.SlotLen(s)) }}}
	enabled := n.cfg.ClusterSlotStats
	if enabled.Memory {
		metrics = append(metrics, slotMetric{"memory-bytes", n.slotBytes})
	}
	if enabled.CPU {
		// The engine cannot read a clock within a step, so each command counts as one microsecond.
		metrics = append(metrics, slotMetric{"cpu-usec", func(s slot.Slot) int64 { return int64(n.stats.Slot(s).Commands) }})
	}
	if enabled.Net {
		metrics = append(metrics,
			slotMetric{"network-bytes-in", func(s slot.Slot) int64 { return int64(n.stats.Slot(s).In) }},
			slotMetric{"network-bytes-out", func(s slot.Slot) int64 { return int64(n.stats.Slot(s).Out) }})
	}
	return metrics
}

func (n *Node) slotBytes(s slot.Slot) (bytes int64) {
	for e := range n.db.InSlot(s) {
		bytes += int64(e.Bytes())
	}
	return bytes
}

func (c *client) clusterSlotStats(call *command.Call) {
	me, metrics := c.n.cluster.Myself(), c.n.slotMetrics()
	slots := slices.Collect(cmp.Or(me.Master(), me).Slots().All())
	switch {
	case call.Is(2, "slotsrange") && len(call.Args) == 5:
		slots = slotsInRange(call, slots)
	case call.Is(2, "orderby"):
		slots = slotsInOrder(call, slots, metrics)
	default:
		call.FailSubcommand()
	}
	if call.Failed() {
		return
	}
	call.Reply.Array(len(slots))
	for _, s := range slots {
		call.Reply.Array(2)
		call.Reply.Int(int64(s))
		call.Reply.Map(len(metrics))
		for _, metric := range metrics {
			call.Reply.String(metric.name)
			call.Reply.Int(metric.of(s))
		}
	}
}

func slotsInRange(call *command.Call, slots []slot.Slot) []slot.Slot {
	r := slot.Range{First: slotAt(call, 3), Last: slotAt(call, 4)}
	call.Require(r.First <= r.Last, command.Errorf("ERR Start slot number %d is greater than end slot number %d", r.First, r.Last))
	return slices.DeleteFunc(slots, func(s slot.Slot) bool { return !r.Has(s) })
}

func slotsInOrder(call *command.Call, slots []slot.Slot, metrics []slotMetric) []slot.Slot {
	by := slices.IndexFunc(metrics, func(m slotMetric) bool { return call.Is(3, m.name) })
	call.Require(by >= 0, "ERR Unrecognized sort metric for ORDERBY.")
	limit, sign := orderOptions(call)
	if call.Failed() {
		return nil
	}
	values := make([]int64, slot.Count)
	for _, s := range slots {
		values[s] = metrics[by].of(s)
	}
	order.Stable(slots, func(a, b slot.Slot) int { return sign * cmp.Compare(values[a], values[b]) })
	return slots[:min(int64(len(slots)), limit)]
}

func orderOptions(call *command.Call) (limit int64, sign int) {
	const badLimit = "ERR Limit has to lie in between 1 and 16384 (maximum number of slots)."
	limit, sign = slot.Count, -1
	for i, limits, orders := 4, 0, 0; i < len(call.Args); i++ {
		switch {
		case call.Option(i, "limit", 1):
			i, limits = i+1, limits+1
			limit = call.AtLeast(i, 1, badLimit)
			call.Require(limit <= slot.Count, badLimit)
		case call.Is(i, "asc"):
			sign, orders = 1, orders+1
		case call.Is(i, "desc"):
			sign, orders = -1, orders+1
		default:
			call.Fail(command.ErrSyntax)
		}
		call.Require(limits <= 1 && orders <= 1, "ERR Multiple filters of the same type are disallowed.")
	}
	return limit, sign
}
