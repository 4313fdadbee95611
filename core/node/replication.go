package node

import (
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/node/repl"
	"github.com/slotlab/slotlab/core/node/slowlog"
	"github.com/slotlab/slotlab/core/store"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

// replicationState is the node's part as a master or a replica.
type replicationState struct {
	repl *repl.Replication
	// waiters are the clients in WAIT and WAITAOF.
	waiters []waiter
}

// replicationClient is what replication keeps about each client.
type replicationClient struct {
	// follower is nil until the client says REPLCONF or asks to sync.
	follower *repl.Replica
}

// startReplication runs first, before the cluster starts and the data is loaded.
func (n *Node) startReplication(warm *Warm) {
	n.repl = repl.New(replNode{n}, n.host, n.cfg, n.log)
	if warm != nil {
		n.repl.Warm(warm.ReplicationID)
	}
	if master := n.cfg.ReplicaOf; master.Host != "" {
		n.repl.Follow(master.Host, master.Port)
	}
}

func (n *Node) tickReplication() { n.repl.Tick() }

// settleReplication ends a step, after settlePersistence and before replies leave. It returns when it
// next wants to run, the regular tick aside.
func (n *Node) settleReplication() clock.Time {
	n.answerWaiters()
	return n.repl.Settle()
}

// replicationClientClosed runs once for every client that ends.
func (n *Node) replicationClientClosed(c *client) {
	if c.master {
		n.repl.MasterKilled()
	} else if c.replica {
		n.repl.Lost(c.follower)
	}
}

func (n *Node) isReplica() bool { return n.repl != nil && n.repl.IsReplica() }

// stale reports whether this is a replica that has lost its master and may not serve stale data.
func (n *Node) stale() bool {
	return !n.cfg.ReplicaServeStaleData && n.repl.IsReplica() && !n.repl.LinkUp()
}

// replicationRefusal is why a client may not write now, if it may not.
func (n *Node) replicationRefusal() command.Error {
	switch {
	case n.repl.TooFewReplicas():
		return "NOREPLICAS Not enough good replicas to write."
	case n.repl.IsReplica() && n.cfg.ReplicaReadOnly:
		return command.ErrReadOnly
	}
	return ""
}

// feedsReplicas reports whether this node's own writes move its offset.
func (n *Node) feedsReplicas() bool { return !n.repl.IsReplica() && (n.repl.Shared() || n.feedsAOF()) }

// feedReplicas takes one command, or one MULTI ... EXEC, in RESP. The bytes are valid only during the call.
func (n *Node) feedReplicas(commands []byte) { n.repl.Feed(commands) }

// position is where the node stands in its history of writes.
func (n *Node) position() trace.Position { return n.repl.Position() }

// requestAcks asks the replicas for their offsets, and replicasLag reports whether one is behind.
// SHUTDOWN waits for them.
func (n *Node) requestAcks()      { n.repl.RequestAcks() }
func (n *Node) replicasLag() bool { return n.repl.Lagging() }

func (n *Node) infoReplication(r *report) { n.repl.Info(r.line) }

func (n *Node) infoReplicationStats(r *report) {
	stats := &n.repl.Stats
	r.line("total_net_repl_input_bytes:%d", stats.BytesIn)
	r.line("total_net_repl_output_bytes:%d", stats.BytesOut)
	r.line("sync_full:%d", stats.FullSyncs)
	r.line("sync_partial_ok:%d", stats.PartialSyncs)
	r.line("sync_partial_err:%d", stats.RefusedPartialSyncs)
}

func (n *Node) resetReplicationStats() { n.repl.Stats = repl.Stats{} }

// viewReplication runs after viewCluster.
func (n *Node) viewReplication(v *view.Node) {
	if v.LinkUp = n.repl.LinkUp(); v.Standalone && n.repl.IsReplica() {
		v.Master = n.repl.Master().Dialable()
	}
}

// replNode is the node as package repl sees it.
type replNode struct{ n *Node }

func (r replNode) Now() clock.Time        { return r.n.now }
func (r replNode) Store() *store.Store    { return r.n.db }
func (r replNode) Demoted()               { r.n.unblockAll() }
func (r replNode) Paused() bool           { return r.n.paused() }
func (r replNode) Durable() (int64, bool) { return r.n.files.Durable() }

func (r replNode) Replace(db *store.Store) {
	r.n.replaceData(db)
	r.n.files.Replaced()
}

func (r replNode) Attach(conn host.Conn[[]byte]) repl.Session {
	c := r.n.newClient(conn)
	c.master = true
	return replClient{c}
}

// replClient is a client as package repl sees it: the link to the master, or a replica. It also
// replays the append-only file.
type replClient struct{ c *client }

func (r replClient) Apply(args [][]byte) command.Error { return r.c.apply(args) }
func (r replClient) InTransaction() bool               { return r.c.inTransaction() }
func (r replClient) Heard()                            { r.c.lastInteraction = r.c.n.now }
func (r replClient) LastHeard() clock.Time             { return r.c.lastInteraction }
func (r replClient) Conn() host.Conn[[]byte]           { return r.c.conn }
func (r replClient) Limit(held int)                    { r.c.enforceOutputLimit(held) }
func (r replClient) Close()                            { r.c.close() }

func (r replClient) Describe(args [][]byte) *trace.Command {
	row, err := r.c.n.table.Find(args)
	return &trace.Command{Args: slowlog.Abridge(args), Write: err == "" && row.Is(command.Write)}
}
