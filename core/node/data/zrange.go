package data

import (
	"bytes"
	"iter"
	"math"
	"slices"
	"strconv"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/store"
)

var zrangeCommands = []row{
	{"zcount", 4, reads | fast, oneKey, zcount(byScore), "key min max", "Counts the members between two scores."},
	{"zlexcount", 4, reads | fast, oneKey, zcount(byLex), "key min max", "Counts the members between two names."},
	{"zrange", -4, reads, oneKey, zrange(query{}), "key start stop [BYSCORE|BYLEX] [REV] [LIMIT offset count] [WITHSCORES]",
		"Lists the members between two positions, scores or names."},
	{"zrangebylex", -4, reads, oneKey, zrange(query{by: byLex}), "key min max [LIMIT offset count]", "Lists the members between two names."},
	{"zrangebyscore", -4, reads, oneKey, zrange(query{by: byScore}), "key min max [WITHSCORES] [LIMIT offset count]", "Lists the members between two scores."},
	{"zrangestore", -5, grows, twoKeys, zrangeStore, "dst src min max [BYSCORE|BYLEX] [REV] [LIMIT offset count]", "Stores the result of ZRANGE."},
	{"zremrangebylex", 4, writes, oneKey, zremRange(byLex), "key min max", "Deletes the members between two names."},
	{"zremrangebyrank", 4, writes, oneKey, zremRange(byRank), "key start stop", "Deletes the members between two positions."},
	{"zremrangebyscore", 4, writes, oneKey, zremRange(byScore), "key min max", "Deletes the members between two scores."},
	{"zrevrange", -4, reads, oneKey, zrange(query{by: byRank, reverse: true}), "key start stop [WITHSCORES]", "ZRANGE from the highest score down."},
	{"zrevrangebylex", -4, reads, oneKey, zrange(query{by: byLex, reverse: true}), "key max min [LIMIT offset count]", "ZRANGEBYLEX from the last name back."},
	{"zrevrangebyscore", -4, reads, oneKey, zrange(query{by: byScore, reverse: true}), "key max min [WITHSCORES] [LIMIT offset count]",
		"ZRANGEBYSCORE from the highest score down."},
}

// measure is what the ends of a range are given in.
type measure uint8

const (
	byRank measure = iota + 1
	byScore
	byLex
)

// selector returns the ranks, the second excluded, that a range covers in a sorted set.
type selector func(z *store.ZSet) (from, to int)

// parse reads the two ends of a range at word i. In reverse the higher comes first.
func (by measure) parse(c *call, i int, reverse bool) selector {
	low, high := c.Args[i], c.Args[i+1]
	if reverse {
		low, high = high, low
	}
	switch by {
	case byScore:
		return between(scoreEdge(c, low, false), scoreEdge(c, high, true))
	case byLex:
		return lexRange(lexEdge(c, low, false), lexEdge(c, high, true), reverse)
	}
	start, stop := c.Int(i), c.Int(i+1)
	return func(z *store.ZSet) (from, to int) {
		if from, to = span(start, stop, z.Len()); reverse {
			return z.Len() - to, z.Len() - from
		}
		return from, to
	}
}

// edge is one end of a range, which lies between members.
type edge struct {
	// score is where it lies, or NaN in a range of names.
	score float64
	// under reports whether the edge lies under a member.
	under func(store.Member) bool
}

func between(low, high edge) selector {
	return func(z *store.ZSet) (from, to int) {
		from = z.Search(low.score, low.under)
		return from, max(from, z.Search(high.score, high.under))
	}
}

func scoreEdge(c *call, word []byte, upper bool) edge {
	word, open := bytes.CutPrefix(word, []byte("("))
	limit, ok := looseFloat(word)
	c.Require(ok, "ERR min or max is not a float")
	return edge{limit, func(m store.Member) bool { return m.Score > limit || m.Score == limit && open == upper }}
}

// looseFloat reads a number as C's strtod does: after spaces, out of range, or as nothing at all.
func looseFloat(word []byte) (float64, bool) {
	word, _, _ = bytes.Cut(word, []byte{0})
	if len(word) == 0 {
		return 0, true
	}
	word = bytes.TrimLeft(word, " \t\r\n")
	if f, ok := command.ParseFloat(word); ok {
		return f, true
	}
	f, err := strconv.ParseFloat(string(word), 64)
	return f, math.IsInf(f, 0) || f == 0 && err == nil
}

