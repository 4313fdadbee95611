package cluster

import (
	"slices"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/trace"
)

// tracedReports is how many reports about one node are traced on the way to the quorum. In a large
// cluster the rest would be hundreds of thousands of events that say the same.
const tracedReports = 4

// report is a master's word that it cannot reach a node.
type report struct {
	by    *Peer
	at    clock.Time
	event trace.ID
}

func (c *Cluster) suspect(p *Peer) {
	p.flags |= bus.PFail
	c.debug("*** NODE %s possibly failing", p.ID())
	p.note().cause = c.trace.Lead(trace.Event{Kind: trace.Suspected, Subject: p.Name(), Duration: c.since(p.pingSent), Reason: trace.PingTimedOut})
	c.recount()
	if c.me.IsMaster() && c.count().voters == 1 {
		c.checkQuorum(p) // no report will ever come
	}
}

// onReport counts the suspicion of the master by, which its event cause began.
func (c *Cluster) onReport(by, p *Peer, cause trace.ID) {
	notes := p.note()
	c.expireReports(p)
	i := slices.IndexFunc(notes.reports, func(r report) bool { return r.by == by })
	if i < 0 {
		i, notes.reports = len(notes.reports), append(notes.reports, report{by: by, at: c.now})
		notes.reports[i].event = c.traceReport(by, p, cause)
		c.verbose("Node %v reported node %v as not reachable.", by, p)
	}
	notes.reports[i].at = c.now
	if event := notes.reports[i].event; event != 0 {
		c.trace.Follow(event)
	}
	c.checkQuorum(p)
}

func (c *Cluster) traceReport(by, p *Peer, cause trace.ID) trace.ID {
	count, needed := c.suspicions(p), c.count().quorum()
	if p.Failed() || !c.trace.On() || count > tracedReports && count != needed {
		return 0
	}
	return c.trace.Emit(trace.Event{Kind: trace.Reported, Cause: cause, Peer: by.Name(), Subject: p.Name(), Count: count, Needed: needed})
}

func (p *Peer) withdrawReport(by *Peer) bool {
	if p.notes == nil {
		return false
	}
	before := len(p.notes.reports)
	p.notes.reports = slices.DeleteFunc(p.notes.reports, func(r report) bool { return r.by == by })
	return len(p.notes.reports) < before
}

func (c *Cluster) expired(r report) bool { return c.since(r.at) > 2*c.timeout() }

func (c *Cluster) expireReports(p *Peer) {
	p.notes.reports = slices.DeleteFunc(p.notes.reports, c.expired)
}

// FailureReports returns how many masters have lately said that they cannot reach p.
func (c *Cluster) FailureReports(p *Peer) int {
	if p.notes == nil {
		return 0
	}
	c.expireReports(p)
	return len(p.notes.reports)
}

// suspicions counts the masters that cannot reach p, ourselves included.
func (c *Cluster) suspicions(p *Peer) int {
	n := c.FailureReports(p)
	if c.me.IsMaster() && p.failing() {
		n++
	}
	return n
}

// checkQuorum turns our own suspicion into FAIL if a majority shares it, and tells everyone.
func (c *Cluster) checkQuorum(p *Peer) {
	if !p.flags.Has(bus.PFail) || p.Failed() {
		return
	}
	count, needed := c.suspicions(p), c.count().quorum()
	if count < needed {
		return
	}
	c.notice("Marking node %v as failing (quorum reached).", p)
	c.markFailed(p, trace.Event{Reason: trace.QuorumReached, Count: count, Needed: needed})
	m := c.header(bus.Fail)
	m.Failed = p.ID()
	c.broadcast(m)
}

func (c *Cluster) onFail(sender *Peer, m *bus.Message) {
	if p := c.Lookup(m.Failed); p != nil && p != c.me && !p.Failed() && !p.inHandshake() {
		c.notice("FAIL message received from %v about %v", sender, p)
		c.markFailed(p, trace.Event{Reason: trace.FailReceived, Peer: sender.Name()})
	}
}

func (c *Cluster) markFailed(p *Peer, e trace.Event) {
	e.Kind, e.Subject = trace.MarkedFailed, p.Name()
	p.flags = p.flags&^bus.PFail | bus.Failed
	p.note().failedAt, p.note().cause = c.now, c.trace.Lead(e)
	c.watch.add(p)
	c.recount()
	c.mustSave(soon)
}

// recoveryVerdict says why a node that has answered is healthy again, or nothing if it is not yet. A
// master with slots stays FAIL for a while, to let a failover that is under way finish.
func (c *Cluster) recoveryVerdict(p *Peer) trace.Reason {
	switch {
	case !p.Failed():
		return trace.PongReceived
	case !p.votes():
		return trace.BackWithoutSlots
	case c.since(p.note().failedAt) > 2*c.timeout():
		return trace.BackUnreplaced
	}
	return ""
}

func (c *Cluster) reconsider(p *Peer) {
	why := c.recoveryVerdict(p)
	switch {
	case why == "":
		return
	case why == trace.BackUnreplaced:
		c.notice("Clear FAIL state for node %v: is reachable again and nobody is serving its slots after some time.", p)
	case why == trace.BackWithoutSlots && p.IsReplica():
		c.notice("Clear FAIL state for node %v:replica is reachable again.", p)
	case why == trace.BackWithoutSlots:
		c.notice("Clear FAIL state for node %v:master without slots is reachable again.", p)
	}
	c.setFlag(p, bus.Failed, false)
	p.flags &^= bus.PFail
	c.trace.Lead(trace.Event{Kind: trace.Recovered, Subject: p.Name(), Reason: why})
	c.recount()
}
