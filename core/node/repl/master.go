package repl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/trace"
)

// Client is a replica's connection as the master's node holds it.
type Client interface {
	Conn() host.Conn[[]byte]
	// LastHeard is when it last sent anything, a keep-alive included.
	LastHeard() clock.Time
	// Limit closes the client if too much waits for it, counting these bytes that are held back.
	Limit(held int)
	// Close ends the connection. Whenever one ends, the node calls Lost.
	Close()
}

// Replica is a client that has said REPLCONF, and may go on to follow this node.
type Replica struct {
	Client Client
	// IP and Port are where it says that it listens.
	IP   string
	Port int
	// EOF says that it can read a snapshot of unknown length, and PSync2 that it can learn a new ID.
	EOF, PSync2 bool

	state replicaState
	// legacy replicas came by SYNC. They get no position, and acknowledge nothing.
	legacy bool
	// asked is when it asked to sync, and cause the event that says so.
	asked clock.Time
	cause trace.ID
	// unsent is the stream since the last step, or since its snapshot.
	unsent         []byte
	acked, fsynced int64
	ackedAt        clock.Time
}

type replicaState int

const (
	introduced replicaState = iota
	waitingForSnapshot
	receivingSnapshot
	// awaitingAck has all of a snapshot that ends in a mark, which must be the last thing that it reads.
	awaitingAck
	streaming
)

// Name is the replica's address as the log gives it.
func (p *Replica) Name() string {
	if p.Port == 0 {
		return p.host() + ":<unknown-replica-port>"
	}
	return client.Address{Host: p.host(), Port: p.Port}.Dialable()
}

func (p *Replica) host() string {
	return cmp.Or(p.IP, p.Client.Conn().Remote().Addr().Unmap().String())
}

func (p *Replica) online() bool { return p.state >= awaitingAck }

// PSync serves a replica that holds this history up to the byte before next. The history "?" is none.
func (r *Replication) PSync(p *Replica, history string, next int64) {
	r.enlist(p)
	at := trace.Position{History: history, Offset: next - 1}
	reason, explanation := r.partialSyncVerdict(p, at)
	if reason == "" {
		r.continueFrom(p, at.Offset)
		return
	}
	r.log.Notice("%s", explanation)
	if history != "?" {
		r.Stats.RefusedPartialSyncs++
	}
	r.queueFullSync(p, reason)
}

// Sync serves the SYNC of tools that only want a snapshot, or to watch the stream.
func (r *Replication) Sync(p *Replica) {
	p.legacy = true
	r.enlist(p)
	r.queueFullSync(p, trace.FirstSync)
}

func (r *Replication) enlist(p *Replica) {
	r.log.Notice("Replica %s asks for synchronization", p.Name())
	p.asked, p.ackedAt, p.fsynced = r.node.Now(), r.node.Now(), -1
	r.replicas = append(r.replicas, p)
}

// partialSyncVerdict returns why a replica at this position needs a snapshot, if it does.
func (r *Replication) partialSyncVerdict(p *Replica, at trace.Position) (reason trace.Reason, explanation string) {
	const refused = "Partial resynchronization not accepted: "
	stranger := trace.OtherHistory
	if at.Offset <= 0 {
		stranger = trace.FirstSync
	}
	switch current := strings.EqualFold(at.History, r.at.History); {
	case at.History == "?":
		return trace.FirstSync, "Full resync requested by replica " + p.Name()
	case !current && (r.fork.History == "" || !strings.EqualFold(at.History, r.fork.History)):
		return stranger, fmt.Sprintf(refused+"Replication ID mismatch (Replica asked for '%.64s', my replication IDs are '%s' and '%s')",
			strings.Trim(resp.Quote(at.History), `"`), r.at.History, r.previousID())
	case !current && at.Offset > r.fork.Offset:
		return trace.OtherHistory, fmt.Sprintf(refused+"Requested offset for second ID was %d, but I can reply up to %d", at.Offset+1, r.fork.Offset+1)
	case at.Offset > r.at.Offset:
		return trace.OtherHistory, fmt.Sprintf("Warning: replica %s tried to PSYNC with an offset that is greater than the master replication offset.", p.Name())
	case r.backlog == nil || at.Offset < r.at.Offset-int64(r.backlog.len()):
		return trace.BacklogOverrun, fmt.Sprintf("Unable to partial resync with replica %s for lack of backlog (Replica request was: %d).", p.Name(), at.Offset+1)
	}
	return "", ""
}

func (r *Replication) previousID() string { return cmp.Or(r.fork.History, strings.Repeat("0", 40)) }

func (r *Replication) continueFrom(p *Replica, offset int64) {
	reply := "+CONTINUE"
	if p.PSync2 {
		reply += " " + r.at.History
	}
	r.send(p, []byte(reply+"\r\n"))
	p.state, p.unsent = streaming, r.backlog.last(int(r.at.Offset-offset))
	r.Stats.PartialSyncs++
	r.log.Notice("Partial resynchronization request from %s accepted. Sending %d bytes of backlog starting from offset %d.", p.Name(), len(p.unsent), offset+1)
}

