package slot

import (
	"iter"
	"math/bits"
	"strconv"
)

// Range is the slots from First to Last, both included.
type Range struct{ First, Last Slot }

// Len returns the number of slots in the range.
func (r Range) Len() int { return int(r.Last-r.First) + 1 }

// Has reports whether s lies in the range.
func (r Range) Has(s Slot) bool { return r.First <= s && s <= r.Last }

// String writes the range as CLUSTER NODES does: "0-5460", or "866" for a single slot.
func (r Range) String() string {
	if r.First == r.Last {
		return strconv.Itoa(int(r.First))
	}
	return strconv.Itoa(int(r.First)) + "-" + strconv.Itoa(int(r.Last))
}

// Split deals all slots to n masters as `redis-cli --cluster create` does.
func Split(n int) []Range {
	ranges := make([]Range, n)
	// Single precision, because its rounding decides where Redis puts the boundaries.
	share, cursor, first := float32(Count)/float32(n), float32(0), 0
	for i := range ranges {
		cursor += share
		last := max(first, int(float64(cursor-1)+0.5))
		if last >= Count || i == n-1 {
			last = Count - 1
		}
		ranges[i] = Range{Slot(first), Slot(last)}
		first = last + 1
	}
	return ranges
}

// Set is a bitmap of slots. In little-endian order its words are the 2 KB that the bus carries.
type Set [Count / 64]uint64

// SetOf returns the set that holds these ranges.
func SetOf(ranges ...Range) *Set {
	set := new(Set)
	for _, r := range ranges {
		for s := r.First; s <= r.Last; s++ {
			set.Add(s)
		}
	}
	return set
}

// Has reports whether s is in the set.
func (set *Set) Has(s Slot) bool { return set[s/64]>>(s%64)&1 != 0 }

// Add puts s into the set.
func (set *Set) Add(s Slot) { set[s/64] |= 1 << (s % 64) }

// Remove takes s out of the set.
func (set *Set) Remove(s Slot) { set[s/64] &^= 1 << (s % 64) }

// Len returns the number of slots in the set.
func (set *Set) Len() int {
	n := 0
	for _, word := range set {
		n += bits.OnesCount64(word)
	}
	return n
}

// All yields the slots in ascending order.
func (set *Set) All() iter.Seq[Slot] {
	return func(yield func(Slot) bool) {
		for i, word := range set {
			for ; word != 0; word &= word - 1 {
				if !yield(Slot(i*64 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// Ranges returns the set as ascending, maximal ranges.
func (set *Set) Ranges() []Range {
	var ranges []Range
	for first := set.seek(0, 0); first < Count; {
		end := set.seek(first, ^uint64(0))
		ranges = append(ranges, Range{Slot(first), Slot(end - 1)})
		first = set.seek(end, 0)
	}
	return ranges
}

// seek returns the first slot at or after from whose bit differs from skip's, or Count.
func (set *Set) seek(from int, skip uint64) int {
	for from < Count {
		if word := (set[from/64] ^ skip) >> (from % 64); word != 0 {
			return from + bits.TrailingZeros64(word)
		}
		from += 64 - from%64
	}
	return Count
}
