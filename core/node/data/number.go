package data

import (
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/longdouble"
	"github.com/slotlab/slotlab/core/resp"
)

// addInts adds to a stored integer.
func addInts[T resp.Text](c *call, stored T, by int64, notInteger command.Error) int64 {
	old, ok := resp.ParseInt(stored)
	c.Require(ok, notInteger)
	c.Require(old+by > old == (by > 0), "ERR increment or decrement would overflow")
	return old + by
}

func longDouble(c *call, word string, err command.Error) longdouble.Float {
	f, ok := longdouble.Parse(word)
	c.Require(ok, err)
	work(c, max(len(word), f.Exponent, -f.Exponent)/4)
	return f
}

// addFloats returns the digits of a sum, or nil if the call has failed.
func addFloats(c *call, a, b longdouble.Float) []byte {
	if sum := a.Add(b); c.Require(!sum.IsInf(), "ERR increment would produce NaN or Infinity") {
		return sum.Text()
	}
	return nil
}
