package lua

import "math"

// wide is a number of 106 bits: a double, and what that leaves over (Dekker, 1971). Products are
// converted before they are added to, so that no processor fuses the two.
type wide struct{ high, low float64 }

func widen(x float64) wide { return wide{high: x} }

func exactSum(a, b float64) wide {
	sum := a + b
	fromB := sum - a
	return wide{sum, (a - (sum - fromB)) + (b - fromB)}
}

func exactProduct(a, b float64) wide {
	product := float64(a * b)
	return wide{product, math.FMA(a, b, -product)}
}

// plus adds something that is far smaller than a.
func (a wide) plus(small float64) wide { return exactSum(a.high, a.low+small) }

func (a wide) add(b wide) wide {
	lows := exactSum(a.low, b.low)
	return exactSum(a.high, b.high).plus(lows.high).plus(lows.low)
}

func (a wide) neg() wide       { return wide{-a.high, -a.low} }
func (a wide) sub(b wide) wide { return a.add(b.neg()) }

func (a wide) mul(b wide) wide {
	return exactProduct(a.high, b.high).plus(float64(a.high*b.low) + float64(a.low*b.high))
}

func (a wide) quo(b wide) wide {
	first := a.high / b.high
	return exactSum(first, a.sub(b.mul(widen(first))).high/b.high)
}

func (a wide) sqrt() wide {
	first := math.Sqrt(a.high)
	if first == 0 {
		return a
	}
	return exactSum(first, a.sub(exactProduct(first, first)).high/(first+first))
}

// shifted returns a × 2^n.
func (a wide) shifted(n int) wide { return wide{math.Ldexp(a.high, n), math.Ldexp(a.low, n)} }
