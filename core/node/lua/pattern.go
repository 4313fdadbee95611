package lua

import (
	"strings"

	glua "github.com/yuin/gopher-lua"
)

// matcher tries a Lua pattern on a subject, by backtracking that is charged step by step.
type matcher struct {
	*machine
	subject, pattern string
	captures         []capture
	depth            int
}

// capture has a length, or one of two states.
type capture struct{ start, len int }

const (
	unfinished = -1
	positional = -2

	noMatch         = -1
	maxCaptures     = 32
	maxPatternDepth = 200
)

// search returns the first match that starts at from or later. Its end is noMatch if there is none.
func (p *matcher) search(from int) (start, end int) {
	pattern, anchored := strings.CutPrefix(p.pattern, "^")
	for start = from; start <= len(p.subject); start++ {
		p.captures = p.captures[:0]
		if end = p.match(start, pattern); end != noMatch || anchored {
			return start, end
		}
	}
	return 0, noMatch
}

// match returns where a match of the rest of the pattern ends, if it starts at i.
func (p *matcher) match(i int, rest string) int {
	if p.depth++; p.depth > maxPatternDepth {
		p.failf("pattern too complex")
	}
	for rest != "" && i != noMatch {
		p.spend(2)
		i, rest = p.step(i, rest)
	}
	p.depth--
	return i
}

// step matches the first item of the pattern, or all of it where there may be a need to go back.
func (p *matcher) step(i int, rest string) (int, string) {
	switch {
	case strings.HasPrefix(rest, "()"):
		return p.capture(i, positional, rest[2:]), ""
	case rest[0] == '(':
		return p.capture(i, unfinished, rest[1:]), ""
	case rest[0] == ')':
		return p.finishCapture(i, rest[1:]), ""
	case rest == "$":
		return when(i == len(p.subject), i), ""
	case strings.HasPrefix(rest, "%b"):
		if len(rest) < 4 {
			p.failf("unbalanced pattern")
		}
		return p.balanced(i, rest[2], rest[3]), rest[4:]
	case strings.HasPrefix(rest, "%f"):
		if !strings.HasPrefix(rest, "%f[") {
			p.failf("missing '[' after '%%f' in pattern")
		}
		class, rest := p.cutClass(rest[2:])
		return when(!inClass(class, p.byteAt(i-1)) && inClass(class, p.byteAt(i)), i), rest
	case len(rest) > 1 && rest[0] == '%' && isDigit(rest[1]):
		text := p.captured(int(rest[1]) - '1')
		p.scan(len(text))
		return when(strings.HasPrefix(p.subject[i:], text), i+len(text)), rest[2:]
	}
	return p.repetition(i, rest)
}

func when(ok bool, end int) int {
	if ok {
		return end
	}
	return noMatch
}

func (p *matcher) byteAt(i int) byte {
	if i < 0 || i >= len(p.subject) {
		return 0
	}
	return p.subject[i]
}

func (p *matcher) repetition(i int, rest string) (int, string) {
	class, rest := p.cutClass(rest)
	fits := func(i int) bool {
		p.spend(1 + len(class)/4)
		return i < len(p.subject) && inClass(class, p.subject[i])
	}
	if rest == "" || !strings.Contains("?*+-", rest[:1]) {
		return when(fits(i), i+1), rest
	}
	if rest[0] == '-' {
		for ; ; i++ {
			if end := p.match(i, rest[1:]); end != noMatch || !fits(i) {
				return end, ""
			}
		}
	}
	n := 0
	for (rest[0] != '?' || n == 0) && fits(i+n) {
		n++
	}
	for ; n > 0 || n == 0 && rest[0] != '+'; n-- {
		if end := p.match(i+n, rest[1:]); end != noMatch {
			return end, ""
		}
	}
	return noMatch, ""
}

