package store

import "slices"

// The sizes up to which Redis, by default, packs a collection and so shows its members in order.
const (
	maxPackedHash   = 512
	maxPackedInts   = 512
	maxPackedSet    = 128
	maxPackedZSet   = 128
	maxPackedMember = 64
	maxPackedList   = 8 << 10
)

// table maps names to values. While it is packed it is searched from end to end and keeps its order.
// Once it has an index, the last row takes the place of a deleted one.
type table[V any] struct {
	rows  []row[V]
	index *index
}

type row[V any] struct {
	value V // first, because an empty type at the end would be padded
	name  string
}

// Len returns the number of members.
func (t *table[V]) Len() int { return len(t.rows) }

// Name returns the member or field at position i.
func (t *table[V]) Name(i int) string { return t.rows[i].name }

// Packed reports whether the collection is still small. A scan returns such a one whole.
func (t *table[V]) Packed() bool { return t.index == nil }

// find returns the position of a name, or -1.
func (t *table[V]) find(name []byte) int {
	if t.index == nil {
		for i := range t.rows {
			if t.rows[i].name == string(name) {
				return i
			}
		}
		return -1
	}
	for probe := t.index.probe(hashBytes(name)); probe.next(); {
		if t.rows[probe.at].name == string(name) {
			return probe.at
		}
	}
	return -1
}

// add appends a new name, and unpacks the table if that takes it past its limits.
func (t *table[V]) add(name string, value V, maxPacked int) {
	if len(t.rows) >= maxPacked || len(name) > maxPackedMember {
		t.unpack()
	}
	if t.index != nil {
		t.index.add(hashString(name), len(t.rows))
	}
	t.rows = append(t.rows, row[V]{value, name})
}

func (t *table[V]) unpack() {
	if t.index == nil {
		t.index = new(index)
		for i := range t.rows {
			t.index.add(hashString(t.rows[i].name), i)
		}
	}
}

func (t *table[V]) remove(at int) {
	if t.index != nil {
		last := len(t.rows) - 1
		t.index.remove(hashString(t.rows[at].name), at)
		if at != last {
			t.index.move(hashString(t.rows[last].name), last, at)
		}
		t.rows[at], at = t.rows[last], last
	}
	if t.rows = slices.Delete(t.rows, at, at+1); cap(t.rows) > 4*len(t.rows)+16 {
		t.rows = slices.Clone(t.rows)
	}
}

func (t *table[V]) clone() table[V] {
	c := table[V]{rows: slices.Clone(t.rows)}
	if t.index != nil {
		c.index = &index{slices.Clone(t.index.cells), t.index.used, t.index.shift}
	}
	return c
}

func (t *table[V]) encoding(large string) string {
	if t.Packed() {
		return "listpack"
	}
	return large
}
