package shell

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/slotlab/slotlab/core/proc"
	"github.com/slotlab/slotlab/core/shell/lang"
	"github.com/slotlab/slotlab/core/view"
)

const statusNotFound = 127

// call runs a simple command. Assignments in front of a program last only as long as it does.
func (sh *shell) call(cmd *syntax.CallExpr) int {
	sh.substituted = 0
	args := sh.fields(cmd.Args...)
	var saved []savedVariable
	defer func() { sh.restore(saved) }()
	for _, a := range cmd.Assigns {
		if len(args) > 0 {
			saved = append(saved, sh.save(a.Name.Value))
			sh.export(a.Name.Value)
		}
		sh.perform(a)
	}
	switch {
	case sh.jump != noJump:
		return 1
	case len(args) == 0:
		return sh.substituted
	case sh.functions[args[0]] != nil:
		return sh.callWith(args[1:], func() int { return sh.run(sh.functions[args[0]]) })
	}
	return sh.exec(args)
}

// exec runs a script, a built-in command or a program.
func (sh *shell) exec(args []string) int {
	outer := sh.process.title
	sh.process.title = title(args)
	defer func() { sh.process.title = outer }()
	if strings.Contains(args[0], "/") {
		if script, err := sh.readFile(args[0]); err == nil {
			return sh.runScript(string(script), args)
		}
	}
	canonical := slices.Concat([]string{lang.Canonical(args[0])}, args[1:])
	if builtin := sh.builtin(canonical[0]); builtin != nil {
		return builtin(canonical)
	}
	if program := sh.term.sys.Programs[canonical[0]]; program != nil {
		return sh.runProgram(program, canonical)
	}
	fmt.Fprintln(sh.stderr, sh.notFound(args))
	return statusNotFound
}

// title joins as many arguments as are worth showing in ps.
func title(args []string) string {
	const shown = 32
	if len(args) > shown {
		return strings.Join(args[:shown], " ") + " ..."
	}
	return strings.Join(args, " ")
}

func (sh *shell) runScript(script string, args []string) int {
	sub := sh.subshell()
	sub.state, sub.tested = sh.inherited(), false
	sub.script, sub.params = args[0], args[1:]
	return sub.source(script)
}

func (sh *shell) runProgram(program proc.Program, args []string) int {
	env := &programEnv{Env: sh.term.env, process: sh.process}
	defer env.closeAll()
	var progress *view.Progress
	defer func() {
		if sh.term.progress == progress {
			sh.term.progress = nil
		}
	}()
	p := sh.describe(args)
	p.Env = env
	p.Progress = func(job string, done, total int) {
		progress = &view.Progress{Job: job, Done: done, Total: total}
		sh.term.progress = progress
	}
	return program(p)
}

func (sh *shell) describe(args []string) *proc.Process {
	p := &proc.Process{
		Env: sh.term.env, Args: args, Stdin: sh.stdin, Stdout: sh.stdout, Stderr: sh.stderr,
		Dir: sh.dir, ReadFile: sh.readFile, Getenv: sh.getenv, Work: sh.term.work,
	}
	_, p.OnScreen = sh.stdout.(screen)
	if k, ok := sh.stdin.(*keyboard); ok {
		p.Terminal = k
	}
	return p
}

// notFound returns the line that names the nearest thing that works.
func (sh *shell) notFound(args []string) string {
	name := args[0]
	if instead, ok := lang.Substitute(name); ok {
		return fmt.Sprintf("%s: not available here. %s", name, instead)
	}
	if sh.term.sys.IsRedisCommand(name) {
		return misplacedRedisCommand(args)
	}
	if strings.Contains(name, "/") {
		return fmt.Sprintf("%s: %s: No such file or directory. List the files with: ls", shellName, name)
	}
	if nearest, ok := lang.Nearest(name); ok {
		return fmt.Sprintf("%s: command not found. Did you mean %s?", name, nearest)
	}
	return fmt.Sprintf("%s: command not found. List the programs with: help", name)
}

func misplacedRedisCommand(args []string) string {
	quoted := slices.Clone(args)
	for i, arg := range args {
		if q, err := syntax.Quote(arg, syntax.LangBash); err == nil {
			quoted[i] = q
		}
	}
	return fmt.Sprintf("%s is a Redis command, and this is the shell. Try: redis-cli -c -p 7000 %s", args[0], title(quoted))
}
