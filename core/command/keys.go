package command

import (
	"bytes"
	"math"
)

// Keys says which of a command's words are keys. The zero value means none.
type Keys struct {
	// First, Last and Step are as in COMMAND INFO. A negative Last counts from the end.
	First, Last, Step int
	// Count is the position of a number that says how many more keys follow it.
	Count int
	// Find replaces all of the above when keys are searched for, as in SORT and MIGRATE.
	Find func(positions []int, args [][]byte) []int
}

// The usual places for keys.
var (
	OneKey  = Keys{First: 1, Last: 1, Step: 1}
	TwoKeys = Keys{First: 1, Last: 2, Step: 1}
	AllKeys = Keys{First: 1, Last: -1, Step: 1}
)

// Movable reports whether First, Last and Step do not tell all.
func (k *Keys) Movable() bool { return k.Count != 0 || k.Find != nil }

// Positions appends the positions of the keys in args, whose arity has been checked. Like Redis it
// finds no key at all beside a bad count, which leaves the complaint to the handler.
func (k *Keys) Positions(positions []int, args [][]byte) []int {
	if k.Find != nil {
		return k.Find(positions, args)
	}
	if k.Count != 0 {
		n := leadingNumber(args[k.Count])
		if n < 1 || n >= len(args)-k.Count {
			return positions
		}
		for i := range n {
			positions = append(positions, k.Count+1+i)
		}
	}
	last := k.Last
	if last < 0 {
		last += len(args)
	}
	for i := k.First; i > 0 && i <= last && i < len(args); i += k.Step {
		positions = append(positions, i)
	}
	return positions
}

// leadingNumber is as lenient as Redis is while it routes: "01" and "1x" both count one key.
func leadingNumber(word []byte) (n int) {
	for _, c := range bytes.TrimLeft(word, " +") {
		if c < '0' || c > '9' || n > math.MaxInt32 {
			break
		}
		n = 10*n + int(c-'0')
	}
	return n
}
