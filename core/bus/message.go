// Package bus holds the messages that cluster nodes exchange, and their layout on the wire.
package bus

import "github.com/slotlab/slotlab/core/slot"

// Type is a message's type, numbered as on the wire.
type Type uint16

// The message types.
const (
	Ping Type = iota
	Pong
	Meet
	Fail
	Publish
	VoteRequest
	Vote
	Update
	ManualFailoverStart
	Module
	ShardPublish
)

// Message is one packet of the cluster bus. It is immutable once sent: the simulator hands the same
// value, and the same slot bitmap, to every receiver and to the trace.
type Message struct {
	Type         Type
	Sender       string
	CurrentEpoch uint64
	ConfigEpoch  uint64
	Slots        *slot.Set
}
