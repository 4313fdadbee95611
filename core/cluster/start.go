package cluster

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/config"
	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
)

// Open starts a node from its nodes.conf, or as a new one if there is none. Start must follow.
func Open(h host.Host, node Node, cfg *config.Config, now clock.Time) (*Cluster, error) {
	c := newCluster(h, node, cfg, now)
	if err := c.reserve(); err != nil {
		return nil, err
	}
	listing, err := c.readConf()
	if err != nil {
		return nil, err
	}
	if listing != nil {
		c.load(listing, listing.Myself().ID)
		c.notice("Node configuration loaded, I'm %s", c.me.ID())
	} else {
		c.me = newPeer(&bus.Node{ID: h.NewNodeID()}, bus.Myself|bus.Master)
		c.insert(c.me)
		c.notice("No cluster configuration found, I'm %s", c.me.ID())
	}
	c.claimCause = c.trace.Cause()
	c.Configure()
	return c, c.Save()
}

// greetedNodes is the largest generated cluster whose links open at once and with a ping. In one of
// 1,000 nodes that would be a million dials and two million messages in the first instant.
const greetedNodes = 32

// Join starts the node with this ID as a member of a cluster that has been running for a while. The
// listing is shared, and never changed. Start must follow.
func Join(h host.Host, node Node, cfg *config.Config, now clock.Time, listing *Listing, id string) (*Cluster, error) {
	c := newCluster(h, node, cfg, now)
	if err := c.reserve(); err != nil {
		return nil, err
	}
	if c.load(listing, id); c.me == nil {
		return nil, fmt.Errorf("node %s is not in the listing", id)
	}
	c.notice("Node configuration loaded, I'm %s", id)
	for _, p := range c.peers {
		if p != c.me && !p.failing() {
			p.pingSent, p.pongReceived = 0, now.Add(-time.Duration(c.rand.Int64N(int64(c.pingInterval())+1)))
			p.offset = max(1, node.Offset())
		}
	}
	if len(c.peers) > greetedNodes {
		c.watch.quietUntil, c.firstDials = now.Add(time.Second), clock.Never
	}
	c.claimCause, c.state.started, c.state.down = c.trace.Cause(), 0, ""
	c.Configure()
	c.state.down, c.unsaved = c.stateVerdict(), saved
	return c, c.write(func() []byte { return listing.seenBy(id).Conf() }, soon)
}

// seenBy returns the listing as the node with this ID would write it.
func (l *Listing) seenBy(id string) *Listing {
	own := *l
	own.Nodes = slices.Clone(l.Nodes)
	for i := range own.Nodes {
		if e := &own.Nodes[i]; e.ID == id {
			e.Flags = e.Flags&^(bus.PFail|bus.Failed) | bus.Myself
		} else {
			e.Flags, e.Open = e.Flags&^bus.Myself, nil
		}
	}
	return &own
}

// reserve makes sure that the node has a bus port, and a nodes.conf that is its alone.
func (c *Cluster) reserve() error {
	if c.cfg.BusPort() > math.MaxUint16 {
		return errors.New("Redis port number too high. Cluster communication port is 10,000 port numbers higher than your Redis port. Your Redis port number must be 55535 or less.") //nolint:staticcheck // Redis's words
	}
	err := c.host.Disk().Lock(c.confPath())
	if errors.Is(err, host.ErrLocked) {
		return fmt.Errorf("Sorry, the cluster configuration file %s is already used by a different Redis Cluster node. Please make sure that different nodes use different cluster configuration files.", c.cfg.ClusterConfigFile) //nolint:staticcheck // Redis's words
	}
	return err
}

// load fills the table from a listing, to which its rows then point.
func (c *Cluster) load(l *Listing, myID string) {
	entries := make([]*Entry, 0, len(l.Nodes))
	for i := range l.Nodes {
		if e := &l.Nodes[i]; !e.Flags.Has(bus.Handshake) {
			entries = append(entries, e)
		}
	}
	slices.SortFunc(entries, func(a, b *Entry) int { return strings.Compare(a.ID, b.ID) })
	rows := make([]Peer, len(entries)) // side by side, which is how a sweep and gossip read them
	c.peers = make([]*Peer, len(entries))
	c.currentEpoch, c.lastVoteEpoch = l.CurrentEpoch, l.LastVoteEpoch
	for i, e := range entries {
		c.peers[i] = &rows[i]
		c.loadRow(&rows[i], e, e.ID == myID)
	}
	for i, e := range entries {
		c.loadTies(&rows[i], e)
	}
}

func (c *Cluster) loadRow(p *Peer, e *Entry, mine bool) {
	*p = Peer{node: &e.Node, labels: &e.Labels, flags: e.Flags &^ bus.Myself, slots: noSlots, configEpoch: e.ConfigEpoch}
	c.currentEpoch = max(c.currentEpoch, e.ConfigEpoch)
	if p.IsReplica() {
		p.flags &^= bus.Master
	} else {
		p.flags |= bus.Master
		p.setSlots(e.Slots)
		c.slotMap += weight(p.slots) * p.key()
	}
	if mine {
		c.me, p.flags = p, p.flags&^(bus.PFail|bus.Failed|bus.NoAddr)|bus.Myself
		return
	}
	// The times in a listing are long past. All that counts is whether they were set.
	if e.PingSent != 0 {
		p.pingSent = c.now
	}
	if e.PongReceived != 0 {
		p.pongReceived = c.now
	}
	if p.Failed() {
		p.note().failedAt = c.now
	}
}

func (c *Cluster) loadTies(p *Peer, e *Entry) {
	if p.IsReplica() {
		if master := c.Lookup(e.Master); master != nil && master != p {
			p.master, p.configEpoch = master, 0
			master.flags |= bus.MigrateTo
		}
	}
	if p != c.me {
		return
	}
	for _, o := range e.Open {
		if peer := c.Lookup(o.Peer); peer != nil && o.Importing {
			c.importing.put(o.Slot, peer)
		} else if peer != nil {
			c.migrating.put(o.Slot, peer)
		}
	}
}

// Start begins the node's work, once its data has been loaded.
func (c *Cluster) Start() {
	if master := c.me.master; master != nil && master.reachable() {
		c.node.Follow(master.node.IP, master.node.Port)
	}
}

func (c *Cluster) dialAll() {
	c.firstDials = clock.Never
	for _, p := range c.peers {
		if p.reachable() && !p.linked() {
			c.dial(p)
		}
	}
}

// AdoptKeys makes sure that no key loaded from disk is stranded in a slot that a master does not own.
// It claims the slot if nobody else has, and else opens it, for `--cluster fix` to find.
func (c *Cluster) AdoptKeys() {
	for s := range slot.Slot(slot.Count) {
		if !c.me.IsMaster() || c.Serves(s) || !c.node.HasKeys(s) {
			continue
		}
		if owner := c.Owner(s); owner == nil {
			c.notice("I have keys for unassigned slot %d. Taking responsibility for it.", s)
			c.transfer(single(s), nil, c.me, trace.KeysFound)
		} else {
			c.notice("I have keys for slot %d, but the slot is assigned to another node. Setting it to importing state.", s)
			c.importing.put(s, owner)
			c.noteOpen(trace.SlotImporting, s, owner, trace.KeysFound)
		}
	}
}