// Ack takes a replica's word for how far it has applied, and how far fsynced, the stream.
func (r *Replication) Ack(p *Replica, offset, fsynced int64) {
	p.acked, p.fsynced, p.ackedAt = max(p.acked, offset), max(p.fsynced, fsynced), r.node.Now()
	if p.state == awaitingAck {
		r.startStreaming(p)
	}
}

func (r *Replication) startStreaming(p *Replica) {
	p.state, p.ackedAt = streaming, r.node.Now()
	r.log.Notice("Synchronization with replica %s succeeded", p.Name())
}

// Lost says that a replica's connection has ended.
func (r *Replication) Lost(p *Replica) {
	if i := slices.Index(r.replicas, p); i >= 0 {
		r.replicas = slices.Concat(r.replicas[:i], r.replicas[i+1:]) // a copy: loops over the old list go on
		p.state, p.unsent = introduced, nil
		r.log.Notice("Connection with replica %s lost.", p.Name())
	}
}

func (r *Replication) dropReplicas() {
	for _, p := range r.replicas {
		p.Client.Close()
	}
}

// RequestAcks asks the replicas for their offsets, at the end of the step.
func (r *Replication) RequestAcks() { r.wantAcks = true }

// Acked counts the replicas that have applied the stream up to offset.
func (r *Replication) Acked(offset int64) int {
	return r.count(func(p *Replica) bool { return p.online() && p.acked >= offset })
}

// Fsynced counts the replicas whose append-only file is synced up to offset.
func (r *Replication) Fsynced(offset int64) int {
	return r.count(func(p *Replica) bool { return p.online() && p.fsynced >= offset })
}

// Lagging reports whether a replica has yet to acknowledge a part of the stream.
func (r *Replication) Lagging() bool {
	return r.count(func(p *Replica) bool { return !p.legacy && p.acked != r.at.Offset }) > 0
}

// TooFewReplicas reports whether min-replicas-to-write forbids writes.
func (r *Replication) TooFewReplicas() bool {
	return r.demandsReplicas() && !r.IsReplica() && r.goodReplicas() < r.cfg.MinReplicasToWrite
}

func (r *Replication) demandsReplicas() bool {
	return r.cfg.MinReplicasToWrite > 0 && r.cfg.MinReplicasMaxLag > 0
}

func (r *Replication) goodReplicas() int {
	return r.count(func(p *Replica) bool {
		return p.online() && r.secondsSince(p.ackedAt) <= seconds(r.cfg.MinReplicasMaxLag)
	})
}

func (r *Replication) count(counts func(*Replica) bool) (n int) {
	for _, p := range r.replicas {
		if counts(p) {
			n++
		}
	}
	return n
}

func (r *Replication) cronReplicas() {
	if r.maySpeak() && r.crons%seconds(r.cfg.ReplPingReplicaPeriod) == 0 {
		r.say("ping")
	}
	for _, p := range r.replicas {
		switch {
		case p.state == waitingForSnapshot, p.state == receivingSnapshot && r.transfer.silent():
			r.send(p, []byte("\n")) // a keep-alive, outside the stream
		case p.state == receivingSnapshot && p.Client.Conn().Queued() > 0 && r.timedOut(r.transfer.progress):
			r.log.Warning("Disconnecting timedout replica (full sync): %s", p.Name())
			p.Client.Close()
		case p.online() && !p.legacy && r.timedOut(max(p.ackedAt, p.Client.LastHeard())):
			r.log.Warning("Disconnecting timedout replica (streaming sync): %s", p.Name())
			p.Client.Close()
		}
	}
	r.considerTransfer()
}

// maySpeak reports whether the node may put words of its own in the stream. A manual failover waits
// for the replica to reach the paused master's offset, which must not move meanwhile.
func (r *Replication) maySpeak() bool {
	return len(r.replicas) > 0 && !r.IsReplica() && !r.node.Paused()
}

// keptBufferBytes is the most room that an idle replica keeps for its part of the stream.
const keptBufferBytes = 1 << 20

func (r *Replication) settleReplicas() clock.Time {
	if r.wantAcks && r.maySpeak() {
		r.wantAcks = false
		r.say("REPLCONF", "GETACK", "*")
	}
	due := r.advanceTransfer()
	for _, p := range r.replicas {
		if len(p.unsent) == 0 {
			continue
		}
		if p.state == streaming {
			r.send(p, p.unsent)
			if p.unsent = p.unsent[:0]; cap(p.unsent) > keptBufferBytes {
				p.unsent = nil
			}
		}
		p.Client.Limit(len(p.unsent))
	}
	return due
}

func (r *Replication) send(p *Replica, data []byte) {
	r.Stats.BytesOut += int64(len(data))
	p.Client.Conn().Send(data)
}
