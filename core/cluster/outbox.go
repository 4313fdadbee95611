package cluster

import (
	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/trace"
)

// envelope is a message that waits for the end of the step.
type envelope struct {
	link *link
	// conn tells whether the link was closed or dialled anew in the meantime.
	conn    host.Conn[*bus.Message]
	message *bus.Message
	cause   trace.ID
	// routine marks a heartbeat that brings no news, and so is traced only on request.
	routine bool
}

func (c *Cluster) send(l *link, m *bus.Message) { c.post(l, m, false) }

func (c *Cluster) post(l *link, m *bus.Message, routine bool) {
	if l.conn != nil {
		c.stats.Sent[m.Type]++
		c.outbox = append(c.outbox, envelope{l, l.conn, m, c.trace.Cause(), routine})
	}
}

func (c *Cluster) broadcast(m *bus.Message) {
	for _, p := range c.peers {
		if !p.inHandshake() {
			c.send(&p.out, m)
		}
	}
}

// keptOutbox is the largest outbox that is kept for the next step. A broadcast needs a larger one.
const keptOutbox = 64

func (c *Cluster) flush() {
	defer c.trace.Follow(c.trace.Cause())
	for _, e := range c.outbox {
		if e.link.conn != e.conn {
			continue
		}
		c.trace.Follow(e.cause)
		if c.trace.On() && (!e.routine || c.trace.SampleHeartbeat()) {
			c.traceSent(e)
		} else if e.routine {
			e.message.Disposable = true
		}
		e.conn.Send(e.message)
		c.enforceBufferLimit(e.link)
	}
	clear(c.outbox)
	if c.outbox = c.outbox[:0]; cap(c.outbox) > keptOutbox {
		c.outbox = nil
	}
}

func (c *Cluster) traceSent(e envelope) {
	event := trace.Event{Kind: trace.Sent, Peer: e.link.peer.Name(), Message: e.message}
	if e.link.peer == nil {
		event.Peer = e.conn.PeerName()
	}
	if m := e.message; m.Type == bus.Fail {
		event.Subject = c.Lookup(m.Failed).Name()
	} else if m.Type == bus.Update {
		event.Subject = c.Lookup(m.Claim.ID).Name()
	}
	c.trace.Lead(event)
}

func (c *Cluster) enforceBufferLimit(l *link) {
	limit := c.cfg.ClusterLinkSendbufLimit
	if limit == 0 || int64(l.conn.Queued()) <= limit {
		return
	}
	info := l.info()
	c.warning("Freeing cluster link(%s node %s, used memory: %d) due to exceeding send buffer memory limit.", info.Direction, info.Peer, info.Queued)
	c.stats.LinksOverLimit++
	c.hangUp(l)
}

// Unsent returns the size of the messages that wait for the end of this step. A broadcast counts once.
func (c *Cluster) Unsent() (bytes int) {
	for i, e := range c.outbox {
		if i == 0 || e.message != c.outbox[i-1].message {
			bytes += bus.Size(e.message)
		}
	}
	return bytes
}
