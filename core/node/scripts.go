package node

import (
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/config"
	"github.com/slotlab/slotlab/core/node/lua"
	"github.com/slotlab/slotlab/core/resp"
)

// A client is the node as its scripts see it.
var _ lua.Host = (*client)(nil)

func runsScript(row *command.Command) bool {
	return row.Is(command.SkipMonitor) && row.Group == command.Scripting
}

// inScript reports whether the command that has just run, or is about to, was called by a script.
func (c *client) inScript() bool {
	e := &c.n.execution
	return e.depth > 0 && runsScript(e.calls[e.depth-1].Command)
}

func (c *client) Scripts() *lua.Engine  { return &c.n.scripts }
func (c *client) Table() *command.Table { return c.n.table }
func (c *client) OutOfMemory() bool     { return !c.obeyed() && c.n.overMemory() }
func (c *client) Stale() bool           { return !c.obeyed() && c.n.stale() }

func (c *client) Route(row *command.Command, args [][]byte) command.Error {
	if !c.Clustered() || c.obeyed() {
		return ""
	}
	e := &c.n.execution
	e.scriptKeys = row.Keys.Positions(e.scriptKeys[:0], args)
	return c.routeRequest(&request{row, row.Flags, args, e.scriptKeys}).err
}

func (c *client) Execute(row *command.Command, args [][]byte, reply *resp.Writer, replicate bool) {
	if c.n.renamed(args[0]) {
		reply.Error("ERR Unknown Redis command called from script")
		return
	}
	c.execute(row, args, reply, replicate)
}

func (c *client) Log(level int, text string) { c.n.log.Printf(config.LogLevel(level), "%s", text) }
