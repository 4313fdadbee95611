package cluster

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/order"
	"github.com/slotlab/slotlab/core/slot"
)

// urgency says how nodes.conf is to be saved at the end of this step.
type urgency uint8

const (
	saved urgency = iota
	// soon survives the death of the process. What a power cut takes is learnt again from gossip.
	soon
	// durably is for epochs, votes and our own role, which nobody could give back to us.
	durably
)

func (c *Cluster) mustSave(how urgency) { c.unsaved = max(c.unsaved, how) }

func (c *Cluster) confPath() string { return c.cfg.Path(c.cfg.ClusterConfigFile) }

// readConf returns nil if the node has no past.
func (c *Cluster) readConf() (*Listing, error) {
	text, err := host.ReadFile(c.host.Disk(), c.confPath())
	if host.Missing(err) || err == nil && len(text) == 0 {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("Loading the cluster node config from %s: %w", c.cfg.ClusterConfigFile, err) //nolint:staticcheck // Redis's words
	}
	listing, err := ParseListing(string(text))
	if err == nil {
		err = listing.checkConf()
	}
	if err != nil {
		return nil, fmt.Errorf("Unrecoverable error: corrupted cluster config file %q: %w", c.cfg.ClusterConfigFile, err) //nolint:staticcheck // Redis's words
	}
	return listing, nil
}

// checkConf finds what a node's own file cannot say.
func (l *Listing) checkConf() error {
	me, assigned := l.Myself(), noSlots
	if me == nil || me.Flags.Has(bus.Handshake) {
		return errors.New("no line is marked myself")
	}
	for i := range l.Nodes {
		e := &l.Nodes[i]
		if e != me && e.Flags.Has(bus.Myself) {
			return errors.New("two lines are marked myself")
		}
		if twice := intersection(assigned, e.Slots); twice != noSlots {
			return fmt.Errorf("slot %d has two owners", twice.Ranges()[0].First)
		}
		assigned = union(assigned, e.Slots)
	}
	return nil
}

// Save writes nodes.conf now.
func (c *Cluster) Save() error { return c.save(durably) }

func (c *Cluster) save(how urgency) error {
	snapshot := c.snapshot()
	err := c.write(func() []byte { return snapshot.listing().Conf() }, how)
	if err == nil {
		c.unsaved = saved
	}
	return err
}

func (c *Cluster) write(content func() []byte, how urgency) error {
	return c.host.Disk().Replace(c.confPath(), content, how == durably)
}

// saveOrExit ends a node that cannot save, as it could not keep its promises.
func (c *Cluster) saveOrExit() bool {
	err := c.save(c.unsaved)
	if err != nil {
		c.warning("Could not write the cluster config file: %v", err)
		c.warning("Fatal: can't update cluster config file.")
		c.host.Exit(1)
	}
	return err == nil
}

// snapshot is the table at one instant, at a quarter of the size of its text and far less work. A
// virtual disk holds it until somebody reads the file.
type snapshot struct {
	rows                        []row
	open                        []OpenSlot
	currentEpoch, lastVoteEpoch uint64
}

type row struct {
	node, master           *bus.Node
	labels                 *bus.Labels
	slots                  *slot.Set
	pingSent, pongReceived clock.Time
	configEpoch            uint64
	flags                  bus.Flags
	connected              bool
}

func (c *Cluster) snapshot() snapshot {
	s := snapshot{make([]row, len(c.peers)), c.OpenSlots(), c.currentEpoch, c.lastVoteEpoch}
	for i, p := range c.peers {
		s.rows[i] = p.row()
	}
	return s
}

func (p *Peer) row() row {
	r := row{
		node: p.node, labels: p.labels, slots: p.slots, pingSent: p.pingSent, pongReceived: p.pongReceived,
		configEpoch: p.ConfigEpoch(), flags: p.flags, connected: p.linked() || p.flags.Has(bus.Myself),
	}
	if p.master != nil {
		r.master = p.master.node
	}
	return r
}

func (r *row) entry() Entry {
	e := Entry{
		Node: *r.node, Labels: *r.labels, Flags: r.flags, Slots: r.slots, ConfigEpoch: r.configEpoch,
		PingSent: r.pingSent, PongReceived: r.pongReceived, Connected: r.connected,
	}
	if r.master != nil {
		e.Master = r.master.ID
	}
	return e
}

// listing orders the nodes by address. Redis's order is random, and this one is easier to read.
func (s snapshot) listing() *Listing {
	l := &Listing{Nodes: make([]Entry, len(s.rows)), CurrentEpoch: s.currentEpoch, LastVoteEpoch: s.lastVoteEpoch}
	for i := range s.rows {
		l.Nodes[i] = s.rows[i].entry()
	}
	l.Myself().Open = s.open
	order.Stable(l.Nodes, func(a, b Entry) int { return compareAddresses(&a.Node, &b.Node) })
	return l
}

// compareAddresses puts 10.0.0.9 before 10.0.0.10.
func compareAddresses(a, b *bus.Node) int {
	return cmp.Or(cmp.Compare(len(a.IP), len(b.IP)), cmp.Compare(a.IP, b.IP), cmp.Compare(a.Port, b.Port))
}

// Listing returns the table as CLUSTER NODES shows it.
func (c *Cluster) Listing() *Listing { return c.snapshot().listing() }

// Entry returns one node's line of CLUSTER NODES.
func (p *Peer) Entry() Entry {
	r := p.row()
	return r.entry()
}
