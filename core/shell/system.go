// Package shell is the terminal of the virtual world: a small bash over the virtual disk, whose
// processes are tasks of the scheduler.
package shell

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/proc"
	"github.com/slotlab/slotlab/core/sched"
	"github.com/slotlab/slotlab/core/shell/utils"
	"github.com/slotlab/slotlab/core/vfs"
)

// System is what all terminals share.
type System struct {
	Sched *sched.Scheduler
	FS    *vfs.FS
	// Programs is keyed by lang.Canonical names. The lab adds redis-cli, redis-server and lab.
	Programs map[string]proc.Program
	// IsRedisCommand lets the shell tell someone who types GET at its prompt where that belongs.
	IsRedisCommand func(name string) bool

	processes []*process // by PID
	lastPID   int
}

// NewSystem returns a system with the standard programs and no processes.
func NewSystem(s *sched.Scheduler, disk *vfs.FS) *System {
	return &System{
		Sched: s, FS: disk, Programs: utils.Programs(disk),
		IsRedisCommand: func(string) bool { return false },
		lastPID:        100,
	}
}

// Signal is what kill sends.
type Signal int

// The signals, with Linux's numbers.
const (
	Hangup    Signal = 1
	Interrupt Signal = 2
	Kill      Signal = 9
	Terminate Signal = 15
	Continue  Signal = 18
	Stop      Signal = 19

	brokenPipe Signal = 13
)

// Register lists a server for ps, and passes it what kill sends, until exit is called. A server that
// runs in the foreground of p takes over that PID; a daemon passes nil and gets its own.
func (s *System) Register(p *proc.Process, title string, onSignal func(Signal)) (pid int, exit func()) {
	if p == nil {
		daemon := s.add(&process{title: title, onSignal: onSignal})
		return daemon.pid, func() { s.remove(daemon) }
	}
	own := p.Env.(*programEnv).process
	own.title, own.onSignal = title, onSignal
	return own.pid, func() { own.onSignal, own.shownStopped = nil, false }
}

// ShowStopped tells ps whether a registered server is stopped.
func (s *System) ShowStopped(pid int, stopped bool) {
	if i, ok := s.index(pid); ok {
		s.processes[i].shownStopped = stopped
	}
}

func (s *System) add(p *process) *process {
	s.lastPID++
	p.sys, p.pid = s, s.lastPID
	s.processes = append(s.processes, p)
	return p
}

func (s *System) remove(p *process) {
	if i, ok := s.index(p.pid); ok {
		s.processes = slices.Delete(s.processes, i, i+1)
	}
}

func (s *System) index(pid int) (int, bool) {
	return slices.BinarySearchFunc(s.processes, pid, func(p *process, pid int) int { return cmp.Compare(p.pid, pid) })
}

// process is a line of ps: a daemon, or a task that runs a command line, a job or a part of a pipeline.
type process struct {
	sys *System
	pid int
	// title is the program that runs in it now.
	title    string
	parent   *process
	task     *sched.Task
	onSignal func(Signal)
	status   int
	paused   bool
	resumed  sched.Signal
	// shownStopped stands for paused in a server, which whoever registered it holds still.
	shownStopped bool
}

var errTooManyProcesses = fmt.Errorf("cannot start more than %d processes", MaxProcesses)

// spawn starts a process. Its parent, if it has one, must stop it before it ends itself.
func (s *System) spawn(parent *process, run func(*process) int) *process {
	p := s.add(&process{title: shellName, parent: parent})
	p.task = s.Sched.Go(func() {
		p.status = run(p)
		s.remove(p)
	})
	return p
}

func (p *process) wait() int {
	p.task.Wait()
	return p.status
}

func (p *process) signal(sig Signal) {
	switch {
	case p.onSignal != nil:
		p.onSignal(sig)
	case sig == Stop:
		p.paused = true
	case sig == Continue:
		p.paused = false
		p.sys.Sched.Notify(&p.resumed)
	default:
		p.end(sig)
	}
}

// end unwinds the process, unless it has ended already.
func (p *process) end(sig Signal) {
	if !p.task.Done() {
		p.status = 128 + int(sig)
		p.sys.remove(p)
		p.task.Stop()
	}
}

// holdWhilePaused keeps the running task waiting while p or one of its ancestors is stopped.
func (p *process) holdWhilePaused() {
	for ; p != nil; p = p.parent {
		for p.paused {
			p.sys.Sched.Wait(&p.resumed, clock.Never)
		}
	}
}
