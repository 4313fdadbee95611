package node

import (
	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/view"
)

// clusterState is the node's part in the cluster. The methods here are also called without cluster-enabled.
type clusterState struct{}

// clusterCommands are CLUSTER, ASKING, READONLY and READWRITE.
var clusterCommands []*command.Command

// clusterDebugCommands are subcommands of DEBUG, named as "debug|clusterlink".
var clusterDebugCommands []*command.Command

// startCluster runs after startReplication, and before the data is loaded.
func (n *Node) startCluster(*Warm) error { return nil }

// beginCluster opens a step, at n.now.
func (n *Node) beginCluster() {}

// AcceptBus announces a peer's link.
func (n *Node) AcceptBus(host.Conn[*bus.Message]) host.Handler[*bus.Message] { return nil }

// tickCluster runs every 100 ms.
func (n *Node) tickCluster() {}

// settleCluster ends a step, and returns when it next wants to run, the regular tick aside.
func (n *Node) settleCluster() clock.Time { return clock.Never }

// configureCluster runs after each CONFIG SET.
func (n *Node) configureCluster() {}

// stopCluster runs just before the process exits.
func (n *Node) stopCluster() {}

// resetClusterStats is a part of CONFIG RESETSTAT.
func (n *Node) resetClusterStats() {}

// broadcastPublish hands a message to the other nodes, or to those of the shard. The bytes are valid
// only during the call.
func (n *Node) broadcastPublish(channel, message []byte, sharded bool) {}

// clusterLinks returns INFO's cluster_connections and mem_cluster_links.
func (n *Node) clusterLinks() (connections, bytes int) { return 0, 0 }

// viewCluster fills in what the node believes about itself and its peers.
func (n *Node) viewCluster(*view.Node) {}

// Table returns what the node believes about the whole cluster.
func (n *Node) Table() []view.Peer { return nil }
