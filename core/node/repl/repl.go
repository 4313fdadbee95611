// Package repl is Redis's replication, on both sides: the stream of writes, its backlog, and PSYNC.
//
// A node's data is a position in a history: a replication ID, and the number of bytes of that
// history's stream which it has applied. Two nodes at one position hold the same data, so a replica
// that names a position which the master's backlog reaches needs only the bytes after it.
package repl

import (
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/config"
	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/node/serverlog"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/rng"
	"github.com/slotlab/slotlab/core/store"
	"github.com/slotlab/slotlab/core/trace"
)

// Node is what replication needs of the node that it serves.
type Node interface {
	Now() clock.Time
	Store() *store.Store
	// Replace puts the data of a full sync in place of the node's own.
	Replace(*store.Store)
	// Demoted says that a master has become a replica.
	Demoted()
	// Paused reports whether the offset must stand still.
	Paused() bool
	// Durable returns the offset up to which the append-only file is synced, if there is one.
	Durable() (offset int64, ok bool)
	// Attach makes the link to the master one of the node's clients. If the node ends that client,
	// it calls MasterKilled.
	Attach(host.Conn[[]byte]) Session
}

// Session is the client that runs the master's commands.
type Session interface {
	Apply(args [][]byte) command.Error
	InTransaction() bool
	// Describe returns a command as the trace shows it.
	Describe(args [][]byte) *trace.Command
	// Heard notes that bytes have come.
	Heard()
	Close()
}

// WarmOffset is where a generated shard starts: after one PING, since a replica at zero counts as loading.
const WarmOffset = 14

// Replication is one node's side of it, as a master, a replica, or a replica with replicas of its own.
type Replication struct {
	Stats Stats

	node  Node
	host  host.Host
	cfg   *config.Config
	log   *serverlog.Log
	trace trace.Source

	at trace.Position
	// fork is the last position that the current history shares with the one before it.
	fork trace.Position
	// backlog is nil until the node has shared a history with another.
	backlog *backlog
	// selected says that the stream has named its database since a replica last joined.
	selected bool

	replicas []*Replica
	transfer *transfer
	wantAcks bool

	upstream
	nextCron clock.Time
	crons    int64
}

// Stats are INFO's counters.
type Stats struct {
	FullSyncs, PartialSyncs, RefusedPartialSyncs int64
	BytesIn, BytesOut                            int64
}

// New returns a master at the start of a history of its own.
func New(node Node, h host.Host, cfg *config.Config, log *serverlog.Log) *Replication {
	return &Replication{node: node, host: h, cfg: cfg, log: log, trace: h.Trace(), at: trace.Position{History: rng.ID(h.Rand())}}
}

// Warm puts a new node where the rest of its generated shard stands, as if they had just synced.
func (r *Replication) Warm(history string) {
	r.adopt(trace.Position{History: history, Offset: WarmOffset})
	r.lastContact = r.node.Now()
}

// Loaded says that the data now is that of a file, which stood at this position if it has a history.
// A master goes on under a new ID, since its replicas may hold writes that the file lacks.
func (r *Replication) Loaded(at trace.Position) {
	if at.History == "" {
		r.at, r.backlog = trace.Position{History: rng.ID(r.host.Rand())}, nil
		return
	}
	if r.adopt(at); !r.IsReplica() {
		r.forkHistory()
	}
}

// Position returns where the node's data stands.
func (r *Replication) Position() trace.Position { return r.at }

// Shared reports whether the node has a stream: it has or had a replica or a master.
func (r *Replication) Shared() bool { return r.backlog != nil }

// adopt starts afresh at a position in someone else's history.
func (r *Replication) adopt(at trace.Position) {
	r.at, r.fork, r.backlog = at, trace.Position{}, &backlog{}
}

// rename continues the current history under another ID. Replicas reconnect to learn it.
func (r *Replication) rename(history string) {
	r.fork, r.at.History = r.at, history
	r.dropReplicas()
}

func (r *Replication) forkHistory() {
	r.rename(rng.ID(r.host.Rand()))
	r.selected = false
	r.trace.Emit(trace.Event{Kind: trace.HistoryForked, Position: r.at, Text: r.fork.History})
}

// Disown gives the node an ID that nobody shares, so that its next sync with anyone is a full one.
func (r *Replication) Disown() {
	r.forkHistory()
	r.fork = trace.Position{}
}

// Feed adds a master's own commands to its stream.
func (r *Replication) Feed(commands []byte) {
	if r.backlog == nil {
		r.at.Offset++ // there is no stream yet, but WAITAOF must tell one write from the next
		return
	}
	if !r.selected {
		r.selected = true
		r.say("SELECT", "0")
	}
	r.extend(commands)
}

func (r *Replication) say(args ...string) { r.extend(resp.AppendCommand(nil, args...)) }

// extend adds bytes to the stream. The replicas get them at the end of the step.
func (r *Replication) extend(stream []byte) {
	r.at.Offset += int64(len(stream))
	r.backlog.add(stream, int(r.cfg.ReplBacklogSize))
	for _, replica := range r.replicas {
		if replica.state != waitingForSnapshot {
			replica.unsent = append(replica.unsent, stream...)
		}
	}
}

// Tick must be called at least ten times a second.
func (r *Replication) Tick() {
	if now := r.node.Now(); now >= r.nextCron {
		r.nextCron, r.crons = now.Add(time.Second-time.Second/20), r.crons+1
		r.cronUpstream()
		r.cronReplicas()
	}
}

// Settle ends a step, once its writes are in the append-only file. It returns when it has more to do.
func (r *Replication) Settle() clock.Time {
	if r.link != nil {
		r.link.acknowledge()
	}
	return min(r.settleReplicas(), r.upstreamDue())
}

// secondsSince counts as Redis does, in whole seconds of the calendar.
func (r *Replication) secondsSince(t clock.Time) int64 { return r.node.Now().Unix() - t.Unix() }

func (r *Replication) timedOut(last clock.Time) bool {
	return r.secondsSince(last) > seconds(r.cfg.ReplTimeout)
}

func seconds(d time.Duration) int64 { return int64(d / time.Second) }
