package lua

import (
	"math"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"
)

// stringArithmetic are the metamethods of strings. They keep the library from converting a string
// itself, which it would do in its own way and free of charge.
var stringArithmetic = []builtin{
	{"__add", arithmetic("__add", func(_ *machine, a, b float64) float64 { return a + b })},
	{"__sub", arithmetic("__sub", func(_ *machine, a, b float64) float64 { return a - b })},
	{"__mul", arithmetic("__mul", func(_ *machine, a, b float64) float64 { return a * b })},
	{"__div", arithmetic("__div", func(_ *machine, a, b float64) float64 { return a / b })},
	{"__unm", func(m *machine) int {
		n, ok := m.toNumber(m.arg(1))
		if !ok {
			m.failf("attempt to %s a string value", doArithmetic)
		}
		return m.returnNumber(-n)
	}},
}

const doArithmetic = "perform arithmetic on"

// arithmetic makes an operator of a function on numbers.
func arithmetic(event string, f func(m *machine, a, b float64) float64) func(*machine) int {
	return func(m *machine) int {
		left, right := m.arg(1), m.arg(2)
		a, leftOK := m.toNumber(left)
		if b, rightOK := m.toNumber(right); leftOK && rightOK {
			return m.returnNumber(f(m, a, b))
		}
		return m.results(m.byMetamethod(event, doArithmetic, left, right, leftOK))
	}
}

// modulo is Lua 5.1's formula. The library's takes time for each bit of the quotient.
func modulo(_ *machine, a, b float64) float64 { return a - float64(math.Floor(a/b)*b) }

// byMetamethod lets a table among the operands handle an event, or else blames the first that is not fit.
func (m *machine) byMetamethod(event, attempt string, left, right value, leftOK bool) value {
	for _, v := range []value{left, right} {
		if method := m.L.GetMetaField(v, event); method != glua.LNil && v.Type() == glua.LTTable {
			return m.apply(method, left, right)
		}
	}
	if leftOK {
		left = right
	}
	m.failf("attempt to %s a %s value", attempt, left.Type())
	return nil
}

var arithmeticEvents = []string{"__add", "__sub", "__mul", "__div", "__mod", "__pow", "__unm"}

// watchMetatable and watchKey notice the two ways to an arithmetic metamethod. See budget.distrust.
func (m *machine) watchMetatable(t *table) {
	if slices.ContainsFunc(arithmeticEvents, func(event string) bool { return t.RawGetString(event) != glua.LNil }) {
		m.budget.distrust = true
	}
}

func (m *machine) watchKey(key value) {
	if name, _ := key.(glua.LString); strings.HasPrefix(string(name), "__") && slices.Contains(arithmeticEvents, string(name)) {
		m.budget.distrust = true
	}
}
