package live

import (
	"cmp"
	"slices"

	"github.com/slotlab/slotlab/core/trace"
)

// causes puts back what a socket does not carry, from who last sent what to whom.
type causes struct {
	// heard is the latest message that each node has had from each other, and turn the latest line or
	// reply that each client has had.
	heard map[[2]string]trace.ID
	turn  map[string]trace.ID
	// stopped is why a node does not run, and damage all that has been done to the network.
	stopped map[string]trace.ID
	damage  []*trace.Event
}

func newCauses() causes {
	return causes{heard: map[[2]string]trace.ID{}, turn: map[string]trace.ID{}, stopped: map[string]trace.ID{}}
}

func (c *causes) restore(e *trace.Event) {
	switch e.Kind {
	case trace.Input:
		c.turn[e.Actor] = e.ID
	case trace.Output:
		e.Cause = cmp.Or(c.turn[e.Actor], e.Cause)
	case trace.Request:
		e.Cause = c.turn[e.Actor]
	case trace.Reply:
		c.onReply(e)
	case trace.Sent:
		c.heard[[2]string{e.Peer, e.Actor}] = e.ID
	case trace.Crashed, trace.Exited, trace.Paused, trace.Removed:
		c.stopped[e.Subject] = e.ID
	case trace.Started, trace.Continued:
		delete(c.stopped, e.Subject)
	case trace.Partitioned, trace.Cut, trace.Slowed:
		c.damage = append(c.damage, e)
	case trace.Healed:
		c.damage = nil
	case trace.Suspected:
		e.Cause = c.blame(e.Actor, e.Subject)
	case trace.MasterLost:
		e.Cause = cmp.Or(c.blame(e.Actor, e.Peer), e.Cause)
	default:
		e.Cause = cmp.Or(e.Cause, c.heard[[2]string{e.Actor, e.Peer}])
	}
}

// onReply remembers a terminal's replies, which explain what it prints. Of a guest only this much is
// known: that a redirect is why it asks again.
func (c *causes) onReply(e *trace.Event) {
	if !isGuest(e.Peer) || redirects(e) {
		c.turn[e.Peer] = e.ID
	} else {
		delete(c.turn, e.Peer)
	}
}

// blame returns the fault that keeps a node from hearing another, or zero if the lab has done nothing
// that would.
func (c *causes) blame(listener, silent string) trace.ID {
	if id := c.stopped[silent]; id != 0 {
		return id
	}
	for _, fault := range slices.Backward(c.damage) {
		if between(fault, listener, silent) || between(fault, silent, listener) {
			return fault.ID
		}
	}
	return 0
}

func between(fault *trace.Event, a, b string) bool {
	if fault.Kind == trace.Partitioned {
		return slices.Contains(fault.Names, a) && !slices.Contains(fault.Names, b)
	}
	return fault.Subject == a && (fault.Peer == b || fault.Peer == "")
}
