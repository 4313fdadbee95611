package view

import (
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/trace"
)

// Fate is what has become of an acknowledged write.
type Fate string

// The fates.
const (
	// Replicated: it reached a second node, and some node still has it.
	Replicated Fate = "replicated"
	// OnlyOnMaster: the master that acknowledged it is the one node that has it.
	OnlyOnMaster Fate = "only-on-master"
	// OnDisk: no node that is up has it, but the disk of one that is down does.
	OnDisk Fate = "on-disk"
	Lost   Fate = "lost"
)

// Ledger counts the acknowledged writes by their fate.
type Ledger struct {
	Replicated, OnlyOnMaster, OnDisk, Lost int
	// OnlyOn says on which nodes the OnlyOnMaster writes are.
	OnlyOn map[string]int `json:",omitempty"`
}

// Acknowledged returns the number of all writes that a client was told had succeeded.
func (l Ledger) Acknowledged() int { return l.Replicated + l.OnlyOnMaster + l.OnDisk + l.Lost }

// Write is an acknowledged write. Old writes to one key, or one slot, that share a fate are shown as the latest of
// them, with their Count.
type Write struct {
	// Reply is the event that acknowledged it.
	Reply        trace.ID
	At           clock.Time
	Client, Node string
	Key          string
	Args         []string
	Count        int
	Fate         Fate
	// LostBy is the event that destroyed its last copy. Its causes say why.
	LostBy *trace.Event `json:",omitempty"`
}
