package host

import "math"

// Limits bound what one request may cost, whatever the node's configuration says. Work is counted in
// steps, never in time, so that a request ends at the same place on every machine. A step is a Lua
// instruction, a member looked at, or 16 bytes moved.
type Limits struct {
	// Value bounds a string, and Input what a client has sent and the node has not run yet.
	Value, Input int
	// Reply bounds the bytes of one reply.
	Reply int
	// Work bounds a command, a script or a whole transaction.
	Work int
	// StepWork is the work after which the rest of a pipeline waits for the next step.
	StepWork int
}

// ServerLimits are those of a node that has a machine to itself. They only stop a small request from
// taking all its memory, or minutes of its time.
var ServerLimits = Limits{Value: math.MaxInt, Input: math.MaxInt, Reply: 1 << 30, Work: math.MaxInt32, StepWork: math.MaxInt}
