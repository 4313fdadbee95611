package lua

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	glua "github.com/yuin/gopher-lua"
)

// encoding/json would not do here: it replaces bytes that are not UTF-8, and escapes other characters.

func (m *machine) openJSON() {
	m.null = m.root.NewUserData()
	m.open("cjson", []builtin{
		{"encode", func(m *machine) int { return m.returnText(string(m.encode(nil, m.soleArg(), 0))) }},
		{"decode", decodeJSON},
	}).RawSetString("null", m.null)
}

func (m *machine) soleArg() value {
	if m.argc() != 1 {
		m.badArg(1, "expected 1 argument")
	}
	return m.arg(1)
}

// The characters that have an escape of their own, and their letters.
const (
	jsonEscaped = "\"\\/\b\f\n\r\t"
	jsonLetters = "\"\\/bfnrt"
)

func (m *machine) encode(out []byte, v value, depth int) []byte {
	m.spend(4)
	switch v := v.(type) {
	case glua.LString:
		return m.encodeString(out, string(v))
	case glua.LNumber:
		if math.IsInf(float64(v), 0) || math.IsNaN(float64(v)) {
			m.failf("Cannot serialise number: must not be NaN or Inf")
		}
		return m.grow(out, formatNumber(float64(v)))
	case glua.LBool:
		return m.grow(out, v.String())
	case *table:
		if depth == maxNesting {
			m.failf("Cannot serialise, excessive nesting (%d)", depth+1)
		}
		return m.encodeTable(out, v, depth+1)
	case *glua.LFunction:
		m.failf("Cannot serialise function: type not supported")
	}
	return m.grow(out, "null")
}

func (m *machine) encodeString(out []byte, s string) []byte {
	m.allocate(2*len(s) + 4)
	out = append(out, '"')
	for _, c := range []byte(s) {
		if c >= ' ' && c != '"' && c != '\\' && c != '/' && c != 0x7f {
			out = append(out, c)
		} else if i := strings.IndexByte(jsonEscaped, c); i >= 0 {
			out = append(out, '\\', jsonLetters[i])
		} else {
			m.spend(8)
			out = m.grow(out, fmt.Sprintf(`\u%04x`, c))
		}
	}
	return append(out, '"')
}

func (m *machine) encodeTable(out []byte, t *table, depth int) []byte {
	if n := m.arrayLength(t); n > 0 {
		for i := range n {
			out = m.encode(append(out, "[,"[min(i, 1)]), t.RawGetInt(i+1), depth)
		}
		return m.grow(out, "]")
	}
	out = m.grow(out, "{")
	first := len(out)
	m.each(t, func(key, v value) {
		name, ok := toText(key)
		if !ok {
			m.failf("Cannot serialise %s: table key must be a number or string", key.Type())
		}
		if len(out) > first {
			out = append(out, ',')
		}
		out = m.encode(append(m.encodeString(out, name), ':'), v, depth)
	})
	return append(out, '}')
}

// arrayLength returns the highest key if all are positive integers, or else zero.
func (m *machine) arrayLength(t *table) int {
	var highest, count float64
	isArray := true
	m.each(t, func(key, _ value) {
		n, ok := key.(glua.LNumber)
		isArray = isArray && ok && n >= 1 && float64(n) == math.Floor(float64(n))
		highest, count = max(highest, float64(n)), count+1
	})
	if !isArray {
		return 0
	}
	if highest > 2*count && highest > 10 {
		m.failf("Cannot serialise table: excessively sparse array")
	}
	return int(highest)
}

type decoder struct {
	*machine
	text string
	at   int
}

func decodeJSON(m *machine) int {
	m.soleArg()
	d := &decoder{machine: m, text: m.text(1)}
	m.spend(len(d.text) / 4)
	v := d.value(0)
	if d.peek(); d.at < len(d.text) {
		d.expected("the end")
	}
	return m.results(v)
}

