package node

import (
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/config"
)

// persistenceState is the node's snapshot and append-only file.
type persistenceState struct{}

// persistenceCommands are SAVE, BGSAVE, BGREWRITEAOF and LASTSAVE.
var persistenceCommands []*command.Command

// persistenceDebugCommands are subcommands of DEBUG, named as "debug|reload".
var persistenceDebugCommands []*command.Command

// startPersistence loads the data. It runs last, when the node's role is known.
func (n *Node) startPersistence(*Warm) error { return nil }

// tickPersistence runs every 100 ms.
func (n *Node) tickPersistence() {}

// settlePersistence ends a step, before anything is sent to replicas or clients. It returns when it
// next wants to run, the regular tick aside.
func (n *Node) settlePersistence() clock.Time { return clock.Never }

// configurePersistence runs after each CONFIG SET.
func (n *Node) configurePersistence() {}

// stopPersistence saves what SHUTDOWN must save. An error keeps the node running, unless it is forced.
func (n *Node) stopPersistence(config.ShutdownFlags) error { return nil }

// flushedAll runs after FLUSHALL, which also empties the snapshot on disk.
func (n *Node) flushedAll() {}

// loading reports whether clients get -LOADING.
func (n *Node) loading() bool { return false }

// diskError is the MISCONF that writes and PING get while saving fails, if it does.
func (n *Node) diskError() command.Error { return "" }

// feedsAOF reports whether writes, those from a master included, go into the append-only file.
func (n *Node) feedsAOF() bool { return false }

// feedAOF takes one command, or one MULTI ... EXEC, in RESP. The bytes are valid only during the call.
func (n *Node) feedAOF([]byte) {}

// infoPersistence writes INFO's section of that name.
func (n *Node) infoPersistence(*report) {}

// durableOffset returns the offset up to which the append-only file is synced, if there is one.
func (n *Node) durableOffset() (int64, bool) { return 0, false }

// dataReplaced runs after a full sync.
func (n *Node) dataReplaced() {}
