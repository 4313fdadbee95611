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
	to, _ := client.ParseAddress(addr) // as in Env.Dial
	e := dial(p.actor, p, to, h, false)
	e.replication = true
	return byteEnd{e}
}

// DialBus implements host.Host.
func (p *Process) DialBus(to client.Address, h host.Handler[*bus.Message]) host.Conn[*bus.Message] {
	return busEnd{dial(p.actor, p, to, h, true)}
}

// OpenBus implements host.Host.
func (p *Process) OpenBus(to client.Address, h host.Handler[*bus.Message]) host.Conn[*bus.Message] {
	target, l, _ := p.actor.sim.route(p.actor, to)
	if !l.bus || l.process.ended {
		return nil
	}
	e := pair(p.actor, p, target.Port(), h, true)
	e.peer.actor, e.peer.closed = l.process.actor, false
	l.process.adopt(e.peer)
	return busEnd{e}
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
