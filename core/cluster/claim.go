package cluster

import (
	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
)

// onOwnClaim takes what a heartbeat says about its sender's role and slots.
func (c *Cluster) onOwnClaim(sender *Peer, m *bus.Message) {
	ambient := c.trace.Cause()
	defer c.trace.Follow(ambient)
	if m.Cause != 0 {
		c.trace.Follow(trace.ID(m.Cause))
	}
	if m.Master == "" {
		c.markMaster(sender)
	} else if !c.onReplicaRole(sender, m) {
		return
	}
	if !sender.head().holds(m.Slots) {
		if sender.IsMaster() {
			c.applyClaim(sender, m.Slots, m.ConfigEpoch)
		}
		c.trace.Follow(ambient)
		c.correct(sender, m)
	} else if sender.notes != nil {
		sender.notes.released = nil
	}
	if sender.IsMaster() && c.me.IsMaster() && m.ConfigEpoch == c.me.configEpoch {
		c.resolveCollision(sender)
	}
}

// holds reports whether these are exactly p's slots. It then adopts the set itself, so that from the
// next message on one comparison of pointers is enough.
func (p *Peer) holds(slots *slot.Set) bool {
	if p.slots != slots && *p.slots != *slots {
		return false
	}
	if p.slotCount > 0 {
		p.slots = slots
	}
	return true
}

// onReplicaRole handles a sender that says that it is a replica. It reports whether to believe it.
func (c *Cluster) onReplicaRole(sender *Peer, m *bus.Message) bool {
	master := sender.master
	if master == nil || master.ID() != m.Master {
		master = c.Lookup(m.Master)
	}
	if master == sender || sender.IsMaster() && !c.onDemotion(sender, master, m.ConfigEpoch) {
		return false
	}
	c.markReplica(sender)
	if master != nil {
		c.setMaster(sender, master)
	}
	if sender == c.me.master && master != nil && master != c.me && master.IsMaster() {
		c.notice("I'm a sub-replica! Reconfiguring myself as a replica of grandmaster %v", master)
		c.follow(master, trace.MasterBecameReplica)
	}
	return true
}

// onDemotion settles the slots of a master that now follows another, whom we may not know.
func (c *Cluster) onDemotion(old, master *Peer, epoch uint64) (believed bool) {
	count, shard := old.slotCount, old.ShardID()
	if master == nil || master.ShardID() != shard {
		c.transfer(old.slots, old, nil, trace.OwnerGone)
		c.notice("Node %v is no longer master of shard %s; removed all %d slot(s) it used to own", old, shard, count)
		if master != nil {
			c.notice("Node %v is now part of shard %s", old, master.ShardID())
		}
		return true
	}
	// A node speaks on two links, so what it said as a replica can arrive after its promotion.
	if count > 0 && epoch < old.configEpoch || master == c.me && !c.me.IsMaster() {
		c.notice("Ignore stale message from %v in shard %s; gossip config epoch: %d, current config epoch: %d", old, shard, epoch, old.configEpoch)
		return false
	}
	// The loser of a failover has told us before the winner.
	if master != c.me {
		c.markMaster(master)
		master.configEpoch = max(master.configEpoch, epoch)
	}
	c.transfer(old.slots, old, master, trace.ClaimedHigherEpoch)
	c.notice("A failover occurred in shard %s; node %v lost %d slot(s) to node %v with a config epoch of %d", shard, old, count, master, epoch)
	return true
}

// claimVerdict returns those of the contested slots that owner loses to a claim of this epoch, and why.
func claimVerdict(owner *Peer, contested *slot.Set, epoch uint64) (*slot.Set, trace.Reason) {
	switch {
	case owner.configEpoch < epoch:
		return contested, trace.ClaimedHigherEpoch
	case owner.notes != nil && owner.notes.released != nil:
		return intersection(contested, owner.notes.released), trace.ClaimedReleased
	}
	return noSlots, ""
}

// applyClaim gives a master the slots that its claim wins. Those that it has dropped stay its own
// until another claims them, and those that we are importing are the administrator's business.
func (c *Cluster) applyClaim(claimer *Peer, claim *slot.Set, epoch uint64) {
	if released := difference(claimer.slots, claim); released != noSlots || claimer.notes != nil {
		claimer.note().released = released
	}
	head, lost, cause := c.me.head(), noSlots, c.trace.Cause()
	wanted := difference(difference(claim, claimer.slots), c.importing.set())
	for _, owner := range c.peers {
		contested := intersection(wanted, owner.slots)
		if contested == noSlots {
			continue
		}
		won, why := claimVerdict(owner, contested, epoch)
		wanted = difference(wanted, contested)
		c.trace.Follow(cause)
		c.transfer(won, owner, claimer, why)
		if owner == head {
			lost = won
		}
	}
	c.transfer(wanted, nil, claimer, trace.ClaimedFree)
	claimer.holds(claim)
	if lost != noSlots {
		c.onSlotsLost(lost, claimer, claim)
	}
}

// onSlotsLost follows a claimer that has taken our shard's last slot. If we stay a master, the keys of
// the lost slots must go: nobody would ever be sent to them.
func (c *Cluster) onSlotsLost(lost *slot.Set, claimer *Peer, claim *slot.Set) {
	replaced := *lost == *claim
	if c.me.head().slotCount == 0 && (replaced || c.cfg.ClusterAllowReplicaMigration) {
		c.followSuccessor(claimer)
	} else if c.me.IsMaster() {
		c.node.DropKeys(lost)
	}
}

// correct sends an UPDATE to a node that claims a slot whose owner has a later epoch.
func (c *Cluster) correct(sender *Peer, m *bus.Message) {
	owner, _ := c.laterOwner(m.Slots, m.ConfigEpoch)
	if owner == nil || owner == sender {
		return
	}
	c.verbose("Node %s has old slots configuration, sending an UPDATE message about %s", sender.ID(), owner.ID())
	update := c.header(bus.Update)
	update.Claim = &bus.Claim{ID: owner.ID(), ConfigEpoch: owner.configEpoch, Slots: owner.slots}
	c.send(&sender.out, update)
}

// laterOwner finds a node that owns some of these slots as of a later epoch.
func (c *Cluster) laterOwner(slots *slot.Set, epoch uint64) (*Peer, *slot.Set) {
	for _, p := range c.peers {
		if p.configEpoch <= epoch {
			continue
		}
		if contested := intersection(slots, p.slots); contested != noSlots {
			return p, contested
		}
	}
	return nil, noSlots
}

func (c *Cluster) onUpdate(claim *bus.Claim) {
	p := c.Lookup(claim.ID)
	switch {
	case p == nil || p.inHandshake() || p.configEpoch >= claim.ConfigEpoch:
	case p == c.me:
		c.notice("Discarding UPDATE message about myself.")
	default:
		c.markMaster(p)
		p.configEpoch = claim.ConfigEpoch
		c.mustSave(durably)
		c.applyClaim(p, claim.Slots, claim.ConfigEpoch)
	}
}
