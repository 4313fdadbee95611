// Package verb is the `lab` program, the experimenter's hand. It reads command lines, and leaves the
// doing to a Rig, so the same verbs work on virtual nodes and on nodes over TCP.
package verb

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"net/netip"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/proc"
	"github.com/slotlab/slotlab/core/view"
)

// Rig is a set of nodes and the network between them. Its methods take names from its own View, and
// are called only when they make sense: Crash for a node that is up, Resume for one that is paused.
type Rig interface {
	View() *view.World
	// Form puts a running, synced cluster in place, on a rig that has no nodes.
	Form(plan *Plan) error
	// Start runs a node that is down, or makes a new one. The settings are added to its redis.conf.
	Start(addr netip.AddrPort, settings []view.Setting) error
	Crash(node string) error
	Pause(node string) error
	Resume(node string) error
	// Wipe deletes the data and the nodes.conf of a node that is down. Remove deletes the node itself.
	Wipe(node string) error
	Remove(node string) error
	// Lose cuts the power of a machine.
	Lose(ip netip.Addr) error
	Partition(members []string) error
	Damage(faults ...view.Fault) error
	Heal() error
}

// Verb is one subcommand of lab.
type Verb struct {
	Name, Syntax, Summary string
	Run                   func(c *Call) error
}

// Standard is the verbs that every rig has.
var Standard = []Verb{
	{"up", "[--masters 3] [--replicas 1] [--node-timeout 5000] [--port 7000] [--hosts N] [--docker] [--set NAME=VALUE] [--replace]",
		"Start a formed, synced cluster", up},
	{"import", "[FILE] [--node-timeout 5000] [--set NAME=VALUE] [--replace]", "Build the cluster of a CLUSTER NODES listing or nodes.conf", importListing},
	{"down", "", "Remove every node, with its data", down},
	{"status", "", "List the nodes", status},
	{"id", "NODE", "Print a node's ID", printID},
	{"start", "NODE... [--wipe] [--set NAME=VALUE]", "Start a node again, or make a new, empty one", start},
	{"crash", "NODE...", "Kill a node, as kill -9 does", crash},
	{"restart", "NODE... [--wipe] [--set NAME=VALUE]", "Kill a node and start it at once; --wipe loses its disk", restart},
	{"pause", "NODE...", "Freeze a node, as kill -STOP does", pause},
	{"resume", "NODE...", "Let a paused node go on", resume},
	{"remove", "NODE...", "Kill a node and delete its folder", remove},
	{"lose", "HOST", "Cut the power of a host, with all its nodes", lose},
	{"partition", "MEMBER...", "Cut nodes, hosts, apps or terminals off from all the rest", partition},
	{"cut", "FROM TO [--both]", "Let nothing through from one member to another", cut},
	{"slow", "MEMBER [PEER] DELAY [--replication]", "Add latency, such as 200ms, or delay replication alone", slow},
	{"heal", "", "End every partition, cut and delay", heal},
	{"wait", "CONDITION [NODE] [--timeout 120s]", "Run the clock until a condition holds", wait},
}

// Program returns lab for a rig, with these verbs.
func Program(rig Rig, verbs []Verb) proc.Program {
	return func(p *proc.Process) int {
		if len(p.Args) < 2 || slices.Contains([]string{"help", "--help", "-h"}, p.Args[1]) {
			help(p, verbs)
			return 0
		}
		i := slices.IndexFunc(verbs, func(v Verb) bool { return strings.EqualFold(v.Name, p.Args[1]) })
		if i < 0 {
			return p.Failf("lab: there is no verb %q; `lab help` lists them", p.Args[1])
		}
		return verbs[i].call(rig, p)
	}
}

func (v Verb) call(rig Rig, p *proc.Process) int {
	c := &Call{Process: p, Rig: rig, Flags: flag.NewFlagSet(v.Name, flag.ContinueOnError)}
	c.Flags.SetOutput(io.Discard)
	err := v.Run(c)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, flag.ErrHelp):
		p.Printf("lab %s %s\n%s\n", v.Name, v.Syntax, v.Summary)
		c.Flags.VisitAll(func(f *flag.Flag) { p.Printf("  --%-14s %s\n", f.Name, f.Usage) })
		return 0
	case errors.As(err, new(UsageError)):
		return p.Failf("lab %s: %v\nUsage: %s", v.Name, err, strings.TrimSpace("lab "+v.Name+" "+v.Syntax))
	}
	return p.Failf("lab %s: %v", v.Name, err)
}

func help(p *proc.Process, verbs []Verb) {
	p.Printf("lab is the experimenter's hand. NODE is a port or host:port. `lab VERB --help` says more.\n")
	for _, v := range verbs {
		p.Printf("  %-10s %s\n", v.Name, v.Summary)
	}
}

// Call is one use of a verb.
type Call struct {
	*proc.Process
	Rig   Rig
	Flags *flag.FlagSet
}

// UsageError is a mistake in a command line. The verb's syntax is printed after it.
type UsageError string

func (e UsageError) Error() string { return string(e) }

// Many, given to Parse, allows any number of words.
const Many = 1 << 20

// Parse reads the flags, wherever they stand, and returns the other words: from least to most of them.
func (c *Call) Parse(least, most int) ([]string, error) {
	var words []string
	for rest := c.Args[2:]; len(rest) > 0; {
		if err := c.Flags.Parse(rest); errors.Is(err, flag.ErrHelp) {
			return nil, err
		} else if err != nil {
			return nil, UsageError(strings.Replace(err.Error(), " -", " --", 1))
		}
		if rest = c.Flags.Args(); len(rest) > 0 {
			words, rest = append(words, rest[0]), rest[1:]
		}
	}
	if len(words) < least {
		return nil, UsageError("an argument is missing")
	}
	if len(words) > most {
		return nil, UsageError(fmt.Sprintf("%q is one argument too many", words[most]))
	}
	return words, nil
}

// settings declares --set, which may be repeated.
func (c *Call) settings(list *[]view.Setting) {
	c.Flags.Func("set", "a line for redis.conf, such as appendonly=yes; may be repeated", func(s string) error {
		name, value, ok := strings.Cut(s, "=")
		if !ok || name == "" || strings.ContainsAny(s, "\r\n") {
			return errors.New("write NAME=VALUE")
		}
		*list = append(*list, view.Setting{Name: name, Value: value})
		return nil
	})
}
