package cluster

import (
	"cmp"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
)

// Peer is one row of the table. A simulated cluster of 1,000 nodes has a million of them, so a row
// shares all that is immutable, and keeps what only a troubled peer needs in its notes.
type Peer struct {
	node  *bus.Node
	notes *notes
	// pingSent is zero unless a ping is waiting for its PONG. heard is its last message of any type.
	pingSent, pongReceived, heard clock.Time
	flags                         bus.Flags
	slotCount                     uint16
	// replicaCount is as of the last census, and leaves out those that have failed.
	replicaCount uint16
	// watched says that it is on the watch list, and open that the dial of out has succeeded.
	watched, open bool

	labels *bus.Labels
	// slots is replaced, never changed.
	slots       *slot.Set
	master      *Peer
	configEpoch uint64
	offset      int64

	// out is the link that we dialled, and in the one that the peer did.
	out link
	in  *link
}

// notes are the seldom needed parts of a row.
type notes struct {
	// cause is the event that began its handshake, or made it PFAIL or FAIL.
	cause trace.ID
	// met says why its handshake began, at metAt.
	met   trace.Reason
	metAt clock.Time

	reports                       []report
	failedAt, votedAt, orphanedAt clock.Time
	// released are slots that we hold to be its own, although it no longer claims them.
	released *slot.Set
}

var noLabels = new(bus.Labels)

func newPeer(node *bus.Node, flags bus.Flags) *Peer {
	return &Peer{node: node, flags: flags, labels: noLabels, slots: noSlots}
}

func (p *Peer) note() *notes {
	if p.notes == nil {
		p.notes = new(notes)
	}
	return p.notes
}

// ID returns the node's ID.
func (p *Peer) ID() string { return p.node.ID }

// Address returns where it is reached. The IP is empty while that is unknown.
func (p *Peer) Address() bus.Node { return *p.node }

// Hostname returns the hostname that it announces, if any.
func (p *Peer) Hostname() string { return p.labels.Hostname }

// Name returns its name in views and events. That of a nil Peer is empty.
func (p *Peer) Name() string {
	switch {
	case p == nil:
		return ""
	case p.labels.Actor != "":
		return p.labels.Actor
	}
	return p.node.Addr()
}

// String names it as Redis's log does.
func (p *Peer) String() string { return p.ID() + " (" + p.labels.HumanName + ")" }

// ShardID returns the ID that a master and its replicas share.
func (p *Peer) ShardID() string {
	head := p.head()
	if head.labels.ShardID != "" {
		return head.labels.ShardID
	}
	return shardIDOf(head.ID())
}

// IsMaster reports whether it is known to be a master. During a handshake it has no role.
func (p *Peer) IsMaster() bool { return p.flags.Has(bus.Master) }

// IsReplica reports whether it is known to be a replica.
func (p *Peer) IsReplica() bool { return p.flags.Has(bus.Replica) }

// Failed reports whether it is FAIL.
func (p *Peer) Failed() bool { return p.flags.Has(bus.Failed) }

// Master returns the node that it replicates, or nil.
func (p *Peer) Master() *Peer { return p.master }

// Slots returns the slots that it owns. The set must not be changed.
func (p *Peer) Slots() *slot.Set { return p.slots }

// ConfigEpoch returns the epoch of its claim, or of its master's.
func (p *Peer) ConfigEpoch() uint64 { return p.head().configEpoch }

// head returns the master of its shard, which may be itself.
func (p *Peer) head() *Peer { return cmp.Or(p.master, p) }

// votes reports whether it is one of the masters whose majority decides.
func (p *Peer) votes() bool { return p.IsMaster() && p.slotCount > 0 }

func (p *Peer) failing() bool { return p.flags.Has(bus.PFail | bus.Failed) }

func (p *Peer) inHandshake() bool { return p.flags.Has(bus.Handshake) }

// reachable reports whether it is another node, with an address to dial.
func (p *Peer) reachable() bool { return !p.flags.Has(bus.Myself | bus.NoAddr) }

func (p *Peer) linked() bool { return p.out.conn != nil }
