// Package lab is the virtual world: simulated hardware with nodes on it, terminals that run the shell,
// redis-cli, redis-server and lab, and the record of the inputs that made it what it is.
package lab

import (
	"slices"

	"github.com/slotlab/slotlab/core/check"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/desk"
	"github.com/slotlab/slotlab/core/lab/verb"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/core/shell"
	"github.com/slotlab/slotlab/core/sim"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

// World is one run. The same seed and inputs always make the same world.
type World struct {
	*desk.Desk
	sim    *sim.Sim
	system *shell.System
	ledger check.Ledger

	// servers are in the order of their first start.
	servers []*server
	named   map[string]*server
	apps    apps
	// settings are those of the latest formed cluster, which new nodes get too.
	settings []view.Setting
}

// New returns a world with no nodes in it.
func New(seed uint64) *World {
	w := &World{sim: sim.New(seed), named: map[string]*server{}}
	w.sim.Resolve, w.sim.Tracer.Observe = w.resolve, w.observe
	w.system = desk.NewSystem(w.sim.Scheduler, w.sim.FS)
	w.Desk = desk.New(w.sim.Scheduler, w.system, func(name string) desk.Env { return w.sim.Client(name, sim.Terminal).Env() })
	w.system.Programs["redis-server"] = w.redisServer
	w.Install(rig{w}, append(slices.Concat(verb.Standard, w.appVerbs()), verb.Writes(w)))
	return w
}

// Next returns when something will next happen, or clock.Never.
func (w *World) Next() clock.Time { return w.sim.Next() }

// Digest sums up everything that has crossed the network.
func (w *World) Digest() uint64 { return w.sim.Digest() }

// Close ends every task. A world that is dropped without it leaks their stacks.
func (w *World) Close() { w.sim.Close() }

// Run returns the seed and the inputs so far, each with its exact time.
func (w *World) Run() scenario.Run {
	return scenario.Run{Seed: w.sim.Seed, Inputs: w.Inputs()}
}

// announce traces something that the lab did, as the cause of all that follows from it.
func (w *World) announce(e trace.Event) { w.source().Lead(e) }

func (w *World) source() trace.Source { return trace.Source{Tracer: w.sim.Tracer, Actor: "lab"} }

// UseCodec makes every bus message pass through its wire format, as it would over TCP. The run stays
// the same, only slower, unless the codec has a fault.
func (w *World) UseCodec() { w.sim.Wire = true }

// WatchWork has f told of the work within steps: see trace.Tracer.
func (w *World) WatchWork(f func(steps int)) { w.sim.Tracer.Working = f }

// WatchDials has f told every address that a node or a client tries to reach.
func (w *World) WatchDials(f func(hostPort string)) { w.sim.Dialled = f }
