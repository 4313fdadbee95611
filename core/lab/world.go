// Package lab is the virtual world: simulated hardware with nodes on it, terminals that run the shell,
// redis-cli, redis-server and lab, and the record of the inputs that made it what it is.
package lab

import (
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/cli"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/lab/verb"
	"github.com/slotlab/slotlab/core/node"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/core/shell"
	"github.com/slotlab/slotlab/core/sim"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

// World is one run. The same seed and inputs always make the same world.
type World struct {
	sim    *sim.Sim
	system *shell.System
	inputs []scenario.Input

	// servers are in the order of their first start, and terminals in that of their first mention.
	servers   []*server
	named     map[string]*server
	terminals []*terminal
	// settings are those of the latest formed cluster, which new nodes get too.
	settings []view.Setting
}

type terminal struct {
	*shell.Terminal
	name string
	env  *sim.Env
}

// New returns a world with no nodes in it.
func New(seed uint64) *World {
	w := &World{sim: sim.New(seed), named: map[string]*server{}}
	w.sim.Resolve, w.sim.Tracer.Observe = w.resolve, w.observe
	w.system = shell.NewSystem(w.sim.Scheduler, w.sim.FS)
	w.system.IsRedisCommand = func(name string) bool { return node.Commands().Named(strings.ToLower(name)) != nil }
	w.system.Programs["redis-cli"] = cli.Program(node.Commands())
	w.system.Programs["redis-server"] = w.redisServer
	w.system.Programs["lab"] = verb.Program(rig{w}, verb.Standard)
	return w
}

// Tracer gives the world's events to whoever sets its Sink.
func (w *World) Tracer() *trace.Tracer { return w.sim.Tracer }

// Now returns the virtual time.
func (w *World) Now() clock.Time { return w.sim.Now() }

// Next returns when something will next happen, or clock.Never.
func (w *World) Next() clock.Time { return w.sim.Next() }

// Step makes the next thing happen if it is due by limit. Otherwise it moves the clock to limit and
// returns false.
func (w *World) Step(limit clock.Time) bool { return w.sim.Step(limit) }

// RunUntil makes everything happen that is due by t.
func (w *World) RunUntil(t clock.Time) {
	for w.Step(t) {
	}
}

// Digest sums up everything that has crossed the network.
func (w *World) Digest() uint64 { return w.sim.Digest() }

// Close ends every task. A world that is dropped without it leaks their stacks.
func (w *World) Close() { w.sim.Close() }

// Input enters a line in a terminal, where it waits until the terminal reads.
func (w *World) Input(name, line string) { w.Apply(scenario.Input{Terminal: name, Line: line}) }

// Interrupt presses Ctrl-C in a terminal.
func (w *World) Interrupt(name string) { w.Apply(scenario.Input{Terminal: name, Interrupt: true}) }

// Apply gives an input now. It comes after everything else that is due at this microsecond, so that
// the time alone fixes its place in a replay.
func (w *World) Apply(in scenario.Input) {
	w.RunUntil(w.Now())
	t := w.terminal(in.Terminal)
	w.RunUntil(w.Now()) // a new terminal comes to its first prompt
	in.At, in.Prompt = w.Now(), t.Prompt()
	w.inputs = append(w.inputs, in)
	w.sim.Tracer.Cause = 0
	if in.Interrupt {
		t.Interrupt()
	} else {
		t.Input(in.Line)
	}
}

// Run returns the seed and the inputs so far, each with its exact time.
func (w *World) Run() scenario.Run {
	return scenario.Run{Seed: w.sim.Seed, Inputs: slices.Clone(w.inputs)}
}

// Reading reports whether a terminal waits for a line. One that has not been used yet does.
func (w *World) Reading(name string) bool {
	t := w.findTerminal(name)
	return t == nil || t.Prompt() != ""
}

func (w *World) findTerminal(name string) *terminal {
	for _, t := range w.terminals {
		if t.name == name {
			return t
		}
	}
	return nil
}

func (w *World) terminal(name string) *terminal {
	t := w.findTerminal(name)
	if t == nil {
		t = &terminal{name: name, env: w.sim.Client(name, sim.Terminal).Env()}
		t.Terminal = shell.NewTerminal(w.system, name, t.env)
		w.terminals = append(w.terminals, t)
	}
	return t
}

// announce traces something that the lab did, as the cause of all that follows from it.
func (w *World) announce(e trace.Event) { trace.Source{Tracer: w.sim.Tracer, Actor: "lab"}.Lead(e) }

// UseCodec makes every bus message pass through its wire format, as it would over TCP. The run stays
// the same, only slower, unless the codec has a fault.
func (w *World) UseCodec() { w.sim.Wire = true }
