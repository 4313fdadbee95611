package data

import (
	"iter"
	"math"
	"math/rand/v2"

	"github.com/slotlab/slotlab/core/command"
)

// MaxRepeats bounds the members that a negative count of SRANDMEMBER, HRANDFIELD or ZRANDMEMBER asks
// for. Their bytes are bounded by proto-max-bulk-len. Redis would go on until it ran out of memory.
const MaxRepeats = 10_000_000

// stepsPerPick also pays for the client, which holds far more for a member than its bytes.
const stepsPerPick = 8

const errTooManyRepeats command.Error = "ERR the reply would be too large: ask for fewer random members"

// randomMembers is SRANDMEMBER, or with the option that adds a second value HRANDFIELD or ZRANDMEMBER.
func randomMembers[T any, P scannable[T]](option string, second func(*call, P, int)) handler {
	return func(c *call) {
		count, paired := parseRandomCount(c, option)
		value := readAs[T, P](c, c.Args[1])
		switch {
		case value == nil:
		case len(c.Args) == 2 && value.Len() == 0:
			c.Reply.Null()
		case len(c.Args) == 2:
			c.Reply.String(value.Name(c.Store.Env.Rand.IntN(value.Len())))
		default:
			replySample(c, count, value.Len(), paired, func(i int) {
				if c.Reply.String(value.Name(i)); paired {
					second(c, value, i)
				}
			})
		}
	}
}

func parseRandomCount(c *call, option string) (count int64, paired bool) {
	if len(c.Args) == 2 {
		return 1, false
	}
	c.Require(option != "" || len(c.Args) == 3, command.ErrSyntax)
	count, paired = c.Between(2, -math.MaxInt64, math.MaxInt64), len(c.Args) > 3
	c.Require(!paired || len(c.Args) == 4 && c.Is(3, option), command.ErrSyntax)
	c.Require(!paired || max(count, -count) <= math.MaxInt64/2, "ERR value is out of range")
	return count, paired
}

// replySample replies with count different members out of size, or with -count that may repeat.
func replySample(c *call, count int64, size int, paired bool, write func(i int)) {
	n, picks := int(min(count, int64(size))), distinct
	if count < 0 {
		n, picks = int(-count)*min(size, 1), repeating
	}
	if !c.Require(count >= 0 || n <= MaxRepeats, errTooManyRepeats) || !c.Afford(n*stepsPerPick) {
		return
	}
	start := len(c.Reply.Buf)
	startPairs(c, n, paired)
	for i := range picks(c.Store.Env.Rand, n, size) {
		if paired {
			startPair(c)
		}
		if write(i); count < 0 && len(c.Reply.Buf)-start > c.Node.MaxBulk() {
			c.Retract(start, errTooManyRepeats)
			return
		}
	}
}

func repeating(r *rand.Rand, n, size int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < n && yield(r.IntN(size)); i++ {
		}
	}
}

// distinct yields n different positions: all in order, or the start of a shuffle that notes only its swaps.
func distinct(r *rand.Rand, n, size int) iter.Seq[int] {
	return func(yield func(int) bool) {
		moved := map[int]int{} // how far the position in each place is from its own
		for i := range n {
			pick := i
			if n < size {
				j := i + r.IntN(size-i)
				pick, moved[j] = j+moved[j], i+moved[i]-j
			}
			if !yield(pick) {
				return
			}
		}
	}
}
