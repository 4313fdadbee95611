package shell

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// job is a process started with &.
type job struct {
	*process
	number int
}

// fork runs sub, a subshell, in a process of its own.
func (sh *shell) fork(sub *shell, parent *process, run func() int) *process {
	sub.process = sh.term.sys.spawn(parent, func(*process) int { return run() })
	return sub.process
}

// roomFor refuses to let the number of processes pass its limit.
func (sh *shell) roomFor(processes int) bool {
	if len(sh.term.sys.processes)+processes > MaxProcesses {
		sh.check(errTooManyProcesses)
	}
	return sh.jump == noJump
}

func (sh *shell) startJob(stmt *syntax.Stmt) int {
	sh.term.sys.Sched.Sleep(statementCost)
	if !sh.roomFor(1) {
		return 1
	}
	if len(sh.jobs) > MaxProcesses {
		sh.jobs = sh.runningJobs()
	}
	sub, number := sh.subshell(), 1
	sub.stdin = emptyInput{}
	if running := sh.runningJobs(); len(running) > 0 {
		number += running[len(running)-1].number
	}
	sh.jobs = append(sh.jobs, job{sh.fork(sub, nil, func() int { return sub.run(stmt) }), number})
	// The job gets a head start, so that the next command finds it running.
	sh.term.sys.Sched.Sleep(statementCost)
	return 0
}

func (s *state) runningJobs() []job {
	return slices.DeleteFunc(slices.Clone(s.jobs), func(j job) bool { return j.task.Done() })
}

// findJob resolves %1, %% or a PID.
func (s *state) findJob(name string) (job, bool) {
	for _, j := range slices.Backward(s.jobs) {
		if name == strconv.Itoa(j.pid) || name == "%"+strconv.Itoa(j.number) || name == "%%" {
			return j, true
		}
	}
	return job{}, false
}

func (sh *shell) listJobs([]string) int {
	for _, j := range sh.runningJobs() {
		fmt.Fprintf(sh.stdout, "[%d]   Running                 %s &\n", j.number, j.title)
	}
	return 0
}

func (sh *shell) waitForJobs(args []string) (status int) {
	if len(args) == 1 {
		for _, j := range sh.runningJobs() {
			j.wait()
		}
	}
	for _, name := range args[1:] {
		if j, ok := sh.findJob(name); ok {
			status = j.wait()
		} else {
			sh.warn("wait: %s: no such job", name)
			status = 127
		}
	}
	return status
}

func isPipe(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }

// pipeline runs both sides of a pipe at once. In a longer one, the left side is itself a pipeline.
func (sh *shell) pipeline(cmd *syntax.BinaryCmd) int {
	if !sh.roomFor(2) {
		return 1
	}
	left, right, joint := sh.subshell(), sh.subshell(), &pipe{sched: sh.term.sys.Sched}
	left.stdout, right.stdin = joint, joint
	if cmd.Op == syntax.PipeAll {
		left.stderr = joint
	}
	joint.writer = sh.fork(left, sh.process, func() int { defer joint.closeWriter(); return left.run(cmd.X) })
	defer joint.writer.end(Hangup)
	reader := sh.fork(right, sh.process, func() int { defer joint.closeReader(); return right.run(cmd.Y) })
	defer reader.end(Hangup)
	if first := joint.writer.wait(); reader.wait() == 0 && sh.pipeFail {
		return first
	}
	return reader.status
}

// substitute returns the output of $(...), which runs in a process of its own to keep the stack shallow.
func (sh *shell) substitute(stmts []*syntax.Stmt) (string, error) {
	if len(sh.term.sys.processes) >= MaxProcesses {
		return "", errTooManyProcesses
	}
	sub, out := sh.subshell(), new(capture)
	sub.stdout, sub.exitOnError = out, false
	out.writer = sh.fork(sub, sh.process, func() int { return sub.runAll(stmts) })
	defer out.writer.end(Hangup)
	sh.substituted = out.writer.wait()
	if out.overflowed {
		return "", errExpansionTooBig
	}
	return out.text.String(), nil
}

// capture collects the output of a command substitution, and ends a writer that has too much.
type capture struct {
	text       strings.Builder
	writer     *process
	overflowed bool
}

func (c *capture) Write(p []byte) (int, error) {
	if c.text.Len()+len(p) > MaxExpansionBytes {
		c.overflowed = true
		c.writer.end(brokenPipe)
		return 0, errExpansionTooBig
	}
	return c.text.Write(p)
}