// cutClass splits off what stands for one byte: itself, ".", "%a" or "[...]".
func (p *matcher) cutClass(rest string) (class, after string) {
	end := 1
	switch rest[0] {
	case '%':
		if end++; len(rest) < end {
			p.failf("malformed pattern (ends with '%%')")
		}
	case '[':
		if strings.HasPrefix(rest, "[^") {
			end++
		}
		for first := end; end < len(rest) && (end == first || rest[end] != ']'); end++ {
			if rest[end] == '%' {
				end++
			}
		}
		if end++; end > len(rest) {
			p.failf("malformed pattern (missing ']')")
		}
	}
	return rest[:end], rest[end:]
}

func inClass(class string, c byte) bool {
	switch class[0] {
	case '.':
		return true
	case '%':
		return inNamedClass(class[1], c)
	case '[':
		set, negated := strings.CutPrefix(class[1:len(class)-1], "^")
		return inSet(set, c) != negated
	}
	return class[0] == c
}

func inSet(set string, c byte) (found bool) {
	for set != "" && !found {
		switch {
		case set[0] == '%' && len(set) > 1:
			found, set = inNamedClass(set[1], c), set[2:]
		case len(set) > 2 && set[1] == '-':
			found, set = set[0] <= c && c <= set[2], set[3:]
		default:
			found, set = set[0] == c, set[1:]
		}
	}
	return found
}

// namedClasses are the sets that %a and the like stand for. A capital letter means the complement.
var namedClasses = [...]string{
	'a': "a-zA-Z", 'c': "\x00-\x1f\x7f", 'd': "0-9", 'l': "a-z", 'p': "!-/:-@[-`{-~", 's': "\t-\r ", 'u': "A-Z",
	'w': "a-zA-Z0-9", 'x': "0-9a-fA-F", 'z': "\x00",
}

func inNamedClass(name, c byte) bool {
	if small := name | 0x20; 'a' <= small && small <= 'z' && namedClasses[small] != "" {
		return inSet(namedClasses[small], c) == (name == small)
	}
	return name == c
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (p *matcher) balanced(i int, open, close byte) int {
	if i == len(p.subject) || p.subject[i] != open {
		return noMatch
	}
	for depth := 1; i+1 < len(p.subject); {
		p.spend(1)
		if i++; p.subject[i] == close {
			if depth--; depth == 0 {
				return i + 1
			}
		} else if p.subject[i] == open {
			depth++
		}
	}
	return noMatch
}

func (p *matcher) capture(i, state int, rest string) int {
	n := len(p.captures)
	if n == maxCaptures {
		p.failf("too many captures")
	}
	p.captures = append(p.captures, capture{i, state})
	end := p.match(i, rest)
	if end == noMatch {
		p.captures = p.captures[:n]
	}
	return end
}

func (p *matcher) finishCapture(i int, rest string) int {
	n := len(p.captures) - 1
	for n >= 0 && p.captures[n].len != unfinished {
		n--
	}
	if n < 0 {
		p.failf("invalid pattern capture")
	}
	p.captures[n].len = i - p.captures[n].start
	end := p.match(i, rest)
	if end == noMatch {
		p.captures[n].len = unfinished
	}
	return end
}

func (p *matcher) captured(n int) string {
	if n < 0 || n >= len(p.captures) || p.captures[n].len < 0 {
		p.failf("invalid capture index")
	}
	return p.subject[p.captures[n].start:][:p.captures[n].len]
}

// values returns the captures, or the whole match if the pattern has none.
func (p *matcher) values(start, end int) []value {
	if len(p.captures) == 0 {
		return []value{glua.LString(p.subject[start:end])}
	}
	values := make([]value, len(p.captures))
	for n, c := range p.captures {
		switch c.len {
		case unfinished:
			p.failf("unfinished capture")
		case positional:
			values[n] = glua.LNumber(c.start + 1)
		default:
			values[n] = glua.LString(p.captured(n))
		}
	}
	return values
}
