package why

import (
	"cmp"
	"slices"

	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/lines"
	"github.com/slotlab/slotlab/ui/words"
)

// answersMax bounds the answers of each sort.
const answersMax = 4

// Answer says why something is not happening.
type Answer struct {
	Question string
	Reason   trace.Reason
	// Facts are sentences, the first of which gives the reason.
	Facts []string
	// Event, if known, is where the chain of causes starts.
	Event *trace.Event
	Fix   Fix
}

// Not answers why the cluster is down, why replicas are not taking over, and why votes were refused.
func Not(c *words.Catalog, w *view.World, events Events) []Answer {
	return slices.Concat(outages(c, w, events), standoffs(c, w, events), refusals(c, w, events))
}

func outages(c *words.Catalog, w *view.World, events Events) (answers []Answer) {
	var reasons []trace.Reason
	nodes := map[trace.Reason][]string{}
	for _, n := range w.Nodes {
		if n.Down != "" && n.Process == view.Running {
			if nodes[n.Down] == nil {
				reasons = append(reasons, n.Down)
			}
			nodes[n.Down] = append(nodes[n.Down], n.Name)
		}
	}
	for _, reason := range reasons {
		a := Answer{Question: c.Say("why.not.down", "nodes", c.Names(nodes[reason])), Reason: reason, Facts: []string{Rule(c, reason)}, Fix: remedy(c, w)}
		a.cite(c, events, func(e *trace.Event) bool {
			return e.Kind == trace.StateFail && e.Actor == nodes[reason][0] && e.Reason == reason
		})
		answers = append(answers, a)
	}
	return answers
}

// cite adds the latest matching event to the facts.
func (a *Answer) cite(c *words.Catalog, events Events, match func(*trace.Event) bool) {
	for _, e := range events.Latest(1, match) {
		if a.Event = e; !Tells(c, e) {
			a.Facts = append(a.Facts, Sentence(c, e))
		}
	}
}

func standoffs(c *words.Catalog, w *view.World, events Events) (answers []Answer) {
	for i := range w.Nodes {
		n := &w.Nodes[i]
		troubled := n.Election != nil || !n.LinkUp && n.Master != "" && silent(w, n) ||
			slices.ContainsFunc(n.Worries, func(worry view.Worry) bool { return worry.Peer == n.Master })
		if n.Process == view.Running && !n.Standalone && troubled && len(answers) < answersMax {
			answers = append(answers, standoff(c, w, events, n))
		}
	}
	return answers
}

func silent(w *view.World, replica *view.Node) bool {
	master := w.Node(replica.Master)
	return master == nil || !reaches(w, replica, master)
}

// Apart reports whether a partition lies between two nodes or clients.
func Apart(w *view.World, a, b string) bool {
	return slices.ContainsFunc(w.Partitions, func(group []string) bool { return slices.Contains(group, a) != slices.Contains(group, b) })
}

func reaches(w *view.World, from, to *view.Node) bool {
	return !Apart(w, from.Name, to.Name) && (to.Process == view.Running || to.Process == view.Frozen)
}

func standoff(c *words.Catalog, w *view.World, events Events, n *view.Node) Answer {
	reason := trace.MasterNotFailed
	if n.Election != nil {
		reason = cmp.Or(n.Election.Blocked, trace.WaitingDelay)
	}
	a := Answer{Question: c.Say("why.not.failover", "node", c.Name(n.Name), "master", c.Name(n.Master)), Reason: reason, Facts: []string{Rule(c, reason)}}
	a.cite(c, events, func(e *trace.Event) bool {
		return e.Actor == n.Name && e.Subject == n.Master && (e.Kind == trace.FailoverBlocked && e.Reason == reason ||
			e.Kind == trace.Suspected && slices.ContainsFunc(n.Worries, func(w view.Worry) bool { return w.Health == view.PFail }))
	})
	voters, reached := 0, 0
	for i := range w.Nodes {
		if len(w.Nodes[i].Slots) > 0 {
			if voters++; reaches(w, n, &w.Nodes[i]) {
				reached++
			}
		}
	}
	if needed := voters/2 + 1; reached < needed {
		a.Facts = append(a.Facts, c.Say("why.not.majority", "n", c.Number(reached), "voters", c.Number(voters), "needed", c.Number(needed)))
		a.Fix = Fix{c.Say("why.fix.takeover"), lines.Cli(n.Name, "CLUSTER FAILOVER TAKEOVER")}
	} else if reason == trace.MasterNotFailed {
		a.Facts = append(a.Facts, c.Say("why.not.yet", "needed", c.Number(needed), "voters", c.Number(voters)))
	} else if reason == trace.DataTooOld || reason == trace.NeverSynced || reason == trace.FailoverDisabled {
		a.Fix = Fix{c.Say("why.fix.force"), lines.Cli(n.Name, "CLUSTER FAILOVER FORCE")}
	}
	return a
}

// refusals explains the votes that were refused in elections that are still undecided.
func refusals(c *words.Catalog, w *view.World, events Events) (answers []Answer) {
	open := map[string]uint64{}
	for _, n := range w.Nodes {
		if n.Election != nil {
			open[n.Name] = n.Election.Epoch
		}
	}
	for _, e := range events.Latest(min(answersMax, len(open)*answersMax), func(e *trace.Event) bool {
		return e.Kind == trace.VoteRefused && e.Epoch == open[e.Peer]
	}) {
		question := c.Say("why.not.vote", "voter", c.Name(e.Actor), "node", c.Name(e.Peer))
		answers = append(answers, Answer{Question: question, Reason: e.Reason, Facts: []string{Rule(c, e.Reason)}, Event: e})
	}
	return answers
}
