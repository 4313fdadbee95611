package node

import (
	"bytes"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/trace"
)

// request is a command that has been looked up.
type request struct {
	row *command.Command
	// flags are the row's, unless a script declares its own. An EXEC adds those of its commands.
	flags command.Flag
	args  [][]byte
	// keys are positions in args.
	keys []int
}

// kept returns a copy that outlives the bytes that the request came in.
func (r request) kept() request {
	whole := bytes.Join(r.args, nil)
	args := make([][]byte, len(r.args))
	for i, arg := range r.args {
		args[i], whole = whole[:len(arg):len(arg)], whole[len(arg):]
	}
	return request{r.row, r.flags, args, slices.Clone(r.keys)}
}

// turn is how far a client's request has come. A request that had to wait is processed again from the
// start, because the cluster may have changed meanwhile.
type turn struct {
	size    int
	routing routing
	// replyAt is where the reply starts in the client's output.
	replyAt int
	// again says that the request is to be processed when the client resumes.
	again bool
	// deadline is that of a blocking command's first attempt.
	deadline clock.Time
	// woken says that this is a later attempt, which monitors are not shown.
	woken  bool
	event  trace.ID
	traced *trace.Command
}

// handle starts on a command that has just been read.
func (c *client) handle(args [][]byte, size int) {
	c.turn = turn{size: size}
	err := c.lookUp(args)
	if err != "" && speaksHTTP(args[0]) {
		c.dropHTTP()
		return
	}
	if c.n.trace.On() {
		c.traceRequest()
	}
	c.process(err)
}

func (c *client) lookUp(args [][]byte) (err command.Error) {
	r := &c.request
	r.args, r.flags, r.keys = args, 0, r.keys[:0]
	if r.row, err = c.n.find(args); err != "" {
		return err
	}
	r.flags = c.flagsOf(r.row, args)
	if r.row.Name != "sunsubscribe" { // which any node answers, whatever the slots
		r.keys = r.row.Keys.Positions(r.keys, args)
	}
	return ""
}

// retry processes a request that was kept.
func (c *client) retry() {
	c.release()
	c.turn.again = false
	if c.closing || c.n.exited {
		return
	}
	if c.turn.traced != nil {
		c.traceRetry()
	}
	c.process("")
}

// process takes the client's request as far as it can go now. refusal is what looking it up gave.
func (c *client) process(refusal command.Error) {
	n, r := c.n, &c.request
	c.begin()
	if refusal == "" {
		refusal = c.admit(r)
	}
	reply := c.replies()
	c.turn.replyAt = len(reply.Buf)
	switch {
	case refusal != "":
		c.reject(refusal, reply)
	case !c.replica && n.pauses.holds(r.flags):
		c.postpone()
	case c.queues(r.row):
		c.enqueue(reply)
	case n.env == nil && c.freezes():
		c.awaitFreeze()
	default:
		c.execute(r.row, r.args, reply, true)
	}
	c.end()
	if c.parked == nil {
		c.finish(reply)
	} else {
		c.keepRequest()
	}
	c.pushDeferred()
}

// admit makes Redis's checks in Redis's order, and returns the error of the first that fails.
func (c *client) admit(r *request) command.Error {
	if err := c.checkAccess(r); err != "" {
		return err
	}
	if c.turn.routing = c.routeRequest(r); c.turn.routing.err != "" {
		return c.turn.routing.err
	}
	if c.n.cfg.MaxMemory > 0 && !c.n.makeRoom() && r.flags&command.DenyOOM != 0 {
		return command.ErrOOM
	}
	if r.flags&command.Write != 0 {
		if err := c.RefuseWrite(); err != "" {
			return err
		}
	} else if r.row.Name == "ping" && c.n.diskError() != "" {
		return c.n.diskError()
	}
	return c.checkState(r)
}

func (c *client) checkAccess(r *request) command.Error {
	switch {
	case r.row.Name == "debug" && !c.n.cfg.EnableDebugCommand.Allows(c.local()):
		return errDebugOff
	case c.needsAuth() && !r.row.Is(command.NoAuth):
		return "NOAUTH Authentication required."
	case c.transaction != nil && r.row.Is(command.NoMulti):
		return "ERR Command not allowed inside a transaction"
	}
	return ""
}

