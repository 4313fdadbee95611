package lab

import (
	"cmp"
	"net/netip"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/sim"
	"github.com/slotlab/slotlab/core/trace"
)

// observe adds to an event what no node can know: who an announced address really is, and which fault
// lies behind a silence.
func (w *World) observe(e *trace.Event) {
	if e.Subject = w.canonical(e.Subject); e.Kind != trace.Request && e.Kind != trace.Reply { // these know who they talk to
		e.Peer = w.canonical(e.Peer)
	}
	if c := e.Command; c != nil && c.Owner != e.Actor && c.Owner != e.Peer {
		c.Owner = w.canonical(c.Owner)
	}
	switch e.Kind {
	case trace.Request, trace.Unreachable:
		e.App = w.isApp(e.Actor)
	case trace.Reply, trace.Blocked:
		e.App = w.isApp(e.Peer)
	case trace.Suspected:
		w.blame(e, e.Subject)
	case trace.MasterLost:
		w.blame(e, e.Peer)
	case trace.Crashed, trace.Exited:
		// The kernel outlives the process, and keeps what was written but not yet synced.
		if w.named[e.Subject].config.AppendOnly {
			w.ledger.Saved(e.Subject, e.At)
		}
	}
	w.ledger.Observe(e)
}

func (w *World) isApp(name string) bool {
	a := w.sim.Actor(name)
	return a != nil && a.Role == sim.App
}

func (w *World) blame(e *trace.Event, silent string) {
	if a, b := w.sim.Actor(e.Actor), w.sim.Actor(silent); a != nil && b != nil {
		e.Cause = cmp.Or(w.sim.Blame(a, b), e.Cause)
	}
}

// canonical returns the name of the node that is known to others by this address, or else the address.
func (w *World) canonical(name string) string {
	if name == "" || w.sim.Actor(name) != nil {
		return name
	}
	if addr, err := w.sim.Lookup(name); err == nil && w.named[w.sim.Target(addr).String()] != nil {
		return w.sim.Target(addr).String()
	}
	for _, s := range w.servers {
		ip := cmp.Or(s.config.ClusterAnnounceIP, s.process.Addr.Addr().String())
		port := strconv.Itoa(cmp.Or(s.config.ClusterAnnouncePort, s.config.Port))
		if name == ip+":"+port || name == ":"+port && s.config.ClusterEnabled {
			return s.name
		}
	}
	return name
}

// resolve is the lab's DNS, which knows the host names that nodes announce.
func (w *World) resolve(hostname string) (netip.Addr, bool) {
	for _, s := range w.servers {
		if hostname != "" && strings.EqualFold(s.config.ClusterAnnounceHostname, hostname) {
			return s.process.Addr.Addr(), true
		}
	}
	return netip.Addr{}, false
}
