package cluster

import (
	"slices"
	"time"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/rng"
	"github.com/slotlab/slotlab/core/trace"
)

// banTime is how long gossip cannot bring a forgotten node back: time enough for all to forget it.
const banTime = time.Minute

type ban struct {
	id    string
	until clock.Time
}

// Meet starts a handshake that makes whoever answers at this address a member, and us one of theirs.
func (c *Cluster) Meet(ip string, port, busPort int) {
	c.startHandshake(bus.Node{IP: ip, Port: port, BusPort: busPort}, bus.Meeting, trace.MeetCommand)
}

func (c *Cluster) startHandshake(node bus.Node, flags bus.Flags, why trace.Reason) {
	underWay := func(p *Peer) bool {
		return p.inHandshake() && p.node.IP == node.IP && p.node.Port == node.Port && p.node.BusPort == node.BusPort
	}
	if len(c.peers) >= MaxNodes || slices.ContainsFunc(c.peers, underWay) {
		return
	}
	node.ID = rng.ID(c.rand)
	p := newPeer(&node, bus.Handshake|flags)
	p.notes = &notes{cause: c.trace.Cause(), met: why, metAt: c.now}
	c.insert(p)
}

func (c *Cluster) completeHandshake(p *Peer, m *bus.Message) {
	if known := c.Lookup(m.Sender.ID); known != nil {
		c.verbose("Handshake: we already know node %v, updating the address if needed.", known)
		if known != c.me {
			c.readdress(known, addressOf(&p.out, m, ""))
		}
		c.remove(p)
		return
	}
	met := p.notes
	c.rename(p, m.Sender.ID)
	p.flags = m.Flags & (bus.Master | bus.Replica)
	p.notes, p.pingSent, p.pongReceived = nil, 0, c.now
	c.onLabels(p, m.Labels)
	c.debug("Handshake with node %s completed.", p.ID())
	c.trace.Emit(trace.Event{Kind: trace.NodeAdded, Cause: met.cause, Subject: p.Name(), Reason: met.met})
}

func (c *Cluster) abandonHandshake(p *Peer) {
	c.trace.Emit(trace.Event{Kind: trace.NodeRemoved, Cause: p.notes.cause, Subject: p.Name(), Reason: trace.HandshakeTimedOut})
	c.remove(p)
}

// addGossiped trusts a member's word about a node that we do not know.
func (c *Cluster) addGossiped(sender *Peer, g *bus.Gossip) {
	if g.Flags.Has(bus.NoAddr) || g.Node.IP == "" || c.Banned(g.Node.ID) || len(c.peers) >= MaxNodes {
		return
	}
	p := newPeer(g.Node, g.Flags&^(bus.Myself|bus.Handshake|bus.Meeting))
	c.insert(p)
	c.mustSave(soon)
	c.trace.Emit(trace.Event{Kind: trace.NodeAdded, Subject: p.Name(), Peer: sender.Name(), Reason: trace.Gossiped})
}

// loseAddress handles another ID answering at p's address. p keeps its row and even its slots.
func (c *Cluster) loseAddress(p *Peer) {
	c.debug("PONG contains mismatching sender ID. About node %s, having flags %d", p.ID(), p.flags)
	labels := *p.labels
	labels.Actor = p.Name()
	p.node, p.labels = &bus.Node{ID: p.ID()}, &labels
	p.flags |= bus.NoAddr
	c.hangUp(&p.out)
	c.recount()
	c.mustSave(soon)
	c.trace.Emit(trace.Event{Kind: trace.NodeRemoved, Subject: p.Name(), Reason: trace.AddressTaken})
}

// Forget removes a node, other than ourselves and our master, and bans it for a while.
func (c *Cluster) Forget(p *Peer) { c.forget(p, banTime, nil, trace.ForgetCommand) }

func (c *Cluster) forget(p *Peer, d time.Duration, toldBy *Peer, why trace.Reason) {
	c.bans = slices.DeleteFunc(c.bans, func(b ban) bool { return b.id == p.ID() })
	c.bans = append(c.bans, ban{p.ID(), c.now.Add(d)})
	c.trace.Lead(trace.Event{Kind: trace.NodeRemoved, Subject: p.Name(), Peer: toldBy.Name(), Duration: d, Reason: why})
	c.remove(p)
}

// Banned reports whether the node with this ID was forgotten a short while ago.
func (c *Cluster) Banned(id string) bool {
	return slices.ContainsFunc(c.bans, func(b ban) bool { return b.id == id && b.until > c.now })
}

func (c *Cluster) expireBans() {
	c.bans = slices.DeleteFunc(c.bans, func(b ban) bool { return b.until <= c.now })
}

func (c *Cluster) bansToSpread() (bans []bus.Ban) {
	for _, b := range c.bans {
		if left := b.until.Unix() - c.now.Unix(); left > 0 {
			bans = append(bans, bus.Ban{ID: b.id, Seconds: uint64(left)})
		}
	}
	return bans
}

func (c *Cluster) onBans(sender *Peer, bans []bus.Ban) {
	for _, b := range bans {
		if p := c.Lookup(b.ID); p != nil && p != c.me && p != c.me.master {
			c.forget(p, time.Duration(min(b.Seconds, uint64(banTime/time.Second)))*time.Second, sender, trace.ForgetGossiped)
		}
	}
}

// Reset makes the node a master that knows nobody and owns nothing. A hard one also gives it a new ID
// and no epochs. The caller sees to the keys.
func (c *Cluster) Reset(hard bool) {
	c.claimCause = c.trace.Lead(trace.Event{Kind: trace.NodeRemoved, Count: len(c.peers) - 1, Reason: trace.ResetCommand})
	c.endManualFailover()
	c.election, c.migrating, c.importing, c.bans = election{}, nil, nil, nil
	c.node.Release(c.me.head().slots)
	if c.me.IsReplica() {
		c.markMaster(c.me)
		c.node.Promote()
	}
	c.transfer(c.me.slots, c.me, nil, trace.ResetCommand)
	for _, p := range c.peers {
		c.unlink(p)
	}
	wasAlone := len(c.peers) == 1
	c.peers, c.watch.peers, c.slotMap = []*Peer{c.me}, nil, 0
	if hard {
		c.resetIdentity()
	} else if !wasAlone {
		c.joinShard(c.me, rng.ID(c.rand))
	}
	c.recount()
	c.mustSave(durably)
}

func (c *Cluster) resetIdentity() {
	c.currentEpoch, c.lastVoteEpoch, c.me.configEpoch = 0, 0, 0
	c.notice("configEpoch set to 0 via CLUSTER RESET HARD")
	c.rename(c.me, c.host.NewNodeID())
	c.joinShard(c.me, shardIDOf(c.me.ID()))
	c.Configure()
	c.notice("Node hard reset, now I'm %s", c.me.ID())
}
