package cluster

import (
	"cmp"
	"time"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/trace"
)

const (
	// electionDelay lets FAIL reach the voters, and as much again at random keeps two replicas apart.
	electionDelay = 500 * time.Millisecond
	// rankDelay is added for each replica that has more of the master's data.
	rankDelay = time.Second
)

// election is a replica's latest attempt to replace its master.
type election struct {
	scheduled, starts clock.Time
	rank              int
	// epoch is zero until the votes have been asked for.
	epoch uint64
	votes int
	// cause is the attempt's latest event.
	cause trace.ID

	// blocked is the verdict that last held the attempt up, and logged when that was logged.
	blocked trace.Reason
	logged  clock.Time
}

func (c *Cluster) voteTimeout() time.Duration { return max(2*c.timeout(), 2*time.Second) }

// candidacyVerdict returns why the replica may not stand for election, or nothing.
func (c *Cluster) candidacyVerdict() trace.Reason {
	master, manual := c.me.master, c.manual.ready
	switch {
	case master == nil || !master.Failed() && !manual:
		return trace.MasterNotFailed
	case master.slotCount == 0:
		return trace.MasterHasNoSlots
	case manual:
		return ""
	case c.cfg.ClusterReplicaNoFailover:
		return trace.FailoverDisabled
	case c.cfg.ClusterReplicaValidityFactor == 0:
		return ""
	case c.node.MasterHeard() == 0:
		return trace.NeverSynced
	}
	// One node timeout of silence is the failure itself, and says nothing against the data.
	age := c.since(c.node.MasterHeard()) - c.timeout() - c.cfg.ReplPingReplicaPeriod
	if age > 0 && (c.timeout() == 0 || (age-1)/c.timeout() >= time.Duration(c.cfg.ClusterReplicaValidityFactor)) {
		return trace.DataTooOld
	}
	return ""
}

// progressVerdict returns what a scheduled attempt is waiting for, or nothing if it has won.
func (c *Cluster) progressVerdict() trace.Reason {
	switch e := &c.election; {
	case c.now < e.starts:
		return trace.WaitingDelay
	case c.since(e.starts) > c.voteTimeout():
		return trace.ElectionExpired
	case e.votes < c.count().quorum():
		return trace.WaitingVotes
	}
	return ""
}

// runElection takes the next step towards replacing our master, if there is one to take.
func (c *Cluster) runElection() {
	e := &c.election
	if why := c.candidacyVerdict(); why != "" {
		c.blockElection(why)
		return
	}
	if c.since(e.starts) > 2*c.voteTimeout() {
		c.scheduleElection()
	} else if e.epoch == 0 && !c.manual.active() {
		c.updateRank()
	}
	switch why := c.progressVerdict(); {
	case why == trace.WaitingVotes && e.epoch == 0:
		c.requestVotes()
	case why != "":
		c.blockElection(why)
	default:
		c.winElection()
	}
}

// rank counts the other replicas of our master that may stand and have more of its data.
func (c *Cluster) rank() (rank int) {
	for _, p := range c.Replicas(c.me.master) {
		if p != c.me && !p.flags.Has(bus.NoFailover) && p.offset > c.node.Offset() {
			rank++
		}
	}
	return rank
}

func (c *Cluster) scheduleElection() {
	master := c.me.master
	rank, delay := 0, time.Duration(0)
	if !c.manual.active() {
		rank = c.rank()
		delay = electionDelay + time.Duration(c.rand.Int64N(electionDelay.Milliseconds()))*time.Millisecond + time.Duration(rank)*rankDelay
	}
	c.election = election{scheduled: c.now, starts: c.now.Add(delay), rank: rank}
	c.notice("Start of election delayed for %d milliseconds (rank #%d, offset %d).", delay.Milliseconds(), rank, c.node.Offset())
	c.traceSchedule(c.electionCause())
	c.announce(c.Replicas(master)) // they need our offset for their own rank
}

// electionCause returns the event that calls for an election.
func (c *Cluster) electionCause() trace.ID {
	if c.manual.active() {
		return c.manual.cause
	}
	return c.me.master.note().cause
}

func (c *Cluster) traceSchedule(cause trace.ID) {
	e := &c.election
	e.cause = c.trace.Lead(trace.Event{
		Kind: trace.ElectionScheduled, Cause: cause, Subject: c.me.master.Name(),
		Count: e.rank, Duration: e.starts.Sub(c.now), Reason: c.failoverForm(),
	})
}

