package view

import (
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/slot"
)

// Inspector gives the parts of the state that are too large to copy into every World.
type Inspector interface {
	// Table returns what a node believes about the whole cluster, or an app about the slot owners.
	Table(name string) []Peer
	// Config returns a node's settings that differ from the defaults.
	Config(node string) []Setting
	// Log returns the end of a node's log.
	Log(node string) []string
	// Keys returns up to limit of a node's keys in these slots, ordered by slot.
	Keys(node string, slots slot.Range, limit int) []Key
	// Heat returns the figures of each slot that holds keys or has had commands, ordered by slot.
	Heat() []Heat
	// Writes returns the latest acknowledged writes that have this fate, up to limit, newest first.
	Writes(fate Fate, limit int) []Write
}

// Peer is one row of a node's table.
type Peer struct {
	Name, ID string
	// Master names the node that it is believed to replicate.
	Master string `json:",omitempty"`
	Health Health `json:",omitempty"`
	// Flags are as in CLUSTER NODES.
	Flags                  string
	Slots                  []slot.Range `json:",omitempty"`
	ConfigEpoch            uint64
	Offset                 int64
	PingSent, PongReceived clock.Time
	Connected              bool
	// Reporters are the masters whose failure reports about it still count.
	Reporters []string `json:",omitempty"`
}

// Setting is one configuration directive.
type Setting struct{ Name, Value string }

// Key is one stored key.
type Key struct {
	Name string
	Slot slot.Slot
	Type string
	// Preview is the start of a string, and Len the size in bytes or members.
	Preview string `json:",omitempty"`
	Len     int
	Expires clock.Time `json:",omitempty"`
}

// Heat is the load on one slot.
type Heat struct {
	Slot     slot.Slot
	Keys     int
	Commands uint64
}
