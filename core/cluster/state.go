package cluster

import (
	"time"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
)

// A master that has been away may have been replaced. It takes no writes until it could have heard so.
const (
	startDelay     = 2 * time.Second
	minRejoinDelay = 500 * time.Millisecond
	maxRejoinDelay = 5 * time.Second
)

// census is what follows from the table. It is taken again only after a change.
type census struct {
	stale bool

	members int
	// voters are the masters with slots, and reachable those of them that are neither PFAIL nor FAIL.
	voters, reachable int
	slots             SlotCounts
	failedOwner       *Peer
	// suspects are the rows of the nodes that are PFAIL.
	suspects []int
	// orphans are masters that deserve a replica and have none that works.
	orphans      []*Peer
	mostReplicas int
}

// SlotCounts are the slots that have an owner, and those of them whose owner is PFAIL or FAIL.
type SlotCounts struct{ Assigned, PFail, Fail int }

func (n *census) quorum() int { return n.voters/2 + 1 }

// recount notes that the table has changed.
func (c *Cluster) recount() {
	c.census.stale, c.state.stale, c.state.cause = true, true, c.trace.Cause()
}

func (c *Cluster) count() *census {
	if c.census.stale {
		c.census = takeCensus(c.peers)
	}
	return &c.census
}

func takeCensus(peers []*Peer) (n census) {
	for row, p := range peers {
		p.replicaCount = 0
		if !p.inHandshake() {
			n.members++
		}
		if p.flags.Has(bus.PFail) && p.reachable() {
			n.suspects = append(n.suspects, row)
		}
		if p.votes() {
			n.addVoter(p)
		}
	}
	n.countReplicas(peers)
	return n
}

func (n *census) addVoter(p *Peer) {
	n.voters++
	n.slots.Assigned += int(p.slotCount)
	switch {
	case p.Failed():
		n.slots.Fail += int(p.slotCount)
		n.failedOwner = p
	case p.failing():
		n.slots.PFail += int(p.slotCount)
	default:
		n.reachable++
	}
}

func (n *census) countReplicas(peers []*Peer) {
	for _, p := range peers {
		if p.master != nil && !p.Failed() {
			p.master.replicaCount++
		}
	}
	for _, p := range peers {
		working := p.IsMaster() && !p.Failed() && !p.flags.Has(bus.NoAddr)
		if working {
			n.mostReplicas = max(n.mostReplicas, int(p.replicaCount))
		}
		if working && p.slotCount > 0 && p.replicaCount == 0 && p.flags.Has(bus.MigrateTo) {
			n.orphans = append(n.orphans, p)
		} else if p.notes != nil {
			p.notes.orphanedAt = 0
		}
	}
}

// state is cluster_state, and what it is derived from besides the census.
type state struct {
	// down is why the state is fail. It is empty while it is ok.
	down                    trace.Reason
	started, lastInMinority clock.Time
	// stale says that the table has changed since down was set, for the event cause.
	stale bool
	cause trace.ID
}

// Down returns why cluster_state is fail, or nothing while it is ok.
func (c *Cluster) Down() trace.Reason { return c.state.down }

// SlotCounts returns how many slots are assigned, and how many of those are in trouble.
func (c *Cluster) SlotCounts() SlotCounts { return c.count().slots }

// Size returns the number of masters that own slots.
func (c *Cluster) Size() int { return c.count().voters }

// stateVerdict returns why the node must refuse keys, or nothing.
func (c *Cluster) stateVerdict() trace.Reason {
	n, coverage := c.count(), c.cfg.ClusterRequireFullCoverage
	waits := c.me.IsMaster() && c.state.down != ""
	switch {
	case coverage && n.slots.Assigned < slot.Count || n.voters == 0:
		return trace.SlotsUncovered
	case n.reachable < n.quorum():
		return trace.Minority
	case coverage && n.failedOwner != nil:
		return trace.OwnerFailed
	case waits && c.starting():
		return trace.JustStarted
	case waits && c.since(c.state.lastInMinority) < min(max(c.timeout(), minRejoinDelay), maxRejoinDelay):
		return trace.RejoinDelay
	}
	return ""
}

func (c *Cluster) starting() bool { return c.since(c.state.started) < startDelay }

func (c *Cluster) updateState() {
	n, s := c.count(), &c.state
	if n.reachable < n.quorum() && (c.me.IsReplica() || !c.starting()) {
		s.lastInMinority = c.now
	}
	was := s.down
	s.down, s.stale = c.stateVerdict(), false
	switch {
	case was != "" && s.down == "":
		c.notice("Cluster state changed: ok")
		c.trace.Emit(trace.Event{Kind: trace.StateOK, Cause: s.cause})
	case was == "" && s.down != "":
		c.warning("Cluster state changed: fail")
		c.traceDown()
	}
}

func (c *Cluster) traceDown() {
	n, e := c.count(), trace.Event{Kind: trace.StateFail, Cause: c.state.cause, Reason: c.state.down}
	switch e.Reason {
	case trace.SlotsUncovered:
		e.Count = slot.Count - n.slots.Assigned
	case trace.Minority:
		e.Count, e.Needed = n.reachable, n.quorum()
	case trace.OwnerFailed:
		e.Subject = n.failedOwner.Name()
	}
	c.trace.Emit(e)
}