// peek returns the next byte that is not a space, or zero.
func (d *decoder) peek() byte {
	d.at = len(d.text) - len(strings.TrimLeft(d.text[d.at:], " \t\r\n"))
	if d.at == len(d.text) {
		return 0
	}
	return d.text[d.at]
}

func (d *decoder) skip(token string) bool {
	d.peek()
	found := strings.HasPrefix(d.text[d.at:], token)
	if found {
		d.at += len(token)
	}
	return found
}

func (d *decoder) expected(what string) {
	found := "invalid token"
	if i := strings.IndexByte("\x00{}[]:,\"", d.peek()); i >= 0 {
		found = "T_" + strings.Fields("END OBJ_BEGIN OBJ_END ARR_BEGIN ARR_END COLON COMMA STRING")[i]
	}
	d.failf("Expected %s but found %s at character %d", what, found, d.at+1)
}

func (d *decoder) value(depth int) value {
	d.spend(8)
	switch c := d.peek(); {
	case c == '"':
		return d.string()
	case c == '[' || c == '{':
		return d.aggregate(depth + 1)
	case d.skip("true"):
		return glua.LTrue
	case d.skip("false"):
		return glua.LFalse
	case d.skip("null"):
		return d.null
	}
	rest := d.text[d.at:]
	digits := rest[:len(rest)-len(strings.TrimLeft(rest, "+-.0123456789eE"))]
	n, ok := parseNumber(digits)
	if !ok {
		d.expected("value")
	}
	d.at += len(digits)
	return glua.LNumber(n)
}

func (d *decoder) aggregate(depth int) value {
	if depth > maxNesting {
		d.failf("Found too many nested data structures (%d) at character %d", depth, d.at+1)
	}
	d.allocate(tableBytes)
	t, end, name := d.L.CreateTable(0, 0), "]", "array"
	if d.peek() == '{' {
		end, name = "}", "object"
	}
	d.at++
	for i := 1; !d.skip(end); i++ {
		if i > 1 && !d.skip(",") {
			d.expected("comma or " + name + " end")
		}
		var key value = glua.LNumber(i)
		if end == "}" {
			key = d.key()
		}
		d.rawSet(t, key, d.value(depth))
	}
	return t
}

func (d *decoder) key() value {
	if d.peek() != '"' {
		d.expected("object key string")
	}
	key := d.string()
	if !d.skip(":") {
		d.expected("colon")
	}
	return key
}

func (d *decoder) string() value {
	var out []byte
	for d.at++; ; {
		n := strings.IndexAny(d.text[d.at:], "\"\\")
		if n < 0 {
			d.failf("Expected value but found unexpected end of string at character %d", len(d.text)+1)
		}
		out = d.grow(out, d.text[d.at:][:n])
		if d.at += n + 1; d.text[d.at-1] == '"' {
			return glua.LString(out)
		}
		d.allocate(8)
		out = utf8.AppendRune(out, d.escape())
	}
}

// escape reads what follows a backslash.
func (d *decoder) escape() rune {
	rest := d.text[d.at:]
	if i := strings.IndexByte(jsonLetters, (rest[:min(1, len(rest))] + " ")[0]); i >= 0 {
		d.at++
		return rune(jsonEscaped[i])
	}
	if r := hexRune(rest, "u"); r >= 0 && !utf16.IsSurrogate(r) {
		d.at += 5
		return r
	} else if r >= 0 {
		if r = utf16.DecodeRune(r, hexRune(rest[5:], `\u`)); r != utf8.RuneError {
			d.at += 11
			return r
		}
	}
	d.failf("Expected value but found invalid escape code at character %d", d.at)
	return 0
}

// hexRune reads four hexadecimal digits after a prefix, or returns -1.
func hexRune(s, prefix string) rune {
	if s, ok := strings.CutPrefix(s, prefix); ok && len(s) >= 4 {
		if n, err := strconv.ParseUint(s[:4], 16, 16); err == nil {
			return rune(n)
		}
	}
	return -1
}
