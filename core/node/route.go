package node

import (
	"bytes"
	"cmp"

	"github.com/slotlab/slotlab/core/cluster"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/store"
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
// mode only, when there is a key, and does not allocate when it serves.
func (c *client) route(flags command.Flag, requests []request) routing {
	s, found, crossed := slotOf(requests)
	owner := c.n.cluster.Owner(s)
	switch {
	case !found:
		return routing{reason: trace.NoKeys}
	case crossed:
		return c.n.routing(trace.CrossSlot, s)
	case owner == nil:
		return c.n.routing(trace.SlotNotServed, s)
	}
	if why := cmp.Or(c.n.downVerdict(flags), c.openSlotVerdict(flags, requests, s, owner)); why != "" {
		return c.n.routing(why, s)
	}
	return c.n.routing(c.ownerVerdict(flags, owner), s)
}

// slotOf returns the slot of the first key, and whether any other key is in another.
func slotOf(requests []request) (first slot.Slot, found, crossed bool) {
	for i := range requests {
		if requests[i].row.Name == "sunsubscribe" {
			continue // a client may leave a shard channel on any node
		}
		for _, at := range requests[i].keys {
			if s := slot.Of(requests[i].args[at]); !found {
				first, found = s, true
			} else if s != first {
				return first, true, true
			}
		}
	}
	return first, found, false
}

func (n *Node) downVerdict(flags command.Flag) trace.Reason {
	allowed := n.cfg.ClusterAllowReadsWhenDown
	if flags&command.PubSub != 0 {
		allowed = n.cfg.ClusterAllowPubSubShardWhenDown
	}
	switch {
	case n.cluster.Down() == "":
		return ""
	case !allowed:
		return trace.ClusterDown
	case flags&command.Write != 0:
		return trace.ClusterDownWrite
	}
	return ""
}

// openSlotVerdict decides by where the keys are, if the slot is being moved.
func (c *client) openSlotVerdict(flags command.Flag, requests []request, s slot.Slot, owner *cluster.Peer) trace.Reason {
	cl := c.n.cluster
	migrating := owner == cl.Myself() && cl.MigratingTo(s) != nil
	if !migrating && cl.ImportingFrom(s) == nil {
		return ""
	}
	if len(requests) == 1 && requests[0].row.Name == "migrate" {
		return trace.Served // it must be free to move keys either way
	}
	here, missing, several := c.n.locate(requests)
	missing = missing && flags&command.PubSub == 0
	switch {
	case migrating && missing && here:
		return trace.TryAgain
	case migrating && missing:
		return trace.Ask
	case migrating || !c.asking && flags&command.Asking == 0:
		return ""
	case missing && several:
		return trace.TryAgain
	}
	return trace.ServedAsking
}

// locate reports whether some keys are here, whether some are not, and whether they differ at all.
func (n *Node) locate(requests []request) (here, missing, several bool) {
	var first []byte
	for _, r := range requests {
		for _, at := range r.keys {
			if !here && !missing {
				first = r.args[at]
			}
			has := n.holds(r.args[at])
			here, missing, several = here || has, missing || !has, several || !bytes.Equal(first, r.args[at])
		}
	}
	return here, missing, several
}

// holds reports whether a key is here and has not expired. It leaves one that has where it is.
func (n *Node) holds(key []byte) bool {
	defer func(mode store.ExpiryMode) { n.db.Env.Expiry = mode }(n.db.Env.Expiry)
	n.db.Env.Expiry = store.HideExpired
	return n.db.Peek(key) != nil
}

func (c *client) ownerVerdict(flags command.Flag, owner *cluster.Peer) trace.Reason {
	switch me := c.n.cluster.Myself(); {
	case owner == me:
		return trace.Served
	case owner == me.Master() && flags&command.Write == 0 && (c.readOnly || flags&command.PubSub != 0):
		return trace.ServedByReplica
	}
	return trace.Moved
}

// routeBlocked decides whether a client that waits for keys in this slot may go on waiting.
func (c *client) routeBlocked(s slot.Slot) routing {
	cl := c.n.cluster
	switch owner := cl.Owner(s); {
	case cl.Down() != "":
		return c.n.routing(trace.ClusterDown, s)
	case cl.ImportingFrom(s) != nil:
		return c.n.routing(trace.ServedAsking, s)
	case owner == nil:
		return c.n.routing(trace.SlotNotServed, s)
	default:
		return c.n.routing(c.ownerVerdict(command.Write, owner), s) // every blocking command pops
	}
}

// routing adds to a verdict the reply that goes with it.
func (n *Node) routing(why trace.Reason, s slot.Slot) routing {
	r := routing{reason: why, slot: s}
	switch why {
	case trace.Served:
	case trace.SlotNotServed:
		r.err = "CLUSTERDOWN Hash slot not served"
	case trace.CrossSlot:
		r.err = "CROSSSLOT Keys in request don't hash to the same slot"
	case trace.ClusterDown:
		r.err = "CLUSTERDOWN The cluster is down"
	case trace.ClusterDownWrite:
		r.err = "CLUSTERDOWN The cluster is down and only accepts read commands"
	case trace.TryAgain:
		r.err = "TRYAGAIN Multiple keys request during rehashing of slot"
	case trace.Ask:
		r.err, r.target = n.redirect("ASK", s, n.cluster.MigratingTo(s))
	case trace.Moved:
		r.err, r.target = n.redirect("MOVED", s, n.cluster.Owner(s))
	}
	return r
}

func (n *Node) redirect(code string, s slot.Slot, to *cluster.Peer) (command.Error, string) {
	return command.Errorf("%s %d %s:%d", code, s, n.endpoint(to), to.Address().Port), to.Name()
}

// endpoint is what clients are told to dial. An empty one means "the host that you are talking to".
func (n *Node) endpoint(p *cluster.Peer) string {
	switch n.cfg.ClusterPreferredEndpointType {
	case "hostname":
		return cmp.Or(p.Hostname(), "?")
	case "unknown-endpoint":
		return ""
	}
	return p.Address().IP
}

// describeRoute completes a traced command that has Keys: Owner, OwnerEpoch and each key's Here. It
// runs before the command does.
func (n *Node) describeRoute(cmd *trace.Command) {
	s := cmd.Keys[0].Slot
	if owner := n.cluster.Owner(s); owner != nil {
		cmd.Owner, cmd.OwnerEpoch = owner.Name(), owner.ConfigEpoch()
	}
	if n.cluster.MigratingTo(s) != nil || n.cluster.ImportingFrom(s) != nil {
		for i, key := range cmd.Keys {
			cmd.Keys[i].Here = n.holds([]byte(key.Name))
		}
	}
}

// Shows reports whether KEYS, SCAN and RANDOMKEY see a slot.
func (c *client) Shows(s slot.Slot) bool { return c.n.cluster == nil || c.n.cluster.Serves(s) }

// IsReplica reports whether the node follows a master.
func (c *client) IsReplica() bool { return c.n.isReplica() }
