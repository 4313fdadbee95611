package verb

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/slotlab/slotlab/core/view"
)

const (
	pollEvery = 10 * time.Millisecond
	// newsTime lets what the node has just broadcast arrive before the next command does.
	newsTime = 2 * time.Millisecond
	maxWait  = 24 * time.Hour
)

// Condition is something that can be waited for.
type Condition struct {
	Name, Summary string
	// Missing says what keeps the condition from holding, or "". n is the node named, or nil.
	Missing   func(w *view.World, n *view.Node) string
	NeedsNode bool
}

// Conditions is what `lab wait` knows. Without a node, one speaks of all nodes that are running.
var Conditions = []Condition{
	{"ok", "cluster_state is ok", every(notOK), false},
	{"down", "cluster_state is fail on some node", noneDown, false},
	{"synced", "replicas have all their masters' writes", every(notSynced), false},
	{"joined", "the nodes all know each other", notJoined, false},
	{"agreed", "the nodes agree on who owns each slot", every(disagrees), false},
	{"healthy", "no node suspects one that is running", every(suspected), false},
	{"settled", "ok, synced, agreed and healthy at once", every(unsettled), false},
	{"master", "NODE is a master with slots", notMaster, true},
	{"replica", "NODE is a replica whose link is up", notReplica, true},
	{"pfail", "some node suspects NODE", nobodyThinks(view.PFail, view.Fail), true},
	{"fail", "some node has marked NODE as FAIL", nobodyThinks(view.Fail), true},
}

func wait(c *Call) error {
	timeout := c.Flags.Duration("timeout", 2*time.Minute, "how long to wait before giving up")
	words, err := c.Parse(0, 2)
	if err != nil {
		return err
	}
	missing, err := ParseCondition(c.Rig.View(), words)
	if err != nil {
		return err
	}
	if what := c.await(missing, min(*timeout, maxWait)); what != "" {
		return fmt.Errorf("gave up after %v: %s", min(*timeout, maxWait), what)
	}
	return nil
}

// ParseCondition reads a condition's name and node, and returns a function that says what is missing.
func ParseCondition(w *view.World, words []string) (func(*view.World) string, error) {
	i := slices.IndexFunc(Conditions, func(c Condition) bool { return len(words) > 0 && strings.EqualFold(c.Name, words[0]) })
	if i < 0 {
		lines := []string{"the conditions are"}
		for _, c := range Conditions {
			lines = append(lines, fmt.Sprintf("  %-8s %s", c.Name, c.Summary))
		}
		return nil, UsageError(strings.Join(lines, "\n"))
	}
	condition := Conditions[i]
	if len(words) == 1 {
		if condition.NeedsNode {
			return nil, UsageError(condition.Name + " needs a node")
		}
		return func(w *view.World) string { return condition.Missing(w, nil) }, nil
	}
	named, err := FindNode(w, words[1])
	return func(w *view.World) string {
		if n := w.Node(named.Name); n != nil {
			return condition.Missing(w, n)
		}
		return named.Name + " was removed"
	}, err
}

func (c *Call) await(missing func(*view.World) string, timeout time.Duration) string {
	for deadline := c.Now().Add(timeout); ; {
		w := c.Rig.View()
		what := missing(w)
		if what == "" || c.Now() >= deadline {
			c.Sleep(newsTime)
			return what
		}
		c.Sleep(pollEvery * time.Duration(1+len(w.Nodes)/100)) // a large view takes longer to make
	}
}

// awaitLinks gives a formed cluster the moment that its connections take to open. An imported replica
// may have no master to wait for, so running out of time is no error.
func (c *Call) awaitLinks() {
	c.Sleep(newsTime)
	c.await(func(w *view.World) string { return every(notSynced)(w, nil) }, 10*pollEvery)
}

func running(n *view.Node) bool { return n.Process == view.Running || n.Process == view.Frozen }

