package store

import (
	"iter"

	"github.com/tidwall/btree"
)

// ZSet is a sorted set. The zero value is empty.
type ZSet struct {
	// While the table is packed its rows are in order. After that the tree is.
	table[float64]
	meter
	tree *btree.BTreeG[Member]
}

// Member is an element of a sorted set.
type Member struct {
	Name  string
	Score float64
}

// Before reports whether m has the lower rank.
func (m Member) Before(other Member) bool {
	return m.Score < other.Score || m.Score == other.Score && m.Name < other.Name
}

const (
	scoredOverhead = 72
	// treeDegree is low because finding a rank visits every child that comes before it.
	treeDegree = 8
)

// Type returns TypeZSet.
func (*ZSet) Type() Type { return TypeZSet }

// Encoding returns "listpack" or "skiplist".
func (z *ZSet) Encoding() string { return z.encoding("skiplist") }

// Clone returns a copy.
func (z *ZSet) Clone() Collection {
	c := &ZSet{table: z.clone(), meter: meter{bytes: z.bytes}}
	if z.tree != nil {
		c.tree = z.tree.Copy()
	}
	return c
}

// At returns the member at position i, which is its rank only in a packed set.
func (z *ZSet) At(i int) Member { return Member{z.rows[i].name, z.rows[i].value} }

// Ranked returns the member of this rank.
func (z *ZSet) Ranked(rank int) Member {
	if z.tree == nil {
		return z.At(rank)
	}
	m, _ := z.tree.GetAt(rank)
	return m
}

// Score returns a member's score.
func (z *ZSet) Score(name []byte) (float64, bool) {
	if at := z.find(name); at >= 0 {
		return z.rows[at].value, true
	}
	return 0, false
}

// Search returns the first rank whose member is past some point, or Len. near is the score at that point,
// or NaN. The tree has no way from a member to its rank, so ranks are tried: the first few where evenly
// spread scores would put the point, and then by halves.
func (z *ZSet) Search(near float64, past func(Member) bool) int {
	if z.Len() == 0 {
		return 0
	}
	low, high := 0, z.Len()-1
	below, above := z.Ranked(low), z.Ranked(high)
	if !past(above) {
		return z.Len()
	} else if past(below) {
		return 0
	}
	for guesses := 8; high-low > 1; guesses-- {
		rank := (low + high) / 2
		if share := (near - below.Score) / (above.Score - below.Score); guesses > 0 && share >= 0 {
			rank = min(max(low+int(min(share, 1)*float64(high-low)), low+1), high-1)
		}
		if m := z.Ranked(rank); past(m) {
			high, above = rank, m
		} else {
			low, below = rank, m
		}
	}
	return high
}

// Rank returns the number of members before m.
func (z *ZSet) Rank(m Member) int {
	return z.Search(m.Score, func(other Member) bool { return !other.Before(m) })
}

// Range yields the members from one rank up to, but not including, another, or the same in reverse.
func (z *ZSet) Range(from, to int, reverse bool) iter.Seq[Member] {
	return func(yield func(Member) bool) {
		left, rank, step, walk := to-from, from, 1, (*btree.BTreeG[Member]).Ascend
		if reverse {
			rank, step, walk = to-1, -1, (*btree.BTreeG[Member]).Descend
		}
		if z.tree != nil && left > 0 {
			walk(z.tree, z.Ranked(rank), func(m Member) bool {
				left--
				return yield(m) && left > 0
			})
			return
		}
		for ; left > 0 && yield(z.At(rank)); left-- {
			rank += step
		}
	}
}

// Set gives a member its score, and reports whether it is new.
func (z *ZSet) Set(name []byte, score float64) bool {
	at := z.find(name)
	added := at < 0
	if added {
		if at = z.Len(); at >= maxPackedZSet || len(name) > maxPackedMember {
			z.Unpack()
		}
		z.add(string(name), score, maxPackedZSet)
		z.charge(scoredOverhead + len(name))
	} else if z.tree != nil {
		z.tree.Delete(z.At(at))
	}
	if score == 0 && z.Packed() {
		score = 0 // Redis packs a whole score as an integer, which loses the sign of -0
	}
	z.rows[at].value = score
	z.order(at)
	return added
}

// Expect announces n members. Too many to pack make the set a large one at once.
func (z *ZSet) Expect(n int) {
	if n > maxPackedZSet {
		z.Unpack()
	}
}

// Unpack makes the set a large one. No member moves, so a snapshot may be sharing it.
func (z *ZSet) Unpack() {
	if z.tree == nil {
		z.unpack()
		z.tree = btree.NewBTreeGOptions(Member.Before, btree.Options{NoLocks: true, Degree: treeDegree})
		for i := range z.rows {
			z.tree.Load(z.At(i))
		}
	}
}

// order puts the member at this position in its place.
func (z *ZSet) order(at int) {
	if z.tree != nil {
		z.tree.Set(z.At(at))
		return
	}
	for ; at > 0 && z.At(at).Before(z.At(at-1)); at-- {
		z.rows[at], z.rows[at-1] = z.rows[at-1], z.rows[at]
	}
	for ; at+1 < z.Len() && z.At(at+1).Before(z.At(at)); at++ {
		z.rows[at], z.rows[at+1] = z.rows[at+1], z.rows[at]
	}
}

// Remove takes a member out, and reports whether it was there.
func (z *ZSet) Remove(name []byte) bool {
	at := z.find(name)
	if at < 0 {
		return false
	}
	if z.tree != nil {
		z.tree.Delete(z.At(at))
	}
	z.charge(-scoredOverhead - len(name))
	z.remove(at)
	return true
}

// Pop takes the lowest member, which is on the left, or the highest. The set must not be empty.
func (z *ZSet) Pop(end End) Member {
	rank := 0
	if end == Right {
		rank = z.Len() - 1
	}
	m := z.Ranked(rank)
	z.Remove([]byte(m.Name))
	return m
}