func (c *client) routeRequest(r *request) routing {
	requests := c.n.execution.one[:]
	if requests[0] = *r; c.executing(r.row) {
		requests = c.transaction.queue
	}
	switch {
	case len(r.keys) == 0 && !slices.ContainsFunc(requests, func(r request) bool { return len(r.keys) > 0 }):
		return routing{reason: trace.NoKeys}
	case !c.n.cfg.ClusterEnabled:
		return routing{reason: trace.NotClustered}
	}
	return c.route(r.flags, requests)
}

func (c *client) checkState(r *request) command.Error {
	const touchesData = command.Write | command.ReadOnly | command.MayReplicate
	switch {
	case !c.out.RESP3 && c.subscribed() && !allowedWhileSubscribed(r.row.Name):
		return command.Errorf("ERR Can't execute '%s': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context", r.row.Name)
	case r.flags&command.Stale == 0 && c.n.stale():
		return "MASTERDOWN Link with MASTER is down and replica-serve-stale-data is set to 'no'."
	case r.flags&command.Loading == 0 && c.n.loading():
		return "LOADING Redis is loading the dataset in memory"
	case (c.replica || c.monitor) && r.flags&touchesData != 0:
		return "ERR Replica can't interact with the keyspace"
	}
	return ""
}

func allowedWhileSubscribed(name string) bool {
	return strings.HasSuffix(name, "subscribe") || name == "ping" || name == "quit" || name == "reset"
}

// RefuseWrite returns the error that a write would get now, if any.
func (c *client) RefuseWrite() command.Error {
	if c.obeyed() {
		return ""
	}
	if err := c.n.diskError(); err != "" {
		return err
	}
	return c.n.replicationRefusal()
}

// reject answers a command that will not run. That dooms a transaction, or ends it if this is its EXEC.
func (c *client) reject(err command.Error, reply *resp.Writer) {
	row := c.request.row
	if row != nil && row.Name == "exec" {
		c.endTransaction()
		if c.turn.routing.err == "" {
			err = "EXECABORT Transaction discarded because of: " + command.Error(strings.TrimPrefix(string(err), "ERR "))
		}
	} else if c.transaction != nil {
		c.transaction.doomed = true
	}
	c.n.stats.Rejected(row, err)
	reply.Error(string(err))
}

// finish closes the books on a request whose reply has been written.
func (c *client) finish(reply *resp.Writer) {
	answer := reply.Buf[min(c.turn.replyAt, len(reply.Buf)):]
	c.load.Commands++
	c.n.answered += uint64(bit(!c.replica))
	if r := &c.turn.routing; c.n.cfg.ClusterEnabled && r.err == "" && r.reason != trace.NoKeys && r.reason != "" && c.transaction == nil {
		// The count costs a cache miss, so it is kept only for those who look: the stage and SLOT-STATS.
		if c.n.trace.Tracer != nil || c.n.cfg.ClusterSlotStats.CPU {
			c.n.stats.Served(r.slot)
		}
		if c.n.cfg.ClusterSlotStats.Net {
			c.n.stats.Carried(r.slot, c.turn.size, len(answer))
		}
	}
	if c.turn.traced != nil {
		c.traceReply(answer)
	}
	if c.skipReplies > 0 {
		c.skipReplies--
	}
	if (c.asking || c.tracking != nil) && c.transaction == nil {
		c.endOneShotModes()
	}
}

// endOneShotModes ends ASKING and CLIENT CACHING, which hold for the next command or transaction.
func (c *client) endOneShotModes() {
	name := ""
	if row := c.request.row; row != nil {
		name = row.Name
	}
	c.asking = c.asking && name == "asking"
	if c.tracking != nil && !strings.HasPrefix(name, "client|") {
		c.tracking.caching = false
	}
}

// apply runs a command from the master or from the append-only file: unchecked, unanswered, and blind
// to expiry. It queues between MULTI and EXEC. It returns the error, if the command gave one, and for
// an EXEC the first that any of its commands gave.
func (c *client) apply(args [][]byte) (err command.Error) {
	r := &c.request
	if r.row, err = c.n.table.Find(args); err != "" {
		return err
	}
	if r.args = args; c.queues(r.row) {
		c.enqueue(c.replies())
		return ""
	}
	c.begin()
	c.execute(r.row, args, c.replies(), true)
	err = c.n.execution.firstError
	c.end()
	c.n.db.Env.Expiry = c.n.expiryMode()
	c.n.serveBlocked()
	return err
}
