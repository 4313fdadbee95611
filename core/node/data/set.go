package data

import (
	"iter"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/store"
)

var setCommands = []row{
	{"sadd", -3, grows | fast, oneKey, sadd, "key member [member ...]", "Adds members to a set."},
	{"scard", 2, reads | fast, oneKey, length[store.Set], "key", "Counts the members of a set."},
	{"sdiff", -2, reads, allKeys, combineSets(difference), "key [key ...]", "Lists the members of the first set that are in none of the others."},
	{"sdiffstore", -3, grows, allKeys, storeSets(difference), "destination key [key ...]", "Stores the result of SDIFF."},
	{"sinter", -2, reads, allKeys, combineSets(intersection), "key [key ...]", "Lists the members that are in all of these sets."},
	{"sintercard", -3, reads, countedKeys, sinterCard, "numkeys key [key ...] [LIMIT limit]", "Counts the members that are in all of these sets."},
	{"sinterstore", -3, grows, allKeys, storeSets(intersection), "destination key [key ...]", "Stores the result of SINTER."},
	{"sismember", 3, reads | fast, oneKey, sisMember, "key member", "Tells whether a set has a member."},
	{"smembers", 2, reads, oneKey, func(c *call) { replySet(c, readAs[store.Set](c, c.Args[1])) }, "key", "Lists the members of a set."},
	{"smismember", -3, reads | fast, oneKey, smisMember, "key member [member ...]", "Tells, for each of these members, whether a set has it."},
	{"smove", 4, writes | fast, twoKeys, smove, "source destination member", "Moves a member from one set to another."},
	{"spop", -2, writes | fast, oneKey, spop, "key [count]", "Takes members out of a set at random."},
	{"srandmember", -2, reads, oneKey, randomMembers[store.Set]("", nil), "key [count]", "Picks members of a set at random."},
	{"srem", -3, writes | fast, oneKey, removeMembers[store.Set], "key member [member ...]", "Deletes members of a set."},
	{"sscan", -3, reads, oneKey, scanMembers[store.Set](nil), "key cursor [MATCH pattern] [COUNT count]", "Lists a set, a few members at a time."},
	{"sunion", -2, reads, allKeys, combineSets(union), "key [key ...]", "Lists the members that are in any of these sets."},
	{"sunionstore", -3, grows, allKeys, storeSets(union), "destination key [key ...]", "Stores the result of SUNION."},
}

func sadd(c *call) {
	if set := ensure[store.Set](c, c.Args[1]); set != nil {
		before := set.Len()
		for _, member := range c.Args[2:] {
			set.Add(member)
		}
		changed(c, c.Args[1], set, set.Len()-before, "sadd")
		c.Reply.Count(set.Len() - before)
	}
}

func sisMember(c *call) {
	if set := readAs[store.Set](c, c.Args[1]); set != nil {
		c.Reply.Flag(set.Has(c.Args[2]))
	}
}

func smisMember(c *call) {
	if set := readAs[store.Set](c, c.Args[1]); set != nil {
		c.Reply.Array(len(c.Args) - 2)
		for _, member := range c.Args[2:] {
			c.Reply.Flag(set.Has(member))
		}
	}
}

func replySet(c *call, set *store.Set) {
	if set != nil {
		c.Reply.Set(set.Len())
		for i := range set.Len() {
			c.Reply.String(set.At(i))
		}
	}
}

func smove(c *call) {
	from, to, member := c.Args[1], c.Args[2], c.Args[3]
	source := editAs[store.Set](c, from)
	if source == nil {
		replyCount(c, 0)
		return
	}
	target := editAs[store.Set](c, to)
	if c.Failed() {
		return
	}
	c.Reply.Flag(source.Has(member))
	if source == target || !source.Remove(member) {
		return
	}
	changed(c, from, source, 1, "srem")
	if target = ensure[store.Set](c, to); target.Add(member) {
		changed(c, to, target, 1, "sadd")
	}
}

