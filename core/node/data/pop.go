package data

import (
	"math"
	"strings"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/store"
)

// parseTimeout reads seconds to wait, where zero means for ever, and returns the deadline.
func parseTimeout(c *call, i int) clock.Time {
	seconds := longDouble(c, string(c.Args[i]), "ERR timeout is not a float or out of range").Float64()
	millis := math.Ceil(seconds * 1000)
	c.Require(millis >= 0, "ERR timeout is negative")
	c.Require(millis < float64(math.MaxInt64-c.Now().Milli()), "ERR timeout is out of range")
	const century = 100 * 365 * 24 * time.Hour
	if c.Failed() || millis == 0 || millis > float64(century/time.Millisecond) {
		return clock.Never
	}
	return c.Now().Add(time.Duration(millis) * time.Millisecond)
}

// noWait is the deadline of a command that does not block.
const noWait clock.Time = 0

// firstFilled returns the first of these keys that exists, and its collection. If there is none it
// replies with a null array, or blocks.
func firstFilled[T any, P collection[T]](c *call, keys [][]byte, deadline clock.Time) ([]byte, P) {
	for _, key := range keys {
		if value := editAs[T, P](c, key); value != nil {
			return key, value
		}
	}
	if !c.Failed() && !wait(c, keys, P(nil).Type(), deadline) {
		c.Reply.NullArray()
	}
	return nil, nil
}

func wait(c *call, keys [][]byte, want store.Type, deadline clock.Time) bool {
	return deadline != noWait && c.Node.Block(keys, want, deadline)
}

// popper replies with n items from one end of a collection, and takes them out.
type popper[P any] func(c *call, key []byte, value P, end store.End, n int)

// blockingPop is BLPOP, BZPOPMIN and their opposites. The reply is the key and an item of so many words.
func blockingPop[T any, P collection[T]](end store.End, words int, pop popper[P]) handler {
	return func(c *call) {
		last := len(c.Args) - 1
		if key, value := firstFilled[T, P](c, c.Args[1:last], parseTimeout(c, last)); value != nil {
			c.Reply.Array(1 + words)
			c.Reply.Bulk(key)
			pop(c, key, value, end, 1)
			c.ReplicateAs(strings.ToUpper(popName(value, end)), key)
		}
	}
}

// popMany is LMPOP, ZMPOP and their blocking forms, given the keywords that name the two ends.
func popMany[T any, P collection[T]](left, right string, pop popper[P]) handler {
	return func(c *call) {
		p := parseMultiPop(c, left, right)
		if key, value := firstFilled[T, P](c, p.keys, p.deadline); value != nil {
			n := atMost(p.count, value.Len())
			c.Reply.Array(2)
			c.Reply.Bulk(key)
			c.Reply.Array(n)
			pop(c, key, value, p.end, n)
			c.ReplicateAs(strings.ToUpper(popName(value, p.end)), key, command.Digits(int64(n)))
		}
	}
}

// popName is both the event and the command that a replica gets.
func popName(value store.Collection, end store.End) string {
	if value.Type() == store.TypeZSet {
		return choose(end, "zpopmin", "zpopmax")
	}
	return choose(end, "lpop", "rpop")
}

// multiPop holds the arguments of LMPOP, ZMPOP and their blocking forms.
type multiPop struct {
	keys     [][]byte
	end      store.End
	count    int64
	deadline clock.Time
}

func parseMultiPop(c *call, left, right string) (p multiPop) {
	at := c.Command.Keys.Count
	n := c.AtLeast(at, 1, "ERR numkeys should be greater than 0")
	if !c.Require(n < int64(len(c.Args)-at-1), command.ErrSyntax) {
		return p
	}
	where := at + 1 + int(n)
	p = multiPop{keys: c.Args[at+1 : where], end: parseEnd(c, where, left, right), count: 1}
	if c.Option(where+1, "count", 1) {
		p.count = c.AtLeast(where+2, 1, "ERR count should be greater than 0")
		where += 2
	}
	c.Require(where+1 == len(c.Args), command.ErrSyntax)
	if c.Command.Is(blocking) {
		p.deadline = parseTimeout(c, 1)
	}
	return p
}

func parseEnd(c *call, i int, left, right string) store.End {
	c.Require(c.Is(i, left) || c.Is(i, right), command.ErrSyntax)
	return store.End(c.Is(i, right))
}

// choose returns what belongs to one end.
func choose(end store.End, left, right string) string {
	if end == store.Left {
		return left
	}
	return right
}

func atMost(count int64, n int) int { return int(min(count, int64(n))) }
