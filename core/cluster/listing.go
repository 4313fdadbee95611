package cluster

import (
	"fmt"
	"slices"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/slot"
)

// Listing is one node's picture of a cluster: the text of CLUSTER NODES or nodes.conf, as values.
type Listing struct {
	Nodes []Entry
	// CurrentEpoch and LastVoteEpoch are the "vars" line, which only nodes.conf has.
	CurrentEpoch, LastVoteEpoch uint64
}

// Entry is one line of a listing.
type Entry struct {
	bus.Node
	bus.Labels
	Flags bus.Flags
	// Master is the ID of the node that it replicates, if that is known.
	Master                 string
	PingSent, PongReceived clock.Time
	ConfigEpoch            uint64
	Connected              bool
	// Slots is never nil, and never changed: whoever has the listing shares it.
	Slots *slot.Set
	Open  []OpenSlot
}

// OpenSlot is a slot on its way to or from the node with the ID Peer.
type OpenSlot struct {
	Slot      slot.Slot
	Importing bool
	Peer      string
}

// Myself returns the entry of the node that wrote the listing, or nil.
func (l *Listing) Myself() *Entry {
	for i := range l.Nodes {
		if l.Nodes[i].Flags.Has(bus.Myself) {
			return &l.Nodes[i]
		}
	}
	return nil
}

// Formed returns the listing of a healthy cluster of these nodes, as `redis-cli --cluster create`
// leaves it. The first so many are masters, and the rest are dealt to them in turn as replicas.
func Formed(nodes []bus.Node, masters int) *Listing {
	l := &Listing{Nodes: make([]Entry, len(nodes)), CurrentEpoch: uint64(len(nodes))}
	ranges := slot.Split(masters)
	for i, node := range nodes {
		if node.BusPort == 0 {
			node.BusPort = node.Port + bus.PortOffset
		}
		shard := i % masters
		e := Entry{Node: node, ConfigEpoch: uint64(shard + 1), Connected: true}
		e.Labels = bus.Labels{ShardID: shardIDOf(nodes[shard].ID), Actor: node.Addr()}
		if i < masters {
			e.Flags, e.Slots = bus.Master, slot.SetOf(ranges[i])
		} else {
			e.Flags, e.Slots, e.Master = bus.Replica, noSlots, nodes[shard].ID
		}
		l.Nodes[i] = e
	}
	return l
}

// shardIDOf names the shard that a node founds. Deriving the name from the node's ID lets all nodes
// agree on it where a listing gives none.
func shardIDOf(id string) string {
	digits := []byte(id)
	slices.Reverse(digits)
	return string(digits)
}

// String writes the listing as CLUSTER NODES does.
func (l *Listing) String() string {
	var text []byte
	for i := range l.Nodes {
		text = append(l.Nodes[i].appendLine(text, false), '\n')
	}
	return string(text)
}

// Conf writes the listing as nodes.conf, which leaves handshakes out.
func (l *Listing) Conf() []byte {
	var text []byte
	for i := range l.Nodes {
		if e := &l.Nodes[i]; !e.Flags.Has(bus.Handshake) {
			text = append(e.appendLine(text, true), '\n')
		}
	}
	return fmt.Appendf(text, "vars currentEpoch %d lastVoteEpoch %d\n", l.CurrentEpoch, l.LastVoteEpoch)
}

// String writes the entry as a line of CLUSTER NODES, without the line end.
func (e *Entry) String() string { return string(e.appendLine(nil, false)) }

func (e *Entry) appendLine(text []byte, conf bool) []byte {
	text = fmt.Appendf(text, "%s %s@%d", e.ID, e.Addr(), e.BusPort)
	if conf || e.Hostname != "" {
		text = append(append(text, ','), e.Hostname...)
	}
	if conf {
		text = e.appendFields(text)
	}
	master, link := e.Master, "disconnected"
	if master == "" {
		master = "-"
	}
	if e.Connected {
		link = "connected"
	}
	text = fmt.Appendf(text, " %s %s %d %d %d %s", e.Flags, master, e.PingSent.Milli(), e.PongReceived.Milli(), e.ConfigEpoch, link)
	for _, r := range e.Slots.Ranges() {
		text = append(append(text, ' '), r.String()...)
	}
	for _, open := range e.Open {
		text = append(append(text, ' '), open.String()...)
	}
	return text
}

func (e *Entry) appendFields(text []byte) []byte {
	text = fmt.Appendf(text, ",tls-port=%d", e.TLSPort)
	if e.HumanName != "" {
		text = append(append(text, ",nodename="...), e.HumanName...)
	}
	if e.ShardID != "" {
		text = append(append(text, ",shard-id="...), e.ShardID...)
	}
	return text
}

const (
	migratingArrow = "->-"
	importingArrow = "-<-"
)

// String writes the marker that follows a node's own slots.
func (o OpenSlot) String() string {
	arrow := migratingArrow
	if o.Importing {
		arrow = importingArrow
	}
	return fmt.Sprintf("[%d%s%s]", o.Slot, arrow, o.Peer)
}
