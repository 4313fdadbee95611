package cluster

import (
	"slices"
	"sync"
	"time"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/clock"
)

const (
	// ticksPerRound makes a round one second: it has one random ping, and one sweep of the table.
	ticksPerRound = 10
	// sweepHorizon is a round, with room for ticks that come late.
	sweepHorizon = 1200 * time.Millisecond
	pingSamples  = 5
)

// watchList holds the peers whose timers may run out before the next sweep, so that a tick need not
// visit the whole table.
type watchList struct {
	peers []*Peer
	ticks int
	// interval is the ping interval that the last sweep reckoned with.
	interval time.Duration
	// quietUntil keeps links that open before then from starting with a ping: see greetedNodes.
	quietUntil clock.Time
}

func (w *watchList) add(p *Peer) {
	if !p.watched {
		p.watched, w.peers = true, append(w.peers, p)
	}
}

// remove leaves the old slice alone, because a tick may be walking it.
func (w *watchList) remove(p *Peer) {
	w.peers = slices.DeleteFunc(slices.Clone(w.peers), func(other *Peer) bool { return other == p })
}

func (c *Cluster) sweep() {
	w := &c.watch
	w.peers, w.interval = w.peers[:0], c.pingInterval()
	due := c.now.Add(sweepHorizon - w.interval)
	for _, p := range c.peers {
		p.watched = false
		if p.flags.Has(bus.PFail|bus.Failed|bus.Handshake) || p.reachable() && (p.pongReceived < due || p.pingSent != 0 || !p.open) {
			w.add(p)
		}
	}
}

func (c *Cluster) pingInterval() time.Duration {
	if c.cfg.ClusterPingInterval > 0 {
		return c.cfg.ClusterPingInterval
	}
	return c.timeout() / 2
}

func (c *Cluster) tickPeers() {
	c.watch.ticks++
	newRound := c.watch.ticks%ticksPerRound == 0
	if newRound || c.watch.interval != c.pingInterval() {
		c.sweep()
	}
	for _, p := range c.watch.peers {
		c.connect(p)
	}
	if newRound {
		c.pingAtRandom()
	}
	cause := c.trace.Cause()
	for _, p := range c.watch.peers {
		if p.reachable() && !p.inHandshake() {
			c.probe(p)
			c.trace.Follow(cause)
		}
	}
}

func (c *Cluster) connect(p *Peer) {
	switch {
	case p.inHandshake() && c.since(p.notes.metAt) > max(c.timeout(), time.Second):
		c.abandonHandshake(p)
	case p.reachable() && !p.linked():
		c.dial(p)
	}
}

// pingAtRandom pings the one of a few peers that has been silent longest.
func (c *Cluster) pingAtRandom() {
	var oldest *Peer
	for range pingSamples {
		p := c.peers[c.rand.IntN(len(c.peers))]
		if p.linked() && p.pingSent == 0 && !p.inHandshake() && (oldest == nil || p.pongReceived < oldest.pongReceived) {
			oldest = p
		}
	}
	if oldest != nil {
		c.ping(oldest)
	}
}

// probe runs one peer's timers. A closed socket proves nothing here: only an unanswered ping does.
func (c *Cluster) probe(p *Peer) {
	if p.pingSent == 0 {
		if p.linked() && c.since(p.pongReceived) > c.pingInterval() {
			c.ping(p)
		}
		return
	}
	// Any message shows that it is alive, even if its PONG is stuck behind a flood of publishes.
	silence := c.since(max(p.pingSent, p.heard))
	if silence > c.timeout()/2 && p.linked() && c.since(p.out.created) > c.timeout() {
		c.hangUp(&p.out) // perhaps only the connection is at fault
	}
	if silence > c.timeout() && !p.failing() {
		c.suspect(p)
	}
}

// greet opens a new link with a ping, so that a peer that is back is noticed at once.
func (c *Cluster) greet(p *Peer) {
	switch {
	case p.flags.Has(bus.Meeting):
		p.flags &^= bus.Meeting
		c.trace.Follow(p.notes.cause)
		c.send(&p.out, c.heartbeat(bus.Meet, p))
	case c.now >= c.watch.quietUntil:
		c.ping(p)
	}
}

func (c *Cluster) ping(p *Peer) {
	c.awaitPong(p)
	c.sendRoutine(&p.out, bus.Ping)
}

// awaitPong keeps the time of an earlier ping, or redialling would put off the timeout for ever.
func (c *Cluster) awaitPong(p *Peer) {
	if p.pingSent == 0 {
		p.pingSent = c.now
		c.watch.add(p)
	}
}

func (c *Cluster) sendRoutine(l *link, t bus.Type) {
	m := c.heartbeat(t, l.peer)
	m.Cause = uint64(c.claimCause)
	c.post(l, m, true)
}

func (c *Cluster) spreadNews() {
	defer c.trace.Follow(c.trace.Cause())
	c.trace.Follow(c.claimCause)
	c.news = false
	c.announce(c.peers)
}

// announce tells these peers of a change at once, by a PONG that nobody asked for.
func (c *Cluster) announce(peers []*Peer) {
	for _, p := range peers {
		if p.linked() && !p.inHandshake() {
			c.send(&p.out, c.heartbeat(bus.Pong, p))
		}
	}
}

// spareHeartbeats are those that simulated nodes have finished with. An idle cluster of 1,000 nodes
// would otherwise make 70 MB of garbage a second.
var spareHeartbeats = sync.Pool{New: func() any { return new(bus.Message) }}

func (c *Cluster) heartbeat(t bus.Type, to *Peer) *bus.Message {
	m := spareHeartbeats.Get().(*bus.Message)
	gossip := c.appendGossip(m.Gossip[:0], to)
	c.fillHeader(m, t)
	m.Gossip, m.Labels, m.Bans = gossip, c.me.labels, c.bansToSpread()
	return m
}

func (c *Cluster) header(t bus.Type) *bus.Message {
	m := new(bus.Message)
	c.fillHeader(m, t)
	return m
}

// fillHeader says who we are. A replica speaks for its master's slots.
func (c *Cluster) fillHeader(m *bus.Message, t bus.Type) {
	me, head := c.me, c.me.head()
	*m = bus.Message{
		Type: t, Sender: c.sender, Flags: me.flags, Offset: c.node.Offset(),
		CurrentEpoch: c.currentEpoch, ConfigEpoch: head.configEpoch, Slots: head.slots,
		Down: c.state.down != "", Paused: c.manual.replica != nil,
	}
	if head != me {
		m.Master = head.ID()
	}
}
