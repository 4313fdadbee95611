package shell

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"

	"github.com/slotlab/slotlab/core/lazy"
	"github.com/slotlab/slotlab/core/shell/lang"
	"github.com/slotlab/slotlab/core/vfs"
)

var (
	errExpansionTooBig = fmt.Errorf("expansion would take more than %d MB", MaxExpansionBytes>>20)
	errTooManyWords    = fmt.Errorf("expansion would give more than %d words", MaxWords)
)

// check aborts the command line if err is not nil. Expansions report their errors this way, and then
// yield zero values, so a caller only has to look at sh.jump before it acts on them.
func (sh *shell) check(err error) {
	if err != nil && sh.jump == noJump {
		sh.status = sh.abort(err)
	}
}

func (sh *shell) fields(words ...*syntax.Word) (fields []string) {
	size := 0
	for _, word := range words {
		sh.expanding(word, func(cfg *expand.Config) error {
			words, err := expandBraces(word)
			if err != nil {
				return err
			}
			for field, err := range expand.FieldsSeq(cfg, words...) {
				fields, size = append(fields, field), size+len(field)
				switch {
				case err != nil:
					return err
				case size > MaxExpansionBytes:
					return errExpansionTooBig
				case len(fields) > MaxWords:
					return errTooManyWords
				}
			}
			return nil
		})
	}
	return fields
}

func (sh *shell) literal(word *syntax.Word) string {
	return sh.expandOne(unescaped(word), expand.Literal)
}

func (sh *shell) document(word *syntax.Word) string { return sh.expandOne(word, expand.Document) }

func (sh *shell) expandOne(word *syntax.Word, how func(*expand.Config, *syntax.Word) (string, error)) (s string) {
	if word != nil {
		sh.expanding(word, func(cfg *expand.Config) (err error) {
			s, err = how(cfg, word)
			return err
		})
	}
	return s
}

var escape = lazy.Regexp(`\\(.)`)

