package lua

import (
	"fmt"
	"math"
	"math/bits"

	glua "github.com/yuin/gopher-lua"
)

func unary(name string, f func(float64) float64) builtin {
	return builtin{name, func(m *machine) int { return m.returnNumber(f(m.number(1))) }}
}

// fmod takes time for each bit of the quotient.
func fmod(m *machine) int {
	a, b := m.number(1), m.number(2)
	_, above := math.Frexp(a)
	_, below := math.Frexp(b)
	m.spend(max(0, above-below))
	return m.returnNumber(math.Mod(a, b))
}

// fold combines all arguments, each read by get.
func fold[T int32 | float64](name string, get func(*machine, int) T, f func(a, b T) T) builtin {
	return builtin{name, func(m *machine) int {
		result := get(m, 1)
		for i := 2; i <= m.argc(); i++ {
			result = f(result, get(m, i))
		}
		return m.returnNumber(float64(result))
	}}
}

func (m *machine) openMath() {
	t := m.open("math", append([]builtin{
		unary("abs", math.Abs), unary("ceil", math.Ceil), unary("floor", math.Floor), unary("sqrt", math.Sqrt),
		unary("deg", func(x float64) float64 { return x / (math.Pi / 180) }),
		unary("rad", func(x float64) float64 { return x * (math.Pi / 180) }),
		{"fmod", fmod}, {"mod", fmod},
		fold("max", (*machine).number, math.Max), fold("min", (*machine).number, math.Min),
		{"ldexp", func(m *machine) int { return m.returnNumber(math.Ldexp(m.number(1), m.integer(2))) }},
		{"frexp", func(m *machine) int {
			fraction, exponent := math.Frexp(m.number(1))
			return m.results(glua.LNumber(fraction), glua.LNumber(exponent))
		}},
		{"modf", func(m *machine) int {
			whole, fraction := math.Modf(m.number(1))
			return m.results(glua.LNumber(whole), glua.LNumber(fraction))
		}},
		{"random", random},
		{"randomseed", func(m *machine) int {
			m.seed, m.seeded = uint64(uint32(truncate(m.number(1))))<<16|0x330E, true
			return 0
		}},
	}, transcendentals...))
	t.RawSetString("pi", glua.LNumber(math.Pi))
	t.RawSetString("huge", glua.LNumber(math.Inf(1)))
}

// random is POSIX's lrand48, so that a script that seeds it gets the numbers that it gets in Redis.
func random(m *machine) int {
	if !m.seeded {
		m.seed, m.seeded = m.store.Env.Rand.Uint64(), true
	}
	m.seed = (m.seed*0x5DEECE66D + 0xB) & (1<<48 - 1)
	fraction := float64(m.seed>>17%math.MaxInt32) / math.MaxInt32
	if m.argc() == 0 {
		return m.returnNumber(fraction)
	}
	low, high := 1, m.integer(m.argc())
	if m.argc() > 1 {
		low = m.integer(1)
	}
	if m.argc() > 2 {
		m.failf("wrong number of arguments")
	} else if low > high {
		m.badArg(m.argc(), "interval is empty")
	}
	return m.returnNumber(math.Floor(fraction*float64(high-low+1)) + float64(low))
}

func (m *machine) bits(i int) int32 { return int32(truncate(math.RoundToEven(m.number(i)))) }

func bitwise(name string, f func(x uint32) uint32) builtin {
	return builtin{name, func(m *machine) int { return m.returnNumber(float64(int32(f(uint32(m.bits(1)))))) }}
}

func shift(name string, f func(x uint32, n int) uint32) builtin {
	return builtin{name, func(m *machine) int { return m.returnNumber(float64(int32(f(uint32(m.bits(1)), int(m.bits(2)&31))))) }}
}

func (m *machine) openBit() {
	m.open("bit", []builtin{
		bitwise("tobit", func(x uint32) uint32 { return x }),
		bitwise("bnot", func(x uint32) uint32 { return ^x }),
		bitwise("bswap", bits.ReverseBytes32),
		fold("band", (*machine).bits, func(a, b int32) int32 { return a & b }),
		fold("bor", (*machine).bits, func(a, b int32) int32 { return a | b }),
		fold("bxor", (*machine).bits, func(a, b int32) int32 { return a ^ b }),
		shift("lshift", func(x uint32, n int) uint32 { return x << n }),
		shift("rshift", func(x uint32, n int) uint32 { return x >> n }),
		shift("arshift", func(x uint32, n int) uint32 { return uint32(int32(x) >> n) }),
		shift("rol", bits.RotateLeft32),
		shift("ror", func(x uint32, n int) uint32 { return bits.RotateLeft32(x, -n) }),
		{"tohex", toHex},
	})
}

func toHex(m *machine) int {
	format, digits := "%08x", m.integerOr(2, 8)
	if digits < 0 {
		format, digits = "%08X", -digits
	}
	return m.returnText(fmt.Sprintf(format, uint32(m.bits(1)))[8-min(digits, 8):])
}
