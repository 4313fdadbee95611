package rdb

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/store"
)

var (
	errSignature    = errors.New("not an RDB file")
	errChecksum     = errors.New("wrong checksum")
	errDuplicateKey = errors.New("duplicate key")
)

// Loader reads a file into an empty store, from pieces of any size. It loads expired keys too.
type Loader struct {
	store *store.Store
	aux   map[string]string
	// held is the start of a record, which is not worth reading again before missing more bytes have come.
	held    []byte
	missing int
	offset  int64
	crc     uint64
	err     error

	started, done bool
	key           []byte
	expires       int64
	value         partial
}

// NewLoader returns a loader that fills s.
func NewLoader(s *store.Store) *Loader { return &Loader{store: s, aux: map[string]string{}} }

// Done reports whether the file has ended, with the right checksum.
func (l *Loader) Done() bool { return l.done }

// Aux returns a fact about the snapshot, or "".
func (l *Loader) Aux(name string) string { return l.aux[name] }

// Finish returns an error unless the file is complete.
func (l *Loader) Finish() error {
	if l.err == nil && !l.done {
		return fmt.Errorf("offset %d: %w", l.offset+int64(len(l.held)), errShort)
	}
	return l.err
}

// Feed reads the next piece. It uses all of it, unless the file ends sooner or there is an error.
func (l *Loader) Feed(piece []byte) (used int, err error) {
	data := piece
	if len(l.held) > 0 {
		l.held = append(l.held, piece...)
		if l.missing -= len(piece); l.missing > 0 {
			return len(piece), nil
		}
		data = l.held
	}
	rest := l.records(data)
	if l.done || l.err != nil {
		l.held = nil
		return max(0, len(piece)-len(rest)), l.err
	}
	l.held = append(l.held[:0], rest...)
	return len(piece), nil
}

// records reads as many whole records as data holds, and returns the rest.
func (l *Loader) records(data []byte) (rest []byte) {
	in, rest := &input{rest: data}, data
	for !l.done && l.err == nil {
		if l.started && l.value.parts == 0 && len(rest) > 0 && rest[0] == opEOF {
			l.crc, data = checksum(l.crc, data[:len(data)-len(rest)]), rest
			l.end(in)
		} else {
			l.record(in)
		}
		if in.err == errShort {
			l.missing = in.missing
			break
		} else if in.err != nil {
			l.err = fmt.Errorf("offset %d: %w", l.offset, in.err)
		}
		l.offset, rest = l.offset+int64(len(rest)-len(in.rest)), in.rest
	}
	l.crc = checksum(l.crc, data[:len(data)-len(rest)])
	return rest
}

func (l *Loader) end(in *input) {
	want, got := checksum(l.crc, in.take(1)), in.uint(8)
	in.require(got == 0 || got == want, errChecksum) // zero stands for rdbchecksum no
	l.done = in.err == nil
}

// record reads the signature, a part of the current value, or one record. It can be repeated if the
// input runs short.
func (l *Loader) record(in *input) {
	if !l.started {
		l.signature(in)
		return
	}
	if l.value.parts > 0 {
		in.part(&l.value)
		l.keep(in)
		return
	}
	switch op := in.byte(); op {
	case opAux:
		if name, value := in.string(), in.string(); in.err == nil {
			l.aux[string(name)] = string(value)
		}
	case opSelect:
		in.require(in.length() == 0, Unsupported("databases other than 0"))
	case opExpireMillis:
		l.expires = max(1, int64(in.uint(8)))
	case opExpireSeconds:
		l.expires = max(1, 1000*int64(in.uint(4)))
	case opSlotInfo:
		_, _, _ = in.length(), in.length(), in.length()
	case opResize:
		_, _ = in.length(), in.length()
	case opIdle:
		in.length()
	case opFrequency:
		in.byte()
	case opFunction, opModuleAux:
		in.fail(unknownType(op))
	default:
		l.beginKey(in, op)
	}
}

func (l *Loader) signature(in *input) {
	text := string(in.take(9))
	digits := strings.TrimPrefix(strings.TrimPrefix(text, "REDIS"), "VALKEY")
	version, err := strconv.Atoi(digits)
	in.require(err == nil && digits != text, errSignature)
	const firstWithChecksum = 5
	in.require(version >= firstWithChecksum && knownVersion(version), Unsupported("RDB version "+strconv.Itoa(version)))
	l.started = in.err == nil
}

func (l *Loader) beginKey(in *input, kind byte) {
	l.key = append(l.key[:0], in.string()...)
	value := in.beginValue(kind)
	if in.err == nil {
		l.value = value
	}
	l.keep(in)
}

// keep stores the current value once it is whole. Like Redis it leaves out an empty collection.
func (l *Loader) keep(in *input) {
	if in.err == nil && l.value.parts == 0 {
		if l.value.Collection == nil || l.value.Len() > 0 {
			before := l.store.Len()
			l.store.Put(l.key, l.value.Value, l.expires)
			in.require(l.store.Len() > before, errDuplicateKey)
		}
		l.value, l.expires = partial{}, 0
	}
	if in.err != nil && in.err != errShort {
		in.err = fmt.Errorf("key %s: %w", resp.Quote(l.key[:min(len(l.key), 64)]), in.err)
	}
}
