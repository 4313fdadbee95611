package cluster

import (
	"slices"
	"time"

	"github.com/slotlab/slotlab/core/trace"
)

// migrationDelay gives an orphan's own replica time to show up, as after a failover.
const migrationDelay = 5 * time.Second

// Replicate makes the node, which must own no slots, a replica of master.
func (c *Cluster) Replicate(master *Peer) { c.follow(master, trace.ReplicateCommand) }

func (c *Cluster) followSuccessor(master *Peer) {
	c.notice("Configuration change detected. Reconfiguring myself as a replica of %v", master)
	if c.me.IsMaster() {
		c.follow(master, trace.LostLastSlot)
	} else {
		c.follow(master, trace.MasterReplaced)
	}
}

func (c *Cluster) follow(master *Peer, why trace.Reason) {
	c.claimCause = c.trace.Lead(trace.Event{Kind: trace.BecameReplica, Subject: master.Name(), Reason: why})
	c.node.Release(difference(c.me.head().slots, master.slots))
	c.closeSlotsWith(nil)
	c.markReplica(c.me)
	c.setMaster(c.me, master)
	c.joinShard(c.me, master.ShardID())
	c.election, c.news = election{}, true
	c.mustSave(durably)
	c.node.Follow(master.node.IP, master.node.Port)
	c.endManualFailover()
}

// considerMigrating moves a spare replica to a master that has none.
func (c *Cluster) considerMigrating() {
	if len(c.count().orphans) == 0 || !c.spare() {
		return
	}
	for _, p := range c.count().orphans {
		if p.note().orphanedAt == 0 {
			p.notes.orphanedAt = c.now
		}
	}
	if orphan := c.count().orphans[0]; c.since(orphan.notes.orphanedAt) > migrationDelay && c.firstToMigrate() {
		c.notice("Migrating to orphaned master %s", orphan.ID())
		c.trace.Follow(c.state.cause)
		c.follow(orphan, trace.ReplicaMigration)
	}
}

// spare reports whether our master is among the best supplied, and could do without us.
func (c *Cluster) spare() bool {
	master, most := c.me.master, c.count().mostReplicas
	if !c.cfg.ClusterAllowReplicaMigration || c.Down() != "" || master == nil || most < 2 || int(master.replicaCount) != most {
		return false
	}
	return len(slices.DeleteFunc(c.Replicas(master), (*Peer).failing)) > c.cfg.ClusterMigrationBarrier
}

// firstToMigrate picks the spare replica with the smallest ID, so that one moves and not all.
func (c *Cluster) firstToMigrate() bool {
	first := slices.IndexFunc(c.peers, func(p *Peer) bool {
		return p.master != nil && int(p.master.replicaCount) == c.count().mostReplicas
	})
	return c.peers[first] == c.me
}
