package shell

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/slotlab/slotlab/core/shell/lang"
	"github.com/slotlab/slotlab/core/textfile"
)

// shell interprets statements in one process.
type shell struct {
	*state
	streams
	term    *Terminal
	process *process

	depth int
	// jump is set while control leaves the statements around it, and levels counts the loops to leave.
	jump   jump
	levels int
	loops  int
	// tested is set inside a condition, where set -e does not apply.
	tested bool
	// locals are the values to put back when the running function returns.
	locals *[]savedVariable
	// substituted is the status of the last command substitution, which a bare assignment takes on.
	substituted int
}

type jump int

const (
	noJump jump = iota
	breakLoop
	continueLoop
	returnFromCall
	exitShell
)

// subshell returns a shell whose changes are lost when it ends.
func (sh *shell) subshell() *shell {
	return &shell{state: sh.clone(), streams: sh.streams, term: sh.term, process: sh.process, depth: sh.depth, tested: sh.tested}
}

// warn prints one of the shell's own complaints, and returns the status 1.
func (sh *shell) warn(format string, args ...any) int {
	fmt.Fprintf(sh.stderr, shellName+": "+format+"\n", args...)
	return 1
}

// abort gives up the command line or script, as bash does when an expansion fails.
func (sh *shell) abort(err error) int {
	sh.jump = exitShell
	return sh.warn("%v", err)
}

// interpret reads one command and runs it.
func (sh *shell) interpret(first string, more func() (string, bool)) {
	last := first
	stmts, err := lang.Read(first, func() (line string, ok bool) {
		last, ok = more()
		return last, ok
	})
	if err != nil {
		sh.abort(explainSyntax(err, last))
		sh.status = 2
		return
	}
	for _, stmt := range stmts {
		syntax.Walk(stmt, nameCounts)
	}
	sh.runAll(stmts)
}

func explainSyntax(err error, line string) error {
	var bad syntax.ParseError
	if !errors.As(err, &bad) {
		return err
	}
	if word := lang.Placeholder(line); word != "" {
		return fmt.Errorf("syntax error: %s is a placeholder; put the real value in its place", word)
	}
	return fmt.Errorf("syntax error: %s", bad.Text)
}

// source runs a script in this shell.
func (sh *shell) source(script string) int {
	script = textfile.Clean(script)
	next := func() (line string, ok bool) {
		ok = script != ""
		line, script, _ = strings.Cut(script, "\n")
		return line, ok
	}
	for line, ok := next(); ok && sh.jump == noJump; line, ok = next() {
		sh.interpret(line, next)
	}
	return sh.status
}

func (sh *shell) runAll(stmts []*syntax.Stmt) int {
	for _, stmt := range stmts {
		if sh.jump != noJump {
			break
		}
		if stmt.Background {
			sh.status = sh.startJob(stmt)
		} else {
			sh.run(stmt)
		}
	}
	return sh.status
}

// run runs a statement in the foreground.
func (sh *shell) run(stmt *syntax.Stmt) int {
	sh.term.sys.Sched.Sleep(statementCost)
	sh.process.holdWhilePaused()
	if sh.depth++; sh.depth > MaxDepth {
		sh.status = sh.abort(lang.ErrTooDeep)
	} else if stmt.Negated {
		sh.status = statusOf(!sh.holds(func() int { return sh.redirected(stmt) }))
	} else {
		sh.status = sh.redirected(stmt)
	}
	sh.depth--
	if sh.status != 0 && sh.exitOnError && !sh.tested && sh.jump == noJump && failsShell(stmt) {
		sh.jump = exitShell
	}
	return sh.status
}

// failsShell reports whether set -e looks at the status of stmt itself, and not only at its parts.
func failsShell(stmt *syntax.Stmt) bool {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		return isPipe(cmd) && !stmt.Negated
	case *syntax.Block, *syntax.IfClause, *syntax.ForClause, *syntax.WhileClause, *syntax.CaseClause:
		return false
	}
	return !stmt.Negated
}

// holds runs a condition.
func (sh *shell) holds(condition func() int) bool {
	outer := sh.tested
	sh.tested = true
	status := condition()
	sh.tested = outer
	return status == 0
}

func statusOf(success bool) int {
	if success {
		return 0
	}
	return 1
}

func (sh *shell) command(cmd syntax.Command) int {
	switch cmd := cmd.(type) {
	case nil:
		return 0
	case *syntax.CallExpr:
		return sh.call(cmd)
	case *syntax.BinaryCmd:
		return sh.binary(cmd)
	case *syntax.Block:
		return sh.runAll(cmd.Stmts)
	case *syntax.Subshell:
		return sh.subshell().runAll(cmd.Stmts)
	case *syntax.IfClause:
		return sh.ifClause(cmd)
	case *syntax.CaseClause:
		return sh.caseClause(cmd)
	case *syntax.WhileClause:
		return sh.whileClause(cmd)
	case *syntax.ForClause:
		return sh.forClause(cmd)
	case *syntax.FuncDecl:
		return sh.define(cmd)
	case *syntax.DeclClause:
		return sh.declare(cmd)
	case *syntax.ArithmCmd:
		return sh.calculate(cmd.X)
	case *syntax.LetClause:
		return sh.calculate(cmd.Exprs...)
	case *syntax.TestClause:
		return statusOf(sh.condition(cmd.X))
	case *syntax.TimeClause:
		return sh.timeClause(cmd)
	}
	return sh.abort(errors.New("coproc is not supported; start a job with: COMMAND &"))
}

func (sh *shell) timeClause(cmd *syntax.TimeClause) (status int) {
	start := sh.term.env.Now()
	if cmd.Stmt != nil {
		status = sh.run(cmd.Stmt)
	}
	ms := sh.term.env.Now().Sub(start).Milliseconds()
	fmt.Fprintf(sh.stderr, "\nreal\t%dm%d.%03ds\n", ms/60_000, ms/1000%60, ms%1000)
	return status
}

// emptyInput is /dev/null for reading.
type emptyInput struct{}

func (emptyInput) Read([]byte) (int, error) { return 0, io.EOF }