// every makes a condition that holds for the node named, or else for all that are running.
func every(missing func(*view.World, *view.Node) string) func(*view.World, *view.Node) string {
	return func(w *view.World, named *view.Node) string {
		if named != nil {
			return cmp.Or(notRunning(named), missing(w, named))
		}
		what := "no node is running"
		for i := range w.Nodes {
			// A spare node, which has met nobody, is no part of the cluster that is being waited for.
			if n := &w.Nodes[i]; running(n) && (n.Known > 1 || n.Standalone || len(n.Slots) > 0) {
				if what = missing(w, n); what != "" {
					break
				}
			} else if running(n) && what != "" {
				what = n.Name + " has no slots and knows no other node"
			}
		}
		return what
	}
}

func notRunning(n *view.Node) string { return when(!running(n), n.Name+" is "+string(n.Process)) }

func notOK(_ *view.World, n *view.Node) string {
	return when(n.Down != "", n.Name+" has cluster_state:fail ("+strings.ReplaceAll(string(n.Down), "-", " ")+")")
}

func noneDown(w *view.World, named *view.Node) string {
	for i := range w.Nodes {
		if n := &w.Nodes[i]; running(n) && n.Down != "" && (n == named || named == nil && n.Known > 1) {
			return ""
		}
	}
	return "cluster_state is still ok"
}

func notSynced(w *view.World, n *view.Node) string {
	if n.Master == "" {
		return ""
	}
	master := w.Node(n.Master)
	if master == nil || !n.LinkUp {
		return n.Name + " has no working link to its master " + n.Master
	}
	return when(n.Position != master.Position, n.Name+" is behind its master "+n.Master)
}

func notJoined(w *view.World, named *view.Node) string {
	var members []*view.Node
	for i := range w.Nodes {
		if n := &w.Nodes[i]; running(n) && !n.Standalone && (named == nil || n == named || n.Known > 1) {
			members = append(members, n)
		}
	}
	for _, n := range members {
		if want := max(2, len(members), members[0].Known); n.Known < want {
			return fmt.Sprintf("%s knows %d of %d nodes", n.Name, n.Known, want)
		} else if n.Known > want {
			return fmt.Sprintf("%s knows %d of %d nodes", members[0].Name, members[0].Known, n.Known)
		}
	}
	return when(len(members) == 0, "no node is running")
}

func disagrees(w *view.World, n *view.Node) string {
	for i := range w.Nodes {
		if other := &w.Nodes[i]; running(other) && other.Known > 1 && n.Known > 1 {
			return when(other.SlotMap != n.SlotMap, n.Name+" and "+other.Name+" disagree on who owns which slots")
		}
	}
	return ""
}

func suspected(w *view.World, n *view.Node) string {
	for _, worry := range n.Worries {
		if peer := w.Node(worry.Peer); worry.Health != view.Healthy && peer != nil && running(peer) {
			return n.Name + " has " + peer.Name + " as " + strings.ToUpper(string(worry.Health))
		}
	}
	return ""
}

func unsettled(w *view.World, n *view.Node) string {
	return cmp.Or(notOK(w, n), notSynced(w, n), disagrees(w, n), suspected(w, n))
}

func notMaster(_ *view.World, n *view.Node) string {
	return cmp.Or(notRunning(n), when(n.Master != "" || len(n.Slots) == 0 && !n.Standalone, n.Name+" is a "+Role(n)))
}

func notReplica(_ *view.World, n *view.Node) string {
	return cmp.Or(notRunning(n), when(n.Orphan, n.Name+" does not know its master"), when(n.Master == "", n.Name+" is a master"), when(!n.LinkUp, n.Name+" has not synced with "+n.Master))
}

func nobodyThinks(opinions ...view.Health) func(*view.World, *view.Node) string {
	return func(w *view.World, named *view.Node) string {
		holds := func(worry view.Worry) bool {
			return worry.Peer == named.Name && slices.Contains(opinions, worry.Health)
		}
		for i := range w.Nodes {
			if running(&w.Nodes[i]) && slices.ContainsFunc(w.Nodes[i].Worries, holds) {
				return ""
			}
		}
		return "no node has " + named.Name + " as " + strings.ToUpper(string(opinions[0]))
	}
}
