package stage

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/stage/svg"
)

// shardColours is how many colours the style sheet has for shards.
const shardColours = 8

// cast is a view sorted into what the stage shows.
type cast struct {
	shards  []*shard
	members map[string]*member
	clients []*client
	// runs cover all slots, in order.
	runs []run
	// remark stands above the slot bar, and disputed are the slots that the viewer is wrong about.
	remark   string
	disputed []slot.Range
}

type shard struct {
	letter  string
	index   int
	members []*member
	// leader wears the badge: the master with the best claim. It may be nil.
	leader *member
	box    svg.Box
}

type member struct {
	view.Node
	shard *shard
	// health is the worst that others think of it, and suspects counts those who think so.
	health   view.Health
	suspects int
	// overdue is the wait for its PONG that will run out first.
	overdue *view.Worry
	// owns says that at least one of its claims stands.
	owns bool
	// hearsay says that only what the viewer believes of it is known, and dispute is what it gets wrong.
	hearsay bool
	dispute string
	box     svg.Box
	// row counts the rows of nodes above it.
	row int
}

type client struct {
	view.Client
	box svg.Box
}

// run is a stretch of slots with one owner, or with none.
type run struct {
	slot.Range
	owner *member
}

func castOf(w *view.World) *cast {
	c := &cast{members: make(map[string]*member, len(w.Nodes))}
	shards := map[string]*shard{}
	for _, n := range w.Nodes {
		key := cmp.Or(n.Shard, n.Master, n.Name)
		if shards[key] == nil {
			shards[key] = &shard{letter: letters(len(c.shards)), index: len(c.shards)}
			c.shards = append(c.shards, shards[key])
		}
		m := &member{Node: n, shard: shards[key]}
		m.shard.members, c.members[n.Name] = append(m.shard.members, m), m
	}
	c.gatherWorries()
	c.settleClaims()
	return c
}

// letters counts A to Z, then AA, AB and so on.
func letters(i int) string {
	if i < 26 {
		return string(rune('A' + i))
	}
	return letters(i/26-1) + letters(i%26)
}

// all returns the members, shard by shard.
func (c *cast) all() []*member {
	all := make([]*member, 0, len(c.members))
	for _, s := range c.shards {
		all = append(all, s.members...)
	}
	return all
}

// worriesOf leaves out what a node believed before it stopped.
func worriesOf(n *view.Node) []view.Worry {
	if n.Process == view.Down || n.Process == view.Paused {
		return nil
	}
	return n.Worries
}

// gatherWorries notes on each node what the others think of it. A node that is cut off suspects all
// the rest, so of two running nodes that suspect each other, the more suspected one is not heard.
func (c *cast) gatherWorries() {
	all, accusers := c.all(), map[string]int{}
	for _, m := range all {
		for _, w := range worriesOf(&m.Node) {
			accusers[w.Peer]++
		}
	}
	for _, m := range all {
		worries := worriesOf(&m.Node)
		for i, w := range worries {
			if peer := c.members[w.Peer]; peer != nil && (peer.Process != view.Running || accusers[w.Peer] >= accusers[m.Name]) {
				peer.note(&worries[i])
			}
		}
	}
}

func (m *member) note(w *view.Worry) {
	if w.Health == view.Healthy {
		if m.overdue == nil || deadline(w) < deadline(m.overdue) {
			m.overdue = w
		}
		return
	}
	m.suspects++
	if m.health != view.Fail {
		m.health = w.Health
	}
}

func deadline(w *view.Worry) clock.Time { return w.PingSent.Add(w.Timeout) }

// settleClaims gives each slot to the claim with the highest epoch, as the cluster will.
func (c *cast) settleClaims() {
	claimants := slices.DeleteFunc(c.all(), func(m *member) bool { m.owns = false; return m.Master != "" })
	slices.SortStableFunc(claimants, func(a, b *member) int { return cmp.Compare(a.ConfigEpoch, b.ConfigEpoch) })
	var owners [slot.Count]uint16
	for i, m := range claimants {
		for _, r := range m.Slots {
			for s := r.First; s <= r.Last; s++ {
				owners[s] = uint16(i + 1)
			}
		}
	}
	c.runs = runsOf(&owners, claimants)
	for _, s := range c.shards {
		s.leader = nil
	}
	for _, m := range claimants {
		if m.owns || m.shard.leader == nil || !m.shard.leader.owns {
			m.shard.leader = m
		}
	}
}

func runsOf(owners *[slot.Count]uint16, claimants []*member) (runs []run) {
	for first, end := 0, 1; first < slot.Count; first, end = end, end+1 {
		for end < slot.Count && owners[end] == owners[first] {
			end++
		}
		r := run{Range: slot.Range{First: slot.Slot(first), Last: slot.Slot(end - 1)}}
		if owners[first] > 0 {
			r.owner = claimants[owners[first]-1]
			r.owner.owns = true
		}
		runs = append(runs, r)
	}
	return runs
}

// ownerOf returns the node that the slot bar shows for s, if any.
func (c *cast) ownerOf(s slot.Slot) *member {
	i, _ := slices.BinarySearchFunc(c.runs, s, func(r run, s slot.Slot) int { return cmp.Compare(r.Last, s) })
	return c.runs[i].owner
}

// ousted reports whether it still claims slots that have all gone to others.
func (m *member) ousted() bool { return m.Master == "" && len(m.Slots) > 0 && !m.owns }

// colour is the class that sets the shard's colour. A shard without slots has none.
func (s *shard) colour() string {
	if s.leader == nil || !s.leader.owns {
		return "shard-none"
	}
	return "shard-" + strconv.Itoa(s.index%shardColours)
}

// Colours gives each node the class that sets --shard to its colour on the stage.
func Colours(w *view.World) map[string]string {
	colours := map[string]string{}
	for name, m := range castOf(w).members {
		colours[name] = m.shard.colour()
	}
	return colours
}

// inviteClients picks the clients worth showing. Each click has a terminal, and most of those are idle.
func (p *picture) inviteClients() {
	wanted := map[string]bool{p.Terminal: true, p.ViewAs: true}
	for _, e := range p.scene.trail {
		if isClientHop(e) {
			wanted[e.Actor], wanted[e.Peer] = true, true
		}
	}
	for _, group := range p.world.Partitions {
		for _, name := range group {
			wanted[name] = true
		}
	}
	for _, c := range p.world.Clients {
		idle := c.Command == "" && c.Prompt != ""
		if wanted[c.Name] || c.App || !idle && (c.Node != "" || strings.Contains(c.Command, "-cli")) {
			p.clients = append(p.clients, &client{Client: c})
		}
	}
}

func (c *cast) client(name string) *client {
	if i := slices.IndexFunc(c.clients, func(c *client) bool { return c.Name == name }); i >= 0 {
		return c.clients[i]
	}
	return nil
}
