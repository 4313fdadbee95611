package view

import (
	"slices"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
)

// Process is the state of a node's process, which no other node can see.
type Process string

// The states of a process.
const (
	Running Process = "running"
	Paused  Process = "paused"
	// Frozen is alive but stuck in one command, such as MIGRATE.
	Frozen Process = "frozen"
	Down   Process = "down"
)

// Health is what one node thinks of another.
type Health string

// The opinions that a node can hold.
const (
	Healthy Health = ""
	PFail   Health = "pfail"
	Fail    Health = "fail"
)

// Node is what one node believes about itself. For a node that is down, it is what it last believed.
type Node struct {
	Name    string
	Process Process
	// Standalone says that it runs without cluster-enabled.
	Standalone bool `json:",omitempty"`
	ID         string
	// Shard is shared by a master and its replicas, and survives a failover.
	Shard string
	// Master names the node that it replicates. It is empty for a master.
	Master string `json:",omitempty"`
	// Orphan says that it is a replica which does not know its master, and so replicates nobody.
	Orphan bool `json:",omitempty"`

	Slots []slot.Range `json:",omitempty"`
	Open  []OpenSlot   `json:",omitempty"`
	// SlotMap is a digest of who it believes owns each slot: equal for nodes that agree.
	SlotMap uint64
	// Known counts the nodes in its table, itself included and handshakes left out.
	Known int

	ConfigEpoch, CurrentEpoch, LastVoteEpoch uint64
	// Down is why its cluster_state is fail. It is empty while the state is ok.
	Down trace.Reason `json:",omitempty"`
	// Worries are the peers that it suspects, or whose PONG is well overdue.
	Worries []Worry `json:",omitempty"`
	// Election is set on a replica whose master has failed, or that was told to take over.
	Election *Election `json:",omitempty"`

	Keys     int
	Commands uint64
	Position trace.Position
	// LinkUp says that a replica has synced and receives its master's stream.
	LinkUp bool `json:",omitempty"`
}

// Claims reports whether the node believes that it owns s.
func (n *Node) Claims(s slot.Slot) bool {
	return slices.ContainsFunc(n.Slots, func(r slot.Range) bool { return r.Has(s) })
}

// OpenSlot is a slot on its way to or from Peer.
type OpenSlot struct {
	Slot      slot.Slot
	Importing bool `json:",omitempty"`
	Peer      string
	// Keys counts this node's keys in the slot, and Sample names the first few.
	Keys   int
	Sample []string `json:",omitempty"`
}

// Worry is a peer that does not answer.
type Worry struct {
	Peer   string
	Health Health
	// It becomes PFAIL once Timeout has passed since PingSent.
	PingSent clock.Time
	Timeout  time.Duration
}

// Election is a replica's attempt to replace its master.
type Election struct {
	// It was Scheduled to ask for votes at Starts. Epoch is zero until it has asked.
	Scheduled, Starts clock.Time
	Epoch             uint64
	Rank              int
	Votes, Needed     int
	// Blocked is why it cannot go on at the moment.
	Blocked trace.Reason `json:",omitempty"`
}
