package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/textfile"
)

const (
	// MaxFileBytes bounds a redis.conf. Redis's own, with all its comments, has about 110 kB.
	MaxFileBytes = 1 << 20
	// MaxIncludes bounds the include lines that one start follows, which also ends a cycle of them.
	MaxIncludes = 32
)

// Remark is something to tell the user about one line of a file, or about one flag.
type Remark struct {
	// File is empty for a flag.
	File string
	Line int
	// Text is the line; for a directive that is not applied it is only the name.
	Text    string
	Message string
}

func (r Remark) String() string {
	if r.File == "" {
		return fmt.Sprintf("--%s: %s", r.Text, r.Message)
	}
	return fmt.Sprintf("%s:%d: %s: %s", r.File, r.Line, r.Text, r.Message)
}

// Mistakes is the error for a configuration with bad lines. Redis stops at the first; this has them all.
type Mistakes []Remark

func (all Mistakes) Error() string {
	lines := []string{"*** FATAL CONFIG FILE ERROR (Redis 8.8.0) ***"}
	for _, m := range all {
		place := "Reading the command line"
		if m.File != "" {
			place = fmt.Sprintf("Reading the configuration file %s, at line %d", m.File, m.Line)
		}
		lines = append(lines, place, ">>> '"+m.Text+"'", m.Message)
	}
	return strings.Join(lines, "\n")
}

// Load reads redis-server's arguments: a file if the first is not a flag, then flags, which win. It
// also returns the directives that have no effect in slotlab. Bad lines give an error of type Mistakes.
func Load(args []string, read func(path string) ([]byte, error)) (*Config, []Remark, error) {
	l := &loader{config: Default(), read: read}
	l.table = l.config.table()
	if len(args) > 0 && !strings.HasPrefix(args[0], "--") {
		l.config.File, args = args[0], args[1:]
		if err := l.file(l.config.File); err != nil {
			return nil, nil, mistaken("Fatal error, " + err.Error())
		}
	}
	l.flags(args)
	if l.config.ClusterEnabled && l.config.ReplicaOf.Host != "" {
		l.reject(l.replicaOf, errors.New("replicaof directive not allowed in cluster mode"))
	}
	if l.mistakes != nil {
		return nil, nil, l.mistakes
	}
	return l.config, l.unapplied, nil
}

type loader struct {
	config    *Config
	table     table
	read      func(path string) ([]byte, error)
	mistakes  Mistakes
	unapplied []Remark
	includes  int
	sawSave   bool
	replicaOf Remark
}

func (l *loader) file(path string) error {
	data, err := l.read(path)
	switch {
	case err != nil:
		return fmt.Errorf("can't open config file '%s': %w", path, err)
	case len(data) > MaxFileBytes:
		return fmt.Errorf("config file '%s' is larger than %d bytes", path, MaxFileBytes)
	case slices.Contains(data, 0):
		return fmt.Errorf("config file '%s' is binary or UTF-16: save it as UTF-8", path)
	}
	for i, line := range textfile.Lines(string(data)) {
		at := Remark{File: path, Line: i + 1, Text: strings.Trim(line, " \t")}
		if words, ok := splitLine(line); !ok {
			l.reject(at, mistaken("Unbalanced quotes in configuration line"))
		} else if len(words) > 0 {
			l.line(at, words)
		}
	}
	return nil
}

// splitLine returns no words for a comment.
func splitLine(line string) (words []string, ok bool) {
	if strings.HasPrefix(strings.TrimLeft(line, " \t"), "#") {
		return nil, true
	}
	return resp.SplitArgs(line)
}

// flags reads each "--name" with the arguments after it. As in Redis, the first of them is a value even
// if it starts with two dashes, and a bare --save turns snapshots off.
func (l *loader) flags(args []string) {
	for len(args) > 0 {
		words, _ := resp.SplitArgs(strings.TrimPrefix(args[0], "--"))
		isFlag, bareSave := strings.HasPrefix(args[0], "--"), strings.EqualFold(args[0], "--save")
		for args = args[1:]; len(args) > 0 && (len(words) == 1 && !bareSave || !strings.HasPrefix(args[0], "--")); args = args[1:] {
			words = append(words, args[0])
		}
		if bareSave && len(words) == 1 {
			words = append(words, "")
		}
		if at := (Remark{Text: strings.Join(words, " ")}); isFlag && len(words) > 0 {
			l.line(at, words)
		} else {
			l.reject(at, errDirective)
		}
	}
}

