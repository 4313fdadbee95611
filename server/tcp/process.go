// Package tcp hosts a node on real sockets, a real disk and the wall clock.
//
// Each connection has a goroutine that reads, and runs the node's step itself under the process's
// lock. A request is so read, executed and answered with no hand-over between goroutines.
package tcp

import (
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net"
	"os"
	"sync"
	"time"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/config"
	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/rng"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/vfs"
)

// Spec describes a node to host.
type Spec struct {
	// Bind lists addresses as redis.conf does: * is every interface, and a leading - makes one optional.
	Bind []string
	Port int
	// BusPort is zero for a node without a cluster bus.
	BusPort int
	// Memory, if set, takes the place of the real disk.
	Memory *vfs.FS
	Stdout io.Writer
	// Name is the node's name on its Network, which is nil for a node that has the process to itself.
	Name    string
	Network *Network
	// Tracer, if set, is used by this node alone.
	Tracer *trace.Tracer
	// Boot makes the node, as the process's first step.
	Boot func(h host.Host, now clock.Time) (host.Machine, error)
}

// SpecOf returns the addresses that a configuration asks for.
func SpecOf(cfg *config.Config) Spec {
	spec := Spec{Bind: cfg.Bind, Port: cfg.Port}
	if cfg.ClusterEnabled {
		spec.BusPort = cfg.BusPort()
	}
	return spec
}

// Process is one life of a node. It is the node's host.Host.
type Process struct {
	spec Spec
	env  env
	disk Disk
	// finish ends env.life.
	finish context.CancelFunc

	mu        sync.Mutex
	machine   host.Machine
	listeners []net.Listener
	sockets   map[*socket]struct{}
	timer     *time.Timer
	armed     clock.Time
	jobs      []func(client.Env)
	exit      *int
	paused    bool
	// frozenAt is set while a job runs.
	frozenAt time.Time
	resumed  sync.Cond
}

// Start binds the ports and runs the node.
func Start(spec Spec) (*Process, error) {
	p := &Process{spec: spec, env: newEnv(spec.Name, spec.Network), sockets: map[*socket]struct{}{}, armed: clock.Never}
	p.env.life, p.finish = context.WithCancel(p.env.life)
	p.resumed.L = &p.mu
	p.disk = &realDisk{later: p.step, files: map[*realFile]struct{}{}}
	if spec.Memory != nil {
		p.disk = spec.Memory.Mount(vfs.Home, func(input func()) { go p.step(input) })
	}
	p.timer = time.AfterFunc(time.Hour, func() { p.step(p.tick) })
	p.mu.Lock()
	defer p.mu.Unlock()
	err := p.listen()
	if err == nil {
		p.machine, err = spec.Boot(p, p.env.Now())
	}
	if err != nil {
		p.end()
		return nil, err
	}
	p.settle()
	return p, nil
}

// Terminate is SIGTERM: the node saves and exits, or logs why it will not.
func (p *Process) Terminate() { p.step(p.machine.Terminate) }

// Kill is SIGKILL.
func (p *Process) Kill() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.end()
}

// Pause is SIGSTOP, or SIGCONT if paused is false.
func (p *Process) Pause(paused bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.paused = paused
	p.resumed.Broadcast()
}

// Done is closed when the node has ended.
func (p *Process) Done() <-chan struct{} { return p.env.life.Done() }

func (p *Process) ended() bool { return p.env.life.Err() != nil }

// Wait returns the node's exit status once it has ended.
func (p *Process) Wait() int {
	<-p.Done()
	if p.exit == nil {
		return 137
	}
	return *p.exit
}

// Inspect runs look while the node may be read, and returns for how long the node has been frozen.
func (p *Process) Inspect(look func()) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	if look(); p.frozenAt.IsZero() {
		return 0
	}
	return time.Since(p.frozenAt)
}

func (p *Process) step(input func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for (p.paused || !p.frozenAt.IsZero()) && !p.ended() {
		p.resumed.Wait()
	}
	if !p.ended() {
		p.Trace().Follow(0)
		p.machine.Begin(p.env.Now())
		input()
		p.settle()
	}
}

func (p *Process) settle() {
	wake := p.machine.Settle()
	for len(p.jobs) > 0 && p.exit == nil {
		job := p.jobs[0]
		p.jobs = p.jobs[1:]
		p.machine.Begin(p.env.Now())
		if !p.runFrozen(job) {
			return
		}
		wake = p.machine.Settle()
	}
	if p.exit != nil {
		p.end()
	} else if wake < p.armed {
		p.armed = wake
		p.timer.Reset(wake.Sub(p.env.Now()))
	}
}

func (p *Process) tick() {
	p.armed = clock.Never
	p.machine.Tick()
}

func (p *Process) end() {
	if p.ended() {
		return
	}
	p.timer.Stop()
	for _, l := range p.listeners {
		p.spec.Network.deaf(l)
		_ = l.Close()
	}
	for s := range p.sockets {
		s.Abort()
	}
	p.disk.Unlock()
	p.resumed.Broadcast()
	p.finish()
}

// Spend implements host.Host.
func (p *Process) Spend(time.Duration) {}

// Limits implements host.Host.
func (p *Process) Limits() host.Limits { return host.ServerLimits }

// Room implements host.Host. As in Redis, only maxmemory bounds the data.
func (p *Process) Room() int { return math.MaxInt }

// Disk implements host.Host.
func (p *Process) Disk() host.Disk { return p.disk }

// Rand implements host.Host.
func (p *Process) Rand() *rand.Rand { return p.env.rand }

// NewNodeID implements host.Host.
func (p *Process) NewNodeID() string { return rng.ID(p.env.rand) }

// PID implements host.Host.
func (p *Process) PID() int { return os.Getpid() }

// Stdout implements host.Host.
func (p *Process) Stdout(line string) { _, _ = fmt.Fprintln(p.spec.Stdout, line) }

// Trace implements host.Host.
func (p *Process) Trace() trace.Source {
	return trace.Source{Tracer: p.spec.Tracer, Actor: p.spec.Name}
}

// Exit implements host.Host.
func (p *Process) Exit(status int) { p.exit = &status }
