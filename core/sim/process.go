package sim

import (
	"errors"
	"math/rand/v2"
	"net/netip"
	"strconv"
	"time"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/rng"
	"github.com/slotlab/slotlab/core/sched"
	"github.com/slotlab/slotlab/core/vfs"
	"github.com/slotlab/slotlab/core/view"
)

// ErrAddressInUse says that a live process has the port.
var ErrAddressInUse = errors.New("Address already in use") //nolint:staticcheck // the C library's words

const (
	// slicePause separates the slices of a node's background work, so that the clock always advances.
	slicePause = 50 * time.Microsecond
	syncTime   = time.Millisecond
)

// Spec describes a process to start.
type Spec struct {
	Addr netip.AddrPort
	// BusPort is zero for a node without a cluster bus.
	BusPort uint16
	Dir     string
	PID     int
	// Boot makes the node, as the process's first step.
	Boot   func(h host.Host, now clock.Time) (host.Machine, error)
	Stdout func(line string)
	// Exited is called when the node ends by its own will.
	Exited func(status int)
	// Memory returns the bytes of the node's data. OutOfMemory is to kill the node, at FatalData.
	Memory      func() int
	OutOfMemory func()
}

// Process is one life of a node. It is the node's host.Host.
type Process struct {
	Spec
	actor   *Actor
	machine host.Machine
	rand    *rand.Rand
	disk    *vfs.Disk
	ends    []*end
	streams []*stream

	// wake is when the node wants a tick, and armed when the timer will next fire.
	wake, armed clock.Time
	// held are the inputs that wait while the process is paused, frozen or busy.
	held   []waiter
	paused bool
	jobs   []func(client.Env)
	frozen *sched.Task
	exit   *int
	ended  bool
	// data is its part of the world's.
	data int
}

// Start runs a node.
func (s *Sim) Start(spec Spec) (*Process, error) {
	busAddr := netip.AddrPortFrom(spec.Addr.Addr(), spec.BusPort)
	for _, addr := range []netip.AddrPort{spec.Addr, busAddr} {
		if l := s.listeners[addr]; l.process != nil && !l.process.ended || spec.BusPort != 0 && busAddr == spec.Addr {
			return nil, ErrAddressInUse
		}
	}
	a := s.Node(spec.Addr)
	a.starts++
	p := &Process{Spec: spec, actor: a, armed: clock.Never}
	p.rand = rng.Stream(s.Seed, "node "+a.Name+" "+strconv.Itoa(a.starts))
	p.disk = s.FS.Mount(spec.Dir, func(input func()) { s.At(s.Now().Add(syncTime), &step{p, input}) })
	var err error
	if p.machine, err = spec.Boot(p, s.Now()); err != nil {
		p.end()
		return nil, err
	}
	s.listeners[spec.Addr] = listener{process: p}
	if spec.BusPort != 0 {
		s.listeners[busAddr] = listener{process: p, bus: true}
	}
	if a.trouble = 0; a.machine.off {
		a.machine.off = false
		s.retryStalled()
	}
	p.settle()
	return p, nil
}

// State says whether the process is running.
func (p *Process) State() view.Process {
	switch {
	case p.ended:
		return view.Down
	case p.paused:
		return view.Paused
	case p.frozen != nil:
		return view.Frozen
	}
	return view.Running
}

// Kill is SIGKILL: the kernel closes the sockets, and what was written stays on the disk.
func (p *Process) Kill() {
	if !p.ended {
		p.actor.trouble = p.actor.sim.Tracer.Cause
		p.end()
	}
}

// LosePower kills the process and undoes what it has written but not synced.
func (p *Process) LosePower() {
	p.Kill()
	p.disk.DropUnsynced()
}

// Terminate is SIGTERM.
func (p *Process) Terminate() { p.actor.sim.At(0, &step{p, p.machine.Terminate}) }

// Pause is SIGSTOP.
func (p *Process) Pause() { p.paused, p.actor.trouble = true, p.actor.sim.Tracer.Cause }

// Resume is SIGCONT.
func (p *Process) Resume() {
	p.paused, p.actor.trouble = false, 0
	p.release()
}

func (p *Process) end() {
	p.ended = true
	p.weigh(0)
	p.disk.Unlock()
	if p.frozen != nil {
		p.frozen.Stop()
	}
	for len(p.ends) > 0 {
		p.ends[len(p.ends)-1].Abort()
	}
	for _, st := range p.streams {
		st.end.Abort()
	}
	p.held, p.jobs, p.streams = nil, nil, nil
}

// ready reports whether the node can take an input now. If not, w is tried again when it can.
func (p *Process) ready(w waiter) bool {
	s := p.actor.sim
	switch {
	case p.ended:
	case p.paused || p.frozen != nil:
		p.held = await(p.held, w)
	case p.actor.busyUntil > s.Now():
		s.At(p.actor.busyUntil, w)
	default:
		return true
	}
	return false
}

func (p *Process) release() {
	p.actor.sim.retry(p.held)
	p.held = nil
}

func (p *Process) begin() { p.machine.Begin(p.actor.sim.Now()) }

func (p *Process) settle() {
	s := p.actor.sim
	if p.wake = p.machine.Settle(); p.wake <= s.Now() {
		p.wake = s.Now().Add(slicePause)
	}
	p.arm()
	if p.exit != nil {
		p.Exited(*p.exit)
		p.Kill()
	} else if p.weigh(p.Memory()) {
		p.OutOfMemory()
	} else if len(p.jobs) > 0 {
		p.frozen = s.Go(p.runJob)
	}
}

func (p *Process) runJob() {
	job := p.jobs[0]
	p.jobs = p.jobs[1:]
	p.begin()
	job(&Env{actor: p.actor, rand: p.rand, process: p})
	p.frozen = nil
	p.release()
	p.settle()
}

func (p *Process) arm() {
	if p.wake < p.armed {
		p.armed = p.wake
		p.actor.sim.At(p.wake, (*timer)(p))
	}
}

// timer is the process as the Action that ticks it.
type timer Process

func (t *timer) abandoned() bool { return false }

func (t *timer) Happen() {
	p, s := (*Process)(t), t.actor.sim
	if s.Now() < p.armed || !p.ready(t) {
		return
	}
	s.Tracer.Cause, p.armed = 0, clock.Never
	if s.Now() < p.wake {
		p.arm()
		return
	}
	p.begin()
	p.machine.Tick()
	p.settle()
}

// step is an input that is neither a packet nor a tick.
type step struct {
	process *Process
	input   func()
}

func (st *step) abandoned() bool { return false }

func (st *step) Happen() {
	if p := st.process; p.ready(st) {
		p.begin()
		st.input()
		p.settle()
	}
}

func (p *Process) adopt(e *end) {
	if p != nil {
		e.process, e.index = p, int32(len(p.ends))
		p.ends = append(p.ends, e)
	}
}

func (p *Process) disown(index int32) {
	if p != nil {
		last := len(p.ends) - 1
		p.ends[index] = p.ends[last]
		p.ends[index].index = index
		p.ends[last], p.ends = nil, p.ends[:last]
	}
}
