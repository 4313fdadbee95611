// Package scenario is a run in the forms that people keep and send: a list of inputs, a transcript
// and a link. It holds no engine: package lab plays what it describes.
package scenario

import "github.com/slotlab/slotlab/core/clock"

const (
	// DefaultTerminal takes input until a scenario names another.
	DefaultTerminal = "term1"
	// DefaultSeed is the seed of a run that states none.
	DefaultSeed = 1
)

// Run is all that it takes to play something again, byte for byte.
type Run struct {
	Seed   uint64
	Inputs []Input
}

// Input is a line entered, or Ctrl-C pressed, in a terminal.
type Input struct {
	// At is the exact time. If it is zero, the input waits until its terminal reads.
	At        clock.Time
	Terminal  string
	Line      string
	Interrupt bool
}
