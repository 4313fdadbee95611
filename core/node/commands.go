package node

import (
	"slices"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/config"
	"github.com/slotlab/slotlab/core/node/data"
	"github.com/slotlab/slotlab/core/node/introspect"
	"github.com/slotlab/slotlab/core/node/lua"
)

const (
	// anyTime marks a command that needs no data, so a loading or stale node runs it.
	anyTime    = command.Loading | command.Stale
	adminFlags = command.Admin | command.NoScript | anyTime
)

var commands = command.NewTable(
	data.Commands,
	command.InGroup(command.Generic, migrateCommands),
	command.InGroup(command.Connection, connectionCommands, clientCommands),
	command.InGroup(command.Server, serverCommands, replicationCommands, persistenceCommands, introspect.Commands),
	command.InGroup(command.Transactions, transactionCommands),
	command.InGroup(command.Scripting, lua.Commands),
	command.InGroup(command.Messaging, pubsubCommands),
	command.InGroup(command.Cluster, clusterCommands),
)

// Commands returns every command that a node knows.
func Commands() *command.Table { return commands }

// find is Table.Find under the rename-command directives. It gives a renamed command its own name
// back, which is how replicas and the append-only file know it.
func (n *Node) find(args [][]byte) (*command.Command, command.Error) {
	for _, rename := range n.cfg.RenamedCommands {
		if rename.To != "" && command.Equal(args[0], rename.To) {
			args[0] = []byte(rename.From)
			return n.table.Find(args)
		}
	}
	if n.renamed(args[0]) {
		return new(command.Table).Find(args)
	}
	return n.table.Find(args)
}

func (n *Node) renamed(name []byte) bool {
	return slices.ContainsFunc(n.cfg.RenamedCommands, func(r config.Rename) bool { return command.Equal(name, r.From) })
}

// flagsOf returns the flags that a command is admitted and routed by.
func (c *client) flagsOf(row *command.Command, args [][]byte) command.Flag {
	switch {
	case runsScript(row):
		return c.n.scripts.Flags(row, args)
	case c.executing(row):
		return c.transaction.flags(row.Flags)
	}
	return row.Flags
}

// serve makes a row's Run from a handler that needs its client.
func serve(handler func(*client, *command.Call)) func(*command.Call) {
	return func(call *command.Call) { handler(call.Node.(*client), call) }
}

// acknowledge replies OK unless the call has failed, and reports whether it did.
func acknowledge(call *command.Call) bool {
	if !call.Failed() {
		call.Reply.OK()
	}
	return !call.Failed()
}

func words(args [][]byte) []string {
	list := make([]string, len(args))
	for i, arg := range args {
		list[i] = string(arg)
	}
	return list
}
