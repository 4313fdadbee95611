// Package store holds a node's keys: their values, slots, expiry and use.
//
// Entries lie side by side in pages, and a deleted one is replaced by the last. That order depends
// only on the commands that were run, which makes iteration and sampling deterministic and cheap. A
// hash index, a list per slot and a heap of deadlines refer to entries by position, so the garbage
// collector has little to follow.
package store

import (
	"cmp"
	"math"
	"math/rand/v2"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
)

// Env is what a store needs from its node, which keeps it current. A store that is being loaded may
// share it with the one that it will replace.
type Env struct {
	Now    clock.Time
	Rand   *rand.Rand
	Expiry ExpiryMode
	// LFU counts uses instead of noting the last. The other two are the settings of the same names.
	LFU                        bool
	LFULogFactor, LFUDecayTime int
	// NoTouch leaves the record of use alone, for CLIENT NO-TOUCH.
	NoTouch bool
	// Expired, if set, is told of each key that was deleted because its time had come.
	Expired func(key []byte)
	// Hits and Misses count the lookups of reading commands.
	Hits, Misses int64
	// Work counts the steps of the request under way, and MaxWork, if set, bounds them: see host.Limits.
	Work, MaxWork int
	// Trace is told of long work while that goes on, wherever the store can be read.
	Trace trace.Source
}

// WorkLeft is negative once the request has done too much.
func (e *Env) WorkLeft() int { return cmp.Or(e.MaxWork, math.MaxInt) - e.Work }

// Store is one database. An *Entry that it returns is valid until the next call that may add or
// delete a key, which includes a lookup. A Collection stays valid.
type Store struct {
	Env *Env

	pages     []*page
	len       int
	index     index
	slots     slotLists
	deadlines []deadline
	bytes     int
	// A page or value from an earlier generation may be shared with an open snapshot.
	generation uint32
	snapshots  int
	// prefetched only keeps the compiler from dropping the loads of Prefetch.
	prefetched uint32
}

const pageSize = 64

type page struct {
	entries    [pageSize]Entry
	generation uint32
}

// New returns an empty store.
func New(env *Env) *Store { return &Store{Env: env} }

// Len returns the number of keys, including expired ones that have not been deleted yet.
func (s *Store) Len() int { return s.len }

// Bytes estimates the memory that all keys and values take.
func (s *Store) Bytes() int { return s.bytes }

// Flush deletes every key. Open snapshots keep theirs.
func (s *Store) Flush() { *s = Store{Env: s.Env, generation: s.generation, snapshots: s.snapshots} }

// Peek returns a key's entry or nil, without counting that as a use. The value must not be changed.
func (s *Store) Peek(key []byte) *Entry {
	_, e := s.live(key)
	return e
}

// Read is Peek that counts as a use.
func (s *Store) Read(key []byte) *Entry {
	_, e := s.live(key)
	if e != nil {
		s.touch(e)
	}
	return e
}

// Edit is Read for a caller that may change the collection, or pass the entry to Resize.
func (s *Store) Edit(key []byte) *Entry {
	at, e := s.live(key)
	if e == nil {
		return nil
	}
	if s.shared(e.generation) {
		e = s.writable(at)
		e.unshare(s.generation)
	}
	s.touch(e)
	return e
}

// Has reports whether a key is stored, even if it has expired. It has no side effect.
func (s *Store) Has(key []byte) bool {
	_, e := s.find(key, hashBytes(key))
	return e != nil
}

// SetString stores a copy of value, and drops the key's expiry unless keepTTL. It returns the type that the key had.
func (s *Store) SetString(key, value []byte, keepTTL bool) (was Type) {
	e, was := s.vacate(key, len(value), keepTTL)
	e.data = append(e.data, value...)
	s.bytes += len(value)
	return was
}

// SetCollection stores c, which must not be in a store, without expiry. It returns the type that the key had.
func (s *Store) SetCollection(key []byte, c Collection) (was Type) {
	e, was := s.vacate(key, 0, false)
	e.collection = c
	c.account().attach(&s.bytes)
	return was
}

// Resize gives a string that came from Edit a greater length, padded with zeros, and returns it to be written in.
func (s *Store) Resize(e *Entry, size int) []byte {
	if more := size - len(e.Text()); more > 0 {
		e.data = append(e.data, make([]byte, more)...)
		s.bytes += more
	}
	return e.Text()
}

