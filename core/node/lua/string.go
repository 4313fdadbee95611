package lua

import (
	"fmt"
	"math"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"
)

func (m *machine) openString() {
	methods := m.library(stringArithmetic)
	methods.RawSetString("__index", m.open("string", []builtin{
		{"byte", stringByte},
		{"char", stringChar},
		{"find", stringFind},
		{"format", stringFormat},
		{"gmatch", stringGmatch},
		{"gsub", stringGsub},
		{"len", func(m *machine) int { return m.returnNumber(float64(len(m.text(1)))) }},
		{"lower", transform(func(b []byte) { shiftCase(b, 'A', 'a') })},
		{"match", stringMatch},
		{"rep", stringRep},
		{"reverse", transform(slices.Reverse)},
		{"sub", func(m *machine) int { return m.returnText(slice(m.text(1), m.integer(2), m.integerOr(3, -1))) }},
		{"upper", transform(func(b []byte) { shiftCase(b, 'a', 'A') })},
	}))
	m.root.SetMetatable(glua.LString(""), methods)
}

// position turns one that counts from the end into one that counts from 1.
func position(i, length int) int {
	if i < 0 {
		return max(0, length+i+1)
	}
	return i
}

func slice(s string, first, last int) string {
	first, last = max(1, position(first, len(s))), min(len(s), position(last, len(s)))
	if first > last {
		return ""
	}
	return s[first-1 : last]
}

func transform(change func([]byte)) func(*machine) int {
	return func(m *machine) int {
		b := m.grow(nil, m.text(1))
		change(b)
		return m.returnText(string(b))
	}
}

func shiftCase(b []byte, from, to byte) {
	for i, c := range b {
		if c-from < 26 {
			b[i] = c - from + to
		}
	}
}

func stringByte(m *machine) int {
	first := m.integerOr(2, 1)
	s := slice(m.text(1), first, m.integerOr(3, first))
	if len(s) >= maxValues {
		m.failf("stack overflow (string slice too long)")
	}
	m.spend(len(s))
	for i := range len(s) {
		m.returnNumber(float64(s[i]))
	}
	return len(s)
}

func stringChar(m *machine) int {
	b := make([]byte, m.argc())
	for i := range b {
		if b[i] = byte(m.integer(i + 1)); int(b[i]) != m.integer(i+1) {
			m.badArg(i+1, "invalid value")
		}
	}
	m.allocate(len(b))
	return m.returnText(string(b))
}

func stringRep(m *machine) int {
	s, n := m.text(1), max(0, m.integer(2))
	m.allocate(len(s) * n)
	return m.returnText(strings.Repeat(s, n))
}

func stringFormat(m *machine) int {
	format, arg := m.text(1), 1
	var out []byte
	for {
		plain, rest, found := strings.Cut(format, "%")
		if out = m.grow(out, plain); !found {
			return m.returnText(string(out))
		}
		var spec string
		var verb byte
		if spec, verb, format = m.cutDirective(rest); verb == '%' && spec == "" {
			out = m.grow(out, "%")
		} else {
			arg++
			out = m.grow(out, m.formatArg(arg, spec, verb))
		}
	}
}

// cutDirective splits what follows a % into flags, width and precision, the verb, and the rest.
func (m *machine) cutDirective(s string) (spec string, verb byte, rest string) {
	m.spend(8)
	end := len(s) - len(strings.TrimLeft(s, "-+ #0"))
	digits := func() {
		n := len(s[end:]) - len(strings.TrimLeft(s[end:], "0123456789"))
		if end += n; n > 2 || end > 10 {
			m.failf("invalid format (width or precision too long)")
		}
	}
	if digits(); strings.HasPrefix(s[end:], ".") {
		end++
		digits()
	}
	if end == len(s) {
		m.failf("invalid option '%%' to 'format'")
	}
	return s[:end], s[end], s[end+1:]
}

func (m *machine) formatArg(i int, spec string, verb byte) string {
	switch verb {
	case 'd', 'i':
		return fmt.Sprintf("%"+spec+"d", truncate(m.number(i)))
	case 'u':
		return fmt.Sprintf("%"+spec+"d", uint64(truncate(m.number(i))))
	case 'o', 'x', 'X':
		return fmt.Sprintf("%"+spec+string(verb), uint64(truncate(m.number(i))))
	case 'e', 'E', 'f', 'g', 'G':
		if n := m.number(i); math.IsInf(n, 0) || math.IsNaN(n) {
			spec, _, _ = strings.Cut(spec, ".")
			return pad(spec, formatNumber(n))
		} else if !strings.Contains(spec, ".") {
			spec += ".6"
		}
		return fmt.Sprintf("%"+spec+string(verb), m.number(i))
	case 'c':
		return pad(spec, string([]byte{byte(m.integer(i))}))
	case 's':
		return pad(spec, m.text(i))
	case 'q':
		return `"` + quoter.Replace(m.text(i)) + `"`
	}
	m.failf("invalid option '%%%c' to 'format'", verb)
	return ""
}

var quoter = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", "\\\n", "\r", `\r`, "\x00", `\000`)

// pad is %s counted in bytes, where Go's counts characters.
func pad(spec, s string) string {
	if spec == "" {
		return s
	}
	field := fmt.Sprintf("%"+strings.TrimLeft(spec, "0")+"s", strings.Repeat("x", len(s)))
	kept := strings.Count(field, "x")
	return strings.Replace(field, strings.Repeat("x", kept), s[:kept], 1)
}
