package node

import "github.com/slotlab/slotlab/core/command"

// What a command costs besides the work that it declares: see host.Limits.
const (
	stepsPerCommand = 8
	bytesPerStep    = 16
)

const errNoRoom command.Error = "OOM command not allowed when the lab's memory is full: delete some keys, or remove nodes"

// runWithinLimits checks each command by itself, because a transaction or a script is admitted only once.
// What the master or the append-only file says is never refused.
func (c *client) runWithinLimits(call *command.Call) {
	n, row := c.n, call.Command
	if c.obeyed() {
		row.Run(call)
		return
	}
	if row.Is(command.DenyOOM) && n.db.Bytes() > n.host.Room() {
		call.Fail(errNoRoom)
	}
	if !call.Afford(stepsPerCommand) {
		return
	}
	reply := call.Reply
	start, stored, outer := len(reply.Buf), n.db.Bytes(), reply.Limit
	// A write's reply may hold what it has just removed, and EXEC keeps its own bound.
	if reply.Limit = start + n.maxReply(); row.Is(command.Write) || row.Name == "exec" {
		reply.Limit = 0
	}
	row.Run(call)
	n.db.Env.Work += (max(0, len(reply.Buf)-start) + max(0, n.db.Bytes()-stored)) / bytesPerStep
	if reply.Limit = outer; reply.Overflow {
		call.Retract(start, command.Errorf("ERR the reply would be larger than %d MB: ask for less at a time", n.maxReply()>>20))
	}
}

// maxReply always has room for the longest string.
func (n *Node) maxReply() int { return max(n.limits.Reply, 2*n.maxBulk()) }

// maxBulk is proto-max-bulk-len, as far as the host can afford it.
func (n *Node) maxBulk() int { return min(int(n.cfg.ProtoMaxBulkLen), n.limits.Value, 1<<40) }

// Memory returns the bytes of the node's data, with those that replication holds.
func (n *Node) Memory() int { return n.db.Bytes() + n.repl.Memory() }
