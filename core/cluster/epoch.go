package cluster

import (
	"slices"

	"github.com/slotlab/slotlab/core/trace"
)

// BumpEpoch takes a new configEpoch without a vote, unless ours is the highest already.
func (c *Cluster) BumpEpoch() bool { return c.bumpEpoch(trace.EpochCommand) }

func (c *Cluster) bumpEpoch(why trace.Reason) bool {
	mine := c.me.configEpoch
	if mine != 0 && mine >= c.currentEpoch && !slices.ContainsFunc(c.peers, func(p *Peer) bool { return p.configEpoch > mine }) {
		return false
	}
	c.takeEpoch(c.currentEpoch+1, nil, why)
	c.notice("New configEpoch set to %d", c.me.configEpoch)
	return true
}

// SetConfigEpoch gives a new node its first configEpoch, which spares a new cluster its collisions.
func (c *Cluster) SetConfigEpoch(epoch uint64) {
	c.takeEpoch(epoch, nil, trace.EpochCommand)
	c.notice("configEpoch set to %d via CLUSTER SET-CONFIG-EPOCH", epoch)
}

// resolveCollision makes equal epochs differ, so that of any two claims one wins. Both masters apply
// the same rule, and so only one of them moves.
func (c *Cluster) resolveCollision(other *Peer) {
	if c.me.ID() < other.ID() {
		c.takeEpoch(c.currentEpoch+1, other, trace.EpochCollision)
		c.verbose("WARNING: configEpoch collision with node %v. configEpoch set to %d", other, c.me.configEpoch)
	}
}

func (c *Cluster) takeEpoch(epoch uint64, rival *Peer, why trace.Reason) {
	c.me.configEpoch, c.currentEpoch = epoch, max(c.currentEpoch, epoch)
	c.news = true
	c.mustSave(durably)
	c.claimCause = c.trace.Lead(trace.Event{Kind: trace.EpochRaised, Epoch: epoch, Peer: rival.Name(), Reason: why})
}

// OwnEpoch returns the node's configEpoch. A replica has one too, although it shows its master's.
func (c *Cluster) OwnEpoch() uint64 { return c.me.configEpoch }