func (c *Cluster) failoverForm() trace.Reason { return cmp.Or(c.manual.form, trace.FailoverAutomatic) }

func (c *Cluster) updateRank() {
	e := &c.election
	if rank := c.rank(); rank > e.rank {
		added := time.Duration(rank-e.rank) * rankDelay
		e.starts, e.rank = e.starts.Add(added), rank
		c.notice("Replica rank updated to #%d, added %d milliseconds of delay.", rank, added.Milliseconds())
		c.traceSchedule(e.cause)
	}
}

func (c *Cluster) requestVotes() {
	e := &c.election
	c.currentEpoch++
	e.epoch = c.currentEpoch
	c.mustSave(durably)
	c.notice("Starting a failover election for epoch %d.", e.epoch)
	e.cause = c.trace.Lead(trace.Event{
		Kind: trace.ElectionStarted, Cause: e.cause, Subject: c.me.master.Name(),
		Epoch: e.epoch, Count: c.count().voters, Needed: c.count().quorum(), Reason: c.failoverForm(),
	})
	m := c.header(bus.VoteRequest)
	m.Force = c.manual.active()
	c.broadcast(m)
}

func (c *Cluster) onVote(voter *Peer, m *bus.Message) {
	e := &c.election
	if e.epoch == 0 || m.CurrentEpoch < e.epoch || !voter.votes() {
		return
	}
	e.votes++
	e.cause = c.trace.Lead(trace.Event{Kind: trace.VoteCounted, Peer: voter.Name(), Epoch: e.epoch, Count: e.votes, Needed: c.count().quorum()})
	c.runElection()
}

func (c *Cluster) winElection() {
	c.notice("Failover election won: I'm the new master.")
	if epoch := c.election.epoch; epoch > c.me.configEpoch {
		c.me.configEpoch = epoch
		c.notice("configEpoch set to %d after successful failover", epoch)
	}
	c.trace.Follow(c.election.cause)
	c.replaceMaster(c.failoverForm())
}

func (c *Cluster) replaceMaster(form trace.Reason) {
	old := c.me.master
	promotion := c.trace.Lead(trace.Event{Kind: trace.Promoted, Subject: old.Name(), Slots: old.slots.Ranges(), Epoch: c.me.configEpoch, Reason: form})
	c.markMaster(c.me)
	c.node.Promote()
	c.trace.Follow(promotion)
	c.transfer(old.slots, old, c.me, trace.ClaimedHigherEpoch)
	c.claimCause, c.election, c.news = promotion, election{}, true
	c.endManualFailover()
	c.updateState()
	c.mustSave(durably)
}

// How often the log repeats why there is no failover, and for how long past the node timeout it keeps
// quiet about one that is taking its normal course.
const (
	relogPeriod = 10 * time.Second
	logGrace    = 5 * time.Second
)

func (c *Cluster) blockElection(why trace.Reason) {
	e := &c.election
	changed := why != e.blocked
	e.blocked = why
	if why == trace.MasterNotFailed {
		return
	}
	if changed && why != trace.WaitingDelay && why != trace.WaitingVotes {
		c.trace.Emit(trace.Event{
			Kind: trace.FailoverBlocked, Cause: cmp.Or(e.cause, c.electionCause()), Subject: c.me.master.Name(),
			Count: e.votes, Needed: c.count().quorum(), Reason: why,
		})
	}
	if changed || c.since(e.logged) >= relogPeriod {
		c.logBlocked(why)
	}
}

func (c *Cluster) logBlocked(why trace.Reason) {
	text, master := blockedText(why), c.me.master
	if text == "" || master.Failed() && c.since(master.note().failedAt) < c.timeout()+logGrace {
		return
	}
	c.election.logged = c.now
	c.notice("Currently unable to failover: %s", text)
	if why == trace.WaitingVotes || why == trace.ElectionExpired {
		c.notice("Needed quorum: %d. Number of votes received so far: %d", c.count().quorum(), c.election.votes)
	}
}

func blockedText(why trace.Reason) string {
	switch why {
	case trace.NeverSynced, trace.DataTooOld:
		return "Disconnected from master for longer than allowed. Please check the 'cluster-replica-validity-factor' configuration option."
	case trace.WaitingDelay:
		return "Waiting the delay before I can start a new failover."
	case trace.WaitingVotes:
		return "Waiting for votes, but majority still not reached."
	case trace.ElectionExpired:
		return "Failover attempt expired."
	}
	return ""
}
