package repl

import (
	"errors"
	"strings"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/rdb"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/store"
	"github.com/slotlab/slotlab/core/trace"
)

// slowSliceBytes is how much of a snapshot is read between two pauses under key-load-delay.
const slowSliceBytes = 1024

// load is a snapshot that is coming in. It fills a store of its own as the bytes arrive, so a transfer
// that fails leaves the old data, and the position that goes with it, as they were.
type load struct {
	at     trace.Position
	db     *store.Store
	loader *rdb.Loader
	// The file is followed by mark, or else has this many bytes left.
	mark string
	left int64
	// due is when reading goes on, while key-load-delay holds it up.
	due clock.Time
}

func (l *link) expectSnapshot(at trace.Position) {
	l.r.log.Notice("Full resync from master: %s:%d", at.History, at.Offset)
	db := store.New(l.r.node.Store().Env)
	l.load = &load{at: at, db: db, loader: rdb.NewLoader(db)}
	l.expected = append(l.expected, l.onSnapshotHeader)
}

func (l *link) onSnapshotHeader(line string) {
	mark, marked := strings.CutPrefix(line, "$EOF:")
	switch size, sized := resp.ParseInt(line[1:]); {
	case marked && len(mark) == 40:
		l.load.mark = mark
		l.r.log.Notice("MASTER <-> REPLICA sync: receiving streamed RDB from master with EOF to parser")
	case line[0] == '$' && sized && size > 0:
		l.load.left = size
		l.r.log.Notice("MASTER <-> REPLICA sync: receiving %d bytes from master to parser", size)
	case line[0] == '-':
		l.r.giveUp("MASTER aborted replication with an error: %s", line[1:])
	default:
		l.r.giveUp("Bad protocol from MASTER, the first byte is not '$' (we received '%s'), are you sure the host and port are right?", line)
	}
}

func (l *link) readSnapshot(data []byte) (used int) {
	d, now := l.load, l.r.node.Now()
	if d.due > now {
		return 0
	}
	used, whole, err := d.read(data, now, l.r.cfg.KeyLoadDelay)
	switch {
	case err != nil:
		l.failLoad(err)
	case whole:
		l.finishLoad()
	}
	return used
}

var errFraming = errors.New("the snapshot does not end where the master says")

func (d *load) read(data []byte, now clock.Time, keyDelay time.Duration) (used int, whole bool, err error) {
	if d.due = 0; !d.loader.Done() {
		piece, before := data, d.db.Len()
		if keyDelay > 0 {
			piece = data[:min(len(data), slowSliceBytes)]
		}
		used, err = d.loader.Feed(piece)
		if d.left -= int64(used); keyDelay > 0 && used < len(data) && !d.loader.Done() {
			d.due = now.Add(keyDelay * time.Duration(d.db.Len()-before))
		}
	}
	rest := data[used:]
	switch {
	case err != nil || !d.loader.Done() || len(rest) < len(d.mark):
		return used, false, err
	case d.mark == "" && d.left != 0 || string(rest[:len(d.mark)]) != d.mark:
		return used, false, errFraming
	}
	return used + len(d.mark), true, nil
}

func (l *link) failLoad(err error) {
	l.r.refusal = err.Error()
	l.r.trace.Emit(trace.Event{Kind: trace.MasterLost, Peer: l.conn.PeerName(), Reason: trace.MasterUnintelligible, Text: err.Error(), Position: l.r.at})
	l.r.giveUp("Failed trying to load the MASTER synchronization DB from socket: %v", err)
}

func (l *link) finishLoad() {
	r, d := l.r, l.load
	r.log.Notice("Discarding previously cached master state.")
	r.log.Notice("MASTER <-> REPLICA sync: Loading DB in memory")
	r.log.Notice("MASTER <-> REPLICA sync: Flushing old data")
	r.log.Notice("Done loading RDB, keys loaded: %d, keys expired: 0.", d.db.Len())
	l.load = nil
	r.dropReplicas()
	r.adopt(d.at)
	r.node.Replace(d.db)
	r.log.Notice("MASTER <-> REPLICA sync: Finished with success")
	r.trace.Lead(trace.Event{Kind: trace.Synced, Peer: l.conn.PeerName(), Count: d.db.Len(), Position: r.at})
	l.startStream()
}
