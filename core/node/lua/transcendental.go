package lua

import (
	"math"
)

// The last bits of Go's Exp, Sin and the like depend on the processor, and a script could store them.
// So these are summed from their series, with far more bits than a double has, and then rounded.

// wideSteps is what one such function costs a script.
const wideSteps = 200

var (
	one = widen(1)
	ln2 = wide{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56}
	// quarterTurn is π/2. An angle of many turns also needs the bits that come after it.
	quarterTurn     = wide{0x1.921fb54442d18p0, 0x1.1a62633145c07p-54}
	quarterTurnRest = -0x1.f1976b7ed8fbcp-110
)

// series sums terms, each being the last times factor times a ratio that depends on its number.
func series(term, factor wide, ratio func(n float64) (above, below float64)) wide {
	sum := term
	for n := 1.0; math.Abs(term.high) > math.Abs(sum.high)*0x1p-80; n++ {
		above, below := ratio(n)
		term = term.mul(factor.mul(widen(above)).quo(widen(below)))
		sum = sum.add(term)
	}
	return sum
}

func overOdd(n float64) (above, below float64)       { return n + n - 1, n + n + 1 }
func oddFactorial(n float64) (above, below float64)  { return 1, (n + n) * (n + n + 1) }
func evenFactorial(n float64) (above, below float64) { return 1, (n + n) * (n + n - 1) }

func exp(x wide) wide {
	twos := math.Round(x.high / ln2.high)
	return series(one, x.sub(ln2.mul(widen(twos))), func(n float64) (_, _ float64) { return 1, n }).shifted(int(twos))
}

// log takes out powers of two until x is near 1, where it is 2 artanh((x-1)/(x+1)).
func log(x wide) wide {
	mantissa, twos := math.Frexp(x.high)
	if mantissa < math.Sqrt2/2 {
		twos--
	}
	x = x.shifted(-twos)
	z := x.sub(one).quo(x.add(one))
	return series(z.add(z), z.mul(z), overOdd).add(ln2.mul(widen(float64(twos))))
}

func sin(x wide) wide { return sinAhead(x, 0) }
func cos(x wide) wide { return sinAhead(x, 1) }

// sinAhead is the sine of an angle so many quarter turns past x. Beyond 1e30 no bit of it is right.
func sinAhead(x wide, quarters int) wide {
	for math.Abs(x.high) > 1 {
		n := math.Trunc(x.high/quarterTurn.high + math.Copysign(0.5, x.high))
		x = x.sub(exactProduct(n, quarterTurn.high)).sub(exactProduct(n, quarterTurn.low)).sub(exactProduct(n, quarterTurnRest))
		quarters += int(n - 4*math.Floor(n/4))
	}
	first, ratio := x, oddFactorial
	if quarters%2 == 1 {
		first, ratio = one, evenFactorial
	}
	if quarters%4 >= 2 {
		first = first.neg()
	}
	return series(first, x.mul(x).neg(), ratio)
}

func atan(x wide) wide {
	switch size := math.Abs(x.high); {
	case size > 1:
		return quarterTurn.mul(widen(x.high / size)).sub(atan(one.quo(x)))
	case size > 0.2:
		return atan(x.quo(one.add(one.add(x.mul(x)).sqrt()))).shifted(1) // half the angle, twice
	}
	return series(x, x.mul(x).neg(), overOdd)
}

func asin(x wide) wide {
	return atan(x.quo(one.add(one.sub(x.mul(x)).sqrt()))).shifted(1)
}

// halfExp is e^x / 2, which may fit in a double when e^x does not.
func halfExp(x wide) wide { return exp(x.sub(ln2)) }

func cosh(x wide) wide { return halfExp(x).add(halfExp(x.neg())) }

func sinh(x wide) wide {
	if math.Abs(x.high) < 1 {
		return series(x, x.mul(x), oddFactorial)
	}
	return halfExp(x).sub(halfExp(x.neg()))
}

func tanh(x wide) wide {
	if math.Abs(x.high) > 64 {
		return widen(math.Copysign(1, x.high))
	}
	return sinh(x).quo(cosh(x))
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
		return m.returnNumber(exact(widen(x)).high)
	}}
}

var transcendentals = []builtin{
	transcendental("exp", math.Exp, exp), // deterministic: only special values
	transcendental("log", math.Log, log), // deterministic: only special values
	transcendental("log10", math.Log10, func(x wide) wide { return log(x).quo(log(widen(10))) }), // deterministic: only special values
	transcendental("sin", math.Sin, sin),                                                     // deterministic: only special values
	transcendental("cos", math.Cos, cos),                                                     // deterministic: only special values
	transcendental("tan", math.Tan, func(x wide) wide { return sin(x).quo(cos(x)) }),         // deterministic: only special values
	transcendental("asin", math.Asin, asin),                                                  // deterministic: only special values
	transcendental("acos", math.Acos, func(x wide) wide { return quarterTurn.sub(asin(x)) }), // deterministic: only special values
	transcendental("atan", math.Atan, atan),                                                  // deterministic: only special values
	transcendental("sinh", math.Sinh, sinh),                                                  // deterministic: only special values
	transcendental("cosh", math.Cosh, cosh),                                                  // deterministic: only special values
	transcendental("tanh", math.Tanh, tanh),                                                  // deterministic: only special values
	{"atan2", atan2},
	{"pow", func(m *machine) int { return m.returnNumber(m.power(m.number(1), m.number(2))) }},
}

func atan2(m *machine) int {
	y, x := m.number(1), m.number(2)
	if !ordinary(x, y) {
		return m.returnNumber(math.Atan2(y, x)) // deterministic: only special values
	}
	m.spend(wideSteps)
	angle := quarterTurn.mul(widen(math.Copysign(1, y/x)))
	if !math.IsInf(y/x, 0) {
		angle = atan(widen(y).quo(widen(x)))
	}
	if x < 0 {
		angle = angle.add(quarterTurn.mul(widen(math.Copysign(2, y))))
	}
	return m.returnNumber(angle.high)
}

// power is math.pow and the ^ operator.
func (m *machine) power(x, y float64) float64 {
	result := math.Pow(x, y) // deterministic: a whole exponent takes only multiplications
	if y != math.Trunc(y) && ordinary(x, y, result) {
		m.spend(wideSteps)
		result = exp(widen(y).mul(log(widen(x)))).high
	}
	return result
}
