package node

import (
	"container/heap"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/node/roster"
	"github.com/slotlab/slotlab/core/store"
)

// parked is the state of a client whose request waits: for a key, for replicas, or for a pause to end.
type parked struct {
	deadline clock.Time
	// giveUp is nil for a wait that neither time nor CLIENT UNBLOCK ends.
	giveUp func()
	// unstarted says that the command has not begun to run.
	unstarted bool
	// want is the type that a key must hold to end a wait for keys.
	want store.Type
	// at is its place among the deadlines.
	at int
}

// parking is all parked clients.
type parking struct {
	clients   roster.Set[*client]
	deadlines deadlines
}

func (p *parking) nextDeadline() clock.Time {
	if len(p.deadlines) == 0 {
		return clock.Never
	}
	return p.deadlines[0].deadline
}

func (n *Node) timeOutParked() {
	for n.parking.nextDeadline() <= n.now {
		n.parking.deadlines[0].giveUp()
	}
}

// mayPark reports whether the command under way may wait. In MULTI or a script it must answer at once.
func (c *client) mayPark() bool { return c.n.execution.depth <= 1 && !c.obeyed() }

// park leaves the command under way unanswered, and reads no more from the client. At the deadline,
// which may be clock.Never, or on CLIENT UNBLOCK, the node calls giveUp. That, or whoever ends the wait
// earlier, writes the reply to c.output() and calls unpark.
func (c *client) park(deadline clock.Time, giveUp func()) {
	c.parked = &parked{deadline: deadline, giveUp: giveUp}
	c.n.parking.clients.Add(c)
	if deadline != clock.Never {
		heap.Push(&c.n.parking.deadlines, c.parked)
	}
}

// hold parks a client whose command will be retried, and has not begun.
func (c *client) hold() {
	c.park(clock.Never, nil)
	c.parked.unstarted = true
}

// keepRequest saves the request of a client that has just been parked.
func (c *client) keepRequest() {
	c.request = c.request.kept()
	if c.turn.traced != nil && !c.freezes() {
		c.traceBlocked()
	}
}

// unpark ends the wait of a client whose reply has been written.
func (c *client) unpark() {
	c.n.stats.Ran(c.request.row, "")
	c.answered()
}

// fail ends a client's wait with an error.
func (c *client) fail(err command.Error) {
	c.n.stats.Rejected(c.request.row, err)
	c.replies().Error(string(err))
	c.answered()
}

func (c *client) answered() {
	c.release()
	c.n.execution.written, c.n.execution.dirtyBefore = nil, c.n.dirty
	c.lastInteraction = c.n.now
	c.finish(&c.out)
	c.resume()
}

// release takes the client off the lists of those that wait.
func (c *client) release() {
	if c.parked == nil {
		return
	}
	if c.parked.deadline != clock.Never {
		heap.Remove(&c.n.parking.deadlines, c.parked.at)
	}
	c.n.parking.clients.Remove(c)
	c.n.blocking.waiting.LeaveAll(c)
	c.parked = nil
}

// unblockAll fails every parked client with -UNBLOCKED, when a master becomes a replica.
func (n *Node) unblockAll() {
	for c := range n.parking.clients.All() {
		if !c.parked.unstarted {
			c.fail("UNBLOCKED force unblock from blocking operation, instance state changed (master -> replica?)")
			c.closeAfterReply()
		}
	}
}

// deadlines is a heap, soonest first.
type deadlines []*parked

func (d deadlines) Len() int           { return len(d) }
func (d deadlines) Less(i, j int) bool { return d[i].deadline < d[j].deadline }

func (d deadlines) Swap(i, j int) {
	d[i], d[j] = d[j], d[i]
	d[i].at, d[j].at = i, j
}

func (d *deadlines) Push(x any) {
	p := x.(*parked)
	p.at, *d = len(*d), append(*d, p)
}

func (d *deadlines) Pop() any {
	last := len(*d) - 1
	(*d)[last], *d = nil, (*d)[:last]
	return nil
}