var (
	errDirective  = mistaken("Bad directive or wrong number of arguments")
	errNotApplied = errors.New("not applied")
)

func (l *loader) line(at Remark, words []string) {
	switch err := l.apply(at, strings.ToLower(words[0]), words[1:]); {
	case errors.Is(err, errNotApplied):
		at.Text, at.Message = strings.ToLower(words[0]), err.Error()
		l.unapplied = append(l.unapplied, at)
	case err != nil:
		l.reject(at, err)
	}
}

func (l *loader) apply(at Remark, name string, args []string) error {
	d, known := l.table.find(name)
	switch {
	case !known:
		return l.statement(name, args)
	case len(args) == 0 || len(args) > 1 && !d.words:
		return errArguments
	case name == "save":
		return l.save(d, strings.Join(args, " "))
	case d.name() == "replicaof":
		l.replicaOf = at
	}
	if err := d.set(strings.Join(args, " ")); err != nil || !d.is(inert) {
		return err
	}
	return errNotApplied
}

// save lines add up, once the first has replaced the defaults. An empty one removes them all.
func (l *loader) save(d directive, points string) error {
	if l.sawSave && points != "" {
		points = d.get() + " " + points
	}
	l.sawSave = true
	return d.set(points)
}

// statement takes the lines that set no single value.
func (l *loader) statement(name string, args []string) error {
	switch {
	case name == "include" && len(args) == 1:
		return l.include(args[0])
	case name == "rename-command" && len(args) == 2:
		l.config.RenamedCommands = append(l.config.RenamedCommands, Rename{strings.ToLower(args[0]), strings.ToLower(args[1])})
		return nil
	case name == "loadmodule" && len(args) > 0, name == "user" && l.isDefaultUser(args):
		return errNotApplied
	case name == "user":
		return lacks("ACL users")
	case name == "sentinel":
		return lacks("Sentinel")
	}
	return errDirective
}

// include reports a missing file as not applied, because a pasted redis.conf comes without the rest.
func (l *loader) include(path string) error {
	if l.includes++; l.includes > MaxIncludes {
		return fmt.Errorf("more than %d includes", MaxIncludes)
	}
	err := l.file(l.config.Path(path))
	if host.Missing(err) {
		return fmt.Errorf("%w: there is no file %s", errNotApplied, path)
	}
	return err
}

// isDefaultUser recognises the line that Redis's CONFIG REWRITE adds to every file, which grants and
// demands nothing beyond requirepass.
func (l *loader) isDefaultUser(args []string) bool {
	rules := slices.DeleteFunc(slices.Clone(args), func(rule string) bool {
		return rule == "sanitize-payload" || rule == "&*" || rule == "nopass" || strings.HasPrefix(rule, "#") && l.config.RequirePass != ""
	})
	return strings.Join(rules, " ") == "default on ~* +@all" && (l.config.RequirePass != "" || slices.Contains(args, "nopass"))
}

func (l *loader) reject(at Remark, err error) {
	at.Message = err.Error()
	if cause := likelyCause(at.Text); cause != "" {
		at.Message += " (" + cause + ")"
	}
	l.mistakes = append(l.mistakes, at)
}

// likelyCause names what is hard to see in a bad line.
func likelyCause(line string) string {
	name, _, _ := strings.Cut(line, " ")
	var cause string
	if i := strings.IndexFunc(line, func(r rune) bool { return r > '~' && (unicode.IsSpace(r) || unicode.Is(unicode.Cf, r)) }); i >= 0 {
		cause = fmt.Sprintf("the line holds the invisible character %U", []rune(line[i:])[0])
	}
	switch {
	case strings.Contains(name, "="):
		return "put a space between name and value, not ="
	case strings.Contains(line, " #") && name != "user":
		return cmp.Or(cause, "a comment needs a line of its own")
	}
	return cause
}
