package cluster

import (
	"cmp"
	"slices"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/order"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

// View fills in what the node believes about itself, but for its keys. It does not visit the table.
func (c *Cluster) View(v *view.Node) {
	me := c.me
	v.ID, v.Shard, v.Master, v.Slots = me.ID(), me.ShardID(), me.master.Name(), me.slots.Ranges()
	v.SlotMap, v.Known, v.Down = c.slotMap, c.count().members, c.Down()
	v.ConfigEpoch, v.CurrentEpoch, v.LastVoteEpoch = me.ConfigEpoch(), c.currentEpoch, c.lastVoteEpoch
	v.Orphan = me.IsReplica() && me.master == nil
	v.Worries, v.Election = c.worries(), c.viewElection()
	for _, o := range c.OpenSlots() {
		v.Open = append(v.Open, view.OpenSlot{Slot: o.Slot, Importing: o.Importing, Peer: c.Lookup(o.Peer).Name()})
	}
}

// overdue is the share of the node timeout after which a missing PONG is worth showing.
const overdue = 20

func (c *Cluster) worries() (worries []view.Worry) {
	for _, p := range c.watch.peers {
		if p.failing() || p.reachable() && !p.inHandshake() && p.pingSent != 0 && c.since(max(p.pingSent, p.heard)) > c.timeout()/overdue {
			worries = append(worries, view.Worry{Peer: p.Name(), Health: p.health(), PingSent: p.pingSent, Timeout: c.timeout()})
		}
	}
	order.Stable(worries, func(a, b view.Worry) int { return cmp.Compare(a.Peer, b.Peer) })
	return worries
}

func (p *Peer) health() view.Health {
	switch {
	case p.Failed():
		return view.Fail
	case p.flags.Has(bus.PFail):
		return view.PFail
	}
	return view.Healthy
}

func (c *Cluster) viewElection() *view.Election {
	if c.me.master == nil || !c.me.master.Failed() && !c.manual.active() {
		return nil
	}
	v := &view.Election{Needed: c.count().quorum(), Blocked: c.candidacyVerdict()}
	if e := &c.election; v.Blocked == "" && e.scheduled != 0 {
		v.Scheduled, v.Starts, v.Epoch, v.Rank, v.Votes = e.scheduled, e.starts, e.epoch, e.rank, e.votes
		v.Blocked = c.progressVerdict()
	} else if v.Blocked == trace.MasterNotFailed {
		v.Blocked = trace.WaitingOffset
	}
	return v
}

// Table returns what the node believes about every node, ordered by address.
func (c *Cluster) Table() []view.Peer {
	peers := slices.Clone(c.peers)
	slices.SortStableFunc(peers, func(a, b *Peer) int { return compareAddresses(a.node, b.node) })
	table := make([]view.Peer, len(peers))
	for i, p := range peers {
		table[i] = view.Peer{
			Name: p.Name(), ID: p.ID(), Master: p.master.Name(), Health: p.health(), Flags: p.flags.String(),
			Slots: p.slots.Ranges(), ConfigEpoch: p.ConfigEpoch(), Offset: c.Offset(p),
			PingSent: p.pingSent, PongReceived: p.pongReceived, Connected: p.open || p == c.me, Reporters: c.reporters(p),
		}
	}
	return table
}

func (c *Cluster) reporters(p *Peer) (names []string) {
	if p.notes != nil {
		for _, r := range p.notes.reports {
			if !c.expired(r) {
				names = append(names, r.by.Name())
			}
		}
	}
	return names
}
