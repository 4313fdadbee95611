// Package engine fits the virtual world to the page. It builds natively too, for the first picture
// and for tests.
package engine

import (
	"time"

	"github.com/slotlab/slotlab/core/lab"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/ui/player"
)

// maxHeartbeatNodes is the largest formed cluster in which each PING and PONG is traced. Beyond it
// they would cost more than the run itself, so only as many are traced as the stage can show.
const (
	maxHeartbeatNodes = 30
	heartbeatGap      = 30 * time.Millisecond
)

// Start is a player.Start.
func Start(seed uint64, sink func(*trace.Event)) player.Engine {
	world := lab.New(seed)
	tracer := world.Tracer()
	tracer.Heartbeats = true
	tracer.Sink = func(e *trace.Event) {
		// Deciding by the run alone keeps the IDs of events the same in every replay.
		if e.Kind == trace.Formed {
			if tracer.HeartbeatGap = 0; len(e.Names) > maxHeartbeatNodes {
				tracer.HeartbeatGap = heartbeatGap
			}
		}
		sink(e)
	}
	return world
}
