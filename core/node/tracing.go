package node

import (
	"bytes"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/node/slowlog"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
)

// maxTracedKeys bounds the keys of a traced command, and briefSize the text of its reply.
const (
	maxTracedKeys = 32
	briefSize     = 120
)

// traceRequest leaves out a replica's acknowledgements, which are no client traffic.
func (c *client) traceRequest() {
	if c.replica {
		return
	}
	t := c.n.trace
	c.turn.traced = c.describeRequest()
	t.Follow(c.inputCause)
	c.turn.event = t.Lead(trace.Event{Kind: trace.Request, Actor: c.conn.PeerName(), Peer: t.Actor, Command: c.turn.traced})
}

// traceRetry takes a request up again, under what the node believes now.
func (c *client) traceRetry() {
	c.turn.traced = c.describeRequest()
	c.n.trace.Follow(c.turn.event)
}

func (c *client) describeRequest() *trace.Command {
	r := &c.request
	described := &trace.Command{Args: slowlog.Abridge(redacted(r.args)), Write: r.flags&command.Write != 0}
	requests := []request{*r}
	if r.row != nil && c.executing(r.row) {
		requests = c.transaction.queue
	}
	for _, r := range requests {
		for _, at := range r.keys {
			described.Keys = withKey(described.Keys, r.args[at])
		}
	}
	if described.Keys != nil && c.Clustered() {
		c.n.describeRoute(described)
	}
	return described
}

// withKey adds a key if there is room. The first key of a second slot always has room, because it is
// what explains a CROSSSLOT.
func withKey(keys []trace.Key, name []byte) []trace.Key {
	s := slot.Of(name)
	if len(keys) > maxTracedKeys || len(keys) == maxTracedKeys && s == keys[0].Slot {
		return keys
	}
	return append(keys, trace.Key{Name: string(name), Slot: s})
}

func (c *client) traceBlocked() {
	e := trace.Event{Kind: trace.Blocked, Cause: c.turn.event, Peer: c.conn.PeerName(), Command: c.turn.traced, Reason: trace.WaitsForReplicas}
	if c.parked.unstarted {
		e.Reason = trace.ClientsPaused
	} else if c.turn.deadline != 0 {
		e.Reason = trace.WaitsForKey
	}
	if c.parked.deadline != clock.Never {
		e.Duration = c.parked.deadline.Sub(c.n.now)
	}
	c.n.trace.Emit(e)
}

// traceReply leads, so that its event travels with the reply, and with the write to the replicas.
func (c *client) traceReply(answer []byte) {
	n, done := c.n, c.turn.traced
	wrote, failed := n.dirty != n.execution.dirtyBefore, len(answer) > 0 && answer[0] == byte(resp.Error)
	if failed || wrote && !done.Write { // otherwise it is the request's
		done = new(*done)
		done.Write, done.Failed = done.Write || wrote, failed
	}
	e := trace.Event{
		Kind: trace.Reply, Cause: c.turn.event, Peer: c.conn.PeerName(), Command: done,
		Text: brief(answer), Reason: c.turn.routing.reason, Subject: c.turn.routing.target,
	}
	if wrote {
		slices.Sort(n.execution.written)
		e.Position, e.Names = n.position(), slices.Compact(n.execution.written)
	}
	if c.outputCause = n.trace.Lead(e); wrote {
		n.execution.cause = c.outputCause
	}
}

// brief gives a reply in one short line. It reads no more of a long one than it shows.
func brief(reply []byte) string {
	text := make([]byte, 0, 2*briefSize)
	for left := 1; left > 0 && len(reply) > 0; left-- {
		if len(text) > briefSize {
			return string(text) + " ..."
		}
		word, elements, rest := briefItem(reply)
		if len(text) > 0 && word != "" {
			text = append(text, ' ')
		}
		text, left, reply = append(text, word...), left+elements, rest
	}
	return string(text)
}

// briefItem reads a scalar, or the start of an aggregate with this many elements.
func briefItem(reply []byte) (word string, elements int, rest []byte) {
	line, rest, _ := bytes.Cut(reply[1:], []byte("\r\n"))
	size, _ := resp.ParseInt(line)
	switch kind := resp.Kind(reply[0]); {
	case kind == resp.Int:
		return "(integer) " + string(line), 0, rest
	case !strings.Contains("_$=*%~>", string(kind)):
		return string(line), 0, rest
	case kind == resp.Null || size < 0:
		return "(nil)", 0, rest
	case kind == resp.Bulk || kind == resp.Verbatim:
		if word = resp.Quote(rest[:min(size, briefSize)]); size > briefSize {
			word += "..."
		}
		return word, 0, rest[size+2:]
	case size == 0:
		return "(empty array)", 0, rest
	case kind == resp.Map:
		return "", 2 * int(size), rest
	}
	return "", int(size), rest
}