// Delete removes a key, and reports whether there was one that had not expired.
func (s *Store) Delete(key []byte) bool {
	at, e := s.live(key)
	if e != nil {
		s.remove(at)
	}
	return e != nil
}

// Rename moves a key's value, expiry and record of use to another key. The first must exist.
func (s *Store) Rename(from, to []byte) (was Type) {
	old := *s.Edit(from)
	s.Delete(from)
	was = s.Put(to, old.Value(), old.expires)
	if e := s.Peek(to); e != nil {
		e.use = old.use
	}
	return was
}

// Put stores a value of any type, which expires at this Unix millisecond unless that is zero.
func (s *Store) Put(key []byte, v Value, expires int64) (was Type) {
	if v.Collection != nil {
		was = s.SetCollection(key, v.Collection)
	} else {
		was = s.SetString(key, v.Text, false)
	}
	if expires != 0 {
		s.SetExpiry(key, expires)
	}
	return was
}

func (s *Store) at(i int) *Entry { return &s.pages[uint(i)/pageSize].entries[uint(i)%pageSize] }

func (s *Store) find(key []byte, hash uint32) (int, *Entry) {
	for probe := s.index.probe(hash); probe.next(); {
		if e := s.at(probe.at); string(e.Key()) == string(key) {
			return probe.at, e
		}
	}
	return 0, nil
}

// live is find for a key that has not expired.
func (s *Store) live(key []byte) (int, *Entry) {
	at, e := s.find(key, hashBytes(key))
	if e != nil && e.expires != 0 && s.reap(at) {
		return 0, nil
	}
	return at, e
}

// vacate returns the key's entry, new or emptied, with room for a string of this size.
func (s *Store) vacate(key []byte, size int, keepTTL bool) (e *Entry, was Type) {
	hash := hashBytes(key)
	at, e := s.find(key, hash)
	if e != nil && s.Gone(e) {
		if keepTTL = false; s.Env.Expiry == DeleteExpired {
			s.reap(at)
			e = nil
		}
	}
	if e == nil {
		return s.insert(key, hash, size), TypeNone
	}
	e, was = s.writable(at), e.Type()
	s.release(e)
	if room := cap(e.data) - len(key); s.shared(e.generation) || size > room || room > 2*size+32 {
		e.data = withRoom(key, size)
	}
	e.data, e.collection, e.generation = e.data[:len(key)], nil, s.generation
	if !keepTTL && e.expires != 0 {
		s.schedule(at, 0)
	}
	s.touch(e)
	return e, was
}

func withRoom(key []byte, size int) []byte {
	return append(make([]byte, 0, (len(key)+size+7)&^7), key...)
}

func (s *Store) insert(key []byte, hash uint32, size int) *Entry {
	at := s.len
	if at == len(s.pages)*pageSize {
		s.pages = append(s.pages, &page{generation: s.generation})
	}
	s.len++
	e := s.writable(at)
	*e = Entry{data: withRoom(key, size), keyLen: uint32(len(key)), slot: slot.Of(key), generation: s.generation, use: s.firstUse()}
	s.index.add(hash, at)
	s.link(at)
	s.bytes += entryOverhead + len(key)
	return e
}

// release takes an entry's value off the books.
func (s *Store) release(e *Entry) {
	s.bytes -= len(e.Text())
	if e.collection != nil {
		e.collection.account().detach()
	}
}

func (s *Store) remove(at int) {
	e := s.writable(at)
	s.release(e)
	s.bytes -= entryOverhead + len(e.Key())
	s.schedule(at, 0)
	s.unlink(at)
	s.index.remove(hashBytes(e.Key()), at)
	s.len--
	last := s.writable(s.len)
	if at != s.len {
		*e = *last
		s.index.move(hashBytes(e.Key()), s.len, at)
		s.relink(at)
		s.rescheduled(at)
	}
	*last = Entry{}
	// One spare page stays, or a key that comes and goes at a boundary would allocate each time.
	if n := len(s.pages) - 1; s.len < (n-1)*pageSize {
		s.pages[n], s.pages = nil, s.pages[:n]
	}
}
