package cluster

import "github.com/slotlab/slotlab/core/slot"

// noSlots is the one empty set, so that a comparison of pointers tells whether a result is empty.
var noSlots = new(slot.Set)

// union and its kin never change a set, and return one of their arguments where they can.
func union(a, b *slot.Set) *slot.Set {
	switch noSlots {
	case a:
		return b
	case b:
		return a
	}
	result := *a
	for i := range result {
		result[i] |= b[i]
	}
	return &result
}

func intersection(a, b *slot.Set) *slot.Set { return masked(a, b, 0) }

func difference(a, b *slot.Set) *slot.Set { return masked(a, b, ^uint64(0)) }

// masked returns the slots of a whose bit in b, flipped by flip, is set.
func masked(a, b *slot.Set, flip uint64) *slot.Set {
	if a == noSlots || b == noSlots && flip == 0 {
		return noSlots
	}
	var kept, dropped uint64
	for i, word := range a {
		kept |= word & (b[i] ^ flip)
		dropped |= word &^ (b[i] ^ flip)
	}
	switch {
	case kept == 0:
		return noSlots
	case dropped == 0:
		return a
	}
	result := *a
	for i := range result {
		result[i] &= b[i] ^ flip
	}
	return &result
}

func single(s slot.Slot) *slot.Set { return slot.SetOf(slot.Range{First: s, Last: s}) }
