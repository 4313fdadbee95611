package cluster

import (
	"slices"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/config"
	"github.com/slotlab/slotlab/core/host"
)

// link is one of the two connections between a pair of nodes: each side dials one.
type link struct {
	c *Cluster
	// conn is nil once the link is closed.
	conn host.Conn[*bus.Message]
	// peer is nil on an incoming link until a known node has spoken on it.
	peer    *Peer
	created clock.Time
}

// Accept takes an incoming link.
func (c *Cluster) Accept(conn host.Conn[*bus.Message]) host.Handler[*bus.Message] {
	return &link{c: c, conn: conn, created: c.now}
}

func (c *Cluster) dial(p *Peer) {
	p.out = link{c: c, peer: p, created: c.now}
	p.out.conn = c.host.DialBus(p.busAddress(), &p.out)
}

// generate gives p a link that has always been there, if the host can.
func (c *Cluster) generate(p *Peer) {
	p.out = link{c: c, peer: p, created: c.now}
	p.out.conn = c.host.OpenBus(p.busAddress(), &p.out)
	p.open = p.linked()
}

func (p *Peer) busAddress() client.Address {
	return client.Address{Host: p.node.IP, Port: p.node.BusPort}
}

func (l *link) outgoing() bool { return l.peer != nil && l == &l.peer.out }

func (l *link) Opened() {
	l.peer.open = true
	l.c.greet(l.peer)
}

func (l *link) Received(m *bus.Message) {
	if l.c.receive(l, m); m.Disposable {
		spareHeartbeats.Put(m)
	}
}

func (l *link) Drained() {}

func (l *link) Closed(err error) {
	if l.outgoing() && !l.peer.open && l.c.cfg.LogLevel <= config.Verbose { // ten times a second for every node that is down
		l.c.verbose("Connection with Node %s at %s:%d failed: %v", l.peer.ID(), l.peer.node.IP, l.peer.node.BusPort, err)
	}
	l.c.detach(l)
}

func (c *Cluster) hangUp(l *link) {
	if l != nil && l.conn != nil {
		l.conn.Abort()
		c.detach(l)
	}
}

func (c *Cluster) detach(l *link) {
	l.conn = nil
	if l.outgoing() {
		l.peer.open = false
		c.watch.add(l.peer)
	} else if l.peer != nil {
		l.peer.in, l.peer = nil, nil
	}
}

func (c *Cluster) unlink(p *Peer) {
	c.hangUp(&p.out)
	c.hangUp(p.in)
}

// attach makes l the incoming link of p. An older one is dead, although we have not been told yet.
func (c *Cluster) attach(l *link, p *Peer) {
	if l.peer != nil {
		l.peer.in = nil
	}
	c.hangUp(p.in)
	l.peer, p.in = p, l
}

// Direction says who dialled a link.
type Direction string

// The directions, as CLUSTER LINKS names them.
const (
	To   Direction = "to"
	From Direction = "from"
)

// Link describes an open link.
type Link struct {
	Direction Direction
	Peer      string
	Created   clock.Time
	// Queued is the number of bytes that the other side has not taken yet.
	Queued int
}

func (l *link) info() Link {
	info := Link{Direction: From, Created: l.created, Queued: l.conn.Queued()}
	if l.outgoing() {
		info.Direction = To
	}
	if l.peer != nil {
		info.Peer = l.peer.ID()
	}
	return info
}

// Links describes the links to and from known nodes.
func (c *Cluster) Links() []Link {
	var links []Link
	for _, p := range c.peers {
		if p.linked() {
			links = append(links, p.out.info())
		}
		if p.in != nil {
			links = append(links, p.in.info())
		}
	}
	return links
}

// Linked reports whether the link to every peer that can be expected to answer is open.
func (c *Cluster) Linked() bool {
	return !slices.ContainsFunc(c.peers, func(p *Peer) bool { return p.reachable() && !p.failing() && !p.open })
}

// KillLink closes a link to or from p, as a network fault would.
func (c *Cluster) KillLink(p *Peer, direction Direction) {
	if direction == To {
		c.hangUp(&p.out)
	} else {
		c.hangUp(p.in)
	}
}

// DropMessages discards incoming messages of this type. -1 is none.
func (c *Cluster) DropMessages(messageType int) { c.dropped = messageType }
