package node

import (
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/store"
	"github.com/slotlab/slotlab/core/trace"
)

// execution is the one request that is running, with all that runs inside it. Its effects reach the
// replicas and the append-only file together or not at all.
type execution struct {
	client *client
	// calls is a stack, as deep as a command in a script in a transaction. It spares an allocation,
	// and so do one and scriptKeys, which hold a single request for route.
	calls      [3]command.Call
	depth      int
	one        [1]request
	scriptKeys []int

	effects     []byte
	effectCount int
	firstError  command.Error
	// dirtyBefore is the node's count of changes at the start.
	dirtyBefore int64
	// written lists the keys that changed, while tracing is on.
	written []string
	// cause is the Reply of this step's last write, which the replicas' bytes travel with.
	cause trace.ID
}

// A lone command goes out without these, so the buffer of effects always starts with room for MULTI.
const (
	multiCommand = "*1\r\n$5\r\nMULTI\r\n"
	execCommand  = "*1\r\n$4\r\nEXEC\r\n"
)

// maxKeptBuffer is the largest scratch buffer that outlives the command that needed it.
const maxKeptBuffer = 1 << 20

func (c *client) begin() {
	n, e := c.n, &c.n.execution
	e.client, e.firstError, e.written, e.dirtyBefore = c, "", nil, n.dirty
	n.db.Env.NoTouch, n.db.Env.Expiry = c.noTouch, n.expiryMode()
	n.db.Env.Work, n.db.Env.MaxWork = 0, n.limits.Work
	if c.obeyed() {
		n.db.Env.Expiry, n.db.Env.MaxWork = store.KeepExpired, 0
	}
}

func (c *client) end() {
	n := c.n
	n.execution.client, n.stepWork = nil, n.stepWork+n.db.Env.Work
	if n.execution.effectCount > 0 {
		n.commit()
		c.wroteUpTo = n.position().Offset
	}
}

// execute runs a command that has passed every check.
func (c *client) execute(row *command.Command, args [][]byte, reply *resp.Writer, replicate bool) {
	n, e := c.n, &c.n.execution
	call, started := &e.calls[e.depth], n.now
	*call = command.Call{Command: row, Args: args, Reply: reply, Store: n.db, Node: c}
	if n.monitors.Len() > 0 && runsScript(row) {
		c.showMonitors(args) // ahead of the commands that it runs
	}
	e.depth++
	c.runWithinLimits(call)
	e.depth--
	if call.Dirty > 0 {
		n.dirty += int64(call.Dirty)
		if replicate {
			n.propagate(call.Effect()...)
		}
	}
	if call.Err != "" && e.firstError == "" {
		e.firstError = call.Err
	}
	if c.conn != nil {
		c.record(call, n.now.Sub(started))
	}
}

// propagate adds a command to what replicas and the append-only file get for the request under way.
// Outside a request it is sent on its own.
func (n *Node) propagate(args ...[]byte) {
	e := &n.execution
	if !n.feedsReplicas() && !n.feedsAOF() {
		return
	}
	if e.effectCount == 0 {
		e.effects = append(e.effects[:0], multiCommand...)
	}
	e.effects = resp.AppendCommand(e.effects, args...)
	if e.effectCount++; e.client == nil {
		n.commit()
	}
}

func (n *Node) commit() {
	e := &n.execution
	if e.effectCount == 0 {
		return
	}
	stream := e.effects[len(multiCommand):]
	if e.effectCount > 1 {
		e.effects = append(e.effects, execCommand...)
		stream = e.effects
	}
	if e.effectCount = 0; cap(e.effects) > maxKeptBuffer {
		e.effects = nil
	}
	if n.feedsAOF() {
		n.feedAOF(stream)
	}
	if n.feedsReplicas() {
		n.feedReplicas(stream)
	}
}
