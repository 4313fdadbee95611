package utils

import (
	"io"
	"regexp"
	"strings"

	"github.com/slotlab/slotlab/core/lazy"
	"github.com/slotlab/slotlab/core/shell/lang"
)

// compile turns a POSIX regular expression into Go's, of which the extended syntax is a subset.
func (r *run) compile(expr string, extended, ignoreCase bool) (*lang.Pattern, error) {
	if !extended {
		expr = fromBasic(expr)
	}
	if ignoreCase {
		expr = "(?i)" + expr
	}
	return lang.Compile(wordEdges.Replace(expr), r.Work)
}

var (
	wordEdges = strings.NewReplacer(`\\`, `\\`, `\<`, `\b`, `\>`, `\b`)
	// basicToken finds what differs between the two syntaxes, and brackets, within which nothing does.
	basicToken = lazy.Regexp(`\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\.|[(){}|+?]|^\*`)
)

func fromBasic(expr string) string {
	return basicToken().ReplaceAllStringFunc(expr, func(token string) string {
		switch {
		case len(token) == 1:
			return `\` + token
		case token[0] == '\\' && strings.Contains("(){}|+?", token[1:]):
			return token[1:]
		}
		return token
	})
}

type grep struct {
	*run
	wanted        *lang.Pattern
	before, after int
	found         bool
}

func grepFiles(r *run) {
	g := &grep{run: r}
	if g.prepare() {
		for name, in := range r.inputs(r.operands) {
			g.search(name, in)
		}
	}
	switch {
	case r.status != 0 && (!g.found || !r.Has('q')):
		r.status = 2
	case g.found:
		r.status = 0
	default:
		r.status = 1
	}
}

func (g *grep) prepare() bool {
	patterns := g.Options['e']
	if len(patterns) == 0 && len(g.operands) > 0 {
		patterns, g.operands = g.operands[:1], g.operands[1:]
	}
	if len(patterns) == 0 {
		g.fail("usage: grep [OPTION]... PATTERN [FILE]...")
		return false
	}
	var err error
	if g.wanted, err = g.compile(g.alternatives(patterns), true, g.Has('i')); err != nil {
		g.fail("%v", err)
	}
	context, _ := g.number('C', 0)
	g.before, _ = g.number('B', context)
	g.after, _ = g.number('A', context)
	return g.status == 0
}

// alternatives joins the patterns into one extended expression.
func (g *grep) alternatives(patterns []string) string {
	patterns = strings.Split(strings.Join(patterns, "\n"), "\n")
	for i, p := range patterns {
		if g.Has('F') {
			patterns[i] = regexp.QuoteMeta(p)
		} else if !g.Has('E') && !g.Has('P') {
			patterns[i] = fromBasic(p)
		}
	}
	expr := strings.Join(patterns, "|")
	switch {
	case g.Has('x'):
		return "^(?:" + expr + ")$"
	case g.Has('w'):
		return `\b(?:` + expr + `)\b`
	}
	return expr
}

func (g *grep) search(name string, in io.Reader) {
	limit, _ := g.number('m', -1)
	if g.Has('q') || g.Has('l') {
		limit = 1
	}
	w := window{grep: g, name: name}
	matches, number := 0, 0
	for line := range g.rawLines(in) {
		line, number = strings.TrimSuffix(line, "\n"), number+1
		matched := matches != limit && g.wanted.Matches(line) != g.Has('v')
		if matched {
			matches, g.found = matches+1, true
		}
		if !g.Has('q') && !g.Has('c') && !g.Has('l') {
			w.add(number, line, matched)
		}
		if matches == limit && w.owed <= 0 {
			break
		}
	}
	if g.Has('c') && !g.Has('q') {
		g.printf("%s%d\n", g.label(name, ":"), matches)
	} else if g.Has('l') && matches > 0 {
		g.println(name)
	}
}

func (g *grep) label(name, mark string) string {
	if g.Has('H') || len(g.operands) > 1 && !g.Has('h') {
		return name + mark
	}
	return ""
}

// window prints the matching lines of one file with their context.
type window struct {
	*grep
	name string
	// held are the unprinted lines before this one, and owed counts those to print after a match.
	held        []string
	owed        int
	lastPrinted int
}

func (w *window) add(number int, line string, matched bool) {
	const mostHeld = 10_000
	switch {
	case matched:
		for i, earlier := range w.held {
			w.show(number-len(w.held)+i, earlier, "-")
		}
		w.held, w.owed = nil, w.after
		w.showMatch(number, line)
	case w.owed > 0:
		w.owed--
		w.show(number, line, "-")
	case w.before > 0:
		w.held = append(w.held[max(len(w.held)+1-min(w.before, mostHeld), 0):], line)
	}
}

func (w *window) showMatch(number int, line string) {
	if !w.Has('o') {
		w.show(number, line, ":")
		return
	}
	for match := range w.wanted.All(line) {
		if part := line[match[0]:match[1]]; part != "" {
			w.show(number, part, ":")
		}
	}
}

func (w *window) show(number int, line, mark string) {
	if w.before+w.after > 0 && w.lastPrinted > 0 && number > w.lastPrinted+1 {
		w.println("--")
	}
	w.lastPrinted = number
	if w.print(w.label(w.name, mark)); w.Has('n') {
		w.printf("%d%s", number, mark)
	}
	w.println(line)
}
