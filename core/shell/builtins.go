package shell

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/slotlab/slotlab/core/shell/lang"
	"github.com/slotlab/slotlab/core/shell/utils"
	"github.com/slotlab/slotlab/core/vfs"
)

// builtin returns the command of this name if it needs the shell's state or the process table.
func (sh *shell) builtin(name string) func(args []string) int {
	switch name {
	case "cd":
		return sh.changeDir
	case "exit", "return":
		return sh.leave
	case "break", "continue":
		return sh.leaveLoop
	case "set":
		return sh.setOptions
	case "shift":
		return sh.shift
	case "unset":
		return sh.unset
	case "read":
		return sh.read
	case "test", "[":
		return sh.test
	case "source", ".", "bash":
		return sh.runFile
	case "sudo", "nohup":
		return sh.runRest
	case "xargs":
		return func(args []string) int { return utils.Xargs(sh.describe(args), sh.runDetached) }
	case "jobs":
		return sh.listJobs
	case "wait":
		return sh.waitForJobs
	case "ps":
		return sh.ps
	case "kill":
		return sh.kill
	case "pgrep", "pkill":
		return sh.findProcesses
	}
	return nil
}

func argument(args []string, i int) string {
	if i < len(args) {
		return args[i]
	}
	return ""
}

func (sh *shell) changeDir(args []string) int {
	name := cmp.Or(argument(args, 1), vfs.Home)
	if name == "-" {
		name = cmp.Or(sh.vars["OLDPWD"].Str, sh.dir)
		fmt.Fprintln(sh.stdout, name)
	}
	dir := vfs.Resolve(sh.dir, name)
	if _, err := sh.term.sys.FS.ReadDir(dir); err != nil {
		return sh.warn("cd: %s: %v", name, err)
	}
	sh.check(sh.assign("OLDPWD", text(sh.dir)))
	sh.dir = dir
	return 0
}

// count reads the optional number after exit, break and the like.
func (sh *shell) count(args []string, otherwise int) (int, bool) {
	n, err := strconv.Atoi(cmp.Or(argument(args, 1), strconv.Itoa(otherwise)))
	if err != nil {
		sh.warn("%s: %s: numeric argument required", args[0], args[1])
	}
	return n, err == nil
}

// leave serves exit and return. At the prompt, exit ends only the line: the terminal stays open.
func (sh *shell) leave(args []string) int {
	if sh.jump = exitShell; args[0] == "return" {
		sh.jump = returnFromCall
	}
	if status, ok := sh.count(args, sh.status); ok {
		return status & 0xff
	}
	return 2
}

func (sh *shell) leaveLoop(args []string) int {
	levels, ok := sh.count(args, 1)
	if !ok || levels < 1 {
		return 1
	}
	if sh.loops == 0 {
		sh.warn("%s: only meaningful in a `for', `while', or `until' loop", args[0])
		return 0
	}
	if sh.jump, sh.levels = breakLoop, min(levels, sh.loops); args[0] == "continue" {
		sh.jump = continueLoop
	}
	return 0
}

func (sh *shell) shift(args []string) int {
	n, ok := sh.count(args, 1)
	if !ok || n < 0 || n > len(sh.params) {
		return 1
	}
	sh.params = sh.params[n:]
	return 0
}

func (sh *shell) unset(args []string) int {
	for _, name := range args[1:] {
		sh.check(sh.set(name, variable{}))
	}
	return 0
}

func (sh *shell) setOptions(args []string) int {
	for i, arg := range args[1:] {
		on := strings.HasPrefix(arg, "-")
		switch {
		case arg == "--":
			sh.params = args[i+2:]
			return 0
		case arg == "pipefail":
			sh.pipeFail = strings.HasPrefix(args[i], "-")
		case !on && !strings.HasPrefix(arg, "+"):
			fmt.Fprintln(sh.stderr, misplacedRedisCommand(args)) // here, far likelier than new parameters
			return 1
		case strings.Trim(arg[1:], "euxo") != "":
			return sh.warn("set: %s is not supported; these are: -e, -u, -o pipefail", arg)
		}
		if arg != "pipefail" && strings.Contains(arg, "e") {
			sh.exitOnError = on
		}
		if strings.Contains(arg, "u") {
			sh.noUnset = on
		}
	}
	return 0
}

func (sh *shell) read(args []string) int {
	p := sh.describe(args)
	opts, names, ok := utils.ParseOptions(p, "rp:")
	if !ok {
		return 2
	}
	if len(names) == 0 {
		names = []string{"REPLY"}
	}
	var line string
	var err error
	if p.Terminal != nil {
		line, err = p.Terminal.Ask(opts.Value('p'))
	} else {
		line, err = readUnbuffered(sh.stdin)
	}
	values := expand.ReadFields(&expand.Config{Env: &environment{shell: sh}}, line, len(names), opts.Has('r'))
	for i, name := range names {
		if !syntax.ValidName(name) {
			return sh.warn("read: `%s': not a valid identifier", name)
		}
		sh.check(sh.assign(name, text(argument(values, i))))
	}
	return statusOf(err == nil)
}

// readUnbuffered takes a line and no more, since the rest belongs to whoever reads next.
func readUnbuffered(r io.Reader) (string, error) {
	var line []byte
	for b := make([]byte, 1); len(line) <= MaxVariableBytes; line = append(line, b[0]) {
		if _, err := io.ReadFull(r, b); err != nil || b[0] == '\n' {
			return string(line), err
		}
	}
	return string(line), nil
}

// runFile serves source FILE, bash FILE and bash -c COMMAND.
func (sh *shell) runFile(args []string) int {
	name := argument(args, 1)
	if args[0] == "bash" && name == "-c" && len(args) > 2 {
		return sh.runScript(args[2], append([]string{cmp.Or(argument(args, 3), shellName)}, args[min(4, len(args)):]...))
	}
	if name == "" || name[0] == '-' {
		return sh.warn("usage: source FILE, bash FILE or bash -c COMMAND")
	}
	script, err := sh.readFile(name)
	switch {
	case err != nil:
		sh.warn("%s: %v", name, err)
		return statusNotFound
	case args[0] == "bash":
		return sh.runScript(string(script), args[1:])
	}
	return sh.callWith(args[2:], func() int { return sh.source(string(script)) })
}

// runRest serves sudo and nohup, which have nothing to change here.
func (sh *shell) runRest(args []string) int {
	if len(args) == 1 {
		return sh.warn("usage: %s COMMAND", args[0])
	}
	return sh.subshell().nested(args[1:])
}

// runDetached runs a command for xargs, which keeps standard input to itself.
func (sh *shell) runDetached(args []string) int {
	sub := sh.subshell()
	sub.stdin = emptyInput{}
	sh.term.sys.Sched.Sleep(statementCost)
	return sub.nested(args)
}

func (sh *shell) nested(args []string) int {
	if sh.depth++; sh.depth > MaxDepth {
		return sh.abort(lang.ErrTooDeep)
	}
	return sh.exec(args)
}
