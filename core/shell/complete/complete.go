// Package complete offers Tab completion and grey hints for a line that is being typed.
package complete

import (
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/lazy"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/shell/lang"
)

// Context is what there is to choose from.
type Context struct {
	// InRedisCLI says that redis-cli's prompt is showing, not the shell's.
	InRedisCLI bool
	Commands   []*command.Command
	// Addresses are host:port.
	Keys, Addresses, NodeIDs []string
	// Files lists a folder that is named as the line names it, with a / after each folder. It may be nil.
	Files func(dir string) []string
	// Lab holds lab's verbs, each with its syntax if that is known: "crash NODE...", "wait master NODE".
	Lab []string
}

// IsRedisCommand reports whether name, in any letter case, is one of the commands.
func (c Context) IsRedisCommand(name string) bool { return find(c.Commands, name) != nil }

func find(rows []*command.Command, name string) *command.Command {
	for _, row := range rows {
		if strings.EqualFold(ownName(row), name) {
			return row
		}
	}
	return nil
}

func ownName(row *command.Command) string { return row.Name[strings.IndexByte(row.Name, '|')+1:] }

// Result says what can stand in place of line[Start:End].
type Result struct {
	Start, End int
	// Candidates are sorted, and quoted where they need it.
	Candidates []string
	// Common is what all of them start with, or else what is there already.
	Common string
}

// MaxLine bounds the lines that are completed or given a hint.
const MaxLine = 4096

// At completes the word before the cursor, which counts bytes.
func At(line string, cursor int, c Context) Result {
	cursor = min(max(cursor, 0), len(line))
	if cursor > MaxLine {
		return Result{Start: cursor, End: cursor}
	}
	t := c.read(line[:cursor])
	r := Result{Start: cursor - len(t.partial), End: cursor, Common: t.partial}
	prefix := strings.TrimLeft(t.partial, `"'`)
	words, values := c.choices(t, prefix)
	for _, word := range words {
		if len(word) >= len(prefix) && strings.EqualFold(word[:len(prefix)], prefix) {
			r.Candidates = append(r.Candidates, inCaseOf(prefix, word))
		}
	}
	for _, value := range values {
		if strings.HasPrefix(value, prefix) {
			r.Candidates = append(r.Candidates, t.quote(value))
		}
	}
	slices.Sort(r.Candidates)
	if r.Candidates = slices.Compact(r.Candidates); len(r.Candidates) > 0 {
		if common := commonPrefix(r.Candidates[0], r.Candidates[len(r.Candidates)-1]); len(common) >= len(prefix) {
			r.Common = common
		}
	}
	return r
}

// inCaseOf writes a Redis word in small letters for someone who types it so.
func inCaseOf(prefix, word string) string {
	if prefix != strings.ToUpper(prefix) {
		return strings.ToLower(word)
	}
	return word
}

func commonPrefix(a, b string) string {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	for n < len(a) && n > 0 && !utf8.RuneStart(a[n]) {
		n--
	}
	return a[:n]
}

// typing is the command that the cursor is in.
type typing struct {
	// words are whole, and partial is the one being typed.
	words   []string
	partial string
	// shell says that the shell will read the line, and redirected that partial names a file for it.
	shell, redirected bool
}

var (
	redisToken = lazy.Regexp(`(?:"(?:[^"\\]|\\.)*"?|'[^']*'?|\S)+`)
	shellToken = lazy.Regexp("[|;&()`]|[<>]+|" + `(?:"(?:[^"\\]|\\.)*"?|'[^']*'?|\\.|[^\s|;&()<>` + "`])+")
	// leadIns come before a command without being its name.
	leadIns = strings.Fields("do then else if elif while until time sudo nohup xargs ! {")
)

func (c Context) read(text string) typing {
	first, _, spaced := strings.Cut(strings.TrimLeft(text, " "), " ")
	t, token := typing{shell: !c.InRedisCLI || spaced && lang.WorksInRedisCLI(first)}, redisToken
	if t.shell {
		token = shellToken
	}
	for _, at := range token().FindAllStringIndex(text, -1) {
		switch word := text[at[0]:at[1]]; {
		case t.shell && strings.Contains("|;&()`", word):
			t.words, t.redirected = nil, false
		case t.shell && strings.Trim(word, "<>") == "":
			t.redirected = true
		case at[1] == len(text):
			t.partial = word
		case t.redirected:
			t.redirected = false
		case !t.shell || len(t.words) > 0 || !slices.Contains(leadIns, word):
			t.words = append(t.words, word)
		}
	}
	return t
}

var plainWord = lazy.Regexp(`^(?:[\pL\pN_:./@=+-]|\{[\pL\pN_:-]*\})+$`)

func (t typing) quote(value string) string {
	if plainWord().MatchString(value) {
		return value
	}
	if quoted, err := syntax.Quote(value, syntax.LangBash); t.shell && err == nil {
		return quoted
	}
	return resp.Quote(value)
}
