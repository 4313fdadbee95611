package lua

import (
	"math"
	"math/big"
	"sync"
)

// The last bits of Go's Exp, Sin and the like depend on the processor, and a script could store them.
// So these are summed from their series, with far more bits than a double has, and then rounded.

type wide = *big.Float

const (
	wideBits = 128
	// wideSteps is what one such function costs a script.
	wideSteps = 1000
)

func widen(x float64) wide { return new(big.Float).SetPrec(wideBits).SetFloat64(x) }

func narrow(x wide) float64 {
	f, _ := x.Float64()
	return f
}

func add(a, b wide) wide { return new(big.Float).Add(a, b) }
func sub(a, b wide) wide { return new(big.Float).Sub(a, b) }
func mul(a, b wide) wide { return new(big.Float).Mul(a, b) }
func quo(a, b wide) wide { return new(big.Float).Quo(a, b) }
func root(a wide) wide   { return new(big.Float).Sqrt(a) }

// series sums terms, each being the last times factor times a ratio that depends on its number.
func series(term, factor wide, ratio func(n float64) (above, below float64)) wide {
	sum := term
	for n := 1.0; term.Sign() != 0 && term.MantExp(nil) > sum.MantExp(nil)-wideBits; n++ {
		above, below := ratio(n)
		term = quo(mul(mul(term, factor), widen(above)), widen(below))
		sum = add(sum, term)
	}
	return sum
}

func overOdd(n float64) (above, below float64) { return n + n - 1, n + n + 1 }

func exp(x wide) wide {
	const halvings = 12
	y := series(widen(1), quo(x, widen(1<<halvings)), func(n float64) (_, _ float64) { return 1, n })
	for range halvings {
		y = mul(y, y)
	}
	return y
}

// logNearOne is 2 artanh((x-1)/(x+1)).
func logNearOne(x wide) wide {
	z := quo(sub(x, widen(1)), add(x, widen(1)))
	return series(add(z, z), mul(z, z), overOdd)
}

var (
	ln2 = sync.OnceValue(func() wide { return logNearOne(widen(2)) })
	pi  = sync.OnceValue(func() wide { return mul(widen(4), atan(widen(1))) })
)

func log(x wide) wide {
	mantissa := new(big.Float)
	exponent := x.MantExp(mantissa)
	return add(logNearOne(add(mantissa, mantissa)), mul(widen(float64(exponent-1)), ln2()))
}

func sin(x wide) wide {
	turn := add(pi(), pi())
	turns, _ := quo(x, turn).Int(nil)
	x = sub(x, mul(turn, new(big.Float).SetInt(turns)))
	if x.MantExp(nil) > 3 { // so large that no bit of the angle is left
		return widen(0)
	}
	return series(x, mul(x, x), func(n float64) (_, _ float64) { return -1, (n + n) * (n + n + 1) })
}

func cos(x wide) wide { return sin(add(x, quo(pi(), widen(2)))) }

func atan(x wide) wide {
	for range 3 { // each round halves the angle
		x = quo(x, add(widen(1), root(add(widen(1), mul(x, x)))))
	}
	return series(mul(widen(8), x), mul(widen(-1), mul(x, x)), overOdd)
}

func asin(x wide) wide {
	return mul(widen(2), atan(quo(x, add(widen(1), root(sub(widen(1), mul(x, x)))))))
}

func sinh(x wide) wide { return quo(sub(exp(x), quo(widen(1), exp(x))), widen(2)) }

func cosh(x wide) wide { return quo(add(exp(x), quo(widen(1), exp(x))), widen(2)) }

func tanh(x wide) wide {
	if x.MantExp(nil) > 6 {
		return widen(float64(x.Sign()))
	}
	return quo(sinh(x), cosh(x))
}

// ordinary reports whether none of these is zero, infinite or NaN. For those, all processors agree.
func ordinary(numbers ...float64) bool {
	for _, x := range numbers {
		if x == 0 || math.IsInf(x, 0) || math.IsNaN(x) {
			return false
		}
	}
	return true
}

func transcendental(name string, rough func(float64) float64, exact func(wide) wide) builtin {
	return builtin{name, func(m *machine) int {
		x := m.number(1)
		if y := rough(x); !ordinary(x, y) {
			return m.returnNumber(y)
		}
		m.spend(wideSteps)
		return m.returnNumber(narrow(exact(widen(x))))
	}}
}

var transcendentals = []builtin{
	transcendental("exp", math.Exp, exp), // deterministic: only special values
	transcendental("log", math.Log, log), // deterministic: only special values
	transcendental("log10", math.Log10, func(x wide) wide { return quo(log(x), log(widen(10))) }), // deterministic: only special values
	transcendental("sin", math.Sin, sin),                                                         // deterministic: only special values
	transcendental("cos", math.Cos, cos),                                                         // deterministic: only special values
	transcendental("tan", math.Tan, func(x wide) wide { return quo(sin(x), cos(x)) }),            // deterministic: only special values
	transcendental("asin", math.Asin, asin),                                                      // deterministic: only special values
	transcendental("acos", math.Acos, func(x wide) wide { return sub(asin(widen(1)), asin(x)) }), // deterministic: only special values
	transcendental("atan", math.Atan, atan),                                                      // deterministic: only special values
	transcendental("sinh", math.Sinh, sinh),                                                      // deterministic: only special values
	transcendental("cosh", math.Cosh, cosh),                                                      // deterministic: only special values
	transcendental("tanh", math.Tanh, tanh),                                                      // deterministic: only special values
	{"atan2", atan2},
	{"pow", power},
}

func atan2(m *machine) int {
	y, x := m.number(1), m.number(2)
	if !ordinary(x, y) {
		return m.returnNumber(math.Atan2(y, x)) // deterministic: only special values
	}
	m.spend(wideSteps)
	angle := atan(quo(widen(y), widen(x)))
	if x < 0 {
		angle = add(angle, mul(pi(), widen(math.Copysign(1, y))))
	}
	return m.returnNumber(narrow(angle))
}

// power is math.pow and the ^ operator.
func power(m *machine) int {
	x, y := m.number(1), m.number(2)
	result := math.Pow(x, y) // deterministic: a whole exponent takes only multiplications
	if y != math.Trunc(y) && ordinary(x, y, result) {
		m.spend(wideSteps)
		result = narrow(exp(mul(widen(y), log(widen(x)))))
	}
	return m.returnNumber(result)
}
