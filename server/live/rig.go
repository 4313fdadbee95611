package live

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"

	"github.com/slotlab/slotlab/core/check"
	"github.com/slotlab/slotlab/core/lab"
	"github.com/slotlab/slotlab/core/lab/verb"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/server/local"
)

// rig is the cluster as the page's terminal may act on it. It traces what it does.
type rig struct {
	*local.Cluster
	session *Session
}

// harmless matches the settings that name no file and no address to listen on.
var harmless = regexp.MustCompile(`^(appendonly|appendfsync|save|maxmemory[a-z-]*|min-replicas-[a-z-]+|repl-[a-z-]+|` +
	`cluster-(node-timeout|require-full-coverage|migration-barrier|allow-[a-z-]+|replica-[a-z-]+))$`)

func (r rig) verbs() []verb.Verb {
	verbs := slices.DeleteFunc(slices.Clone(verb.Standard), func(v verb.Verb) bool {
		return slices.Contains([]string{"up", "down", "import", "lose"}, v.Name)
	})
	return append(verbs, lab.Fill, verb.Writes(r))
}

func (r rig) View() *view.World {
	w := r.Cluster.View()
	w.Clients = r.session.desk.Clients()
	r.session.hub.withLedger(func(l *check.Ledger) { w.Ledger = l.Tally() })
	return w
}

func (r rig) Writes(fate view.Fate, limit int) (writes []view.Write) {
	r.session.hub.withLedger(func(l *check.Ledger) { writes = l.Writes(fate, limit) })
	return writes
}

func (r rig) announce(e trace.Event) {
	trace.Source{Tracer: r.session.desk.Tracer(), Actor: "lab"}.Lead(e)
}

func (r rig) Start(addr netip.AddrPort, settings []view.Setting) error {
	for _, s := range settings {
		if !harmless.MatchString(s.Name) {
			return fmt.Errorf("%s cannot be set from the live view, which does not reach this machine's files or addresses", s.Name)
		}
	}
	return r.Cluster.Start(addr, settings)
}

// Crash stops the node first. So it acknowledges no write after the event, and no other node misses it
// before the event.
func (r rig) Crash(name string) error {
	if err := r.Cluster.Pause(name); err != nil {
		return err
	}
	if r.Logged(name) {
		r.session.hub.Saved(name)
	}
	return r.do(trace.Crashed, name, r.Cluster.Crash)
}

func (r rig) Pause(name string) error  { return r.do(trace.Paused, name, r.Cluster.Pause) }
func (r rig) Resume(name string) error { return r.do(trace.Continued, name, r.Cluster.Resume) }
func (r rig) Wipe(name string) error   { return r.do(trace.Wiped, name, r.Cluster.Wipe) }
func (r rig) Remove(name string) error { return r.do(trace.Removed, name, r.Cluster.Remove) }

func (r rig) do(kind trace.Kind, name string, act func(string) error) error {
	r.announce(trace.Event{Kind: kind, Subject: name})
	return act(name)
}

func (r rig) Partition(members []string) error {
	r.announce(trace.Event{Kind: trace.Partitioned, Names: members})
	return r.Cluster.Partition(members)
}

func (r rig) Damage(faults ...view.Fault) error {
	for i, f := range faults {
		if e, tell := verb.DamageEvent(i, f); tell {
			r.announce(e)
		}
	}
	return r.Cluster.Damage(faults...)
}

func (r rig) Heal() error {
	r.announce(trace.Event{Kind: trace.Healed})
	return r.Cluster.Heal()
}
