// Package longdouble is the long double of x86-64, on any processor. Redis adds floats as these, which is
// why 0.1 and 0.2 make 0.3 there.
package longdouble

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Float is Mantissa × 2^Exponent. The mantissa is zero or has its top bit set.
type Float struct {
	Negative bool
	Mantissa uint64
	Exponent int
}

const (
	minExponent, maxExponent = -16508, 16320
	// maxText is the longest number that Redis reads.
	maxText = 5<<10 - 1
)

var infinity = Float{Mantissa: 1 << 63, Exponent: maxExponent + 1}

// IsInf reports whether f is infinite.
func (f Float) IsInf() bool { return f.Exponent > maxExponent }

// Float64 returns the nearest double.
func (f Float) Float64() float64 {
	if f.Negative {
		return -math.Ldexp(float64(f.Mantissa), f.Exponent)
	}
	return math.Ldexp(float64(f.Mantissa), f.Exponent)
}

// nearest rounds n × 2^exponent.
func nearest(negative bool, n natural, exponent int) Float {
	if len(n) == 0 {
		return Float{}
	}
	excess := n.bitLen() - 64
	if n = n.rounded(-excess, 0); len(n) > 1 {
		n[0], excess = 1<<63, excess+1
	}
	return Float{negative, n[0], exponent + excess}
}

// Parse reads a decimal or hexadecimal number, or "inf". It takes no NaN, space or number out of range.
func Parse(text string) (f Float, ok bool) {
	negative := strings.HasPrefix(text, "-")
	if len(text) > maxText {
		return f, false
	} else if negative || strings.HasPrefix(text, "+") {
		text = text[1:]
	}
	if text = strings.ToLower(text); text == "inf" || text == "infinity" {
		f = infinity
		f.Negative = negative
		return f, true
	}
	n, twos, tens, ok := parseUnsigned(make(natural, 0, 8), text)
	const farOut = 20_000 // bits; checked first, since scaling takes time by the square of the exponent
	if size := n.bitLen() + twos + tens*10/3; !ok || len(n) == 0 || max(size, -size) > farOut {
		return f, ok && len(n) == 0
	}
	spare := 70 - min(tens, 0)*10/3
	f = nearest(negative, n.scaled(spare, tens), twos-spare)
	return f, f.Exponent >= minExponent && !f.IsInf()
}

// parseUnsigned reads a number in lower case as n × 2^twos × 10^tens.
func parseUnsigned(n natural, text string) (_ natural, twos, tens int, ok bool) {
	text, hex := strings.CutPrefix(text, "0x")
	digits, mark := "0123456789", "e"
	if hex {
		digits, mark = "0123456789abcdef", "p"
	}
	text, power, hasPower := strings.Cut(text, mark)
	whole, fraction, _ := strings.Cut(text, ".")
	for _, c := range []byte(whole + fraction) {
		digit := strings.IndexByte(digits, c)
		if digit < 0 {
			return nil, 0, 0, false
		}
		n, ok = n.mulAdd(uint64(len(digits)), uint64(digit)), true
	}
	var exponent int64
	if hasPower {
		var err error
		exponent, err = strconv.ParseInt(power, 10, 32)
		ok = ok && !errors.Is(err, strconv.ErrSyntax)
	}
	if hex {
		return n, int(exponent) - 4*len(fraction), 0, ok
	}
	return n, 0, int(exponent) - len(fraction), ok
}

// Add returns the rounded sum, which is infinite if either is.
func (f Float) Add(g Float) Float {
	if f.Exponent < g.Exponent || f.Exponent == g.Exponent && f.Mantissa < g.Mantissa {
		f, g = g, f
	}
	shift := f.Exponent - g.Exponent
	switch {
	case f.Mantissa == 0:
		return g
	case g.Mantissa == 0 || shift > 66 || f.IsInf():
		return f
	}
	n := append(make(natural, 0, 4), f.Mantissa).scaled(shift, 0)
	if f.Negative == g.Negative {
		return nearest(f.Negative, n.mulAdd(1, g.Mantissa), g.Exponent)
	}
	return nearest(f.Negative, n.minus(g.Mantissa), g.Exponent)
}

// Text returns a finite number as Redis stores one: rounded to 17 decimals, less their last zeros.
func (f Float) Text() []byte {
	const decimals = 17
	n := append(make(natural, 0, 8), f.Mantissa).trimmed().rounded(f.Exponent, decimals)
	signed := f.Negative && len(n) > 0
	text := make([]byte, 0, 32)
	for len(n) > 0 || len(text) <= decimals {
		var digit uint64
		n, digit = n.divide(10)
		text = append(text, '0'+byte(digit))
	}
	if text = slices.Insert(text, decimals, '.'); signed {
		text = append(text, '-')
	}
	slices.Reverse(text)
	return bytes.TrimSuffix(bytes.TrimRight(text, "0"), []byte("."))
}
