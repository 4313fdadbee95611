package repl

import (
	"fmt"
	"slices"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/node/snapshot"
	"github.com/slotlab/slotlab/core/rng"
	"github.com/slotlab/slotlab/core/trace"
)

// windowBytes is how much of a snapshot may wait for a slow replica before the master stops making more.
const windowBytes = 1 << 20

// transfer is one snapshot on its way to every replica that was waiting when it was taken.
type transfer struct {
	stream *snapshot.Stream
	// mark ends a snapshot that is sent as it is made. Without one, the whole file is made first,
	// because its length must go ahead of it.
	mark  string
	whole []byte
	made  bool
	// progress is when a slice was last made or sent.
	progress clock.Time
}

// silent reports whether the replicas have been sent no part of it yet.
func (t *transfer) silent() bool { return t.mark == "" && !t.made }

func (r *Replication) queueFullSync(p *Replica, reason trace.Reason) {
	r.Stats.FullSyncs++
	p.state = waitingForSnapshot
	if r.backlog == nil {
		r.beginStream()
	}
	started := trace.Event{Kind: trace.SyncStarted, Actor: p.Client.Conn().PeerName(), Peer: r.trace.Actor, Reason: reason}
	switch {
	case r.transfer != nil:
		r.log.Notice("Current BGSAVE has socket target. Waiting for next BGSAVE for SYNC")
	case r.delays(p):
		r.log.Notice("Delay next BGSAVE for diskless SYNC")
		started.Duration = r.cfg.ReplDisklessSyncDelay
	}
	p.cause = r.trace.Emit(started)
	if !r.delays(p) {
		r.considerTransfer()
	}
}

// beginStream takes a new ID, because the offsets under the old one did not count the writes.
func (r *Replication) beginStream() {
	old := r.at.History
	r.adopt(trace.Position{History: rng.ID(r.host.Rand()), Offset: r.at.Offset})
	r.trace.Emit(trace.Event{Kind: trace.HistoryForked, Position: r.at, Text: old})
	r.log.Notice("Replication backlog created, my new replication IDs are '%s' and '%s'", r.at.History, r.previousID())
}

// delays reports whether the master waits for more replicas to share this one's snapshot.
func (r *Replication) delays(p *Replica) bool {
	return p.EOF && r.cfg.ReplDisklessSync && r.cfg.ReplDisklessSyncDelay > 0
}

func (r *Replication) inState(state replicaState) []*Replica {
	return slices.DeleteFunc(slices.Clone(r.replicas), func(p *Replica) bool { return p.state != state })
}

func (r *Replication) considerTransfer() {
	if r.transfer != nil || r.count(func(p *Replica) bool { return p.state == waitingForSnapshot }) == 0 {
		return
	}
	waiting := r.inState(waitingForSnapshot)
	enough := r.cfg.ReplDisklessSyncMaxReplicas > 0 && len(waiting) >= r.cfg.ReplDisklessSyncMaxReplicas
	if enough || slices.ContainsFunc(waiting, func(p *Replica) bool {
		return !r.delays(p) || r.secondsSince(p.asked) >= seconds(r.cfg.ReplDisklessSyncDelay)
	}) {
		r.startTransfer(waiting)
	}
}

func (r *Replication) startTransfer(receivers []*Replica) {
	r.log.Notice("Starting BGSAVE for SYNC with target: replicas sockets")
	t := &transfer{stream: snapshot.Take(r.node.Store(), r.at, r.cfg.RDBKeySaveDelay), progress: r.node.Now()}
	if !slices.ContainsFunc(receivers, func(p *Replica) bool { return !p.EOF }) {
		t.mark = rng.ID(r.host.Rand())
	}
	r.transfer, r.selected = t, false
	for _, p := range receivers {
		if p.state = receivingSnapshot; !p.legacy {
			r.sendInTransfer(p, fmt.Appendf(nil, "+FULLRESYNC %s %d\r\n", r.at.History, r.at.Offset))
		}
		if t.mark != "" {
			r.sendInTransfer(p, []byte("$EOF:"+t.mark+"\r\n"))
		}
	}
}

// sendInTransfer sends what follows from the replica's request, whatever else this step is about.
func (r *Replication) sendInTransfer(p *Replica, data []byte) {
	defer r.trace.Follow(r.trace.Cause())
	r.trace.Follow(p.cause)
	r.send(p, data)
}

// advanceTransfer makes and sends one slice, and returns when the next is due.
func (r *Replication) advanceTransfer() clock.Time {
	t := r.transfer
	if t == nil {
		return clock.Never
	}
	receivers := r.inState(receivingSnapshot)
	switch {
	case len(receivers) == 0:
		r.log.Warning("Diskless rdb transfer, last replica dropped, killing fork child.")
		t.stream.Close()
		r.transfer = nil
		return clock.Never
	case slices.ContainsFunc(receivers, func(p *Replica) bool { return p.Client.Conn().Queued() >= windowBytes }):
		return clock.Never // the connection wakes the node when it has drained
	case t.stream.Due > r.node.Now():
		return t.stream.Due
	}
	slice, last := t.next(r.node.Now())
	for _, p := range receivers {
		if len(slice) > 0 {
			r.sendInTransfer(p, slice)
		}
	}
	if last {
		r.finishTransfer(receivers)
		return clock.Never
	}
	return max(t.stream.Due, r.node.Now())
}

// next returns what may be sent now, which is nothing while a whole file is being made.
func (t *transfer) next(now clock.Time) (slice []byte, last bool) {
	t.progress = now
	if t.made {
		n := min(len(t.whole), windowBytes)
		slice, t.whole = t.whole[:n], t.whole[n:]
		return slice, len(t.whole) == 0
	}
	slice, t.made = t.stream.Next(now)
	switch {
	case t.mark != "" && t.made:
		return append(slice, t.mark...), true
	case t.mark != "":
		return slice, false
	}
	if t.whole = append(t.whole, slice...); !t.made {
		return nil, false
	}
	return fmt.Appendf(nil, "$%d\r\n", len(t.whole)), false
}

func (r *Replication) finishTransfer(receivers []*Replica) {
	r.log.Notice("Background RDB transfer terminated with success")
	for _, p := range receivers {
		if r.transfer.mark == "" {
			r.startStreaming(p)
			continue
		}
		p.state, p.ackedAt = awaitingAck, r.node.Now()
		r.log.Notice("Streamed RDB transfer with replica %s succeeded (socket). Waiting for REPLCONF ACK from replica to enable streaming", p.Name())
	}
	r.transfer = nil
}
