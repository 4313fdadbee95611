package node

import (
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/resp"
)

// request is a command that has been looked up.
type request struct {
	row *command.Command
	// flags are the row's, unless a script declares its own.
	flags command.Flag
	args  [][]byte
	// keys are positions in args.
	keys []int
}

// execution is the effects of the command under way.
type execution struct{ effects []byte }

func (c *client) handle(args [][]byte) {
	n := c.n
	row, err := n.table.Find(args)
	if err == "" {
		c.request = request{row, row.Flags, args, row.Keys.Positions(nil, args)}
		if n.cfg.ClusterEnabled {
			err = c.route(row.Flags, []request{c.request}).err
		}
	}
	if err != "" {
		c.output().Error(string(err))
		return
	}
	c.execute(row, args, c.output())
}

func (c *client) execute(row *command.Command, args [][]byte, reply *resp.Writer) command.Error {
	call := command.Call{Command: row, Args: args, Reply: reply, Store: c.n.db, Node: c}
	row.Run(&call)
	c.n.dirty += int64(call.Dirty)
	if effect := call.Effect(); effect != nil {
		c.n.propagate(effect...)
	}
	c.n.commit()
	return call.Err
}

// apply runs a command from the master or from the append-only file: unchecked, unanswered, and blind
// to expiry. It queues between MULTI and EXEC. It returns the error, if the command gave one.
func (c *client) apply(args [][]byte) command.Error {
	row, err := c.n.table.Find(args)
	if err != "" {
		return err
	}
	return c.execute(row, args, new(resp.Writer))
}

// inTransaction reports whether the client is between MULTI and EXEC.
func (c *client) inTransaction() bool { return false }

// propagate adds a command to what replicas and the AOF get for the command under way.
func (n *Node) propagate(args ...[]byte) {
	n.execution.effects = resp.AppendCommand(n.execution.effects, args...)
}

func (n *Node) commit() {
	effects := n.execution.effects
	if n.execution.effects = effects[:0]; len(effects) > 0 && n.feedsReplicas() {
		n.feedReplicas(effects)
	}
	if len(effects) > 0 && n.feedsAOF() {
		n.feedAOF(effects)
	}
}
