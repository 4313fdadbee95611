package node

import (
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/node/roster"
	"github.com/slotlab/slotlab/core/store"
)

// blocking is the clients that wait for keys, in BLPOP and its like.
type blocking struct {
	waiting roster.Roster[string, *client]
	// ready are the awaited keys that have changed.
	ready roster.Set[string]
}

// Block parks the client until one of the keys holds this type.
func (c *client) Block(keys [][]byte, want store.Type, deadline clock.Time) bool {
	if !c.mayPark() {
		return false
	}
	if c.turn.deadline == 0 {
		c.turn.deadline = deadline
	}
	c.park(c.turn.deadline, func() {
		c.replies().NullArray()
		c.unpark()
	})
	c.parked.want = want
	for _, key := range keys {
		c.n.blocking.waiting.Join(string(key), c)
	}
	return true
}

func (b *blocking) signal(key string) {
	if b.waiting.Members(key) != nil {
		b.ready.Add(key)
	}
}

// serveBlocked runs after each request, so those who waited come before the next command of anyone.
// Serving one may ready another key, as BLMOVE does.
func (n *Node) serveBlocked() {
	for n.blocking.ready.Len() > 0 {
		for key := range n.blocking.ready.All() {
			n.blocking.ready.Remove(key)
			n.serveKey(key)
		}
	}
}

func (n *Node) serveKey(key string) {
	waiting := n.blocking.waiting.Members(key)
	turns := waiting.Len() // one who has to wait again joins at the end
	for c := range waiting.All() {
		e := n.db.Peek([]byte(key))
		if turns--; e == nil || turns < 0 {
			return
		}
		if e.Type() == c.parked.want {
			c.turn.woken = true
			c.retry()
			c.resume()
		}
	}
}

// redirectBlocked answers those who would wait for ever: their slot has gone, or the cluster is down.
func (n *Node) redirectBlocked() {
	if !n.cfg.ClusterEnabled || n.blocking.waiting.Len() == 0 {
		return
	}
	for c := range n.parking.clients.All() {
		if n.blocking.waiting.TopicsOf(c) == nil {
			continue
		}
		if verdict := c.routeBlocked(c.turn.routing.slot); verdict.err != "" {
			if c.turn.routing = verdict; c.turn.traced != nil {
				c.traceRetry()
			}
			c.fail(verdict.err)
		}
	}
}
