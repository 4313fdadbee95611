package cluster

import (
	"net/netip"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/trace"
)

func (c *Cluster) receive(l *link, m *bus.Message) {
	defer c.trace.Follow(c.trace.Cause())
	c.stats.Received[m.Type]++
	if int(m.Type) == c.dropped {
		c.warning("Dropping packet that matches debug drop filter")
		return
	}
	sender := c.identify(l, m.Sender.ID)
	if sender != nil {
		c.onHeader(sender, m)
	}
	if m.Type.Heartbeat() {
		c.onHeartbeat(l, sender, m)
	} else if sender != nil {
		c.dispatch(sender, m)
	}
}

func (c *Cluster) dispatch(sender *Peer, m *bus.Message) {
	switch m.Type {
	case bus.Fail:
		c.onFail(sender, m)
	case bus.VoteRequest:
		c.onVoteRequest(sender, m)
	case bus.Vote:
		c.onVote(sender, m)
	case bus.Update:
		c.onUpdate(m.Claim)
	case bus.ManualFailoverStart:
		c.onManualFailoverStart(sender)
	case bus.Publish, bus.ShardPublish:
		c.node.Deliver(m.Channel, m.Payload, m.Type == bus.ShardPublish)
	}
}

// identify returns the member that speaks on a link, or nil for a stranger.
func (c *Cluster) identify(l *link, id string) *Peer {
	if p := l.peer; p != nil && p.ID() == id && !p.inHandshake() {
		return p
	}
	p := c.Lookup(id)
	if p == nil || p == c.me || p.inHandshake() || l.outgoing() {
		return nil
	}
	c.attach(l, p)
	return p
}

// onHeader takes what every message tells about its sender.
func (c *Cluster) onHeader(sender *Peer, m *bus.Message) {
	sender.heard, sender.offset = c.now, m.Offset
	if m.CurrentEpoch > c.currentEpoch {
		c.currentEpoch = m.CurrentEpoch
		c.mustSave(durably)
	}
	if m.ConfigEpoch > sender.configEpoch {
		sender.configEpoch = m.ConfigEpoch
		if sender.master == nil { // a replica is saved with its master's epoch
			c.mustSave(durably)
		}
	}
	if m.Paused && sender == c.me.master {
		c.onMasterPaused(m.Offset)
	}
}

func (c *Cluster) onHeartbeat(l *link, sender *Peer, m *bus.Message) {
	if m.Type != bus.Pong {
		c.onPing(l, sender, m)
	}
	if l.outgoing() {
		c.onAnswer(l.peer, m)
	}
	if sender == nil {
		return
	}
	c.setFlag(sender, bus.NoFailover, m.Flags.Has(bus.NoFailover))
	c.onOwnClaim(sender, m)
	c.onGossip(sender, m.Gossip)
	c.onLabels(sender, m.Labels)
	c.onBans(sender, m.Bans)
}

// onPing answers anyone, but only a MEET makes a stranger a member.
func (c *Cluster) onPing(l *link, sender *Peer, m *bus.Message) {
	if (m.Type == bus.Meet || c.me.node.IP == "") && c.sender.IP == "" {
		c.learnOwnIP(l.conn.Local().Addr())
	}
	switch {
	case sender == nil && m.Type == bus.Meet && m.Sender.ID != c.me.ID():
		c.startHandshake(addressOf(l, m, ""), 0, trace.MeetReceived)
	case sender != nil && m.Type == bus.Ping && !l.outgoing():
		c.readdress(sender, addressOf(l, m, sender.node.IP))
	}
	if m.Type == bus.Meet {
		c.send(l, c.heartbeat(bus.Pong, sender))
	} else {
		c.sendRoutine(l, bus.Pong)
	}
}

// learnOwnIP takes the address at which others reach us, which a node has no other way to know.
func (c *Cluster) learnOwnIP(addr netip.Addr) {
	node := *c.me.node
	if node.IP = addr.Unmap().String(); node.IP != c.me.node.IP {
		c.readdress(c.me, node)
		c.notice("IP address for this node updated to %s", node.IP)
	}
}

// addressOf returns where a message's sender is reached. Knowing the likely IP saves an allocation.
func addressOf(l *link, m *bus.Message, likely string) bus.Node {
	node := *m.Sender
	if node.IP == "" {
		var scratch [64]byte
		if ip := l.conn.Remote().Addr().Unmap().AppendTo(scratch[:0]); string(ip) == likely {
			node.IP = likely
		} else {
			node.IP = string(ip)
		}
	}
	return node
}

// onAnswer handles a heartbeat on the link that we dialled, the only one that proves p alive.
func (c *Cluster) onAnswer(p *Peer, m *bus.Message) {
	switch {
	case p.inHandshake():
		c.completeHandshake(p, m)
	case p.ID() != m.Sender.ID:
		c.loseAddress(p)
	case m.Type == bus.Pong:
		p.pingSent, p.pongReceived = 0, c.now
		if p.failing() {
			c.reconsider(p)
		}
	}
}

func (c *Cluster) onLabels(sender *Peer, sent *bus.Labels) {
	if sent == nil {
		sent = noLabels
	}
	if sent == sender.labels {
		return
	}
	labels := *sent
	if labels.ShardID == "" {
		labels.ShardID = sender.labels.ShardID // Redis 7.0 sends none
	}
	c.relabel(sender, labels)
	if labels == *sent {
		sender.labels = sent
	}
	if sender == c.me.master {
		c.joinShard(c.me, sender.ShardID())
	}
}
