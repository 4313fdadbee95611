package node

import (
	"strings"

	"github.com/slotlab/slotlab/core/cluster"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/slot"
)

// The subcommands of CLUSTER that assign slots, and that look at their keys.

func slotAt(call *command.Call, i int) slot.Slot {
	n, ok := resp.ParseInt(call.Args[i])
	if !call.Require(ok && 0 <= n && n < slot.Count, "ERR Invalid or out of range slot") {
		return 0
	}
	return slot.Slot(n)
}

func (c *client) clusterAddSlots(call *command.Call) {
	slots := c.slotsToChange(call, false, "ERR Slot %d is already busy")
	// Redis would let a replica claim slots, which it can never serve and whose writes it would lose.
	if call.Require(c.n.cluster.Myself().IsMaster(), "ERR Please use ADDSLOTS only with masters.") {
		c.n.cluster.AddSlots(slots)
		call.Reply.OK()
	}
}

func (c *client) clusterDelSlots(call *command.Call) {
	if slots := c.slotsToChange(call, true, "ERR Slot %d is already unassigned"); !call.Failed() {
		c.n.cluster.DelSlots(slots)
		call.Reply.OK()
	}
}

// slotsToChange reads single slots or ranges, each of which must be named once and be assigned or not.
func (c *client) slotsToChange(call *command.Call, wantAssigned bool, complaint string) *slot.Set {
	slots, assigned := new(slot.Set), c.n.cluster.Assigned()
	ranged := strings.HasSuffix(call.Command.Name, "range")
	for i := 2; i < len(call.Args) && !ranged; i++ {
		slotAt(call, i)
	}
	call.Require(!ranged || len(call.Args)%2 == 0, command.WrongArity(call.Command.Name))
	for i := 2; i < len(call.Args) && !call.Failed(); i++ {
		first := slotAt(call, i)
		if ranged {
			i++
		}
		last := slotAt(call, i)
		if first > last {
			call.Failf("ERR start slot number %d is greater than end slot number %d", first, last)
		}
		for s := first; s <= last && !call.Failed(); s++ {
			if assigned.Has(s) != wantAssigned {
				call.Failf(complaint, s)
			} else if slots.Has(s) {
				call.Failf("ERR Slot %d specified multiple times", s)
			}
			slots.Add(s)
		}
	}
	return slots
}

func (c *client) clusterFlushSlots(call *command.Call) {
	if call.Require(c.n.db.Len() == 0, "ERR DB must be empty to perform CLUSTER FLUSHSLOTS.") {
		c.n.cluster.DelSlots(c.n.cluster.Myself().Slots())
		call.Reply.OK()
	}
}

func (c *client) clusterSetSlot(call *command.Call) {
	call.Require(c.n.cluster.Myself().IsMaster(), "ERR Please use SETSLOT only with masters.")
	s, namesNode := slotAt(call, 2), len(call.Args) == 5
	switch {
	case call.Failed():
	case call.Is(3, "migrating") && namesNode:
		c.setSlotMigrating(call, s)
	case call.Is(3, "importing") && namesNode:
		c.setSlotImporting(call, s)
	case call.Is(3, "node") && namesNode:
		c.setSlotNode(call, s)
	case call.Is(3, "stable") && len(call.Args) == 4:
		c.n.cluster.Stabilize(s)
	default:
		call.Fail("ERR Invalid CLUSTER SETSLOT action or number of arguments. Try CLUSTER HELP")
	}
	acknowledge(call)
}

func (c *client) setSlotMigrating(call *command.Call, s slot.Slot) {
	call.Require(c.n.owns(s), command.Errorf("ERR I'm not the owner of hash slot %d", s))
	if to := c.targetMaster(call, "I don't know about node"); !call.Failed() {
		c.n.cluster.Migrate(s, to)
	}
}

func (c *client) setSlotImporting(call *command.Call, s slot.Slot) {
	call.Require(!c.n.owns(s), command.Errorf("ERR I'm already the owner of hash slot %d", s))
	if from := c.targetMaster(call, "I don't know about node"); !call.Failed() {
		c.n.cluster.Import(s, from)
	}
}

func (c *client) setSlotNode(call *command.Call, s slot.Slot) {
	to := c.targetMaster(call, unknownNode)
	strands := c.n.owns(s) && to != c.n.cluster.Myself() && c.n.db.SlotLen(s) > 0
	if call.Require(!strands, command.Errorf("ERR Can't assign hashslot %d to a different node while I still hold keys for this hash slot.", s)) {
		c.n.cluster.Assign(s, to)
	}
}

func (c *client) targetMaster(call *command.Call, complaint string) *cluster.Peer {
	p := c.peerAt(call, 4, complaint)
	call.Require(p != nil && p.IsMaster(), "ERR Target node is not a master")
	return p
}

func (n *Node) owns(s slot.Slot) bool { return n.cluster.Myself().Slots().Has(s) }

func (c *client) clusterKeySlot(call *command.Call) { call.Reply.Int(int64(slot.Of(call.Args[2]))) }

func (c *client) clusterCountKeysInSlot(call *command.Call) {
	n := call.Int(2)
	switch {
	case !call.Require(0 <= n && n < slot.Count, "ERR Invalid slot"):
	case c.Shows(slot.Slot(n)):
		call.Reply.Count(c.n.db.SlotLen(slot.Slot(n)))
	default:
		call.Reply.Int(0)
	}
}

func (c *client) clusterGetKeysInSlot(call *command.Call) {
	n, limit := call.Int(2), call.Int(3)
	switch {
	case !call.Require(0 <= n && n < slot.Count && limit >= 0, "ERR Invalid slot or number of keys"):
	case c.Shows(slot.Slot(n)):
		call.Reply.Strings(c.n.keysInSlot(slot.Slot(n), limit))
	default:
		call.Reply.Array(0)
	}
}
