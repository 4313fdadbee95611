package check

import (
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

// Safety checks the rules that hold at every moment, whatever the faults.
type Safety struct {
	// voted is the epoch of each node's latest vote, over all its lives with one identity.
	voted     map[string]uint64
	elections map[candidacy]*election
	// epochs are the highest seen for each node ID.
	epochs map[string]epochs
	// compared is where each node stood when its data was last compared with another's.
	compared map[string]trace.Position
}

type candidacy struct {
	node  string
	epoch uint64
}

type election struct{ voters, votes int }

type epochs struct{ current, lastVote, config uint64 }

// NewSafety returns a checker that has seen nothing.
func NewSafety() *Safety {
	return &Safety{map[string]uint64{}, map[candidacy]*election{}, map[string]epochs{}, map[string]trace.Position{}}
}

// Observe checks the votes and their outcome.
func (s *Safety) Observe(e *trace.Event) *Violation {
	switch e.Kind {
	case trace.Wiped, trace.Removed:
		delete(s.voted, e.Subject)
	case trace.Synced, trace.Loaded:
		delete(s.compared, e.Actor)
	case trace.ElectionStarted:
		s.elections[candidacy{e.Actor, e.Epoch}] = &election{voters: e.Count}
	case trace.VoteGranted:
		return s.onVote(e)
	case trace.Promoted:
		return s.onPromotion(e)
	}
	return nil
}

func (s *Safety) onVote(e *trace.Event) *Violation {
	if last := s.voted[e.Actor]; e.Epoch <= last {
		return OneVote.Broken("%s voted for %s in epoch %d, having voted in epoch %d", e.Actor, e.Peer, e.Epoch, last)
	}
	s.voted[e.Actor] = e.Epoch
	if held := s.elections[candidacy{e.Peer, e.Epoch}]; held != nil {
		held.votes++
	}
	return nil
}

func (s *Safety) onPromotion(e *trace.Event) *Violation {
	switch held := s.elections[candidacy{e.Actor, e.Epoch}]; {
	case e.Reason == trace.FailoverTakeover:
	case held == nil:
		return Majority.Broken("%s took epoch %d without asking for votes", e.Actor, e.Epoch)
	case 2*held.votes <= held.voters:
		return Majority.Broken("%s won epoch %d with %d votes of %d", e.Actor, e.Epoch, held.votes, held.voters)
	}
	return nil
}

// CheckEpochs compares each node's epochs with the highest that it has shown before.
func (s *Safety) CheckEpochs(w *view.World) *Violation {
	for _, n := range w.Nodes {
		was := s.epochs[n.ID]
		now := epochs{n.CurrentEpoch, n.LastVoteEpoch, was.config}
		if len(n.Slots) > 0 { // a replica shows its master's configEpoch, and may change masters
			now.config = n.ConfigEpoch
		}
		if now.current < was.current || now.lastVote < was.lastVote || now.config < was.config {
			return EpochsRise.Broken("%s went from %+v to %+v", n.Name, was, now)
		}
		s.epochs[n.ID] = now
	}
	return nil
}

// CheckData compares the data of nodes that stand at the same place in the same history.
func (s *Safety) CheckData(w World) *Violation {
	first := map[trace.Position]string{}
	for _, n := range w.View().Nodes {
		switch other := first[n.Position]; {
		case n.Process == view.Down:
		case other == "":
			first[n.Position] = n.Name
		case s.compared[n.Name] == n.Position && s.compared[other] == n.Position:
		case w.DataDigest(n.Name) != w.DataDigest(other):
			return SameData.Broken("%s and %s differ at offset %d", other, n.Name, n.Position.Offset)
		default:
			s.compared[n.Name], s.compared[other] = n.Position, n.Position
		}
	}
	return nil
}
