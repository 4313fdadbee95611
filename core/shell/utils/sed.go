package utils

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/lazy"
	"github.com/slotlab/slotlab/core/shell/lang"
)

// This sed has the commands that tutorials edit configuration files with.
var errSedScript = errors.New("this sed has only s/OLD/NEW/[gip], p, d and q, after an optional N, $, /PATTERN/ or range")

type sedCommand struct {
	from, to *address
	inRange  bool
	verb     byte
	// The rest belongs to the verb s.
	old                *lang.Pattern
	replacement, flags string
}

// address is a line number, a pattern, or else the last line.
type address struct {
	number  int
	pattern *lang.Pattern
}

func (a *address) isLast() bool { return a != nil && *a == address{} }

func sed(r *run) {
	scripts := r.Options['e']
	if len(scripts) == 0 && len(r.operands) > 0 {
		scripts, r.operands = r.operands[:1], r.operands[1:]
	}
	parser := sedParser{run: r, rest: strings.Join(scripts, "\n"), extended: r.Has('E') || r.Has('r')}
	commands := parser.commands()
	if parser.err != nil {
		r.fail("%v", parser.err)
		return
	}
	for name, in := range r.inputs(r.operands) {
		if !r.Has('i') {
			r.edit(commands, in, r.out)
			continue
		}
		var edited strings.Builder
		if r.edit(commands, in, &edited); r.status == 0 && name != "-" {
			r.check(r.disk.WriteFile(r.path(name), []byte(edited.String())), "%s", name)
		}
	}
}

func (r *run) edit(commands []*sedCommand, in io.Reader, out io.StringWriter) {
	lines, number, last, written := r.rawLines(in), 0, 0, 0
	if slices.ContainsFunc(commands, func(c *sedCommand) bool { return c.from.isLast() || c.to.isLast() }) {
		all := r.collect(lines) // otherwise each line goes on as it comes, as from tail -f
		lines, last = slices.Values(all), len(all)
	}
	for raw := range lines {
		number++
		line := strings.TrimSuffix(raw, "\n")
		end, quit := raw[len(line):], false
		emit := func() {
			n, _ := out.WriteString(line + end)
			written += n
		}
		if r.editLine(commands, &line, number, number == last, emit, &quit) && !r.Has('n') {
			emit()
		}
		if written > MaxHeldBytes && r.Has('i') {
			r.failTooMuch()
		}
		if quit || r.status != 0 {
			return
		}
	}
}

// editLine runs the script on one line, and reports whether the line is kept.
func (r *run) editLine(commands []*sedCommand, line *string, number int, last bool, emit func(), quit *bool) bool {
	for _, c := range commands {
		switch {
		case !c.selects(*line, number, last):
		case c.verb == 'd':
			return false
		case c.verb == 'q':
			*quit = true
			return true
		case c.verb == 'p':
			emit()
		case len(*line)*(len(c.replacement)+1) > MaxHeldBytes:
			r.failTooMuch()
			return false
		case c.substitute(line) && strings.Contains(c.flags, "p"):
			emit()
		}
	}
	return true
}

func (c *sedCommand) selects(line string, number int, last bool) bool {
	switch {
	case c.inRange:
		c.inRange = !c.to.matches(line, number, last)
	case c.from != nil && !c.from.matches(line, number, last):
		return false
	case c.to != nil:
		c.inRange = c.to.number == 0 || c.to.number > number
	}
	return true
}

func (a *address) matches(line string, number int, last bool) bool {
	if a.pattern != nil {
		return a.pattern.Matches(line)
	}
	return a.number == number || a.number == 0 && last
}

func (c *sedCommand) substitute(line *string) bool {
	var edited []byte
	end := -1
	for match := range c.old.All(*line) {
		edited = c.old.ExpandString(append(edited, (*line)[max(0, end):match[0]]...), c.replacement, *line, match)
		if end = match[1]; !strings.Contains(c.flags, "g") {
			break
		}
	}
	if end >= 0 {
		*line = string(edited) + (*line)[end:]
	}
	return end >= 0
}

type sedParser struct {
	run      *run
	rest     string
	extended bool
	err      error
}

func (p *sedParser) commands() (all []*sedCommand) {
	const most = 100
	for p.span("; \n"); p.rest != "" && p.err == nil; p.span("; \n") {
		if all = append(all, p.command()); len(all) > most || p.rest != "" && !strings.Contains("; \n", p.rest[:1]) {
			p.err = errSedScript
		}
	}
	return all
}

// span takes the bytes at the front that are in set.
func (p *sedParser) span(set string) string {
	rest := strings.TrimLeft(p.rest, set)
	taken := p.rest[:len(p.rest)-len(rest)]
	p.rest = rest
	return taken
}

func (p *sedParser) command() *sedCommand {
	c := &sedCommand{from: p.address()}
	if c.from != nil && p.span(",") != "" {
		c.to = p.address()
	}
	if p.span(" "); p.rest == "" || !strings.Contains("sdpq", p.rest[:1]) || p.rest == "s" {
		p.err = errSedScript
		return c
	}
	if c.verb, p.rest = p.rest[0], p.rest[1:]; c.verb == 's' {
		delimiter := p.rest[0]
		p.rest = p.rest[1:]
		old := p.until(delimiter)
		c.replacement = reference().ReplaceAllStringFunc(p.until(delimiter), toTemplate)
		c.flags = p.span("gipI")
		c.old = p.compile(old, strings.ContainsAny(c.flags, "iI"))
	}
	return c
}

func (p *sedParser) address() *address {
	if number, _ := strconv.Atoi(p.span("0123456789")); number > 0 {
		return &address{number: number}
	}
	if p.span("$") != "" {
		return &address{}
	}
	if rest, ok := strings.CutPrefix(p.rest, "/"); ok {
		p.rest = rest
		return &address{pattern: p.compile(p.until('/'), false)}
	}
	return nil
}

func (p *sedParser) compile(expr string, ignoreCase bool) *lang.Pattern {
	compiled, err := p.run.compile(expr, p.extended, ignoreCase)
	if err != nil {
		p.err = err
	}
	return compiled
}

// until takes the text before the next delimiter that has no backslash in front.
func (p *sedParser) until(delimiter byte) string {
	for i := 0; i < len(p.rest); i++ {
		switch p.rest[i] {
		case delimiter:
			text := p.rest[:i]
			p.rest = p.rest[i+1:]
			return text
		case '\\':
			i++
		}
	}
	p.err = errSedScript
	return ""
}

var reference = lazy.Regexp(`\\.|[&$]`)

// toTemplate turns sed's & and \1 into what regexp.Expand reads.
func toTemplate(token string) string {
	switch {
	case token == "&":
		return "${0}"
	case strings.HasSuffix(token, "$"):
		return "$$"
	case isDigit(token[1]):
		return "${" + token[1:] + "}"
	case token == `\n` || token == `\t`:
		return unescape(token)
	}
	return token[1:]
}
