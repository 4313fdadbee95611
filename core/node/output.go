package node

import (
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/config"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/trace"
)

// maxUnread is how many bytes of replies a client may leave unread before its commands must wait.
// Redis has no such bound: there, a few pipelined GETs of a large value can take all memory.
const maxUnread = 16 << 20

// outbox is the state of a client's output.
type outbox struct {
	// deferred holds what is pushed to a client during its own command, until the reply is whole.
	deferred resp.Writer
	// queued is what the connection had left to send when it was last asked.
	queued    int
	overSoft  clock.Time
	unsent    bool
	throttled bool
	// repliesOff, and skipReplies for a number of commands, come from CLIENT REPLY.
	repliesOff  bool
	skipReplies int
	// outputCause is the event that the bytes travel with.
	outputCause trace.ID
}

// output returns the writer for what the client is told. It leaves at the end of the step.
func (c *client) output() *resp.Writer {
	if !c.unsent {
		c.unsent, c.n.unsent = true, append(c.n.unsent, c)
	}
	c.outputCause = c.n.trace.Cause()
	return &c.out
}

// replies is output for the reply to a command, which some clients do not get.
func (c *client) replies() *resp.Writer {
	if c.repliesOff || c.skipReplies > 0 || c.replica || c.obeyed() {
		return c.n.nowhere()
	}
	return c.output()
}

func (n *Node) nowhere() *resp.Writer {
	n.unheard.Buf = n.unheard.Buf[:0]
	return &n.unheard
}

// Inbox is output for a message that may come at any time.
func (c *client) Inbox() *resp.Writer {
	if c.n.execution.client == c {
		c.deferred.RESP3 = c.out.RESP3
		return &c.deferred
	}
	if len(c.out.Buf) > maxKeptBuffer && !c.closed {
		c.enforceOutputLimit(len(c.out.Buf)) // one script can publish without end
	}
	if c.closed {
		return c.n.nowhere()
	}
	return c.output()
}

func (c *client) pushDeferred() {
	if len(c.deferred.Buf) > 0 {
		w := c.output()
		w.Buf, c.deferred.Buf = append(w.Buf, c.deferred.Buf...), c.deferred.Buf[:0]
	}
}

// send hands the output to the connection now, ahead of anything given to conn.Send later.
func (c *client) send() {
	if size := uint64(len(c.out.Buf)); size > 0 && !c.closed {
		c.conn.Send(c.out.Buf)
		c.n.stats.Writes++
		c.n.stats.BytesOut += size
		c.load.Out += size
	}
	c.out.Buf, c.turn.replyAt = c.out.Buf[:0], 0
}

func (n *Node) sendReplies() {
	for i := 0; i < len(n.unsent); i++ { //nolint:intrange // it may grow meanwhile
		if c := n.unsent[i]; !c.closed {
			c.unsent = false
			n.trace.Follow(c.outputCause)
			c.send()
			c.sent()
		}
	}
	clear(n.unsent)
	n.unsent = n.unsent[:0]
}

func (c *client) sent() {
	if c.closing {
		c.conn.Close()
		c.forget()
		return
	}
	c.enforceOutputLimit(0)
	c.unthrottle()
}

// Drained says that the connection has sent all that was queued.
func (c *client) Drained() {
	c.queued, c.overSoft, c.lastInteraction = 0, 0, c.n.now
	c.unthrottle()
}

// throttle reports whether the client must take its replies, or let this step end, before more of its
// commands run.
func (c *client) throttle() bool {
	tired := c.n.stepWork > c.n.limits.StepWork
	if tired && !c.unsent {
		c.output() // so that the end of the step comes back to it
	}
	c.throttled = tired || len(c.out.Buf) > maxUnread || c.backedUp()
	return c.throttled
}

// backedUp leaves a client that has a hard limit to run into it, as the configuration asks.
func (c *client) backedUp() bool {
	return c.queued > maxUnread && !c.replica && c.outputLimit().Hard == 0
}

func (c *client) unthrottle() {
	if c.throttled && !c.throttle() {
		c.resume()
	}
}

func (c *client) outputLimit() config.OutputLimit {
	switch limits := &c.n.cfg.OutputLimits; {
	case c.replica:
		return limits.Replica
	case c.subscribed():
		return limits.PubSub
	case c.monitor && limits.Normal.Hard == 0:
		return limits.PubSub // throttling cannot bound what others cause
	default:
		return limits.Normal
	}
}

// enforceOutputLimit closes a client that is past its client-output-buffer-limit, counting held bytes
// that are kept for it elsewhere.
func (c *client) enforceOutputLimit(held int) {
	if c.queued = c.conn.Queued(); c.queued+held == 0 {
		c.overSoft = 0
		return
	}
	limit, size, now := c.outputLimit(), int64(c.queued+held), c.n.now
	if limit.Soft == 0 || size < limit.Soft {
		c.overSoft = 0
	} else if c.overSoft == 0 {
		c.overSoft = now
	}
	if limit.Hard > 0 && size >= limit.Hard || c.overSoft != 0 && now.Sub(c.overSoft) > limit.SoftFor {
		c.overrun()
	}
}

func (c *client) overrun() {
	c.n.stats.OutputOverruns++
	c.n.log.Warning("Client %s closed for overcoming of output buffer limits.", c.describe())
	c.close()
}
