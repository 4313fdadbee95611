package store

import (
	"bytes"
	"iter"

	"github.com/slotlab/slotlab/core/slot"
)

const slotsPerBlock = 256

// slotLists chains the keys of each slot. Blocks are allocated on first use, so an empty store is small.
type slotLists [slot.Count / slotsPerBlock]*[slotsPerBlock]slotList

type slotList struct{ first, last, len int32 }

func (l *slotLists) get(s slot.Slot) slotList {
	if block := l[s/slotsPerBlock]; block != nil {
		return block[s%slotsPerBlock]
	}
	return slotList{}
}

func (l *slotLists) edit(s slot.Slot) *slotList {
	if l[s/slotsPerBlock] == nil {
		l[s/slotsPerBlock] = new([slotsPerBlock]slotList)
	}
	return &l[s/slotsPerBlock][s%slotsPerBlock]
}

// SlotLen returns the number of keys in a slot.
func (s *Store) SlotLen(sl slot.Slot) int { return int(s.slots.get(sl).len) }

// InSlot yields a slot's entries, oldest first, expired or not. The store must not change meanwhile.
func (s *Store) InSlot(sl slot.Slot) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		for link := s.slots.get(sl).first; link != 0 && yield(s.at(int(link-1))); {
			link = s.at(int(link - 1)).next
		}
	}
}

// DeleteSlot removes a slot's keys, names each to deleted, and returns their number.
func (s *Store) DeleteSlot(sl slot.Slot, deleted func(key []byte)) int {
	n := 0
	for ; s.SlotLen(sl) > 0; n++ {
		at := int(s.slots.get(sl).first - 1)
		key := bytes.Clone(s.at(at).Key())
		s.remove(at)
		deleted(key)
	}
	return n
}

func (s *Store) link(at int) {
	e := s.at(at)
	list := s.slots.edit(e.slot)
	e.prev = list.last
	list.len++
	s.relink(at)
}

func (s *Store) unlink(at int) {
	e := s.at(at)
	s.slots.edit(e.slot).len--
	s.point(e, e.next, e.prev)
}

// relink points an entry's neighbours at its position.
func (s *Store) relink(at int) { s.point(s.at(at), int32(at+1), int32(at+1)) }

// point sets the links that lead to e from before and from behind. Snapshots never follow links, so
// these are written even in a shared page.
func (s *Store) point(e *Entry, forward, backward int32) {
	list := s.slots.edit(e.slot)
	if e.prev == 0 {
		list.first = forward
	} else {
		s.at(int(e.prev - 1)).next = forward
	}
	if e.next == 0 {
		list.last = backward
	} else {
		s.at(int(e.next - 1)).prev = backward
	}
}
