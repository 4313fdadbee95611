package data

import (
	"bytes"
	"math/big"
	"strings"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/resp"
)

// addInts adds to a stored integer.
func addInts[T resp.Text](c *call, stored T, by int64, notInteger command.Error) int64 {
	old, ok := resp.ParseInt(stored)
	c.Require(ok, notInteger)
	c.Require(old+by > old == (by > 0), "ERR increment or decrement would overflow")
	return old + by
}

// Redis adds floats as the long doubles of x86-64, which is why 0.1 and 0.2 make 0.3 there.
const (
	longDoubleBits        = 64
	longDoubleMaxExponent = 16384
	longDoubleMinExponent = -16444
	longDoubleMaxText     = 5 << 10
)

func longDouble(c *call, word string, err command.Error) *big.Float {
	f := new(big.Float).SetPrec(longDoubleBits)
	unsigned := strings.ToLower(strings.TrimLeft(word, "+-"))
	if (unsigned == "inf" || unsigned == "infinity") && len(word) <= len(unsigned)+1 {
		return f.SetInf(word[0] == '-')
	}
	base, foreign := 10, "p"
	if strings.HasPrefix(unsigned, "0x") {
		base, foreign = 0, "_"
	}
	if c.Require(len(word) < longDoubleMaxText && !strings.Contains(unsigned, foreign), err) {
		_, _, failure := f.Parse(word, base)
		c.Require(failure == nil && finite(f) && f.MantExp(nil) >= longDoubleMinExponent, err)
	}
	return f
}

func finite(f *big.Float) bool { return !f.IsInf() && f.MantExp(nil) <= longDoubleMaxExponent }

// addFloats returns the digits of a sum, or nil if the call has failed.
func addFloats(c *call, a, b *big.Float) []byte {
	if c.Failed() || !c.Require(finite(a) && finite(b) && finite(a.Add(a, b)), "ERR increment would produce NaN or Infinity") {
		return nil
	}
	digits := bytes.TrimSuffix(bytes.TrimRight(a.Append(nil, 'f', 17), "0"), []byte("."))
	if string(digits) == "-0" {
		return digits[1:]
	}
	return digits
}
