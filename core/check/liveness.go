package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

// Quirk is a way in which real Redis Cluster also fails to recover, or loses a write.
type Quirk string

// Why a healed cluster may stay as it is until an administrator acts.
const (
	NoHeir        Quirk = "a master is gone for good, and no replica may replace it"
	NeverFailed   Quirk = "a master came back with a new ID, and its old one, which nobody pings any more, is never marked FAIL"
	Outcast       Quirk = "a fault cut a MEET or a del-node short, so a node knows a cluster that does not know it"
	StaleClaim    Quirk = "a node that missed a reshard keeps its claim, because the owner that would correct it is gone"
	NoMajority    Quirk = "half of the masters are gone for good, so no replica can be elected"
	Unclaimed     Quirk = "a slot changed hands during a fault and nobody claims it, which gossip never spreads"
	DeafImporter  Quirk = "a node that imports a slot ignores what others claim about it"
	MasterlessOne Quirk = "a replica keeps following a master that is gone and has no successor"
)

// Unsettled says what keeps the cluster from being whole, or returns nil.
func Unsettled(w *view.World) *Violation {
	nodes := members(w)
	for _, n := range nodes {
		if n.SlotMap != nodes[0].SlotMap {
			return Agreement.Broken("%s and %s disagree", nodes[0].Name, n.Name)
		}
		if v := cmp.Or(down(n), behind(w, n)); v != nil {
			return v
		}
		if n.Election != nil {
			return Progress.Broken("%s stands for election", n.Name)
		}
	}
	return nil
}