func spop(c *call) {
	key, count, counted := c.Args[1], int64(1), len(c.Args) > 2
	if c.Require(len(c.Args) <= 3, command.ErrSyntax) && counted {
		count = c.AtLeast(2, 0, command.ErrNotPositive)
	}
	switch set := editAs[store.Set](c, key); {
	case c.Failed():
	case set == nil && counted:
		c.Reply.Set(0)
	case set == nil:
		c.Reply.Null()
	case counted && count >= int64(set.Len()):
		replySet(c, set)
		c.Node.Notify(store.SetEvent, "spop", key)
		remove(c, key)
		c.ReplicateAs("DEL", key)
	default:
		if counted {
			c.Reply.Set(int(count))
		}
		popRandom(c, key, set, int(count))
	}
}

func popRandom(c *call, key []byte, set *store.Set, n int) {
	args := append(make([][]byte, 0, n+1), key)
	for range n {
		member := []byte(set.At(c.Store.Env.Rand.IntN(set.Len())))
		set.Remove(member)
		c.Reply.Bulk(member)
		args = append(args, member)
	}
	changed(c, key, set, n, "spop")
	c.ReplicateAs("SREM", args...)
}

// setOperation yields the members of its result, perhaps more than once.
type setOperation func(sets []*store.Set) iter.Seq[[]byte]

func union(sets []*store.Set) iter.Seq[[]byte] {
	return filter(sets, func([]byte) bool { return true })
}

func intersection(sets []*store.Set) iter.Seq[[]byte] {
	slices.SortStableFunc(sets, func(a, b *store.Set) int { return a.Len() - b.Len() })
	return filter(sets[:1], func(member []byte) bool {
		return !slices.ContainsFunc(sets[1:], func(s *store.Set) bool { return !s.Has(member) })
	})
}

func difference(sets []*store.Set) iter.Seq[[]byte] {
	return filter(sets[:1], func(member []byte) bool {
		return !slices.ContainsFunc(sets[1:], func(s *store.Set) bool { return s.Has(member) })
	})
}

// filter yields the members that pass, each in the same buffer.
func filter(sets []*store.Set, pass func([]byte) bool) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var member []byte
		for _, set := range sets {
			for i := range set.Len() {
				if member = append(member[:0], set.At(i)...); pass(member) && !yield(member) {
					return
				}
			}
		}
	}
}

func readSets(c *call, keys [][]byte) []*store.Set {
	sets := make([]*store.Set, len(keys))
	for i, key := range keys {
		if sets[i] = readAs[store.Set](c, key); !c.Failed() {
			affordOperand(c, sets[0], sets[i])
		}
	}
	return sets
}

// affordOperand charges for one operand of a set operation. A difference looks each member of the first
// up in every other.
func affordOperand(c *call, first, operand store.Collection) {
	if strings.Contains(c.Command.Name, "diff") {
		operand = first
	}
	c.Afford(operand.Len())
}

// apply returns the result for these keys, or nil if the call has failed.
func (op setOperation) apply(c *call, keys [][]byte) *store.Set {
	sets, result := readSets(c, keys), new(store.Set)
	if c.Failed() {
		return nil
	}
	for member := range op(sets) {
		result.Add(member)
	}
	return result
}

func combineSets(op setOperation) handler {
	return func(c *call) { replySet(c, op.apply(c, c.Args[1:])) }
}

func storeSets(op setOperation) handler {
	return func(c *call) {
		if result := op.apply(c, c.Args[2:]); result != nil {
			storeResult(c, c.Args[1], result, c.Command.Name)
		}
	}
}

func sinterCard(c *call) {
	n := c.AtLeast(1, 1, "ERR numkeys should be greater than 0")
	if !c.Require(n <= int64(len(c.Args)-2), "ERR Number of keys can't be greater than number of args") {
		return
	}
	var limit, count int64
	for i := 2 + int(n); i < len(c.Args) && c.Require(c.Option(i, "limit", 1), command.ErrSyntax); i += 2 {
		limit = parseLimit(c, i+1)
	}
	if sets := readSets(c, c.Args[2:2+n]); !c.Failed() {
		for range intersection(sets) {
			if count++; count == limit {
				break
			}
		}
		c.Reply.Int(count)
	}
}

func parseLimit(c *call, i int) int64 { return c.AtLeast(i, 0, "ERR LIMIT can't be negative") }
