package lua

import (
	"math"
	"strings"

	glua "github.com/yuin/gopher-lua"
)

func (m *machine) matcher() *matcher {
	return &matcher{machine: m, subject: m.text(1), pattern: m.text(2)}
}

// origin is where the third argument says that a search starts.
func (p *matcher) origin() int {
	return min(max(0, position(p.integerOr(3, 1), len(p.subject))-1), len(p.subject))
}

func stringFind(m *machine) int {
	p := m.matcher()
	from := p.origin()
	m.scan(len(p.pattern))
	if glua.LVAsBool(m.arg(4)) || !strings.ContainsAny(p.pattern, "^$*+?.([%-") {
		before, _, found := strings.Cut(p.subject[from:], p.pattern)
		if m.scan(len(before)); !found {
			return m.results(glua.LNil)
		}
		from += len(before)
		return m.results(glua.LNumber(from+1), glua.LNumber(from+len(p.pattern)))
	}
	start, end := p.search(from)
	if end == noMatch {
		return m.results(glua.LNil)
	}
	return m.results(glua.LNumber(start+1), glua.LNumber(end)) + m.results(p.values(start, end)[:len(p.captures)]...)
}

func stringMatch(m *machine) int {
	p := m.matcher()
	start, end := p.search(p.origin())
	if end == noMatch {
		return m.results(glua.LNil)
	}
	return m.results(p.values(start, end)...)
}

func stringGmatch(m *machine) int {
	p, from := m.matcher(), 0
	m.allocate(2 * tableBytes)
	if strings.HasPrefix(p.pattern, "^") { // no anchor here
		p.pattern = string(m.grow([]byte("%"), p.pattern))
	}
	return m.results(m.function(func(m *machine) int {
		start, end := p.search(from)
		if end == noMatch {
			return 0
		}
		from = max(end, start+1)
		return m.results(p.values(start, end)...)
	}))
}

func stringGsub(m *machine) int {
	p, limit := m.matcher(), m.integerOr(4, math.MaxInt32)
	_, isText := toText(m.arg(3))
	if kind := m.arg(3).Type(); !isText && kind != glua.LTTable && kind != glua.LTFunction {
		m.badArg(3, "string/function/table expected")
	}
	if strings.HasPrefix(p.pattern, "^") {
		limit = min(limit, 1)
	}
	var out []byte
	copied, count := 0, 0
	for from := 0; count < limit; count++ {
		start, end := p.search(from)
		if end == noMatch {
			break
		}
		m.spend(4)
		out = p.replace(m.grow(out, p.subject[copied:start]), m.arg(3), start, end)
		copied, from = end, max(end, start+1)
	}
	return m.results(glua.LString(m.grow(out, p.subject[copied:])), glua.LNumber(count))
}

// replace appends what takes the place of one match.
func (p *matcher) replace(out []byte, with value, start, end int) []byte {
	values := p.values(start, end)
	switch with.Type() {
	case glua.LTTable:
		with = p.L.GetTable(with, values[0])
	case glua.LTFunction:
		with = p.apply(with, values...)
	default:
		template, _ := toText(with)
		return p.expand(out, template, p.subject[start:end], values)
	}
	text, ok := toText(with)
	if glua.LVIsFalse(with) {
		text = p.subject[start:end]
	} else if !ok {
		p.failf("invalid replacement value (a %s)", with.Type())
	}
	return p.grow(out, text)
}

// expand appends a template, in which %0 is the whole match and %1 the first capture.
func (p *matcher) expand(out []byte, template, whole string, values []value) []byte {
	for {
		plain, rest, _ := strings.Cut(template, "%")
		if out = p.grow(out, plain); rest == "" {
			return out
		}
		p.spend(1)
		text := rest[:1]
		if rest[0] == '0' {
			text = whole
		} else if isDigit(rest[0]) {
			if int(rest[0]-'1') >= len(values) {
				p.failf("invalid capture index")
			}
			text, _ = toText(values[rest[0]-'1'])
		}
		out, template = p.grow(out, text), rest[1:]
	}
}