// members leaves out the nodes that have met nobody, or have been reset.
func members(w *view.World) (nodes []*view.Node) {
	for i := range w.Nodes {
		if n := &w.Nodes[i]; n.Known > 1 {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

func down(n *view.Node) *Violation {
	if n.Down == "" && n.Process == view.Running {
		return nil
	}
	return Progress.Broken("%s is %s, and its cluster is down: %s", n.Name, n.Process, n.Down)
}

func behind(w *view.World, n *view.Node) *Violation {
	if master := w.Node(n.Master); n.Master == "" || master != nil && n.LinkUp && n.Position == master.Position {
		return nil
	}
	return Progress.Broken("%s is behind its master %s", n.Name, n.Master)
}

// Excuse accounts for everything that keeps a healed cluster unsettled, or returns what it cannot.
func Excuse(w World) ([]Quirk, *Violation) {
	in := inquiry{world: w.View(), tables: map[string][]view.Peer{}}
	in.nodes = members(in.world)
	for _, n := range in.nodes {
		in.tables[n.Name] = w.Table(n.Name)
	}
	in.nodes = slices.DeleteFunc(slices.Clone(in.nodes), in.outcast)
	for _, n := range in.nodes {
		if v := cmp.Or(in.beliefs(n), in.state(n), in.replication(n)); v != nil {
			return nil, v
		}
	}
	return in.quirks, nil
}

// inquiry looks into a cluster that has had all the time that it needs.
type inquiry struct {
	world  *view.World
	nodes  []*view.Node
	tables map[string][]view.Peer
	quirks []Quirk
}

func (in *inquiry) excuse(q Quirk) *Violation {
	if !slices.Contains(in.quirks, q) {
		in.quirks = append(in.quirks, q)
	}
	return nil
}

// outcast reports whether most of the nodes that n knows have forgotten it.
func (in *inquiry) outcast(n *view.Node) bool {
	lead := 0
	for _, other := range in.nodes {
		if in.row(other, func(p view.Peer) bool { return p.ID == n.ID }).ID != "" {
			lead++
		} else {
			lead--
		}
	}
	return lead <= 0 && in.excuse(Outcast) == nil
}

// owner is the member whose claim to s has the highest configEpoch, or nil.
func (in *inquiry) owner(s slot.Slot) (owner *view.Node) {
	for _, n := range in.nodes {
		if n.Claims(s) && (owner == nil || n.ConfigEpoch > owner.ConfigEpoch) {
			owner = n
		}
	}
	return owner
}

// gone reports whether no member has this ID any more.
func (in *inquiry) gone(id string) bool {
	return !slices.ContainsFunc(in.nodes, func(n *view.Node) bool { return n.ID == id })
}

// row finds what n believes about the first node that matches. It is the zero Peer if none does.
func (in *inquiry) row(n *view.Node, matches func(view.Peer) bool) view.Peer {
	if i := slices.IndexFunc(in.tables[n.Name], matches); i >= 0 {
		return in.tables[n.Name][i]
	}
	return view.Peer{}
}

func (in *inquiry) beliefs(n *view.Node) (v *Violation) {
	for _, s := range in.boundaries() {
		v = cmp.Or(v, in.belief(n, s))
	}
	return v
}

// belief compares whom n takes for a slot's owner with who claims it.
func (in *inquiry) belief(n *view.Node, s slot.Slot) *Violation {
	believed := in.row(n, func(p view.Peer) bool { return slot.SetOf(p.Slots...).Has(s) })
	owner, dead := in.owner(s), believed.ID != "" && in.gone(believed.ID)
	switch {
	case owner == nil && dead:
		return in.succession(believed)
	case owner == nil:
		return in.excuse(Unclaimed)
	case owner.ID == believed.ID:
		return nil
	case dead && believed.ConfigEpoch > owner.ConfigEpoch:
		return in.excuse(StaleClaim)
	case imports(n, s):
		return in.excuse(DeafImporter)
	}
	return Agreement.Broken("%s claims slot %d, but %s gives it to %q", owner.Name, s, n.Name, believed.Name)
}

func imports(n *view.Node, s slot.Slot) bool {
	return slices.ContainsFunc(n.Open, func(o view.OpenSlot) bool { return o.Slot == s && o.Importing })
}

// boundaries returns one slot of each stretch in which no node's belief changes.
func (in *inquiry) boundaries() []slot.Slot {
	starts := []slot.Slot{0}
	for _, n := range in.nodes {
		for _, p := range in.tables[n.Name] {
			for _, r := range p.Slots {
				starts = append(starts, r.First, (r.Last+1)%slot.Count)
			}
		}
	}
	slices.Sort(starts)
	return slices.Compact(starts)
}

// succession asks why no replica has replaced a master that is gone.
func (in *inquiry) succession(master view.Peer) *Violation {
	for _, n := range in.nodes {
		switch {
		case n.Master != master.Name || !in.orphaned(n):
		case !in.majority(n, func(*view.Node) bool { return true }):
			return in.excuse(NoMajority)
		case in.overlooks(n, master) || !in.majority(n, func(voter *view.Node) bool { return !in.overlooks(voter, master) }):
			return in.excuse(NeverFailed)
		case n.Election == nil || n.Election.Blocked != trace.NeverSynced && n.Election.Blocked != trace.DataTooOld:
			return Progress.Broken("%s does not replace %s: %+v", n.Name, master.Name, n.Election)
		}
	}
	return in.excuse(NoHeir)
}

// orphaned reports whether n follows a node that is gone.
func (in *inquiry) orphaned(n *view.Node) bool {
	return in.row(n, func(p view.Peer) bool { return p.Name == n.Master && in.gone(p.ID) }).ID != ""
}

// overlooks reports whether n lost a master's address before it had marked it as failed.
func (in *inquiry) overlooks(n *view.Node, master view.Peer) bool {
	row := in.row(n, func(p view.Peer) bool { return p.ID == master.ID })
	return strings.Contains(row.Flags, "noaddr") && row.Health != view.Fail
}

// majority reports whether most of the masters that n knows are there and willing.
func (in *inquiry) majority(n *view.Node, willing func(*view.Node) bool) bool {
	lead := 0
	for _, p := range in.tables[n.Name] {
		switch {
		case len(p.Slots) == 0:
		case !in.gone(p.ID) && willing(in.world.Node(p.Name)):
			lead++
		default:
			lead--
		}
	}
	return lead > 0
}

// state lets a node be down if it has a slot without an owner that is there.
func (in *inquiry) state(n *view.Node) *Violation {
	served := 0
	for _, p := range in.tables[n.Name] {
		if !in.gone(p.ID) {
			served += slot.SetOf(p.Slots...).Len()
		}
	}
	if served < slot.Count && n.Process == view.Running {
		return nil
	}
	return down(n)
}

func (in *inquiry) replication(n *view.Node) *Violation {
	v := behind(in.world, n)
	if v != nil && in.orphaned(n) {
		return in.excuse(MasterlessOne)
	}
	return v
}
