package store

import (
	"slices"
	"sort"

	"github.com/slotlab/slotlab/core/resp"
)

// Set holds distinct strings. A small one that has only ever held integers keeps them in ascending
// order. The zero value is empty.
type Set struct {
	table[struct{}]
	meter
	mixed bool
}

const memberOverhead = 32

// Type returns TypeSet.
func (*Set) Type() Type { return TypeSet }

// Encoding returns "intset", "listpack" or "hashtable".
func (s *Set) Encoding() string {
	if !s.mixed {
		return "intset"
	}
	return s.encoding("hashtable")
}

// Clone returns a copy.
func (s *Set) Clone() Collection { return &Set{s.clone(), meter{bytes: s.bytes}, s.mixed} }

// At returns the member at position i.
func (s *Set) At(i int) string { return s.rows[i].name }

// Has reports whether member is in the set.
func (s *Set) Has(member []byte) bool {
	_, found := s.search(member)
	return found
}

// Add puts a member in, and reports whether it is new.
func (s *Set) Add(member []byte) bool {
	at, found := s.search(member)
	if found {
		return false
	}
	if at >= 0 && s.Len() < maxPackedInts {
		s.rows = slices.Insert(s.rows, at, row[struct{}]{name: string(member)})
	} else {
		s.mixed = true
		s.add(string(member), struct{}{}, maxPackedSet)
	}
	s.charge(memberOverhead + len(member))
	return true
}

// Remove takes a member out, and reports whether it was there.
func (s *Set) Remove(member []byte) bool {
	at, found := s.search(member)
	if found {
		s.charge(-memberOverhead - len(member))
		s.remove(at)
	}
	return found
}

// search returns a member's position. For a missing one that is its place among ordered integers, or -1.
func (s *Set) search(member []byte) (at int, found bool) {
	if s.mixed {
		at = s.find(member)
		return at, at >= 0
	}
	if _, ok := resp.ParseInt(member); !ok {
		return -1, false
	}
	at = s.Len()
	if at > 0 && !below(s.At(at-1), member) { // else it comes last, as when one set is copied into another
		at = sort.Search(at, func(i int) bool { return !below(s.At(i), member) })
	}
	return at, at < s.Len() && s.At(at) == string(member)
}

// below compares two integers by their digits.
func below(a string, b []byte) bool {
	switch negative := a[0] == '-'; {
	case negative != (b[0] == '-'):
		return negative
	case len(a) != len(b):
		return len(a) < len(b) != negative
	case negative:
		return a > string(b)
	}
	return a < string(b)
}
