package cluster

import (
	"math"
	"slices"
	"time"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/trace"
)

// clockSkew is how far ahead of our clock a gossiped time may be.
const clockSkew = 500 * time.Millisecond

// appendGossip picks a tenth of the table, and every suspect: a majority must hear of those before their
// reports expire. IDs are random, so rows that lie side by side are as fair a sample as any.
func (c *Cluster) appendGossip(gossip []bus.Gossip, to *Peer) []bus.Gossip {
	size := len(c.peers)
	wanted, suspects := max(0, min(max(3, size/10), size-2)), c.count().suspects
	gossip = slices.Grow(gossip, wanted+len(suspects))
	for left, row := size, c.rand.IntN(size); left > 0 && len(gossip) < wanted; left, row = left-1, row+1 {
		if row == size {
			row = 0
		}
		if p := c.peers[row]; p != to && p.worthMentioning() {
			gossip = append(gossip, p.gossip(row))
		}
	}
	for _, row := range suspects {
		gossip = append(gossip, c.peers[row].gossip(row))
	}
	return gossip
}

func (p *Peer) worthMentioning() bool {
	return !p.flags.Has(bus.Myself|bus.PFail|bus.Handshake|bus.NoAddr) && (p.open || p.slotCount > 0 || p.linked())
}

func (p *Peer) gossip(row int) bus.Gossip {
	g := bus.Gossip{
		Node: p.node, Flags: p.flags, Row: uint16(row),
		PingSent: uint32(p.pingSent.Unix()), PongReceived: uint32(p.pongReceived.Unix()),
	}
	if p.notes != nil && p.failing() && p.notes.cause <= math.MaxUint32 {
		g.Cause = uint32(p.notes.cause)
	}
	return g
}

func (c *Cluster) onGossip(sender *Peer, gossip []bus.Gossip) {
	cause, latest := c.trace.Cause(), c.now.Add(clockSkew)
	for i := range gossip {
		g := &gossip[i]
		p := c.subjectOf(g)
		switch {
		case p == nil:
			c.addGossiped(sender, g)
			continue
		case p == c.me:
			continue
		case p.notes != nil || (p.flags | g.Flags).Has(bus.PFail|bus.Failed):
			c.onHealthGossip(sender, p, g)
			c.trace.Follow(cause)
			if g.Flags.Has(bus.PFail|bus.Failed) || c.FailureReports(p) > 0 {
				continue
			}
		}
		// A PONG that the sender got is as good as our own, which spares a large cluster most pings.
		if pong := clock.FromMilli(int64(g.PongReceived) * 1000); p.pingSent == 0 && pong > p.pongReceived && pong <= latest {
			p.pongReceived = pong
		}
	}
}

func (c *Cluster) subjectOf(g *bus.Gossip) *Peer {
	if int(g.Row) < len(c.peers) {
		if p := c.peers[g.Row]; p.node == g.Node || p.ID() == g.Node.ID {
			return p
		}
	}
	return c.Lookup(g.Node.ID)
}

func (c *Cluster) onHealthGossip(sender, p *Peer, g *bus.Gossip) {
	failing := g.Flags.Has(bus.PFail | bus.Failed)
	switch {
	case !sender.IsMaster():
	case failing:
		c.onReport(sender, p, trace.ID(g.Cause))
	case p.withdrawReport(sender):
		c.verbose("Node %v reported node %v is back online.", sender, p)
	}
	// We cannot reach it and the sender can: perhaps it has moved.
	if p.failing() && !failing && !g.Flags.Has(bus.NoAddr) && g.Node.IP != "" {
		c.readdress(p, *g.Node)
	}
}
