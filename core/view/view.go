// Package view is the state of a cluster as plain, serialisable values: all that the screen, a
// lesson's goals and `lab wait` get to see. A view is a copy and never changes.
//
// A node is named by the host:port that it listens on, which survives a restart and a lost identity.
package view

import (
	"cmp"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/order"
	"github.com/slotlab/slotlab/core/slot"
)

// World is everything on the stage at one instant. Its size is linear in the number of nodes.
type World struct {
	Now clock.Time
	// Nodes are in the order of their first start, and Clients in that of their creation.
	Nodes   []Node
	Clients []Client
	// Partitions are groups of nodes and clients, each cut off from everything outside it.
	Partitions [][]string `json:",omitempty"`
	Faults     []Fault    `json:",omitempty"`
	Apps       []App      `json:",omitempty"`
	Ledger     Ledger
}

// Fault is a damaged path from one node or client to another. An empty end stands for everyone.
type Fault struct {
	From, To string
	// Delay is added to the latency. Without one, nothing gets through.
	Delay time.Duration `json:",omitempty"`
	// Replication limits the fault to replication links.
	Replication bool `json:",omitempty"`
}

// Covers reports whether the fault lies on the way from one name to another.
func (f Fault) Covers(from, to string) bool {
	return (f.From == "" || f.From == from) && (f.To == "" || f.To == to)
}

// SamePath reports whether other takes this fault's place.
func (f Fault) SamePath(other Fault) bool {
	return f.From == other.From && f.To == other.To && f.Replication == other.Replication
}

// Client is a terminal, an app, or a program connected over TCP.
type Client struct {
	Name string
	App  bool `json:",omitempty"`
	// Command is what runs in it, such as "redis-cli -c -p 7000". It is empty at a shell prompt.
	Command string `json:",omitempty"`
	// Prompt is showing while a terminal waits for input. It is empty while the terminal is busy.
	Prompt string `json:",omitempty"`
	// Node is the one that it last talked to, while that connection is open.
	Node     string    `json:",omitempty"`
	Progress *Progress `json:",omitempty"`
}

// Progress is how far a long job, such as a reshard, has come.
type Progress struct {
	Job         string
	Done, Total int
}

// Node finds a node by name. It returns nil if there is none.
func (w *World) Node(name string) *Node {
	for i := range w.Nodes {
		if w.Nodes[i].Name == name {
			return &w.Nodes[i]
		}
	}
	return nil
}

// Owner returns the node whose claim to s has the highest configEpoch, which is the claim that the
// cluster will settle on. It returns nil if nobody claims the slot.
func (w *World) Owner(s slot.Slot) *Node {
	var owner *Node
	for i := range w.Nodes {
		if n := &w.Nodes[i]; n.Claims(s) && (owner == nil || n.ConfigEpoch > owner.ConfigEpoch) {
			owner = n
		}
	}
	return owner
}

// Serves reports whether n has slots, unless it has been replaced and does not know it yet.
func (w *World) Serves(n *Node) bool { return len(n.Slots) > 0 && w.Owner(n.Slots[0].First) == n }

// SlotCount returns how many slots the node claims.
func (n *Node) SlotCount() (count int) {
	for _, r := range n.Slots {
		count += r.Len()
	}
	return count
}

// OwnHeat returns what a node adds to the cluster's heat. A replica's keys are its master's, so they
// are not counted again.
func (n *Node) OwnHeat(heat []Heat) []Heat {
	for i := range heat {
		if n.Master != "" {
			heat[i].Keys = 0
		}
	}
	return heat
}

// MergeHeat adds up the figures of several nodes, slot by slot.
func MergeHeat(all []Heat) (merged []Heat) {
	order.Stable(all, func(a, b Heat) int { return cmp.Compare(a.Slot, b.Slot) })
	for _, h := range all {
		if last := len(merged) - 1; last >= 0 && merged[last].Slot == h.Slot {
			merged[last].Keys += h.Keys
			merged[last].Commands += h.Commands
		} else {
			merged = append(merged, h)
		}
	}
	return merged
}
