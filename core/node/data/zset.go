package data

import (
	"math"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/store"
)

var zsetCommands = []row{
	{"bzmpop", -5, writes | blocking, afterTimeout, popMany("min", "max", popMembers(true)), "timeout numkeys key [key ...] <MIN|MAX> [COUNT count]", "ZMPOP that waits for a member."},
	{"bzpopmax", -3, writes | blocking | fast, beforeTimeout, blockingPop(highest, 2, popMembers(false)), "key [key ...] timeout",
		"Takes the highest member of one of these sorted sets, waiting if need be."},
	{"bzpopmin", -3, writes | blocking | fast, beforeTimeout, blockingPop(lowest, 2, popMembers(false)), "key [key ...] timeout",
		"Takes the lowest member of one of these sorted sets, waiting if need be."},
	{"zadd", -4, grows | fast, oneKey, zadd, "key [NX|XX] [GT|LT] [CH] [INCR] score member [score member ...]", "Adds members to a sorted set, or changes their scores."},
	{"zcard", 2, reads | fast, oneKey, length[store.ZSet], "key", "Counts the members of a sorted set."},
	{"zincrby", 4, grows | fast, oneKey, zadd, "key increment member", "Adds to a member's score."},
	{"zmpop", -4, writes, countedKeys, popMany("min", "max", popMembers(true)), "numkeys key [key ...] <MIN|MAX> [COUNT count]", "Takes members from the first of these sorted sets that has any."},
	{"zmscore", -3, reads | fast, oneKey, zscore, "key member [member ...]", "Reads the scores of several members."},
	{"zpopmax", -2, writes | fast, oneKey, zpop(highest), "key [count]", "Takes the members with the highest scores."},
	{"zpopmin", -2, writes | fast, oneKey, zpop(lowest), "key [count]", "Takes the members with the lowest scores."},
	{"zrandmember", -2, reads, oneKey, randomMembers("withscores", func(c *call, z *store.ZSet, i int) { c.Reply.Double(z.At(i).Score) }),
		"key [count [WITHSCORES]]", "Picks members of a sorted set at random."},
	{"zrank", -3, reads | fast, oneKey, zrank(lowest), "key member [WITHSCORE]", "Gives a member's position, counted from the lowest score."},
	{"zrem", -3, writes | fast, oneKey, removeMembers[store.ZSet], "key member [member ...]", "Deletes members of a sorted set."},
	{"zrevrank", -3, reads | fast, oneKey, zrank(highest), "key member [WITHSCORE]", "Gives a member's position, counted from the highest score."},
	{"zscan", -3, reads, oneKey, scanMembers(scoreText), "key cursor [MATCH pattern] [COUNT count]", "Lists a sorted set, a few members at a time."},
	{"zscore", 3, reads | fast, oneKey, zscore, "key member", "Reads a member's score."},
}

// The ends of a sorted set.
const (
	lowest  = store.Left
	highest = store.Right
)

type zaddOptions struct{ nx, xx, gt, lt, ch, incr bool }

// parseZadd returns the options and the position of the first score. ZINCRBY reads options too.
func parseZadd(c *call) (o zaddOptions, first int) {
	o.incr = c.Command.Name == "zincrby"
	for first = 2; c.Switch(first, "nx xx gt lt ch incr", &o.nx, &o.xx, &o.gt, &o.lt, &o.ch, &o.incr); {
		first++
	}
	words := len(c.Args) - first
	c.Require(words > 0 && words%2 == 0, command.ErrSyntax)
	c.Require(!o.nx || !o.xx, "ERR XX and NX options at the same time are not compatible")
	c.Require(!o.gt && !o.lt || !o.nx && o.gt != o.lt, "ERR GT, LT, and/or NX options at the same time are not compatible")
	c.Require(!o.incr || words == 2, "ERR INCR option supports a single increment-element pair")
	return o, first
}

// decide returns the score that a member is to get, and whether the options allow it.
func (o zaddOptions) decide(score, old float64, exists bool) (float64, bool) {
	if !exists {
		return score, !o.xx
	}
	if o.incr {
		score += old
	}
	return score, !o.nx && !(o.gt && score <= old) && !(o.lt && score >= old)
}

