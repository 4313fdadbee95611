// Package desk is where the user sits: a world's terminals, the record of what was typed in them, and
// the playing of scripts. The world behind it may be virtual or real.
package desk

import (
	"slices"
	"strings"
	"time"

	"github.com/slotlab/slotlab/core/cli"
	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/lab/verb"
	"github.com/slotlab/slotlab/core/node"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/core/sched"
	"github.com/slotlab/slotlab/core/shell"
	"github.com/slotlab/slotlab/core/shell/complete"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/vfs"
	"github.com/slotlab/slotlab/core/view"
)

// Clock moves a world on. Step makes the next thing happen if it is due by limit; otherwise it moves
// the clock to limit and returns false.
type Clock interface {
	Now() clock.Time
	Step(limit clock.Time) bool
}

// Env is a terminal's way to the nodes.
type Env interface {
	client.Env
	// Peer names the node that the terminal last talked to, while that connection is open.
	Peer() string
}

// Desk is a set of terminals. Each comes into being when it is first used.
type Desk struct {
	Clock
	// Slack multiplies the pauses between a script's inputs.
	Slack time.Duration

	system    *shell.System
	envFor    func(terminal string) Env
	terminals []*terminal
	inputs    []scenario.Input
	labSyntax []string
}

type terminal struct {
	*shell.Terminal
	name string
	env  Env
}

// NewSystem returns a shell that has our redis-cli.
func NewSystem(s *sched.Scheduler, disk *vfs.FS) *shell.System {
	system := shell.NewSystem(s, disk)
	system.IsRedisCommand = IsRedisCommand
	system.Programs["redis-cli"] = cli.Program(node.Commands())
	return system
}

// IsRedisCommand reports whether name, in any letter case, is a command that a node knows.
func IsRedisCommand(name string) bool { return node.Commands().Named(strings.ToLower(name)) != nil }

// New returns a desk whose terminals run on system.
func New(c Clock, system *shell.System, envFor func(terminal string) Env) *Desk {
	return &Desk{Clock: c, Slack: 1, system: system, envFor: envFor}
}

// Tracer gives the world's events to whoever sets its Sink.
func (d *Desk) Tracer() *trace.Tracer { return d.system.Sched.Tracer }

// RunUntil makes everything happen that is due by t.
func (d *Desk) RunUntil(t clock.Time) {
	for d.Step(t) {
	}
}

// Input enters a line in a terminal, where it waits until the terminal reads.
func (d *Desk) Input(name, line string) { d.Apply(scenario.Input{Terminal: name, Line: line}) }

// Interrupt presses Ctrl-C in a terminal.
func (d *Desk) Interrupt(name string) { d.Apply(scenario.Input{Terminal: name, Interrupt: true}) }

// Apply gives an input now. It comes after everything else that is due at this microsecond, so that
// the time alone fixes its place in a replay.
func (d *Desk) Apply(in scenario.Input) {
	d.RunUntil(d.Now())
	t := d.terminal(in.Terminal)
	d.RunUntil(d.Now()) // a new terminal comes to its first prompt
	in.At, in.Prompt = d.Now(), t.Prompt()
	d.inputs = append(d.inputs, in)
	d.Tracer().Cause = 0
	if in.Interrupt {
		t.Interrupt()
	} else {
		t.Input(in.Line)
	}
}

// Forget drops the record of the inputs, for a world that has no replay.
func (d *Desk) Forget() { d.inputs = nil }

// Inputs returns the inputs so far, each with its exact time and the prompt that was showing.
func (d *Desk) Inputs() []scenario.Input { return slices.Clone(d.inputs) }

// Reading reports whether a terminal waits for a line. One that has not been used yet does.
func (d *Desk) Reading(name string) bool {
	t := d.find(name)
	return t == nil || t.Prompt() != ""
}

// Clients returns the terminals as the stage shows them, in the order of their first use.
func (d *Desk) Clients() []view.Client {
	clients := make([]view.Client, len(d.terminals))
	for i, t := range d.terminals {
		clients[i] = view.Client{Name: t.name, Command: t.Command(), Prompt: t.Prompt(), Node: t.env.Peer(), Progress: t.Progress()}
	}
	return clients
}

func (d *Desk) find(name string) *terminal {
	for _, t := range d.terminals {
		if t.name == name {
			return t
		}
	}
	return nil
}

func (d *Desk) terminal(name string) *terminal {
	t := d.find(name)
	if t == nil {
		env := d.envFor(name)
		t = &terminal{shell.NewTerminal(d.system, name, env), name, env}
		d.terminals = append(d.terminals, t)
	}
	return t
}

// Vocabulary returns the commands, verbs and files that a terminal could complete.
func (d *Desk) Vocabulary(name string) complete.Context {
	words := complete.Context{Commands: node.Commands().All(), Lab: d.labSyntax}
	if t := d.find(name); t != nil {
		words.Files = t.Files
	}
	return words
}

// Install makes `lab` act on a rig, with these verbs.
func (d *Desk) Install(rig verb.Rig, verbs []verb.Verb) {
	d.system.Programs["lab"] = verb.Program(rig, verbs)
	for _, v := range verbs {
		if v.Name != "wait" {
			d.labSyntax = append(d.labSyntax, v.Name+" "+v.Syntax)
		}
	}
	for _, c := range verb.Conditions {
		node := " [NODE]"
		if c.NeedsNode {
			node = " NODE"
		}
		d.labSyntax = append(d.labSyntax, "wait "+c.Name+node)
	}
}
