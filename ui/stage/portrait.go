package stage

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/stage/svg"
	"github.com/slotlab/slotlab/ui/why"
)

// note is a few words in a colour.
type note struct {
	text string
	tone Tone
}

// portrait is what there is to say about a node.
type portrait struct {
	role string
	// flag is its trouble in one word, duty what it is responsible for, and status how that is going.
	flag, duty, status note
	dutyFont           svg.Font
	// brief is the most telling of them, for a node with room for one.
	brief note
	// open is the slot whose keys take the place of the status.
	open *view.OpenSlot
}

func (p *picture) describe(m *member) portrait {
	look := portrait{role: m.role(), flag: p.flag(m), duty: p.duty(m), status: p.status(m), dutyFont: body}
	if len(m.Slots) > 0 && len(m.Open) == 0 {
		look.dutyFont = bodyMono
	}
	look.brief = note{p.Words.Say("stage.role." + look.role), quiet}
	switch {
	case m.dispute != "":
		look.brief = look.status
	case look.role == "candidate" && m.Election.Epoch > 0:
		look.brief = note{p.votes("stage.votes.brief", m.Election), Redirect}
	case look.flag.text != "":
		look.brief = look.flag
	case len(m.Open) > 0:
		look.open = &m.Open[0]
		look.brief = note{p.Words.Count("stage.keys.here", look.open.Keys), Redirect}
	case m.Down != "" && m.Known > 1:
		look.brief = note{p.Words.Say("stage.refusing.brief"), Failure}
	}
	return look
}

func (m *member) role() string {
	switch {
	case m.ousted():
		return "ousted"
	case m.Master == "":
		return "master"
	case m.Election != nil && m.Process == view.Running && !stuck(m.Election.Blocked):
		return "candidate"
	}
	return "replica"
}

func (p *picture) flag(m *member) note {
	switch {
	case m.health == view.Fail:
		return note{"FAIL", Failure}
	case m.health == view.PFail:
		return note{"PFAIL", Redirect}
	case m.Process == view.Down:
		return note{p.Words.Say("stage.process.down"), Failure}
	case m.Process == view.Paused || m.Process == view.Frozen:
		return note{p.Words.Say("stage.process." + string(m.Process)), Redirect}
	case p.form <= chip && (m.dispute != "" || m.role() == "candidate"):
		return note{cmp.Or(m.dispute, p.Words.Say("stage.role.candidate")), Redirect}
	}
	return note{}
}

func (p *picture) duty(m *member) note {
	switch {
	case len(m.Open) > 0:
		open, key := m.Open[0], "stage.open.migrating"
		if open.Importing {
			key = "stage.open.importing"
		}
		return note{p.Words.Say(key, "slot", strconv.Itoa(int(open.Slot)), "node", p.Words.Name(open.Peer)), Redirect}
	case m.Master != "":
		return note{p.Words.Say("stage.copies", "node", p.Words.Name(m.Master)), Plain}
	case len(m.Slots) > 2:
		return note{p.Words.Count("stage.slots", m.SlotCount()), Plain}
	case len(m.Slots) > 0:
		return note{strings.Join(why.Ranges(m.Slots), ", "), Plain}
	case m.Standalone:
		return note{p.Words.Say("stage.standalone"), quiet}
	case m.hearsay:
		return note{p.Words.Say("stage.slotless.believed"), quiet}
	}
	return note{p.Words.Say("stage.slotless"), quiet}
}

func (p *picture) status(m *member) note {
	epoch := strconv.FormatUint(m.ConfigEpoch, 10)
	switch {
	case m.dispute != "":
		return note{m.dispute, Redirect}
	case m.hearsay:
		return note{when(m.Master == "" && m.ConfigEpoch > 0, p.Words.Say("stage.epoch", "epoch", epoch)), quiet}
	case m.Process == view.Down || m.Process == view.Paused:
		return p.silence(m)
	case m.Election != nil:
		return p.candidacy(m.Election)
	case m.Known == 1 && len(m.Slots) == 0 && !m.Standalone:
		return note{p.Words.Say("stage.alone"), quiet}
	case p.hasVoted(m):
		return note{p.Words.Say("stage.voted", "epoch", strconv.FormatUint(m.LastVoteEpoch, 10)), Success}
	case p.stranded(m) > 0:
		return note{p.Words.Count("stage.only-here", p.stranded(m)), Redirect}
	case m.Down != "":
		return note{p.Words.Say("stage.refusing"), Failure}
	case m.Master != "":
		return p.lag(m)
	case m.Standalone:
		return note{p.Words.Count("stage.keys", m.Keys), quiet}
	}
	return note{p.Words.Count("stage.keys", m.Keys) + " · " + p.Words.Say("stage.epoch", "epoch", epoch), quiet}
}

// stranded counts the writes that only this master has, while its replicas cannot get them.
func (p *picture) stranded(m *member) int {
	if len(m.shard.members) == 1 || len(p.world.Partitions)+len(p.world.Faults) == 0 {
		return 0
	}
	return p.world.Ledger.OnlyOn[m.Name]
}

// silence says how far the others have got in noticing that a node has stopped.
func (p *picture) silence(m *member) note {
	state := p.Words.Say("stage.process." + string(m.Process))
	switch {
	case m.health == view.Fail:
		return note{p.Words.Say("stage.silence.agreed", "state", state), Failure}
	case m.health == view.PFail:
		return note{p.Words.Count("stage.silence.suspected", m.suspects, "state", state), Redirect}
	case m.overdue != nil:
		return note{p.Words.Say("stage.silence.overdue"), Redirect}
	}
	return note{p.Words.Say("stage.silence.unnoticed"), quiet}
}

func (p *picture) candidacy(e *view.Election) note {
	switch {
	case stuck(e.Blocked):
		return note{p.Words.Say("stage.election.stuck"), Failure}
	case e.Epoch == 0:
		return note{p.Words.Say("stage.election.soon"), Redirect}
	}
	return note{p.votes("stage.votes", e), Redirect}
}

func (p *picture) votes(key string, e *view.Election) string {
	return p.Words.Say(key, "votes", strconv.Itoa(e.Votes), "needed", strconv.Itoa(e.Needed), "epoch", strconv.FormatUint(e.Epoch, 10))
}

// hasVoted reports whether the node's last vote belongs to an election that is still open.
func (p *picture) hasVoted(m *member) bool {
	return m.LastVoteEpoch > 0 && m.LastVoteEpoch == m.CurrentEpoch && p.form == card &&
		slices.ContainsFunc(p.world.Nodes, func(n view.Node) bool { return n.Election != nil && n.Election.Epoch == m.LastVoteEpoch })
}

func (p *picture) lag(m *member) note {
	master := p.members[m.Master]
	switch {
	case !m.LinkUp:
		return note{p.Words.Say("stage.unlinked"), Redirect}
	case master != nil && master.Position.Offset > m.Position.Offset:
		return note{p.Words.Count("stage.behind", int(master.Position.Offset-m.Position.Offset)), quiet}
	}
	return note{p.Words.Count("stage.keys", m.Keys) + " · " + p.Words.Say("stage.synced"), quiet}
}
