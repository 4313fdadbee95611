package cluster

import (
	"errors"
	"fmt"
	"math"
	"slices"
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
		table := listing.Table()
		c.load(table, table.find(listing.Myself().ID))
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

// greetedNodes is the largest generated cluster whose links are dialled and start with a ping. In one
// of 1,000 nodes that would be a million dials and two million messages in the first instant.
const greetedNodes = 32

// Join starts the node with this ID as a member of a cluster that has been running for a while.
// Start must follow.
func Join(h host.Host, node Node, cfg *config.Config, now clock.Time, table *Table, id string) (*Cluster, error) {
	c := newCluster(h, node, cfg, now)
	if err := c.reserve(); err != nil {
		return nil, err
	}
	mine := table.find(id)
	if mine < 0 {
		return nil, fmt.Errorf("node %s is not in the listing", id)
	}
	c.load(table, mine)
	c.notice("Node configuration loaded, I'm %s", id)
	for _, p := range c.peers {
		if p != c.me && !p.failing() {
			p.pingSent, p.pongReceived = 0, now.Add(-time.Duration(c.rand.Int64N(int64(c.pingInterval())+1)))
			p.offset = max(1, node.Offset())
		}
	}
	if len(c.peers) > greetedNodes {
		c.watch.quietUntil = now.Add(time.Second)
	}
	c.claimCause, c.state.started, c.state.down = c.trace.Cause(), 0, ""
	c.Configure()
	c.state.down, c.unsaved = c.stateVerdict(), saved
	return c, c.write(func() []byte { return table.listing.seenBy(id).Conf() }, soon)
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

// Start begins the node's work, once its data has been loaded.
func (c *Cluster) Start() {
	if master := c.me.master; master != nil && master.reachable() {
		c.node.Follow(master.node.IP, master.node.Port)
	}
}

// dialSteps is about what a link costs.
const dialSteps = 10

func (c *Cluster) dialAll() {
	c.trace.Work(dialSteps * len(c.peers))
	c.firstDials = clock.Never
	for _, p := range c.peers {
		if p.reachable() && !p.linked() && c.now < c.watch.quietUntil {
			c.generate(p)
		}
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
