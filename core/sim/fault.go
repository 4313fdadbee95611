package sim

import (
	"net/netip"
	"slices"
	"time"

	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

// faults is all that is wrong with the network, each with the event that brought it about.
type faults struct {
	partitions []partition
	paths      []damagedPath
}

type partition struct {
	members []*Actor
	cause   trace.ID
}

type damagedPath struct {
	view.Fault
	cause trace.ID
}

// Partition cuts the members off from everyone else. Their streams stall, and lose nothing.
func (s *Sim) Partition(members []*Actor) {
	s.faults.partitions = append(s.faults.partitions, partition{members, s.Tracer.Cause})
	for _, a := range members {
		a.side = len(s.faults.partitions)
	}
	s.retryStalled() // members that were apart may now be together
}

// Damage cuts or slows a path, in place of whatever was wrong with it before.
func (s *Sim) Damage(f view.Fault) {
	s.faults.paths = slices.DeleteFunc(s.faults.paths, func(p damagedPath) bool { return p.SamePath(f) })
	s.faults.paths = append(s.faults.paths, damagedPath{f, s.Tracer.Cause})
	s.retryStalled()
}

// Heal ends every partition, cut and delay.
func (s *Sim) Heal() {
	for _, p := range s.faults.partitions {
		for _, a := range p.members {
			a.side = 0
		}
	}
	s.faults = faults{}
	s.retryStalled()
}

// PowerOff makes a machine silent until a process starts on it again. Kill its processes with
// Process.LosePower.
func (s *Sim) PowerOff(ip netip.Addr) {
	m := s.machine(ip)
	m.off, m.lost = true, s.Tracer.Cause
}

// Faults lists the partitions and damaged paths.
func (s *Sim) Faults() (partitions [][]string, paths []view.Fault) {
	for i, p := range s.faults.partitions {
		var names []string
		for _, a := range p.members {
			if a.side == i+1 {
				names = append(names, a.Name)
			}
		}
		if names != nil {
			partitions = append(partitions, names)
		}
	}
	for _, p := range s.faults.paths {
		paths = append(paths, p.Fault)
	}
	return partitions, paths
}

// Blame returns the event that keeps b from answering a, or zero. A node cannot know this, but an
// explanation of its timeouts needs it.
func (s *Sim) Blame(a, b *Actor) trace.ID {
	if cause, blocked := s.obstacle(a, b); blocked {
		return cause
	}
	if cause, blocked := s.obstacle(b, a); blocked {
		return cause
	}
	if b.trouble != 0 {
		return b.trouble
	}
	for _, p := range s.faults.paths {
		if !p.Replication && (p.Covers(a.Name, b.Name) || p.Covers(b.Name, a.Name)) {
			return p.cause
		}
	}
	return 0
}

// obstacle reports whether packets from one actor cannot reach the other, and since which event.
func (s *Sim) obstacle(from, to *Actor) (cause trace.ID, blocked bool) {
	for _, m := range [...]*machine{to.machine, from.machine} {
		if m != nil && m.off {
			return m.lost, true
		}
	}
	if from.side != to.side && !from.everywhere() && !to.everywhere() {
		return s.faults.partitions[max(from.side, to.side)-1].cause, true
	}
	for i := range s.faults.paths {
		if p := &s.faults.paths[i]; p.Delay == 0 && p.Covers(from.Name, to.Name) {
			return p.cause, true
		}
	}
	return 0, false
}

// everywhere reports whether a is a terminal that no partition names. Such a one reaches all sides,
// so that the experimenter can watch them.
func (a *Actor) everywhere() bool { return a.Role == Terminal && a.side == 0 }

func (s *Sim) delay(from, to *Actor, replication bool) (d time.Duration) {
	for i := range s.faults.paths {
		if p := &s.faults.paths[i]; (replication || !p.Replication) && p.Covers(from.Name, to.Name) {
			d = max(d, p.Delay)
		}
	}
	return d
}