// unescaped removes the backslashes outside quotes, which expand.Literal would leave in.
func unescaped(word *syntax.Word) *syntax.Word {
	if word == nil {
		return nil
	}
	plain := new(syntax.Word)
	for _, part := range word.Parts {
		if lit, ok := part.(*syntax.Lit); ok && strings.Contains(lit.Value, `\`) {
			part = &syntax.SglQuoted{Value: escape().ReplaceAllString(lit.Value, "$1")}
		}
		plain.Parts = append(plain.Parts, part)
	}
	return plain
}

func (sh *shell) arithmetic(expr syntax.ArithmExpr) (n int) {
	sh.expanding(expr, func(cfg *expand.Config) (err error) {
		n, err = expand.Arithm(cfg, expr)
		return err
	})
	return n
}

// matches reports whether s matches a glob, as in case and [[ s == glob ]].
func (sh *shell) matches(s string, glob *syntax.Word) bool {
	expr, err := pattern.Regexp(sh.expandOne(glob, expand.Pattern), pattern.EntireString)
	if err != nil {
		return false
	}
	matched, _ := sh.search(s, expr) // a bad pattern matches nothing
	return matched
}

// search reports whether a regular expression occurs in s.
func (sh *shell) search(s, expr string) (bool, error) {
	p, err := lang.Compile(expr, sh.term.work)
	return err == nil && p.Matches(s), err
}

// expanding runs one expansion of node.
func (sh *shell) expanding(node syntax.Node, run func(*expand.Config) error) {
	if sh.jump != noJump {
		return
	}
	// Variables can only refuse by a panic, and the library has panics of its own for odd input.
	// Programs run in other tasks, so theirs do not pass through here.
	defer func() {
		switch r := recover().(type) {
		case nil:
		case error, string:
			sh.check(fmt.Errorf("%v", r))
		default:
			panic(r) // the task is being stopped
		}
	}()
	env := &environment{shell: sh, budget: budgetFor(node), matching: matchingIn(node)}
	sh.check(run(&expand.Config{Env: env, NoUnset: sh.noUnset, CmdSubst: env.substitute, ProcSubst: noProcessSubstitution, ReadDir2: env.readDir}))
}

func noProcessSubstitution(*syntax.ProcSubst) (string, error) {
	return "", errors.New("<(...) is not supported; use a pipe, or a file in /tmp")
}

// budgetFor returns how many bytes an expansion may draw from variables and commands. Each
// ${name//pattern/replacement} can multiply them by the length of its replacement.
func budgetFor(node syntax.Node) int {
	const unknownLength = 4096
	budget := MaxExpansionBytes
	syntax.Walk(node, func(n syntax.Node) bool {
		if p, ok := n.(*syntax.ParamExp); ok && p.Repl != nil && p.Repl.All && p.Repl.With != nil {
			if length := len(p.Repl.With.Lit()); length > 0 {
				budget /= length
			} else {
				budget = min(budget/2, unknownLength*budget/MaxExpansionBytes)
			}
		}
		_, separate := n.(*syntax.CmdSubst)
		return !separate
	})
	return budget
}

// environment is the shell as one expansion sees it.
type environment struct {
	shell    *shell
	budget   int
	words    int
	matching matching
}

func (e *environment) spend(bytes int) {
	if e.budget -= bytes; e.budget < 0 {
		panic(errExpansionTooBig)
	}
	e.matching.draw(bytes)
}

// countWords refuses before the library splits text, which costs far more than the text itself.
func (e *environment) countWords(text string) {
	if e.words += strings.Count(text, "\n") + strings.Count(text, " "); e.words > MaxWords {
		panic(errTooManyWords)
	}
}

func (e *environment) Get(name string) expand.Variable {
	v := e.shell.lookUp(name)
	if name != "PWD" && name != "IFS" { // the library reads these for itself
		e.spend(v.bytes)
		e.countWords(v.Str)
	}
	return v.Variable
}

func (e *environment) Set(name string, v expand.Variable) error {
	return e.shell.assign(name, measured(v))
}

func (e *environment) Each(yield func(string, expand.Variable) bool) {
	for _, name := range e.shell.names() {
		if !yield(name, e.Get(name)) {
			return
		}
	}
}

func (e *environment) substitute(w io.Writer, cmd *syntax.CmdSubst) error {
	out, err := e.shell.substitute(cmd.Stmts)
	if err != nil {
		return err
	}
	e.spend(len(out))
	e.countWords(out)
	_, err = io.WriteString(w, out)
	return err
}

func (e *environment) readDir(dir string) ([]fs.DirEntry, error) {
	const entryCost = 256
	infos, err := e.shell.term.sys.FS.ReadDir(vfs.Resolve(e.shell.dir, dir))
	e.spend(entryCost * (1 + len(infos))) // */../*/../* grows without bound
	entries := make([]fs.DirEntry, len(infos))
	for i, info := range infos {
		entries[i] = dirEntry{info}
	}
	return entries, err
}

type dirEntry struct{ info vfs.Info }

func (d dirEntry) Name() string               { return d.info.Name }
func (d dirEntry) IsDir() bool                { return d.info.IsDir }
func (d dirEntry) Info() (fs.FileInfo, error) { return nil, errors.ErrUnsupported }

func (d dirEntry) Type() fs.FileMode {
	if d.info.IsDir {
		return fs.ModeDir
	}
	return 0
}

// countOf starts the name of a variable that no script can spell: the number of another's items.
const countOf = "COUNT "

// nameCounts turns ${#list[@]} into such a variable. The library would join the items to count them.
func nameCounts(n syntax.Node) bool {
	if p, ok := n.(*syntax.ParamExp); ok && p.Length && p.Param != nil {
		if index, ok := p.Index.(*syntax.Word); ok && (index.Lit() == "@" || index.Lit() == "*") {
			p.Length, p.Index, p.Param.Value = false, nil, countOf+p.Param.Value
		}
	}
	return true
}

func (sh *shell) lookUp(name string) variable {
	number := func(n int) variable { return text(strconv.Itoa(n)) }
	switch name {
	case "?":
		return number(sh.status)
	case "#":
		return number(len(sh.params))
	case "$":
		return number(sh.process.pid)
	case "@", "*":
		return list(append([]string{}, sh.params...))
	case "0":
		return text(sh.script)
	case "PWD":
		return text(sh.dir)
	case "RANDOM":
		return number(sh.term.env.Rand().IntN(1 << 15))
	}
	if name == "!" && len(sh.jobs) > 0 {
		return number(sh.jobs[len(sh.jobs)-1].pid)
	}
	if user, ok := strings.CutPrefix(name, "HOME "); ok {
		return text("/home/" + user) // left unset, the library would ask the host's user database
	}
	if counted, ok := strings.CutPrefix(name, countOf); ok {
		if v := sh.lookUp(counted); v.Kind != expand.String {
			return number(len(v.List))
		}
		return number(1)
	}
	if syntax.ValidName(name) {
		return sh.vars[name]
	}
	if n, _ := strconv.Atoi(name); n >= 1 && n <= len(sh.params) {
		return text(sh.params[n-1])
	}
	return variable{}
}
