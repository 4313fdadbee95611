// Package lua runs scripts: EVAL, SCRIPT, and FUNCTION for the empty library.
package lua

import (
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/resp"
)

// Host is the node as one client's scripts see it. The Node of a Call to these commands must be one.
type Host interface {
	command.Node
	// Scripts returns the node's engine.
	Scripts() *Engine
	// Table returns all commands.
	Table() *command.Table
	// RefuseWrite returns the error that a write would get now (READONLY, MISCONF, NOREPLICAS), if any.
	RefuseWrite() command.Error
	// OutOfMemory reports whether a DenyOOM command would be refused.
	OutOfMemory() bool
	// Stale reports whether this is a replica that has lost its master and may not serve stale data.
	Stale() bool
	// Route returns the error that the cluster would give this client for a command (MOVED, ASK,
	// CROSSSLOT, TRYAGAIN, CLUSTERDOWN), if any.
	Route(row *command.Command, args [][]byte) command.Error
	// Execute runs a command that has passed every check, as a part of the script: it cannot block, it
	// is counted and monitored, and its effect joins the script's transaction if replicate is set.
	Execute(row *command.Command, args [][]byte, reply *resp.Writer, replicate bool)
	// Log writes to the node's log, at a level from 0 (debug) to 3 (warning).
	Log(level int, text string)
}