func lexEdge(c *call, word []byte, upper bool) edge {
	if string(word) == "-" || string(word) == "+" {
		return edge{math.NaN(), func(store.Member) bool { return word[0] == '-' }}
	}
	if !c.Require(len(word) > 0 && (word[0] == '(' || word[0] == '['), "ERR min or max not valid string range item") {
		return edge{}
	}
	limit, open := string(word[1:]), word[0] == '('
	return edge{math.NaN(), func(m store.Member) bool { return m.Name > limit || m.Name == limit && open == upper }}
}

// lexRange is meant for sets with one score. Tutorials use it on others too, so a small set is
// walked as Redis walks it, and gives the same members.
func lexRange(low, high edge, reverse bool) selector {
	return func(z *store.ZSet) (from, to int) {
		const walked = 128
		n := z.Len()
		switch {
		case n > walked:
			return between(low, high)(z)
		case n == 0 || !low.under(z.Ranked(n-1)) || high.under(z.Ranked(0)):
			return 0, 0
		case reverse:
			for to = n; high.under(z.Ranked(to - 1)); to-- {
			}
			for from = to; from > 0 && low.under(z.Ranked(from-1)); from-- {
			}
		default:
			for ; !low.under(z.Ranked(from)); from++ {
			}
			for to = from; to < n && !high.under(z.Ranked(to)); to++ {
			}
		}
		return from, to
	}
}

func zcount(by measure) handler {
	return func(c *call) {
		ranks := by.parse(c, 2, false)
		if z := readAs[store.ZSet](c, c.Args[1]); z != nil {
			from, to := ranks(z)
			c.Reply.Count(to - from)
		}
	}
}

func zremRange(by measure) handler {
	return func(c *call) {
		ranks := by.parse(c, 2, false)
		if z := editAs[store.ZSet](c, c.Args[1]); z != nil {
			from, to := ranks(z)
			for _, m := range slices.Collect(z.Range(from, to, false)) {
				z.Remove([]byte(m.Name))
			}
			changed(c, c.Args[1], z, to-from, c.Command.Name)
		}
		replyCount(c, c.Dirty)
	}
}

// query is a form of ZRANGE. In the older forms the measure and the direction are fixed.
type query struct {
	by                  measure
	reverse, withScores bool
	offset, limit       int64
}

func (q *query) parseOptions(c *call, first int) {
	fixed := q.by != 0
	q.limit = -1
	for i := first; i < len(c.Args); i++ {
		switch {
		case c.Is(i, "withscores") && !c.Command.Is(writes):
			q.withScores = true
		case c.Option(i, "limit", 2):
			q.offset, q.limit = c.Int(i+1), c.Int(i+2)
			i += 2
		case c.Is(i, "rev") && !fixed && !q.reverse:
			q.reverse = true
		case c.Is(i, "bylex") && q.by == 0:
			q.by = byLex
		case c.Is(i, "byscore") && q.by == 0:
			q.by = byScore
		default:
			c.Fail(command.ErrSyntax)
		}
	}
	if q.by <= byRank {
		c.Require(q.limit == -1, "ERR syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX")
		q.offset = 0
	}
	c.Require(!q.withScores || q.by != byLex, "ERR syntax error, WITHSCORES not supported in combination with BYLEX")
}

// run reads the query whose key is word i, and returns the members that it selects and their number.
func (q *query) run(c *call, i int) (iter.Seq[store.Member], int) {
	q.parseOptions(c, i+3)
	ranks := q.by.parse(c, i+1, q.reverse)
	z := readAs[store.ZSet](c, c.Args[i])
	if z == nil {
		return nil, 0
	}
	from, to := ranks(z)
	skip := to - from
	if q.offset >= 0 {
		skip = atMost(q.offset, skip)
	}
	n := to - from - skip
	if q.limit >= 0 {
		n = atMost(q.limit, n)
	}
	if q.reverse {
		return z.Range(to-skip-n, to-skip, true), n
	}
	return z.Range(from+skip, from+skip+n, false), n
}

func zrange(form query) handler {
	return func(c *call) {
		q := form
		if members, n := q.run(c, 1); members != nil {
			replyMembers(c, members, n, q.withScores)
		}
	}
}

func zrangeStore(c *call) {
	if members, n := new(query).run(c, 2); members != nil {
		storeMembers(c, members, n)
	}
}

func replyMembers(c *call, members iter.Seq[store.Member], n int, withScores bool) {
	startPairs(c, n, withScores)
	for m := range members {
		if withScores {
			startPair(c)
		}
		if c.Reply.String(m.Name); withScores {
			c.Reply.Double(m.Score)
		}
	}
}

func storeMembers(c *call, members iter.Seq[store.Member], expected int) {
	result := new(store.ZSet)
	result.Expect(expected)
	for m := range members {
		result.Set([]byte(m.Name), m.Score)
	}
	storeResult(c, c.Args[1], result, c.Command.Name)
}
