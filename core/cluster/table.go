package cluster

import (
	"cmp"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/trace"
)

// Myself returns the node's own row.
func (c *Cluster) Myself() *Peer { return c.me }

// Peers returns the table, ordered by ID. The slice must not be changed or kept.
func (c *Cluster) Peers() []*Peer { return c.peers }

// Lookup returns the row with this ID, or nil.
func (c *Cluster) Lookup(id string) *Peer {
	if i, found := c.search(id); found {
		return c.peers[i]
	}
	return nil
}

// Replicas returns the nodes that replicate master, ordered by ID.
func (c *Cluster) Replicas(master *Peer) []*Peer {
	var replicas []*Peer
	for _, p := range c.peers {
		if p.master == master {
			replicas = append(replicas, p)
		}
	}
	return replicas
}

// Offset returns the replication offset that p last advertised, or our own as it is now.
func (c *Cluster) Offset(p *Peer) int64 {
	if p == c.me {
		return c.node.Offset()
	}
	return p.offset
}

func (c *Cluster) search(id string) (int, bool) {
	return slices.BinarySearchFunc(c.peers, id, func(p *Peer, id string) int { return strings.Compare(p.ID(), id) })
}

func (c *Cluster) insert(p *Peer) {
	i, _ := c.search(p.ID())
	c.peers = slices.Insert(c.peers, i, p)
	c.watch.add(p)
	c.recount()
}

func (c *Cluster) unlist(p *Peer) {
	i, _ := c.search(p.ID())
	c.peers = slices.Delete(c.peers, i, i+1)
}

func (c *Cluster) rename(p *Peer, id string) {
	c.unlist(p)
	node := *p.node
	node.ID = id
	p.node = &node
	c.insert(p)
	c.mustSave(durably)
}

// remove deletes a node, and all that refers to it.
func (c *Cluster) remove(p *Peer) {
	c.transfer(p.slots, p, nil, trace.OwnerGone)
	c.closeSlotsWith(p)
	c.setMaster(p, nil)
	c.unlink(p)
	c.unlist(p)
	c.watch.remove(p)
	for _, other := range c.peers {
		other.withdrawReport(p)
		if other.master == p {
			other.master = nil
		}
	}
	c.recount()
	if !p.inHandshake() {
		c.mustSave(soon)
	}
}

// readdress gives a node a new address. The link to the old one ends, and replication moves along.
func (c *Cluster) readdress(p *Peer, node bus.Node) {
	if *p.node == node {
		return
	}
	moved := p.node.IP != node.IP || p.node.Port != node.Port || p.node.BusPort != node.BusPort
	p.node = new(node)
	c.mustSave(soon)
	if !moved || p == c.me {
		return
	}
	c.notice("Address updated for node %v, now %s", p, p.node.Addr())
	p.flags &^= bus.NoAddr
	c.hangUp(&p.out)
	c.watch.add(p)
	if c.me.master == p {
		c.node.Follow(node.IP, node.Port)
	}
}

func (c *Cluster) relabel(p *Peer, labels bus.Labels) {
	old := *p.labels
	if labels == old {
		return
	}
	old.Actor, old.ShardID = labels.Actor, cmp.Or(old.ShardID, p.ShardID())
	if p.labels = new(labels); labels != old {
		c.mustSave(soon)
	}
}

func (c *Cluster) setFlag(p *Peer, flag bus.Flags, on bool) {
	if p.flags.Has(flag) != on {
		p.flags ^= flag
		c.mustSave(soon)
	}
}

// setMaster records whom p replicates. A master that has a replica, or lost its last one to a failure,
// deserves another; one whose last replica left it does not.
func (c *Cluster) setMaster(p, master *Peer) {
	old := p.master
	if old == master {
		return
	}
	if master == nil {
		c.joinShard(p, p.ShardID())
	} else {
		master.flags |= bus.MigrateTo
	}
	if p.master = master; old != nil && c.Replicas(old) == nil {
		old.flags &^= bus.MigrateTo
	}
	c.recount()
	c.mustSave(soon)
}

func (c *Cluster) joinShard(p *Peer, id string) {
	labels := *p.labels
	labels.ShardID = id
	c.relabel(p, labels)
}

func (c *Cluster) markMaster(p *Peer) {
	if p.IsMaster() {
		return
	}
	if p.master != nil && p != c.me {
		p.flags |= bus.MigrateTo
	}
	c.setMaster(p, nil)
	p.flags = p.flags&^bus.Replica | bus.Master
	c.recount()
	c.mustSave(soon)
}

func (c *Cluster) markReplica(p *Peer) {
	if p.IsMaster() || !p.IsReplica() {
		p.flags = p.flags&^(bus.Master|bus.MigrateTo) | bus.Replica
		c.recount()
		c.mustSave(soon)
	}
}