func zadd(c *call) {
	key := c.Args[1]
	o, first := parseZadd(c)
	scores := make([]float64, 0, 8)
	for i := first; i < len(c.Args); i += 2 {
		scores = append(scores, c.Float(i))
	}
	z := editAs[store.ZSet](c, key)
	if z == nil && !c.Failed() && !o.xx {
		z = create[store.ZSet](c, key)
	}
	if z != nil {
		z.Expect(len(scores))
	}
	added, changes, allowed := 0, 0, false
	for i := 0; z != nil && i < len(scores); i++ {
		name := c.Args[first+2*i+1]
		old, exists := z.Score(name)
		scores[i], allowed = o.decide(scores[i], old, exists)
		if allowed && c.Require(!math.IsNaN(scores[i]), "ERR resulting score is not a number (NaN)") && (!exists || scores[i] != old) {
			if changes++; z.Set(name, scores[i]) {
				added++
			}
		}
	}
	switch {
	case o.incr && allowed && !c.Failed():
		changed(c, key, z, changes, "zincr")
		c.Reply.Double(scores[0])
	case o.incr:
		replyNull(c)
	case o.ch:
		added = changes
		fallthrough
	default:
		changed(c, key, z, changes, "zadd")
		replyCount(c, added)
	}
}

// zscore is ZSCORE and ZMSCORE.
func zscore(c *call) {
	z := readAs[store.ZSet](c, c.Args[1])
	if z == nil {
		return
	}
	if c.Command.Name == "zmscore" {
		c.Reply.Array(len(c.Args) - 2)
	}
	for _, name := range c.Args[2:] {
		if score, ok := z.Score(name); ok {
			c.Reply.Double(score)
		} else {
			c.Reply.Null()
		}
	}
}

func zrank(from store.End) handler {
	return func(c *call) {
		if len(c.Args) > 4 {
			c.Fail(command.WrongArity(c.Command.Name))
		}
		withScore := len(c.Args) == 4
		c.Require(!withScore || c.Is(3, "withscore"), command.ErrSyntax)
		z := readAs[store.ZSet](c, c.Args[1])
		if z == nil {
			return
		}
		switch score, ok := z.Score(c.Args[2]); {
		case !ok && withScore:
			c.Reply.NullArray()
		case !ok:
			c.Reply.Null()
		case withScore:
			c.Reply.Array(2)
			c.Reply.Count(rankFrom(from, z, c.Args[2], score))
			c.Reply.Double(score)
		default:
			c.Reply.Count(rankFrom(from, z, c.Args[2], score))
		}
	}
}

func rankFrom(end store.End, z *store.ZSet, name []byte, score float64) int {
	rank := z.Rank(store.Member{Name: string(name), Score: score})
	if end == highest {
		return z.Len() - 1 - rank
	}
	return rank
}

// popMembers replies with members and their scores, nested in pairs or flat.
func popMembers(nested bool) popper[*store.ZSet] {
	return func(c *call, key []byte, z *store.ZSet, end store.End, n int) {
		for range n {
			m := z.Pop(end)
			if nested {
				c.Reply.Array(2)
			}
			c.Reply.String(m.Name)
			c.Reply.Double(m.Score)
		}
		changed(c, key, z, n, popName(z, end))
	}
}

func zpop(end store.End) handler {
	return func(c *call) {
		count, counted := int64(1), len(c.Args) > 2
		if c.Require(len(c.Args) <= 3, command.ErrSyntax) && counted {
			count = c.AtLeast(2, 0, command.ErrNotPositive)
		}
		switch z := editAs[store.ZSet](c, c.Args[1]); {
		case c.Failed():
		case z == nil:
			c.Reply.Array(0)
		case counted:
			startPairs(c, atMost(count, z.Len()), true)
			popMembers(c.Reply.RESP3)(c, c.Args[1], z, end, atMost(count, z.Len()))
		default:
			c.Reply.Array(2)
			popMembers(false)(c, c.Args[1], z, end, 1)
		}
	}
}
