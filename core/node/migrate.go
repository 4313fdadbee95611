package node

import "github.com/slotlab/slotlab/core/command"

// migrateState is the connections that MIGRATE keeps.
type migrateState struct{}

// migrateCommands holds MIGRATE, whose handler runs with the node frozen: see freezes.
var migrateCommands []*command.Command

// tickMigrate runs every 100 ms.
func (n *Node) tickMigrate() {}

// migrateSockets is INFO's migrate_cached_sockets.
func (n *Node) migrateSockets() int { return 0 }
