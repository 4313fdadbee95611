package lua

import (
	"strings"

	glua "github.com/yuin/gopher-lua"
)

// The globals that rewritten code calls. No script can spell these names.
const (
	opSet    = " set"
	opKey    = " key"
	opMade   = " made"
	opConcat = " concat"
	opWeigh  = " weigh"
	opNumber = " number"
	opPass   = " pass"
	opPower  = " power"
	opModulo = " modulo"
)

var operators = []builtin{
	{opSet, func(m *machine) int {
		m.assign(m.arg(1), m.arg(2), m.arg(3))
		return 0
	}},
	{opKey, constructorKey},
	{opMade, made},
	{opConcat, concat},
	{opWeigh, func(m *machine) int {
		m.weigh(m.arg(1))
		return 1
	}},
	{opNumber, coerce},
	{opPower, arithmetic("__pow", (*machine).power)},
	{opModulo, arithmetic("__mod", modulo)},
	{opPass, func(m *machine) int {
		m.spend(m.argc())
		return m.argc()
	}},
}

func (m *machine) weigh(v value) {
	if s, ok := v.(glua.LString); ok {
		m.scan(len(s))
	}
}

// coerce reads a bound of a for loop, which may be a string.
func coerce(m *machine) int {
	if n, ok := m.toNumber(m.arg(1)); ok {
		return m.returnNumber(n)
	}
	return 1
}

// made charges for a new closure, or for a new table and its number of keyed fields. Further
// arguments are a number of items, and more that follow them.
func made(m *machine) int {
	switch v := m.arg(1).(type) {
	case *glua.LFunction:
		m.allocate(tableBytes + slotBytes*len(v.Upvalues))
	case *table:
		m.allocate(tableBytes + slotBytes*v.Len())
		if keyed := m.integer(2); keyed > 0 {
			m.allocate(fieldBytes * (keyed + 4))
			m.addGaps(v, max(0, v.Len()-maxValues)) // which a computed key may have left
		}
		for i := 4; i <= m.argc(); i++ {
			m.setElement(v, m.integer(3)+i-3, m.arg(i))
		}
	}
	m.L.SetTop(1)
	return 1
}

func constructorKey(m *machine) int {
	m.weigh(m.arg(1))
	if i, ok := arrayIndex(m.arg(1)); ok {
		m.allocate(arrayBytes + slotBytes*i)
	}
	return 1
}

func concat(m *machine) int {
	var scratch [8]string
	parts, size := scratch[:0], 0
	for i := 1; i <= m.argc(); i++ {
		text, ok := toText(m.arg(i))
		if !ok {
			return m.results(m.concatByMetamethods())
		}
		parts, size = append(parts, text), size+len(text)
	}
	m.allocate(size + 16)
	return m.returnText(strings.Join(parts, ""))
}

func (m *machine) concatByMetamethods() value {
	right := m.arg(m.argc())
	for i := m.argc() - 1; i > 0; i-- {
		right = m.concatPair(m.arg(i), right)
	}
	return right
}

func (m *machine) concatPair(left, right value) value {
	a, leftOK := toText(left)
	b, rightOK := toText(right)
	if leftOK && rightOK {
		m.allocate(len(a) + len(b))
		return glua.LString(a + b)
	}
	return m.byMetamethod("__concat", "concatenate", left, right, leftOK)
}

// assign is t[key] = v.
func (m *machine) assign(target, key, v value) {
	for range 100 {
		t, ok := target.(*table)
		if !ok {
			m.failf("attempt to index a %s value", target.Type())
		}
		if t.Metatable == glua.LNil || m.frozen[t] || t.RawGet(key) != glua.LNil {
			m.rawSet(t, key, v)
			return
		}
		switch target = m.L.GetMetaField(t, "__newindex"); target.Type() {
		case glua.LTNil:
			m.rawSet(t, key, v)
			return
		case glua.LTFunction:
			m.apply(target, t, key, v)
			return
		}
	}
	m.failf("loop in settable")
}

func (m *machine) requireWritable(t *table) {
	if t == m.ok {
		m.ok = nil
	}
	if m.frozen[t] {
		m.failf("Attempt to modify a readonly table")
	}
}

func (m *machine) rawSet(t *table, key, v value) {
	m.requireWritable(t)
	if i, ok := arrayIndex(key); ok {
		m.setElement(t, i, v)
		return
	}
	m.weigh(key)
	m.watchKey(key)
	switch old := t.RawGet(key); {
	case key == glua.LNumber(maxArray) && t.Len() == maxArray-1:
		m.failf("%v", errLong)
	case v == glua.LNil && old == glua.LNil:
		return
	case v == glua.LNil:
		m.addGaps(t, 1)
	case old == glua.LNil:
		m.allocate(fieldBytes)
		if m.gaps[t] == nil && !hasFields(t) {
			m.allocate(fieldsBytes)
		}
	}
	m.L.RawSet(t, key, v)
}

// setElement keeps nils off the end of the array, where the library would search them for each #t.
func (m *machine) setElement(t *table, i int, v value) {
	n := t.Len()
	switch {
	case v == glua.LNil && i >= n:
		for ; i == n && n > 0; n-- {
			if t.Remove(n); t.RawGetInt(n-1) == glua.LNil {
				i--
			}
		}
		return
	case v == glua.LNil:
		m.addGaps(t, 1)
	case i > n:
		m.allocate(slotBytes*(i-n) + arrayBytes*(1-min(n, 1)))
		m.addGaps(t, i-n-1)
	}
	t.RawSetInt(i, v)
}

func arrayIndex(key value) (int, bool) {
	n, ok := key.(glua.LNumber)
	if !ok || !(n >= 1 && n < maxArray) {
		return 0, false
	}
	return int(n), glua.LNumber(int(n)) == n
}

func hasFields(t *table) bool {
	key, _ := after(t, t.Len())
	return key != glua.LNil
}

// after returns the first entry that follows element n, the last of the array.
func after(t *table, n int) (key, v value) {
	if n == 0 {
		return t.Next(glua.LNil)
	}
	return t.Next(glua.LNumber(n))
}

// next returns the entry after key. The library steps over a table's gaps one by one, so each new
// traversal pays for them.
func (m *machine) next(t *table, key value) (value, value) {
	m.weigh(key)
	g := m.gaps[t]
	if g != nil && (key == glua.LNil || key != g.reached) {
		m.spend(g.count)
	}
	var v value
	if i, ok := arrayIndex(key); ok && i > t.Len() { // the array has shrunk meanwhile
		key, v = after(t, t.Len())
	} else {
		key, v = t.Next(key)
	}
	if g != nil {
		g.reached = key
	}
	return key, v
}

// gaps are the deleted or skipped entries of a table.
type gaps struct {
	count int
	// reached is where the latest traversal stands.
	reached value
}

func (m *machine) addGaps(t *table, n int) {
	if n > 0 && m.gaps[t] == nil {
		m.allocate(fieldsBytes)
		m.gaps[t] = new(gaps)
	}
	if n > 0 {
		m.gaps[t].count += n
	}
}
