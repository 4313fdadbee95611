package node

import (
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/command"
)

// pausePurpose says who asked for a pause. Each is ended on its own.
type pausePurpose int

const (
	pauseByClient pausePurpose = iota
	pauseForFailover
	pauseForShutdown
)

// pauses holds commands back: all of them, or those that could feed the replicas.
type pauses struct {
	// until is zero for a purpose that has no pause.
	until [3]clock.Time
	// all belongs to pauseByClient.
	all       bool
	postponed []*client
}

func (p *pauses) active() bool { return p.until != [3]clock.Time{} }

func (p *pauses) holds(flags command.Flag) bool {
	return p.all || flags&(command.Write|command.MayReplicate) != 0 && p.active()
}

func (p *pauses) nextDeadline() clock.Time {
	next := clock.Never
	for _, until := range p.until {
		if until != 0 {
			next = min(next, until)
		}
	}
	return next
}

func (n *Node) endPauses() {
	for purpose, until := range n.pauses.until {
		if until != 0 && until <= n.now {
			n.unpause(pausePurpose(purpose))
		}
	}
}

// pauseWrites holds back every command that could feed the replicas, and expiry and eviction too. It
// never shortens a pause.
func (n *Node) pauseWrites(purpose pausePurpose, until clock.Time) {
	n.pauses.until[purpose] = max(n.pauses.until[purpose], until)
}

// unpause ends one purpose's pause. A command that another pause still holds is postponed again.
func (n *Node) unpause(purpose pausePurpose) {
	p := &n.pauses
	if p.until[purpose] == 0 {
		return
	}
	p.until[purpose], p.all = 0, p.all && purpose != pauseByClient
	for _, c := range p.postponed {
		c.turn.again = true
		c.resume()
	}
	p.postponed = nil
}

// paused reports whether writes are held back. The replication offset must then stand still.
func (n *Node) paused() bool { return n.pauses.active() }

func (c *client) postpone() {
	c.hold()
	c.n.pauses.postponed = append(c.n.pauses.postponed, c)
}
