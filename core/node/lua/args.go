package lua

import (
	"math"
	"strconv"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/slotlab/slotlab/core/command"
)

func (m *machine) argc() int { return m.L.GetTop() }

func (m *machine) arg(i int) value { return m.L.Get(i) }

func (m *machine) badArg(i int, problem string) {
	name := "?"
	if frame, ok := m.L.GetStack(0); ok {
		if _, err := m.L.GetInfo("n", frame, glua.LNil); err == nil {
			name = frame.Name
		}
	}
	m.failf("bad argument #%d to '%s' (%s)", i, name, problem)
}

func (m *machine) expect(ok bool, i int, kind string) {
	switch {
	case ok:
	case i > m.argc():
		m.badArg(i, kind+" expected, got no value")
	default:
		m.badArg(i, kind+" expected, got "+m.arg(i).Type().String())
	}
}

func (m *machine) any(i int) value {
	if i > m.argc() {
		m.badArg(i, "value expected")
	}
	return m.arg(i)
}

func (m *machine) table(i int) *table {
	t, ok := m.arg(i).(*table)
	m.expect(ok, i, "table")
	return t
}

func (m *machine) text(i int) string {
	text, ok := toText(m.arg(i))
	m.expect(ok, i, "string")
	return text
}

func (m *machine) number(i int) float64 {
	n, ok := m.toNumber(m.arg(i))
	m.expect(ok, i, "number")
	return n
}

// integer is within 32 bits, so that sums of positions cannot overflow.
func (m *machine) integer(i int) int {
	return int(max(math.MinInt32, min(truncate(m.number(i)), math.MaxInt32)))
}

func (m *machine) integerOr(i, otherwise int) int {
	if m.arg(i) == glua.LNil {
		return otherwise
	}
	return m.integer(i)
}

func (m *machine) results(values ...value) int {
	for _, v := range values {
		m.L.Push(v)
	}
	return len(values)
}

func (m *machine) returnText(s string) int { return m.results(glua.LString(s)) }

func (m *machine) returnNumber(n float64) int { return m.results(glua.LNumber(n)) }

// truncate converts as x86-64 does, on every platform.
func truncate(n float64) int64 {
	if n >= math.MinInt64 && n < math.MaxInt64 {
		return int64(n)
	}
	return math.MinInt64
}

func toText(v value) (string, bool) {
	switch v := v.(type) {
	case glua.LString:
		return string(v), true
	case glua.LNumber:
		return formatNumber(float64(v)), true
	}
	return "", false
}

// formatNumber is C's %.14g.
func formatNumber(n float64) string {
	switch {
	case n != 0 && n == math.Trunc(n) && math.Abs(n) < 1e14:
		return strconv.FormatInt(int64(n), 10)
	case math.IsInf(n, 0) || math.IsNaN(n):
		return strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(n, 'g', -1, 64), "+"))
	}
	return strconv.FormatFloat(n, 'g', 14, 64)
}

func (m *machine) toNumber(v value) (float64, bool) {
	switch v := v.(type) {
	case glua.LNumber:
		return float64(v), true
	case glua.LString:
		m.spend(len(v))
		return parseNumber(string(v))
	}
	return 0, false
}

const whitespace = " \t\r\n\v\f"

func parseNumber(text string) (float64, bool) {
	text = strings.Trim(text, whitespace)
	if n, ok := command.ParseFloat([]byte(text)); ok {
		return n, true
	}
	n, err := strconv.ParseFloat(text, 64)
	return n, math.IsInf(n, 0) || err == nil && (n == 0 || math.IsNaN(n))
}
