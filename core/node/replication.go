package node

import (
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

// replicationState is the node's part as a master or a replica.
type replicationState struct{}

// replicationClient is what replication keeps about each client.
type replicationClient struct{}

// replicationCommands are PSYNC, REPLCONF, REPLICAOF, ROLE, WAIT and their like.
var replicationCommands []*command.Command

// replicationDebugCommands are subcommands of DEBUG, named as "debug|change-repl-id".
var replicationDebugCommands []*command.Command

// startReplication runs first, before the cluster starts and the data is loaded.
func (n *Node) startReplication(*Warm) {}

// tickReplication runs every 100 ms.
func (n *Node) tickReplication() {}

// settleReplication ends a step, after settlePersistence and before replies leave. It returns when it
// next wants to run, the regular tick aside.
func (n *Node) settleReplication() clock.Time { return clock.Never }

// configureReplication runs after each CONFIG SET.
func (n *Node) configureReplication() {}

// replicationClientClosed runs once for every client that ends.
func (n *Node) replicationClientClosed(*client) {}

// replicationClientDrained says that a client's connection has sent all that was queued.
func (n *Node) replicationClientDrained(*client) {}

func (n *Node) isReplica() bool { return false }

// stale reports whether this is a replica that has lost its master and may not serve stale data.
func (n *Node) stale() bool { return false }

// replicationRefusal is why a client may not write now (NOREPLICAS, READONLY), if it may not.
func (n *Node) replicationRefusal() command.Error { return "" }

// feedsReplicas reports whether this node's own writes go into a replication stream.
func (n *Node) feedsReplicas() bool { return false }

// feedReplicas takes one command, or one MULTI ... EXEC, in RESP. The bytes are valid only during the call.
func (n *Node) feedReplicas([]byte) {}

// position is where the node stands in its history of writes.
func (n *Node) position() trace.Position { return trace.Position{} }

// requestAcks asks the replicas for their offsets, and replicasLag reports whether one is behind.
// SHUTDOWN waits for them.
func (n *Node) requestAcks()      {}
func (n *Node) replicasLag() bool { return false }

// infoReplication writes INFO's section of that name, and infoReplicationStats its lines under Stats.
func (n *Node) infoReplication(*report)      {}
func (n *Node) infoReplicationStats(*report) {}

// resetReplicationStats is a part of CONFIG RESETSTAT.
func (n *Node) resetReplicationStats() {}

// viewReplication runs after viewCluster. It fills in LinkUp, and a standalone node's Master.
func (n *Node) viewReplication(*view.Node) {}
