package cluster

import (
	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/trace"
)

// voteVerdict returns why a replica does not get our vote, or nothing.
func (c *Cluster) voteVerdict(asker *Peer, m *bus.Message) trace.Reason {
	master := asker.master
	switch {
	case !c.me.votes():
		return trace.NotAVoter
	case m.CurrentEpoch < c.currentEpoch:
		return trace.EpochTooOld
	case c.lastVoteEpoch == c.currentEpoch:
		return trace.AlreadyVoted
	case master == nil:
		return trace.NotAReplica
	case !master.Failed() && !m.Force:
		return trace.MasterNotFailed
	case c.since(master.note().votedAt) < 2*c.timeout():
		return trace.VotedRecently // the winner needs time to tell its siblings
	}
	if owner, _ := c.laterOwner(m.Slots, m.ConfigEpoch); owner != nil {
		return trace.ClaimOutdated
	}
	return ""
}

// onVoteRequest votes, or keeps silent: the bus has no message for a refusal.
func (c *Cluster) onVoteRequest(asker *Peer, m *bus.Message) {
	switch why := c.voteVerdict(asker, m); why {
	case trace.NotAVoter:
	case "":
		c.grantVote(asker)
	default:
		c.refuseVote(asker, m, why)
	}
}

func (c *Cluster) grantVote(asker *Peer) {
	c.lastVoteEpoch, asker.master.note().votedAt = c.currentEpoch, c.now
	c.mustSave(durably)
	c.notice("Failover auth granted to %v for epoch %d", asker, c.currentEpoch)
	c.trace.Lead(trace.Event{Kind: trace.VoteGranted, Peer: asker.Name(), Subject: asker.master.Name(), Epoch: c.currentEpoch})
	c.send(&asker.out, c.header(bus.Vote))
}

func (c *Cluster) refuseVote(asker *Peer, m *bus.Message, why trace.Reason) {
	const denied = "Failover auth denied to %v: "
	subject := asker.master
	switch {
	case why == trace.EpochTooOld:
		c.warning(denied+"reqEpoch (%d) < curEpoch(%d)", asker, m.CurrentEpoch, c.currentEpoch)
	case why == trace.AlreadyVoted:
		c.warning(denied+"already voted for epoch %d", asker, c.currentEpoch)
	case why == trace.NotAReplica && asker.IsMaster():
		c.warning(denied+"it is a master node", asker)
	case why == trace.NotAReplica:
		c.warning(denied+"I don't know its master", asker)
	case why == trace.MasterNotFailed:
		c.warning(denied+"its master is up", asker)
	case why == trace.VotedRecently:
		left := 2*c.timeout() - c.since(subject.notes.votedAt)
		c.warning("Failover auth denied to %s %s: can't vote about this master before %d milliseconds", asker.ID(), asker.labels.HumanName, left.Milliseconds())
	case why == trace.ClaimOutdated:
		owner, contested := c.laterOwner(m.Slots, m.ConfigEpoch)
		subject = owner
		c.warning(denied+"slot %d epoch (%d) > reqEpoch (%d)", asker, contested.Ranges()[0].First, owner.configEpoch, m.ConfigEpoch)
	}
	c.trace.Emit(trace.Event{Kind: trace.VoteRefused, Peer: asker.Name(), Subject: subject.Name(), Epoch: m.CurrentEpoch, Reason: why})
}
