package lua

import (
	"sort"

	glua "github.com/yuin/gopher-lua"
)

func (m *machine) openTable() {
	m.open("table", []builtin{
		{"concat", tableConcat},
		{"foreach", tableForEach},
		{"getn", func(m *machine) int { return m.returnNumber(float64(m.table(1).Len())) }},
		{"insert", tableInsert},
		{"maxn", tableMaxN},
		{"remove", tableRemove},
		{"sort", tableSort},
	})
}

// each visits a table's entries in the order of pairs.
func (m *machine) each(t *table, visit func(key, v value)) {
	for key, v := m.next(t, glua.LNil); key != glua.LNil; key, v = m.next(t, key) {
		m.spend(4)
		visit(key, v)
	}
}

func tableConcat(m *machine) int {
	t, separator := m.table(1), ""
	if m.arg(2) != glua.LNil {
		separator = m.text(2)
	}
	var out []byte
	for i, last := m.integerOr(3, 1), m.integerOr(4, t.Len()); i <= last; i++ {
		m.spend(2)
		text, ok := toText(t.RawGet(glua.LNumber(i)))
		if !ok {
			m.failf("invalid value (%s) at index %d in table for 'concat'", t.RawGet(glua.LNumber(i)).Type(), i)
		}
		if out = m.grow(out, text); i < last {
			out = m.grow(out, separator)
		}
	}
	return m.returnText(string(out))
}

func tableForEach(m *machine) int {
	result := glua.LNil
	m.each(m.table(1), func(key, v value) {
		if result == glua.LNil {
			result = m.apply(m.arg(2), key, v)
		}
	})
	return m.results(result)
}

func tableInsert(m *machine) int {
	t := m.table(1)
	end := t.Len() + 1
	position := end
	if m.argc() == 3 {
		position = m.integer(2)
	} else if m.argc() != 2 {
		m.failf("wrong number of arguments to 'insert'")
	}
	v := m.arg(m.argc())
	if position < 1 || position >= end {
		m.rawSet(t, glua.LNumber(position), v)
		return 0
	}
	m.rawSet(t, glua.LNumber(end), t.RawGetInt(end-1))
	m.spend((end - position) / 4)
	for i := end - 1; i > position; i-- {
		t.RawSetInt(i, t.RawGetInt(i-1))
	}
	m.setElement(t, position, v)
	return 0
}

func tableRemove(m *machine) int {
	t := m.table(1)
	n := t.Len()
	position := m.integerOr(2, n)
	if position < 1 || position > n {
		return 0
	}
	removed := t.RawGetInt(position)
	m.spend((n - position) / 4)
	for i := position; i < n; i++ {
		t.RawSetInt(i, t.RawGetInt(i+1))
	}
	m.setElement(t, n, glua.LNil)
	return m.results(removed)
}

func tableMaxN(m *machine) int {
	var most glua.LNumber
	m.each(m.table(1), func(key, _ value) {
		if n, ok := key.(glua.LNumber); ok {
			most = max(most, n)
		}
	})
	return m.results(most)
}

func tableSort(m *machine) int {
	t, less := m.table(1), m.arg(2)
	m.expect(less == glua.LNil || less.Type() == glua.LTFunction, 2, "function")
	m.allocate(16 * t.Len())
	items := make([]value, t.Len())
	for i := range items {
		items[i] = t.RawGetInt(i + 1)
	}
	sort.Slice(items, func(i, j int) bool {
		if m.spend(2); less != glua.LNil {
			return glua.LVAsBool(m.apply(less, items[i], items[j]))
		}
		m.weigh(items[i])
		return m.L.LessThan(items[i], items[j])
	})
	for i, item := range items {
		m.setElement(t, i+1, item)
	}
	return 0
}
