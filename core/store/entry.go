package store

import (
	"bytes"

	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/slot"
)

// Type is the type of a value.
type Type uint8

// The five types, and that of a missing key.
const (
	TypeNone Type = iota
	TypeString
	TypeList
	TypeSet
	TypeZSet
	TypeHash
)

// String returns the name that TYPE gives.
func (t Type) String() string { return [...]string{"none", "string", "list", "set", "zset", "hash"}[t] }

// Class is a class of keyspace events: its letter in notify-keyspace-events.
type Class byte

// The classes of events that slotlab has.
const (
	GenericEvent     Class = 'g'
	StringEvent      Class = '$'
	ListEvent        Class = 'l'
	SetEvent         Class = 's'
	ZSetEvent        Class = 'z'
	HashEvent        Class = 'h'
	ExpiredEvent     Class = 'x'
	EvictedEvent     Class = 'e'
	MissEvent        Class = 'm'
	NewEvent         Class = 'n'
	OverwrittenEvent Class = 'o'
	TypeChangedEvent Class = 'c'
)

// Collection is a *List, *Set, *ZSet or *Hash. A stored one is never left empty.
type Collection interface {
	Type() Type
	Len() int
	// Encoding names the form in which Redis would hold the same members.
	Encoding() string
	// Clone returns a copy that is in no store.
	Clone() Collection
	account() *meter
}

// Value is a collection, or else a string.
type Value struct {
	Text       []byte
	Collection Collection
}

// Type returns the value's type.
func (v Value) Type() Type {
	if v.Collection == nil {
		return TypeString
	}
	return v.Collection.Type()
}

// Len returns the number of members, or of a string's bytes.
func (v Value) Len() int {
	if v.Collection == nil {
		return len(v.Text)
	}
	return v.Collection.Len()
}

// Entry is a key and its value. The bytes that it returns belong to the store.
type Entry struct {
	// data is the key followed by a string's value: one allocation, and one cache miss.
	data       []byte
	collection Collection
	expires    int64
	keyLen     uint32
	generation uint32
	use        uint32
	// The neighbours in the slot's list and the place in the heap of deadlines, each plus one.
	prev, next, deadline int32
	slot                 slot.Slot
}

// entryOverhead is the size of an Entry and its share of the index.
const entryOverhead = 96

// Key returns the key.
func (e *Entry) Key() []byte { return e.data[:e.keyLen:e.keyLen] }

// Slot returns the key's slot.
func (e *Entry) Slot() slot.Slot { return e.slot }

// Text returns the value of a string.
func (e *Entry) Text() []byte { return e.data[e.keyLen:] }

// Collection returns the value of any other type, and nil for a string.
func (e *Entry) Collection() Collection { return e.collection }

// Value returns the value of any type.
func (e *Entry) Value() Value { return Value{e.Text(), e.collection} }

// Type returns the type of the value.
func (e *Entry) Type() Type { return e.Value().Type() }

// Expires returns the Unix millisecond after which the key is gone, or zero.
func (e *Entry) Expires() int64 { return e.expires }

// Bytes estimates the memory that the key and its value take.
func (e *Entry) Bytes() int {
	if e.collection == nil {
		return entryOverhead + len(e.data)
	}
	return entryOverhead + len(e.data) + e.collection.account().size()
}

// Encoding is the reply to OBJECT ENCODING.
func (e *Entry) Encoding() string {
	if e.collection != nil {
		return e.collection.Encoding()
	}
	if _, ok := resp.ParseInt(e.Text()); ok {
		return "int"
	}
	if len(e.Text()) <= 44 {
		return "embstr"
	}
	return "raw"
}

// unshare gives the entry a value of its own, and leaves the old one to the snapshots.
func (e *Entry) unshare(generation uint32) {
	e.generation = generation
	if e.collection == nil {
		e.data = bytes.Clone(e.data)
		return
	}
	books := *e.collection.account()
	e.collection = e.collection.Clone()
	*e.collection.account() = books
}

// meter counts a collection's memory, and keeps its store's total in step.
type meter struct {
	bytes int
	total *int
}

const collectionOverhead = 96

func (m *meter) account() *meter { return m }

func (m *meter) size() int { return collectionOverhead + m.bytes }

func (m *meter) charge(bytes int) {
	m.bytes += bytes
	if m.total != nil {
		*m.total += bytes
	}
}

func (m *meter) attach(total *int) {
	m.total = total
	*total += m.size()
}

func (m *meter) detach() {
	*m.total -= m.size()
	m.total = nil
}
