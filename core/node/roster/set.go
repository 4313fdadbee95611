// Package roster keeps lists of who takes part in what: clients, subscribers of a channel, watchers of
// a key. Everything is listed in order of arrival, which is both Redis's order of service and the
// same on every run.
package roster

import "iter"

// Set is a set in order of insertion. The zero Set, and a nil one, is empty.
type Set[T comparable] struct {
	links       map[T]*link[T]
	first, last *link[T]
}

type link[T any] struct {
	item       T
	prev, next *link[T]
	removed    bool
}

// Len returns the number of items.
func (s *Set[T]) Len() int {
	if s == nil {
		return 0
	}
	return len(s.links)
}

// Has reports whether item is in the set.
func (s *Set[T]) Has(item T) bool { return s != nil && s.links[item] != nil }

// Add appends item, and reports whether it is new.
func (s *Set[T]) Add(item T) bool {
	if s.Has(item) {
		return false
	}
	l := &link[T]{item: item, prev: s.last}
	if s.links == nil {
		s.links = map[T]*link[T]{}
	}
	if s.last == nil {
		s.first = l
	} else {
		s.last.next = l
	}
	s.links[item], s.last = l, l
	return true
}

// Remove takes item out, and reports whether it was there.
func (s *Set[T]) Remove(item T) bool {
	if !s.Has(item) {
		return false
	}
	l := s.links[item]
	delete(s.links, item)
	l.removed = true
	if l.prev == nil {
		s.first = l.next
	} else {
		l.prev.next = l.next
	}
	if l.next == nil {
		s.last = l.prev
	} else {
		l.next.prev = l.prev
	}
	return true
}

// All yields the items, oldest first. The loop may remove any of them.
func (s *Set[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		if s == nil {
			return
		}
		for l := s.first; l != nil; l = l.next {
			if !l.removed && !yield(l.item) {
				return
			}
		}
	}
}
