// Package snapshot stands in for Redis's fork: it turns the keys of one moment into an RDB file, in
// slices small enough to make between two steps.
package snapshot

import (
	"strconv"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/rdb"
	"github.com/slotlab/slotlab/core/store"
	"github.com/slotlab/slotlab/core/trace"
)

// sliceBytes takes well under a millisecond to make.
const sliceBytes = 128 << 10

// Stream is a file that is being made.
type Stream struct {
	// Due is when the next slice may be made.
	Due clock.Time

	writer   *rdb.Writer
	keyDelay time.Duration
	slice    []byte
	trace    trace.Source
}

// Take starts a file of db as it is now, which stands at this position if that has a history. With a
// keyDelay (rdb-key-save-delay) each slice is one key or member, and is followed by that pause.
func Take(db *store.Store, at trace.Position, keyDelay time.Duration) *Stream {
	aux := []rdb.Aux{{Name: "ctime", Value: strconv.FormatInt(db.Env.Now.Unix(), 10)}}
	if at.History != "" {
		aux = append(aux, rdb.Aux{Name: "repl-stream-db", Value: "0"}, rdb.Aux{Name: "repl-id", Value: at.History},
			rdb.Aux{Name: "repl-offset", Value: strconv.FormatInt(at.Offset, 10)})
	}
	return &Stream{Due: db.Env.Now, writer: rdb.NewWriter(db.Snapshot(), aux...), keyDelay: keyDelay, trace: db.Env.Trace}
}

// Next returns the next slice, which is valid until the next call, and whether it is the last.
func (s *Stream) Next(now clock.Time) (slice []byte, last bool) {
	budget := sliceBytes
	if s.keyDelay > 0 {
		budget = 1
	}
	s.slice, last = s.writer.Append(s.slice[:0], budget)
	s.trace.Work(len(s.slice) / 4)
	s.Due = now.Add(s.keyDelay)
	return s.slice, last
}

// Close gives up an unfinished file.
func (s *Stream) Close() { s.writer.Close() }

// Position returns where a loaded file stands. It has no history if the file does not say.
func Position(l *rdb.Loader) trace.Position {
	offset, err := strconv.ParseInt(l.Aux("repl-offset"), 10, 64)
	if id := l.Aux("repl-id"); err == nil && offset >= 0 && len(id) == 40 {
		return trace.Position{History: id, Offset: offset}
	}
	return trace.Position{}
}
