package data

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/order"
	"github.com/slotlab/slotlab/core/store"
)

const weighing = "[WEIGHTS weight [weight ...]] [AGGREGATE <SUM|MIN|MAX|COUNT>]"

var storedKeys = &command.Keys{First: 1, Last: 1, Step: 1, Count: 2}

var zcombineCommands = []row{
	{"zdiff", -3, reads, countedKeys, combine((*combination).difference), "numkeys key [key ...] [WITHSCORES]",
		"Lists the members of the first sorted set that are in none of the others."},
	{"zdiffstore", -4, grows, storedKeys, combine((*combination).difference), "destination numkeys key [key ...]", "Stores the result of ZDIFF."},
	{"zinter", -3, reads, countedKeys, combine((*combination).intersection), "numkeys key [key ...] " + weighing + " [WITHSCORES]",
		"Lists the members that are in all of these sorted sets."},
	{"zintercard", -3, reads, countedKeys, zinterCard, "numkeys key [key ...] [LIMIT limit]", "Counts the members that are in all of these sorted sets."},
	{"zinterstore", -4, grows, storedKeys, combine((*combination).intersection), "destination numkeys key [key ...] " + weighing, "Stores the result of ZINTER."},
	{"zunion", -3, reads, countedKeys, combine((*combination).union), "numkeys key [key ...] " + weighing + " [WITHSCORES]",
		"Lists the members that are in any of these sorted sets."},
	{"zunionstore", -4, grows, storedKeys, combine((*combination).union), "destination numkeys key [key ...] " + weighing, "Stores the result of ZUNION."},
}

// operand is a sorted set, or a plain one whose members all score 1.
type operand struct {
	store.Collection
	weight float64
}

func (o operand) at(i int) store.Member {
	if set, ok := o.Collection.(*store.Set); ok {
		return store.Member{Name: set.At(i), Score: 1}
	}
	return o.Collection.(*store.ZSet).At(i)
}

func (o operand) score(name string) (float64, bool) {
	if set, ok := o.Collection.(*store.Set); ok {
		return 1, set.Has([]byte(name))
	}
	return o.Collection.(*store.ZSet).Score([]byte(name))
}

// weigh rounds the product, so that no processor fuses it with the sum that follows.
func (z *combination) weigh(o operand, score float64) float64 {
	if z.aggregate == "count" {
		return o.weight
	}
	return float64(score * o.weight)
}

type combination struct {
	operands   []operand
	aggregate  string
	withScores bool
	limit      int64
}

func parseCombination(c *call) *combination {
	at := c.Command.Keys.Count
	n := c.Int(at)
	if n < 1 {
		c.Failf("ERR at least 1 input key is needed for '%s' command", c.Command.Name)
	}
	if !c.Require(n < int64(len(c.Args)-at), command.ErrSyntax) {
		return nil
	}
	z := new(combination)
	for _, key := range c.Args[at+1:][:n] {
		if z.operands = append(z.operands, operand{readOperand(c, key), 1}); !c.Failed() {
			affordOperand(c, z.operands[0].Collection, z.operands[len(z.operands)-1].Collection)
		}
	}
	z.parseOptions(c, at+1+int(n))
	return z
}

func readOperand(c *call, key []byte) store.Collection {
	e := read(c, key)
	if e == nil {
		return new(store.Set)
	}
	c.Require(e.Type() == store.TypeSet || e.Type() == store.TypeZSet, command.ErrWrongType)
	return e.Collection()
}

func (z *combination) parseOptions(c *call, first int) {
	counts := c.Command.Name == "zintercard"
	weighs := !counts && !strings.HasPrefix(c.Command.Name, "zdiff")
	for i := first; i < len(c.Args); i++ {
		switch {
		case weighs && c.Option(i, "weights", len(z.operands)):
			for j := range z.operands {
				i++
				z.operands[j].weight = c.FloatOr(i, "ERR weight value is not a float")
			}
		case weighs && c.Option(i, "aggregate", 1):
			i++
			z.aggregate = keyword(c, i, "sum", "min", "max", "count")
			c.Require(z.aggregate != "", command.ErrSyntax)
		case !counts && !c.Command.Is(writes) && c.Is(i, "withscores"):
			z.withScores = true
		case counts && c.Option(i, "limit", 1):
			i++
			z.limit = parseLimit(c, i)
		default:
			c.Fail(command.ErrSyntax)
		}
	}
}

// smallestFirst orders the operands as Redis does, which also decides how sums are rounded.
func (z *combination) smallestFirst() {
	order.Stable(z.operands, func(a, b operand) int { return a.Len() - b.Len() })
}

func (z *combination) merge(total, score float64) float64 {
	switch {
	case z.aggregate == "min" && score < total, z.aggregate == "max" && score > total:
		return score
	case z.aggregate == "min", z.aggregate == "max":
		return total
	}
	return zeroIfNaN(total + score)
}

func zeroIfNaN(f float64) float64 {
	if math.IsNaN(f) {
		return 0
	}
	return f
}

func (z *combination) union() (result []store.Member) {
	z.smallestFirst()
	places := make(map[string]int, z.operands[len(z.operands)-1].Len())
	for _, o := range z.operands {
		for i := range o.Len() {
			m := o.at(i)
			m.Score = zeroIfNaN(z.weigh(o, m.Score))
			if place, seen := places[m.Name]; seen {
				result[place].Score = z.merge(result[place].Score, m.Score)
			} else {
				places[m.Name], result = len(result), append(result, m)
			}
		}
	}
	return result
}

func (z *combination) intersection() (result []store.Member) {
	z.smallestFirst()
	first := z.operands[0]
	for i := 0; i < first.Len() && (z.limit == 0 || int64(len(result)) < z.limit); i++ {
		m := first.at(i)
		m.Score = zeroIfNaN(z.weigh(first, m.Score))
		lacks := func(o operand) bool {
			score, ok := o.score(m.Name)
			m.Score = z.merge(m.Score, z.weigh(o, score))
			return !ok
		}
		if !slices.ContainsFunc(z.operands[1:], lacks) {
			result = append(result, m)
		}
	}
	return result
}

func (z *combination) difference() (result []store.Member) {
	for i := range z.operands[0].Len() {
		m := z.operands[0].at(i)
		has := func(o operand) bool {
			_, ok := o.score(m.Name)
			return ok
		}
		if !slices.ContainsFunc(z.operands[1:], has) {
			result = append(result, m)
		}
	}
	return result
}

func combine(operation func(*combination) []store.Member) handler {
	return func(c *call) {
		z := parseCombination(c)
		if c.Failed() {
			return
		}
		members := operation(z)
		slices.SortFunc(members, func(a, b store.Member) int {
			if a.Score != b.Score {
				return cmp.Compare(a.Score, b.Score)
			}
			return strings.Compare(a.Name, b.Name)
		})
		if c.Command.Is(writes) {
			storeMembers(c, slices.Values(members), len(members))
		} else {
			replyMembers(c, slices.Values(members), len(members), z.withScores)
		}
	}
}

func zinterCard(c *call) {
	if z := parseCombination(c); !c.Failed() {
		c.Reply.Count(len(z.intersection()))
	}
}
