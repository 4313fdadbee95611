package data

import (
	"math"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/store"
)

// parseTimeout reads seconds to wait, where zero means for ever, and returns the deadline.
func parseTimeout(c *call, i int) clock.Time {
	seconds, _ := longDouble(c, string(c.Args[i]), "ERR timeout is not a float or out of range").Float64()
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

// multiPop holds the arguments of LMPOP, ZMPOP and their blocking forms.
type multiPop struct {
	keys     [][]byte
	end      store.End
	count    int64
	deadline clock.Time
}

// parseMultiPop takes the keywords that name the two ends.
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
