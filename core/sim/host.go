package sim

import (
	"math/rand/v2"
	"time"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/rng"
	"github.com/slotlab/slotlab/core/trace"
)

// Dial implements host.Host. A node dials a client port only to replicate.
func (p *Process) Dial(addr string, h host.Handler[[]byte]) host.Conn[[]byte] {
	e := dial(p.actor, p, addr, h)
	e.replication = true
	return e
}

// DialBus implements host.Host.
func (p *Process) DialBus(addr string, h host.Handler[*bus.Message]) host.Conn[*bus.Message] {
	return dial(p.actor, p, addr, h)
}

// Freeze implements host.Host.
func (p *Process) Freeze(job func(client.Env)) { p.jobs = append(p.jobs, job) }

// Spend implements host.Host.
func (p *Process) Spend(d time.Duration) {
	p.actor.busyUntil = max(p.actor.busyUntil, p.actor.sim.Now()).Add(d)
}

// Disk implements host.Host.
func (p *Process) Disk() host.Disk { return p.disk }

// Rand implements host.Host.
func (p *Process) Rand() *rand.Rand { return p.rand }

// NewNodeID implements host.Host.
func (p *Process) NewNodeID() string { return p.actor.NewNodeID() }

// PID implements host.Host.
func (p *Process) PID() int { return p.Spec.PID }

// Stdout implements host.Host.
func (p *Process) Stdout(line string) { p.Spec.Stdout(line) }

// Trace implements host.Host.
func (p *Process) Trace() trace.Source { return p.actor.trace() }

// Exit implements host.Host.
func (p *Process) Exit(status int) { p.exit = &status }

// NewNodeID returns the next identity of the node at this actor's address.
func (a *Actor) NewNodeID() string {
	a.identities++
	return rng.NodeID(a.sim.Seed, a.Name, a.identities)
}
