package cluster

import (
	"time"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/trace"
)

const manualTimeout = 5 * time.Second

// manualFailover is a CLUSTER FAILOVER under way, on the replica or on its master.
type manualFailover struct {
	ends  clock.Time
	cause trace.ID

	// replica is set on the master, whose writes are paused for it.
	replica *Peer

	// form is set on the replica. It is ready once it has reached masterOffset, or need not.
	form                trace.Reason
	masterOffset        int64
	masterPaused, ready bool
}

func (m *manualFailover) active() bool { return m.ends != 0 }

func (m *manualFailover) catchingUp() bool { return m.masterPaused && !m.ready }

// MasterAnswers reports whether our master can take part in a manual failover.
func (c *Cluster) MasterAnswers() bool { return !c.me.master.Failed() && c.me.master.linked() }

// Failover makes a replica with a known master replace it, in the form trace.FailoverManual,
// FailoverForce or FailoverTakeover.
func (c *Cluster) Failover(form trace.Reason) {
	c.endManualFailover()
	cause := c.trace.Lead(trace.Event{Kind: trace.FailoverRequested, Subject: c.me.master.Name(), Reason: form})
	c.manual = manualFailover{ends: c.now.Add(manualTimeout), cause: cause, form: form}
	switch form {
	case trace.FailoverTakeover:
		c.notice("Taking over the master (user request).")
		c.bumpEpoch(form)
		c.replaceMaster(form)
	case trace.FailoverForce:
		c.notice("Forced failover user request accepted.")
		c.manual.ready = true
	default:
		c.notice("Manual failover user request accepted.")
		c.send(&c.me.master.out, c.header(bus.ManualFailoverStart))
	}
}

// onManualFailoverStart stops our writes, so that the replica can have every one of them.
func (c *Cluster) onManualFailoverStart(replica *Peer) {
	if replica.master != c.me || !c.me.IsMaster() {
		return
	}
	c.manual = manualFailover{ends: c.now.Add(manualTimeout), cause: c.trace.Cause(), replica: replica}
	c.node.PauseWrites(c.now.Add(2 * manualTimeout))
	c.notice("Manual failover requested by replica %v.", replica)
	c.awaitPong(replica)
	c.send(&replica.out, c.heartbeat(bus.Ping, replica))
}

func (c *Cluster) onMasterPaused(offset int64) {
	if m := &c.manual; m.active() && !m.masterPaused {
		m.masterPaused, m.masterOffset, m.cause = true, offset, max(m.cause, c.trace.Cause())
		c.notice("Received replication offset for paused master manual failover: %d", offset)
	}
}

func (c *Cluster) checkCaughtUp() {
	if c.node.Offset() != c.manual.masterOffset {
		return
	}
	defer c.trace.Follow(c.trace.Cause())
	c.manual.ready = true
	c.notice("All master replication stream processed, manual failover can start.")
	c.runElection()
}

func (c *Cluster) tickManualFailover() {
	switch m := &c.manual; {
	case !m.active():
	case m.ends < c.now:
		c.warning("Manual failover timed out.")
		if m.replica == nil {
			c.trace.Emit(trace.Event{Kind: trace.FailoverBlocked, Cause: m.cause, Subject: c.me.master.Name(), Reason: trace.ManualTimedOut})
		}
		c.endManualFailover()
	case m.replica != nil && m.replica.linked():
		c.ping(m.replica)
	}
}

func (c *Cluster) endManualFailover() {
	if c.manual.replica != nil {
		c.node.ResumeWrites()
	}
	c.manual = manualFailover{}
}
