// Package node is one Redis server as a state machine: its connections, the checks that a command
// passes, and what follows from a write. A host drives it; see package host.
//
// This package wires parts that stand alone: the keys (store), the commands on them (data, lua), the
// cluster protocol (cluster), replication (repl) and files (persist).
package node

import (
	"errors"
	"fmt"
	"time"

	netclient "github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/cluster"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/config"
	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/node/lua"
	"github.com/slotlab/slotlab/core/node/pubsub"
	"github.com/slotlab/slotlab/core/node/roster"
	"github.com/slotlab/slotlab/core/node/serverlog"
	"github.com/slotlab/slotlab/core/node/slowlog"
	"github.com/slotlab/slotlab/core/node/stats"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/rng"
	"github.com/slotlab/slotlab/core/store"
	"github.com/slotlab/slotlab/core/trace"
)

// Version is the release of Redis that a node answers as.
const Version = "8.8.0"

// hz is how often in a second the node does its rounds, as in Redis.
const (
	hz         = 10
	cronPeriod = time.Second / hz
)

// Node is a host.Machine.
type Node struct {
	host   host.Host
	limits host.Limits
	cfg    *config.Config
	trace  trace.Source
	log    *serverlog.Log
	table  *command.Table
	// db may be replaced, by replaceData.
	db  *store.Store
	now clock.Time
	// env is set while the node is frozen in a command: see freezes.
	env netclient.Env

	runID    string
	started  clock.Time
	nextCron clock.Time
	crons    int
	// stepWork is the work of this step's requests.
	stepWork int
	// dirty counts the changes ever made to the data.
	dirty int64
	// answered counts the commands of clients, without the traffic of replication.
	answered   uint64
	peakMemory int64
	// expiring says that more keys have expired than one step may delete.
	expiring, noActiveExpiry bool
	stopping                 *stopping
	exited                   bool

	clients      roster.Set[*client]
	lastClientID int64
	// unsent are the clients with output for the end of this step, and resumed those that may read on.
	unsent, resumed []*client
	// freezing wait for Host.Freeze.
	freezing []*client
	// unheard takes the replies that nobody gets.
	unheard    resp.Writer
	httpLogged clock.Time

	lookahead lookahead
	execution execution
	parking   parking
	blocking  blocking
	pauses    pauses
	watched   roster.Roster[string, *client]
	trackers  trackers
	monitors  roster.Set[*client]
	broker    pubsub.Broker
	scripts   lua.Engine
	stats     stats.Stats
	slowlog   slowlog.Log

	clusterState
	replicationState
	persistenceState
	migrateState
}

// Warm is generated state that lets a node start as a member of a formed, synced cluster.
type Warm struct {
	Table *cluster.Table
	ID    string
	// ReplicationID is the same for a whole shard.
	ReplicationID string
}

// New starts a node whose ports the host has bound. It runs inside a step, which the host then
// settles. warm is nil for a normal start. An error has been logged, if there is a log.
func New(h host.Host, now clock.Time, cfg *config.Config, warm *Warm) (*Node, error) {
	n := &Node{
		host: h, limits: h.Limits(), cfg: cfg, trace: h.Trace(), table: commands, now: now, started: now,
		db: store.New(&store.Env{Now: now, Rand: h.Rand(), Trace: h.Trace()}), runID: rng.ID(h.Rand()),
		// At a phase of its own, or nodes that start together would tick in step for ever.
		nextCron: now.Add(time.Duration(h.Rand().Int64N(int64(cronPeriod)))),
	}
	n.db.Env.Expired, n.broker.Trace = n.expired, n.trace
	n.configureStore()
	dir, err := h.Disk().Abs(cfg.Dir)
	if err != nil {
		return nil, fmt.Errorf("can't chdir to '%s': %w", cfg.Dir, err)
	}
	cfg.Dir = dir
	if n.log, err = serverlog.Open(h, cfg, n.logStamp); err != nil {
		return nil, err
	}
	if err := n.start(warm); err != nil {
		n.log.Warning("%v", err)
		return nil, err
	}
	return n, nil
}

func (n *Node) start(warm *Warm) error {
	if n.cfg.Port == 0 {
		return errors.New("Configured to not listen anywhere, exiting.") //nolint:staticcheck // Redis's words
	}
	if n.cfg.AlwaysShowLogo {
		n.log.Raw(fmt.Sprintf("slotlab in %s mode, Port: %d, PID: %d", n.mode(), n.cfg.Port, n.host.PID()))
	}
	n.log.Notice("slotlab is starting, as Redis version=%s, pid=%d", Version, n.host.PID())
	n.log.Notice("Running mode=%s, port=%d.", n.mode(), n.cfg.Port)
	n.startReplication(warm)
	if err := n.startCluster(warm); err != nil {
		return err
	}
	n.log.Notice("Server initialized")
	if err := n.startPersistence(); err != nil {
		return err
	}
	n.log.Notice("Ready to accept connections tcp")
	return nil
}

// Begin opens a step.
func (n *Node) Begin(now clock.Time) {
	n.now, n.db.Env.Now = now, now
	n.beginCluster()
}

// Tick does what has come due.
func (n *Node) Tick() {
	n.timeOutParked()
	n.endPauses()
	if n.now >= n.nextCron {
		n.nextCron = n.now.Add(cronPeriod)
		n.cron()
	} else if n.expiring {
		n.expireKeys()
	}
}

func (n *Node) cron() {
	if n.crons++; n.crons%hz == 0 {
		n.tendClients()
		n.notePeakMemory()
		n.stats.Sample()
	}
	n.expireKeys()
	n.makeRoom()
	n.tickCluster()
	n.redirectBlocked()
	n.tickReplication()
	n.tickPersistence()
	n.tickMigrate()
	n.tickShutdown()
}

// Settle ends a step. Replies leave last: by then nodes.conf and the AOF hold what they promise.
func (n *Node) Settle() clock.Time {
	n.resumeClients()
	next := min(n.settleCluster(), n.settlePersistence())
	if e := &n.execution; e.cause != 0 {
		n.trace.Follow(e.cause)
		e.cause = 0
	}
	next = min(next, n.settleReplication())
	n.broadcastInvalidations()
	n.stepWork = 0
	n.sendReplies()
	if len(n.resumed) > 0 || n.expiring {
		return n.now
	}
	return min(next, n.nextCron, n.parking.nextDeadline(), n.pauses.nextDeadline())
}

func (n *Node) mode() string {
	if n.cfg.ClusterEnabled {
		return "cluster"
	}
	return "standalone"
}

func (n *Node) logStamp() (role byte, now clock.Time) {
	if n.isReplica() {
		return 'S', n.now
	}
	return 'M', n.now
}
