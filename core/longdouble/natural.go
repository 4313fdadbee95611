package longdouble

import (
	"math/bits"
	"slices"
)

// natural is a whole number of any size, in words from the least significant, without leading zeros.
// Its methods reuse its memory. math/big would do, but is slower here and a large part of a download.
type natural []uint64

func (n natural) bitLen() int {
	if len(n) == 0 {
		return 0
	}
	return 64*len(n) - bits.LeadingZeros64(n[len(n)-1])
}

// mulAdd returns n × factor + carry.
func (n natural) mulAdd(factor, carry uint64) natural {
	for i, word := range n {
		high, low := bits.Mul64(word, factor)
		n[i], carry = bits.Add64(low, carry, 0)
		carry += high
	}
	if carry != 0 {
		return append(n, carry)
	}
	return n
}

// minus subtracts a number that is not above n.
func (n natural) minus(borrow uint64) natural {
	for i, word := range n {
		n[i], borrow = bits.Sub64(word, borrow, 0)
	}
	return n.trimmed()
}

func (n natural) divide(divisor uint64) (quotient natural, rest uint64) {
	for i, word := range slices.Backward(n) {
		n[i], rest = bits.Div64(rest, word, divisor)
	}
	return n.trimmed(), rest
}

func (n natural) trimmed() natural {
	for len(n) > 0 && n[len(n)-1] == 0 {
		n = n[:len(n)-1]
	}
	return n
}

// scaled returns n × 2^twos × 10^tens rounded down, but odd if anything was lost. A number with some
// bits to spare can then be rounded once more as if it were exact.
func (n natural) scaled(twos, tens int) natural {
	for twos > 0 || tens > 0 {
		n = n.mulAdd(takeFactor(&twos, &tens), 0)
	}
	var rest, lost uint64
	for twos, tens = -twos, -tens; twos > 0 || tens > 0; lost |= rest {
		n, rest = n.divide(takeFactor(&twos, &tens))
	}
	if lost != 0 && (len(n) == 0 || n[0]%2 == 0) {
		return n.mulAdd(1, 1)
	}
	return n
}

// takeFactor takes as much as fits in a word from two powers, of which one is positive.
func takeFactor(twos, tens *int) uint64 {
	if shift := min(*twos, 63); shift > 0 {
		*twos -= shift
		return 1 << shift
	}
	factor := uint64(1)
	for ; *tens > 0 && factor < 1e19; *tens-- {
		factor *= 10
	}
	return factor
}

// rounded returns the nearest to n × 2^twos × 10^tens, or of two the even one.
func (n natural) rounded(twos, tens int) natural {
	n, quarters := n.scaled(twos+2, tens).divide(4)
	if quarters == 3 || quarters == 2 && len(n) > 0 && n[0]%2 == 1 {
		return n.mulAdd(1, 1)
	}
	return n
}
