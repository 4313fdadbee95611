package node

import (
	"slices"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/resp"
)

const controlFlags = command.NoScript | anyTime | command.Fast | command.AllowBusy

var transactionCommands = []*command.Command{
	{Name: "multi", Arity: 1, Flags: controlFlags, Run: serve((*client).multi),
		Summary: "Starts to queue commands for EXEC."},
	{Name: "exec", Arity: 1, Flags: command.NoScript | anyTime | command.SkipSlowlog, Run: serve((*client).exec),
		Summary: "Runs the queued commands with nothing in between. Their keys must share a slot."},
	{Name: "discard", Arity: 1, Flags: controlFlags, Run: serve((*client).discard),
		Summary: "Drops the queued commands."},
	{Name: "watch", Arity: -2, Flags: controlFlags, Keys: command.AllKeys, Run: serve((*client).watch),
		Syntax: "key [key ...]", Summary: "Cancels the next EXEC if one of these keys changes first."},
	{Name: "unwatch", Arity: 1, Flags: controlFlags, Run: serve((*client).unwatch),
		Summary: "Stops watching all keys."},
}

// transaction is what a client has sent since MULTI.
type transaction struct {
	queue []request
	bytes int
	// doomed says that a command was refused, so EXEC will be.
	doomed bool
}

// flags returns what EXEC is admitted by: it does what any of its commands does, and may run on a
// loading or stale node only if all of them may.
func (t *transaction) flags(own command.Flag) command.Flag {
	const inherited = command.Write | command.ReadOnly | command.DenyOOM | command.MayReplicate
	for _, r := range t.queue {
		own = (own | r.flags&inherited) &^ (anyTime &^ r.flags)
		if len(r.keys) > 0 {
			own |= r.flags & command.PubSub // only shard channels change how a transaction is routed
		}
	}
	return own
}

// inTransaction reports whether the client is between MULTI and EXEC.
func (c *client) inTransaction() bool { return c.transaction != nil }

// executing reports whether row is the EXEC of an open transaction.
func (c *client) executing(row *command.Command) bool {
	return c.transaction != nil && row.Name == "exec"
}

func (c *client) queues(row *command.Command) bool {
	return c.transaction != nil && !slices.Contains([]string{"exec", "discard", "multi", "watch", "quit", "reset"}, row.Name)
}

func (c *client) enqueue(reply *resp.Writer) {
	if t := c.transaction; !t.doomed && !c.watchBroken {
		t.queue, t.bytes = append(t.queue, c.request.kept()), t.bytes+c.turn.size
	}
	reply.Status("QUEUED")
}

func (c *client) endTransaction() {
	c.transaction = nil
	c.stopWatching()
}

func (c *client) multi(call *command.Call) {
	if call.Require(c.transaction == nil, "ERR MULTI calls can not be nested") {
		c.transaction = new(transaction)
		call.Reply.OK()
	}
}

func (c *client) discard(call *command.Call) {
	if call.Require(c.transaction != nil, "ERR DISCARD without MULTI") {
		c.endTransaction()
		call.Reply.OK()
	}
}

func (c *client) exec(call *command.Call) {
	t := c.transaction
	if !call.Require(t != nil, "ERR EXEC without MULTI") {
		return
	}
	defer c.endTransaction()
	for key := range c.n.watched.TopicsOf(c).All() {
		c.n.db.Peek([]byte(key)) // expiring counts as a change
	}
	switch {
	case t.doomed:
		call.Fail("EXECABORT Transaction discarded because of previous errors.")
	case c.watchBroken:
		call.Reply.NullArray()
	default:
		c.stopWatching()
		c.runQueue(t.queue, call.Reply)
	}
}

// runQueue runs every command even if the replies grow too large to keep: the client loses its
// connection, but the transaction stays whole.
func (c *client) runQueue(queue []request, reply *resp.Writer) {
	overrun := false
	reply.Array(len(queue))
	for _, r := range queue {
		if len(reply.Buf) > c.n.maxReply() {
			overrun, reply.Buf = true, reply.Buf[:0]
		}
		c.execute(r.row, r.args, reply, true)
	}
	if overrun && !c.obeyed() {
		c.overrun()
	}
}

func (c *client) watch(call *command.Call) {
	if !call.Require(c.transaction == nil, "ERR WATCH inside MULTI is not allowed") {
		return
	}
	for _, key := range call.Args[1:] {
		c.n.db.Peek(key) // a key that has already expired must not count as changed later
		c.n.watched.Join(string(key), c)
	}
	call.Reply.OK()
}

func (c *client) unwatch(call *command.Call) {
	c.stopWatching()
	call.Reply.OK()
}

func (c *client) stopWatching() {
	c.n.watched.LeaveAll(c)
	c.watchBroken = false
}

func (n *Node) breakWatches(key string) {
	for c := range n.watched.Members(key).All() {
		c.watchBroken = true
	}
}
