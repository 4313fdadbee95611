package lua

import (
	"fmt"
	"strconv"
	"strings"

	glua "github.com/yuin/gopher-lua"
)

var baseLibrary = []builtin{
	{"assert", assert},
	{"collectgarbage", collectGarbage},
	{"error", raiseError},
	{"getmetatable", func(m *machine) int { return m.results(m.L.GetMetatable(m.any(1))) }},
	{"ipairs", func(m *machine) int { return m.iterate(nextElement, glua.LNumber(0)) }},
	{"loadstring", loadString},
	{"next", nextEntry},
	{"pairs", func(m *machine) int { return m.iterate(nextEntry, glua.LNil) }},
	{"pcall", pcall},
	{"rawequal", func(m *machine) int {
		m.weigh(m.any(1))
		return m.results(glua.LBool(m.any(1) == m.any(2)))
	}},
	{"rawget", func(m *machine) int {
		m.weigh(m.any(2))
		return m.results(m.table(1).RawGet(m.arg(2)))
	}},
	{"rawset", func(m *machine) int {
		m.rawSet(m.table(1), m.any(2), m.any(3))
		return m.results(m.arg(1))
	}},
	{"select", selectArgs},
	{"setmetatable", setMetatable},
	{"tonumber", toNumber},
	{"tostring", func(m *machine) int { return m.results(m.describe(m.any(1))) }},
	{"type", func(m *machine) int { return m.returnText(m.any(1).Type().String()) }},
	{"unpack", unpack},
	{"xpcall", xpcall},
}

func assert(m *machine) int {
	switch {
	case glua.LVAsBool(m.any(1)):
		return m.argc()
	case m.arg(2) == glua.LNil:
		return m.failf("assertion failed!")
	}
	m.allocate(len(m.text(2)))
	return m.failf("%s", m.text(2))
}

// collectGarbage has nothing to collect. Its count is the kilobytes that the run has allocated.
func collectGarbage(m *machine) int {
	if m.arg(1) == glua.LString("count") {
		return m.returnNumber(float64(MaxMemory-m.budget.bytes) / 1024)
	}
	return m.returnNumber(0)
}

func raiseError(m *machine) int {
	if text, ok := toText(m.arg(1)); ok && m.integerOr(2, 1) > 0 {
		m.allocate(len(text))
		m.raise(m.integerOr(2, 1), text)
	}
	m.L.Error(m.arg(1), 0)
	return 0
}

func (m *machine) iterate(step func(*machine) int, first value) int {
	m.allocate(tableBytes)
	return m.results(m.function(step), m.table(1), first)
}

func nextEntry(m *machine) int {
	key, v := m.next(m.table(1), m.arg(2))
	if key == glua.LNil {
		return m.results(key)
	}
	return m.results(key, v)
}

func nextElement(m *machine) int {
	i := m.integer(2) + 1
	if v := m.table(1).RawGetInt(i); v != glua.LNil {
		return m.results(glua.LNumber(i), v)
	}
	return 0
}

func loadString(m *machine) int {
	source := m.text(1)
	m.allocate(256 * (len(source) + 256))
	code, err := compile(source, chunkName)
	if err != nil {
		return m.results(glua.LNil, glua.LString(err.Error()))
	}
	return m.results(m.root.NewFunctionFromProto(code))
}

// try calls argument 1 with the n that follow. On success it pushes true and the results.
func (m *machine) try(n int) (results int, failed *failure) {
	m.any(1)
	caller := m.L
	var callee *glua.LState
	if failed = m.protect(func() {
		callee = m.L
		for i := range n + 1 {
			callee.Push(caller.Get(i + 1))
		}
		callee.Call(n, glua.MultRet)
	}); failed != nil {
		return 0, failed
	}
	defer callee.SetTop(0)
	results = callee.GetTop()
	m.spend(n + results)
	m.results(glua.LTrue)
	callee.XMoveTo(caller, results)
	return results + 1, nil
}

// pcall gives the error of a failed redis.call as a string, as Redis does.
func pcall(m *machine) int {
	results, failed := m.try(m.argc() - 1)
	if failed == nil {
		return results
	}
	if err := errorField(failed.value); err != "" {
		failed.value = glua.LString(err)
	}
	return m.results(glua.LFalse, failed.value)
}

func xpcall(m *machine) int {
	handler := m.any(2)
	results, failed := m.try(0)
	if failed == nil {
		return results
	}
	var handled value = glua.LString("error in error handling")
	m.protect(func() { handled = m.apply(handler, failed.value) })
	return m.results(glua.LFalse, handled)
}

func selectArgs(m *machine) int {
	n := m.argc() - 1
	if m.arg(1) == glua.LString("#") {
		return m.returnNumber(float64(n))
	}
	i := m.integer(1)
	if i < 0 {
		i += n + 1
	}
	if i < 1 {
		m.badArg(1, "index out of range")
	}
	return max(0, n-i+1)
}

func setMetatable(m *machine) int {
	t := m.table(1)
	m.expect(m.argc() > 1 && (m.arg(2) == glua.LNil || m.arg(2).Type() == glua.LTTable), 2, "nil or table")
	m.requireWritable(t)
	if m.L.GetMetaField(t, "__metatable") != glua.LNil {
		m.failf("cannot change a protected metatable")
	}
	if t.Metatable = m.arg(2); t.Metatable != glua.LNil {
		m.watchMetatable(m.table(2))
	}
	return m.results(t)
}

func toNumber(m *machine) int {
	if base := m.integerOr(2, 10); base != 10 {
		if base < 2 || base > 36 {
			m.badArg(2, "base out of range")
		}
		m.spend(len(m.text(1)))
		digits := strings.ToLower(strings.Trim(m.text(1), whitespace))
		if base == 16 {
			digits = strings.TrimPrefix(digits, "0x")
		}
		if n, err := strconv.ParseUint(digits, base, 64); err == nil {
			return m.returnNumber(float64(n))
		}
	} else if n, ok := m.toNumber(m.any(1)); ok {
		return m.returnNumber(n)
	}
	return m.results(glua.LNil)
}

// describe is tostring. A table's or function's address is its number in the run, so it repeats.
func (m *machine) describe(v value) value {
	if method := m.L.GetMetaField(v, "__tostring"); method != glua.LNil {
		return m.apply(method, v)
	}
	m.allocate(16)
	if text, ok := toText(v); ok {
		return glua.LString(text)
	}
	if v.Type() == glua.LTNil || v.Type() == glua.LTBool {
		return glua.LString(v.String())
	}
	if m.addresses == nil {
		m.addresses = map[value]int{}
	}
	if m.addresses[v] == 0 {
		m.addresses[v] = len(m.addresses) + 1
	}
	return glua.LString(fmt.Sprintf("%s: 0x%012x", v.Type(), 64*m.addresses[v]))
}

func unpack(m *machine) int {
	t := m.table(1)
	first, last := m.integerOr(2, 1), m.integerOr(3, t.Len())
	n := max(0, last-first+1)
	if n >= maxValues {
		m.failf("too many results to unpack")
	}
	m.spend(n)
	for i := range n {
		m.results(t.RawGet(glua.LNumber(first + i)))
	}
	return n
}
