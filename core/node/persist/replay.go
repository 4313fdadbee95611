package persist

import (
	"bytes"
	"errors"
	"fmt"
	"math"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/rdb"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/store"
)

// Replayer runs the commands of an AOF.
type Replayer interface {
	Apply(args [][]byte) command.Error
	InTransaction() bool
}

var (
	errTorn   = errors.New("unexpected end of file")
	errFormat = errors.New("bad file format: make a backup, then use redis-check-aof --fix")
)

// replay reads one part of an AOF, in pieces: a snapshot, commands, or the one and then the other.
type replay struct {
	db       *store.Store
	replayer Replayer
	loader   *rdb.Loader
	parser   resp.RequestParser
	// held is what has been read from offset on, and whole the offset after the last complete change.
	held          []byte
	offset, whole int64
}

func newReplay(db *store.Store, replayer Replayer) *replay {
	return &replay{db: db, replayer: replayer, parser: resp.RequestParser{MaxBulk: math.MaxInt32}}
}

func (r *replay) feed(piece []byte) error {
	if r.offset == 0 && len(r.held) == 0 && len(piece) > 0 && piece[0] != '*' && piece[0] != '#' {
		r.loader = rdb.NewLoader(r.db)
	}
	if r.loader != nil && !r.loader.Done() {
		used, err := r.loader.Feed(piece)
		if err != nil {
			return err
		}
		piece, r.offset = piece[used:], r.offset+int64(used)
		r.whole = r.offset
	}
	r.held = append(r.held, piece...)
	for len(r.held) > 0 {
		size, err := r.next()
		if size == 0 || err != nil {
			return r.located(err)
		}
		if r.held, r.offset = r.held[size:], r.offset+int64(size); !r.replayer.InTransaction() {
			r.whole = r.offset
		}
	}
	return nil
}

// next runs one command and returns its size, which is zero if it is not all there yet.
func (r *replay) next() (size int, err error) {
	if r.held[0] == '#' { // an annotation, such as a timestamp
		return bytes.IndexByte(r.held, '\n') + 1, nil
	}
	if r.held[0] != '*' {
		return 0, errFormat
	}
	args, size, err := r.parser.Parse(r.held)
	switch {
	case size == 0 && err == nil:
		return 0, nil
	case len(args) == 0 || !bytes.HasSuffix(r.held[:size], []byte("\r\n")):
		return 0, errFormat
	}
	if failure := r.replayer.Apply(args); failure != "" {
		return 0, fmt.Errorf("%s gave %s", resp.Quote(command.Excerpt(args[0], 64)), failure)
	}
	return size, nil
}

func (r *replay) finish() error {
	switch {
	case r.loader != nil && !r.loader.Done():
		return r.loader.Finish()
	case endsInCommand(r.held):
		return r.located(errFormat)
	case r.whole < r.offset+int64(len(r.held)):
		return r.located(errTorn)
	}
	return nil
}

// endsInCommand tells a damaged length, which swallows the good commands after it, from a torn write.
func endsInCommand(unfinished []byte) bool {
	start := bytes.LastIndex(unfinished, []byte("\r\n*"))
	if start < 0 {
		return false
	}
	args, size, _ := new(resp.RequestParser).Parse(unfinished[start+2:])
	return len(args) > 0 && start+2+size == len(unfinished)
}

func (r *replay) located(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("offset %d: %w", r.offset, err)
}
