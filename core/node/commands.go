package node

import "github.com/slotlab/slotlab/core/command"

var commands = command.NewTable(
	clusterCommands, replicationCommands, persistenceCommands, migrateCommands,
)

// Commands returns every command that a node knows.
func Commands() *command.Table { return commands }

// serve makes a row's Run from a handler that needs its client.
func serve(handler func(*client, *command.Call)) func(*command.Call) {
	return func(call *command.Call) { handler(call.Node.(*client), call) }
}
