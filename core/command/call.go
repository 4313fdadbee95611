package command

import (
	"math"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/store"
)

// Call is one execution of a command. The first failure is the reply and later ones are dropped, so
// a handler reads its arguments in the order in which Redis checks them, and asks Failed once.
type Call struct {
	Command *Command
	// Args start with the name. They are valid only during the call.
	Args  [][]byte
	Reply *resp.Writer
	// Store also gives the time and randomness, which stand in its Env.
	Store *store.Store
	Node  Node

	// Err is the error that was replied.
	Err Error
	// Dirty counts the changes made. A call that made any is replicated, as Effect.
	Dirty   int
	rewrite [][]byte
}

// Node is the node as one client's commands see it.
type Node interface {
	// Modified says that a key was written or deleted. It breaks WATCHes, and may wake blocked clients.
	Modified(key []byte)
	// Notify publishes a keyspace event, if its class is enabled.
	Notify(class store.Class, event string, key []byte)
	// Block parks the client, or returns false where that is not allowed (MULTI, scripts). The node
	// runs the command again when one of the keys holds this type, and keeps the first deadline. At
	// the deadline, which may be clock.Never, it replies with a null array.
	Block(keys [][]byte, want store.Type, deadline clock.Time) bool
	// Clustered reports whether cluster mode is on.
	Clustered() bool
	// Shows reports whether KEYS, SCAN and RANDOMKEY see a slot: the node or its master owns or imports
	// it, or cluster mode is off.
	Shows(s slot.Slot) bool
	// IsReplica reports whether the node follows a master.
	IsReplica() bool
	// MaxBulk is proto-max-bulk-len.
	MaxBulk() int
}

// Now returns the time, which stands still during a command, a transaction or a script.
func (c *Call) Now() clock.Time { return c.Store.Env.Now }

// Fail replies with err, unless the call has failed already.
func (c *Call) Fail(err Error) {
	if c.Err == "" {
		c.Err = err
		c.Reply.Error(string(err))
	}
}

// Failf is Fail with a format.
func (c *Call) Failf(format string, args ...any) { c.Fail(Errorf(format, args...)) }

// Require fails with err unless ok. It reports whether the call is still sound.
func (c *Call) Require(ok bool, err Error) bool {
	if !ok {
		c.Fail(err)
	}
	return c.Err == ""
}

// Retract replaces what has been replied, from this length of the buffer on, with an error.
func (c *Call) Retract(start int, err Error) {
	c.Reply.Buf, c.Reply.Overflow, c.Err = c.Reply.Buf[:start], false, ""
	c.Fail(err)
}

// Afford charges for work before it is done, and reports whether the call is still sound.
func (c *Call) Afford(steps int) bool {
	c.Store.Env.Work += steps
	c.Store.Env.Trace.Work(steps)
	return c.Require(c.Store.Env.WorkLeft() >= 0, ErrOverwork)
}

// Matches is Match at the call's expense.
func Matches[T resp.Text](c *Call, pattern []byte, text T) bool {
	const triesPerStep = 8
	allowed := triesPerStep * min(c.Store.Env.WorkLeft(), math.MaxInt32)
	tries := c.Store.Env.Trace.Budget(allowed)
	matched := MatchWithin(pattern, text, &tries)
	return c.Afford((allowed-tries.Left+triesPerStep-1)/triesPerStep) && matched
}

// Failed reports whether an error has been replied.
func (c *Call) Failed() bool { return c.Err != "" }

// Changed records n changes to a key and announces them as an event.
func (c *Call) Changed(key []byte, n int, class store.Class, event string) {
	c.Dirty += n
	c.Node.Modified(key)
	c.Node.Notify(class, event, key)
}

// ReplicateAs sends replicas this command instead, because the original depends on the time or on chance.
func (c *Call) ReplicateAs(name string, args ...[]byte) {
	c.rewrite = append(append(make([][]byte, 0, 1+len(args)), []byte(name)), args...)
}

// Effect returns the command that repeats this call's changes, or nil if it made none.
func (c *Call) Effect() [][]byte {
	switch {
	case c.Dirty == 0:
		return nil
	case c.rewrite != nil:
		return c.rewrite
	}
	return c.Args
}
