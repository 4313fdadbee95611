package node

import "github.com/slotlab/slotlab/core/clock"

type parking struct{}
type parked struct{}

func (p *parking) nextDeadline() clock.Time { return clock.Never }
func (n *Node) timeOutParked()              {}

// mayPark reports whether the command under way may wait. In MULTI or a script it must answer at once.
func (c *client) mayPark() bool { return false }

// park leaves the command under way unanswered, and reads no more from the client. At the deadline,
// which may be clock.Never, or on CLIENT UNBLOCK, the node calls giveUp. That, or whoever ends the wait
// earlier, writes the reply to c.output() and calls unpark.
func (c *client) park(deadline clock.Time, giveUp func()) {}

// unpark ends the wait of a client whose reply has been written.
func (c *client) unpark() {}

// unblockAll fails every parked client with -UNBLOCKED, when a master becomes a replica.
func (n *Node) unblockAll() {}
