package paste

import (
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/lazy"
	"github.com/slotlab/slotlab/core/shell"
)

var (
	confName = lazy.Regexp(`(?i)\.conf(?:\.txt)?$`)
	// oddInName would need quotes, or be taken for a flag.
	oddInName = lazy.Regexp(`^-|[^\pL\pN._-]+`)
)

// File turns a listing of nodes or a redis.conf into the lines that put it on the virtual disk. A listing
// is then imported; for a redis.conf, next is the command that would start it. Any other file is not ok.
func File(name, text string) (r Result, next string, ok bool) {
	lines, _ := splitLines(text)
	plain := unwrapQuotes(lines)
	listing := len(plain) > 0 && startsEntry(plain[0].text)
	if !listing && !confName().MatchString(name) {
		return r, "", false
	}
	name = oddInName().ReplaceAllString(name, "_")
	switch r = Write(name, text); {
	case r.Lines == nil:
	case listing:
		r.Lines = append(r.Lines, "lab import "+name)
	default:
		next = "redis-server " + name + " &"
	}
	return r, next, true
}

// Write returns the lines that put a text on the virtual disk, under a name that needs no quotes.
func Write(name, text string) (r Result) {
	const end = "EOF"
	lines, refusal := splitLines(text)
	if refusal != nil {
		return Result{Notes: []Note{*refusal}}
	}
	r.Lines = []string{"cat > " + name + " <<'" + end + "'"}
	for _, l := range lines {
		if slices.Contains([]string{end, shell.EndOfInput}, l.text) {
			l.text = " " + l.text // or the rest of the file would run as commands
		}
		// Redis's own redis.conf has two thousand lines of comments.
		if trimmed := strings.TrimSpace(l.text); trimmed != "" && trimmed[0] != '#' {
			r.Lines = append(r.Lines, l.text)
		}
	}
	r.Lines = append(r.Lines, end)
	return r
}
