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
	const end = "EOF"
	lines, refusal := splitLines(text)
	plain := unwrapQuotes(lines)
	listing := len(plain) > 0 && startsEntry(plain[0].text)
	switch {
	case !listing && !confName().MatchString(name):
		return r, "", false
	case refusal != nil:
		return Result{Notes: []Note{*refusal}}, "", true
	}
	name = oddInName().ReplaceAllString(name, "_")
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
	if r.Lines = append(r.Lines, end); listing {
		r.Lines = append(r.Lines, "lab import "+name)
		return r, "", true
	}
	return r, "redis-server " + name + " &", true
}
