package paste

import (
	"strings"

	"github.com/slotlab/slotlab/core/lazy"
	"github.com/slotlab/slotlab/core/shell/lang"
)

var (
	continuationMark = lazy.Regexp("(?:\\\\| \\^| `)$")
	// wrappedArguments is the rest of a --cluster command whose backslash was lost.
	wrappedArguments = lazy.Regexp(`^\s*(?:(?:[\w.-]+\.[\w-]+:\d+|--(?:cluster-[a-z-]+|replicas)(?: [\w.:,=-]+)?)\s*)+\\?$`)
	hereDocument     = lazy.Regexp(`(?:^|[^<])<<-?\s*["'\\]?([A-Za-z_]\w*)`)
	arithmetic       = lazy.Regexp(`\(\(.*?\)\)`)
	redirectionAlone = lazy.Regexp(`^[\w./$-]+(?:\s+2>&1)?\s*&?$`)
)

// joined tidies a line, and adds to it the lines that continue it.
func (r *reader) joined(t *tidier, text string, first style) string {
	part := t.tidy(text)
	managing := !t.redis && (strings.Contains(part, "--cluster ") || strings.Contains(part, "redis-trib"))
	var parts []string
	for t.quote == 0 {
		mark := continuationMark().FindString(part[max(len(part)-2, 0):])
		next, blanks := r.upcoming()
		if mark == "" && (!managing || !wrappedArguments().MatchString(next)) {
			break
		}
		if part = strings.TrimRight(strings.TrimSuffix(part, mark), " \t"); next == "" || cutPrompt(next).definite() {
			break
		}
		if mark == "" {
			r.note(Continuation, "", "")
		}
		r.rest = r.rest[blanks:]
		parts, part = append(parts, part), strings.TrimLeft(t.tidy(withoutMorePrompt(r.take(), first)), " \t")
	}
	return strings.Join(append(parts, part), " ")
}

// withoutMorePrompt removes the "> " from a command's later line, unless it must be a redirection.
func withoutMorePrompt(text string, first style) string {
	p := cutPrompt(text)
	if p.style == barePrompt && (first != noPrompt || !redirectionAlone().MatchString(p.command)) {
		return p.command
	}
	return text
}

// statement gathers the lines of one shell command: a loop, a here-document, a quote that spans lines.
type statement struct {
	*reader
	first  prompted
	tidier tidier
	lines  []string
	// code is the lines that are not here-documents, and delimiters ends those that are still open.
	code       []string
	delimiters []string
	cutOff     bool
}

func (r *reader) readShellCommand(p prompted) {
	s := &statement{reader: r, first: p, tidier: tidier{report: r.note}}
	start := r.number
	_, err := lang.Read(s.addCode(p.command), s.next)
	// The shell will report a mistake in its own words. After this one, where commands start is unknown.
	r.number, r.stopped = start, err == lang.ErrTooDeep
	if s.cutOff {
		r.note(Unfinished, s.lines[0], "")
	}
	code := strings.Join(s.code, "\n")
	if s.cutOff && len(r.rest) > 0 || r.hasPlaceholder(code) {
		return
	}
	r.checkVariables(code)
	r.emitShell(s.lines)
}

func (s *statement) next() (string, bool) {
	if len(s.rest) == 0 || s.tidier.quote != 0 && cutPrompt(s.rest[0].text).definite() {
		s.cutOff = true
		return "", false
	}
	text := s.take()
	if len(s.delimiters) > 0 {
		return s.addBody(text), true
	}
	if p := cutPrompt(text); p.style == shellPrompt {
		return s.addCode(p.command), true
	}
	return s.addCode(withoutMorePrompt(text, s.first.style)), true
}

func (s *statement) addCode(text string) string {
	inQuote := s.tidier.quote != 0
	if text = s.joined(&s.tidier, text, s.first.style); !inQuote {
		text = strings.TrimLeft(text, " \t")
	}
	if strings.Contains(text, "<<") && strings.Contains(unquoted(text), "<<") {
		for _, m := range hereDocument().FindAllStringSubmatch(arithmetic().ReplaceAllString(text, ""), -1) {
			s.delimiters = append(s.delimiters, m[1])
		}
	}
	s.code, s.lines = append(s.code, text), append(s.lines, text)
	return text
}

// addBody keeps a line of a here-document as it is, but for the margin that the whole block has.
func (s *statement) addBody(text string) string {
	if s.first.style == noPrompt {
		text = withoutMargin(text, s.first.prompt)
	} else {
		text = withoutMorePrompt(withoutMargin(text, indentation().FindString(s.first.prompt)), s.first.style)
	}
	if strings.TrimSpace(text) == s.delimiters[0] {
		text, s.delimiters = s.delimiters[0], s.delimiters[1:]
	}
	s.lines = append(s.lines, text)
	return text
}

var (
	definition   = lazy.Regexp(`\b(\w+)\+?=|\b(?:for|read(?: -r)?|function) +(\w+)|([\w-]+) *\(\)`)
	variable     = lazy.Regexp(`\$(?:([A-Z][A-Z\d_]+)\b|\{([A-Z][A-Z\d_]+)\})`)
	singleQuoted = lazy.Regexp(`'[^']*'`)
)

// definedNames returns the variables and functions that the text sets.
func definedNames(text string) map[string]bool {
	names := map[string]bool{"HOME": true, "PWD": true, "PATH": true, "USER": true, "RANDOM": true}
	for _, m := range definition().FindAllStringSubmatch(text, -1) {
		names[m[1]+m[2]+m[3]] = true
	}
	return names
}

// checkVariables looks only at names in capitals, which tutorials expect the reader to have set.
func (r *reader) checkVariables(code string) {
	for _, m := range variable().FindAllStringSubmatch(singleQuoted().ReplaceAllString(code, ""), -1) {
		if name := m[1] + m[2]; !r.defined[name] {
			r.note(UnsetVariable, "$"+name, "")
		}
	}
}
