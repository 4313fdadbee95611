package node

import "github.com/slotlab/slotlab/core/clock"

// pausePurpose says who asked for a pause. Each is ended on its own.
type pausePurpose int

const (
	pauseByClient pausePurpose = iota
	pauseForFailover
	pauseForShutdown
)

type pauses struct{}

func (p *pauses) nextDeadline() clock.Time { return clock.Never }
func (n *Node) endPauses()                 {}

// pauseWrites holds back every command that could feed the replicas, and expiry and eviction too.
func (n *Node) pauseWrites(purpose pausePurpose, until clock.Time) {}

// unpause ends one purpose's pause.
func (n *Node) unpause(purpose pausePurpose) {}

// paused reports whether writes are held back. The replication offset must then stand still.
func (n *Node) paused() bool { return false }
