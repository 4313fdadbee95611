package node

import (
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
)

// routing is the cluster's verdict on a request.
type routing struct {
	// reason is the rule that fired, and err the reply if the request is not served here.
	reason trace.Reason
	err    command.Error
	// slot is that of the first key, unless the reason is trace.NoKeys.
	slot slot.Slot
	// target names the node that a redirect points to.
	target string
}

// route decides whether this node serves a command, or the queued commands of an EXEC. flags is the
// union of theirs, and has command.PubSub if the keys are shard channels. It is called in cluster
// mode only, never for the master's stream, and must not allocate when it serves.
func (c *client) route(flags command.Flag, requests []request) routing {
	return routing{reason: trace.Served}
}

// routeBlocked decides whether a client that waits for keys in this slot may go on waiting.
func (c *client) routeBlocked(s slot.Slot) routing { return routing{reason: trace.Served, slot: s} }

// describeRoute completes a traced command that has Keys: Owner, OwnerEpoch and each key's Here. It
// runs before the command does.
func (n *Node) describeRoute(*trace.Command) {}

// Shows reports whether KEYS, SCAN and RANDOMKEY see a slot.
func (c *client) Shows(slot.Slot) bool { return true }
