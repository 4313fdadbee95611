package node

import (
	"math"
	"slices"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/resp"
)

// waiter is a client in WAIT or WAITAOF.
type waiter struct {
	client *client
	// parked tells this wait from a later one of the same client.
	parked    *parked
	satisfied func() bool
	answer    func()
}

func (c *client) wait(call *command.Call) {
	r, offset := c.n.repl, c.wroteUpTo
	call.Require(!r.IsReplica(), "ERR WAIT cannot be used with replica instances. Please also note that since Redis 4.0 if a replica is configured to be writable (which is not the default) writes to replicas are just local and are not propagated.")
	wanted := call.Int(1)
	c.await(call, 2, func() bool { return int64(r.Acked(offset)) >= wanted }, func(w *resp.Writer) { w.Count(r.Acked(offset)) })
}

func (c *client) waitAOF(call *command.Call) {
	n, offset := c.n, c.wroteUpTo
	local, wanted := call.Between(1, 0, 1), call.AtLeast(2, 0, command.ErrNotPositive)
	timeoutAt(call, 3)
	call.Require(!n.isReplica(), "ERR WAITAOF cannot be used with replica instances. Please also note that writes to replicas are just local and are not propagated.")
	call.Require(local == 0 || n.cfg.AppendOnly, errNoAOF)
	fsynced := func() bool { durable, ok := n.files.Durable(); return ok && durable >= offset }
	c.await(call, 3, func() bool {
		return local == 1 && !n.cfg.AppendOnly || int64(bit(fsynced())) >= local && int64(n.repl.Fsynced(offset)) >= wanted
	}, func(w *resp.Writer) {
		if local == 1 && !n.cfg.AppendOnly {
			w.Error(errNoAOF)
			return
		}
		w.Array(2)
		w.Flag(fsynced())
		w.Count(n.repl.Fsynced(offset))
	})
}

const errNoAOF = "ERR WAITAOF cannot be used when numlocal is set but appendonly is disabled."

// timeoutAt reads word i as milliseconds.
func timeoutAt(call *command.Call, i int) int64 {
	ms := call.IntOr(i, "ERR timeout is not an integer or out of range")
	call.Require(ms >= 0, "ERR timeout is negative")
	call.Require(ms <= math.MaxInt64-call.Now().Milli(), "ERR timeout is out of range")
	return ms
}

// waitDeadline reads word i as milliseconds from now, where zero is for ever.
func waitDeadline(call *command.Call, i int) clock.Time {
	ms, now := timeoutAt(call, i), call.Now()
	if ms <= 0 || ms >= (clock.Never-now).Milli() {
		return clock.Never
	}
	return now + clock.FromMilli(ms)
}

// await replies once satisfied, or at the timeout in word i, whichever comes first.
func (c *client) await(call *command.Call, i int, satisfied func() bool, reply func(*resp.Writer)) {
	switch deadline := waitDeadline(call, i); {
	case call.Failed():
	case satisfied() || !c.mayPark():
		reply(call.Reply)
	default:
		answer := func() { reply(c.replies()); c.unpark() }
		c.park(deadline, answer)
		c.n.waiters = append(c.n.waiters, waiter{c, c.parked, satisfied, answer})
		c.n.repl.RequestAcks()
	}
}

func (n *Node) answerWaiters() {
	n.waiters = slices.DeleteFunc(n.waiters, func(w waiter) bool {
		if w.waiting() && w.satisfied() {
			w.answer()
		}
		return !w.waiting()
	})
}

func (w waiter) waiting() bool { return !w.client.closed && w.client.parked == w.parked }
