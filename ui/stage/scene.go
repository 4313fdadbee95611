package stage

import (
	"slices"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/ui/why"
	"github.com/slotlab/slotlab/ui/words"
)

const (
	// flowLife is how long a path stays lit after traffic took it.
	flowLife = 1500 * time.Millisecond
	// newsLife is how long an arrow between nodes stays. A client's trail stays until the next.
	newsLife = 6 * time.Second
)

// Scene is what events add to a view: trails, traffic and a caption.
type Scene struct {
	Now clock.Time
	// Latest is the event that the caption tells of, if any.
	Latest *trace.Event

	trail           []*trace.Event
	gossip, traffic pulses
	// job is told instead of Latest. It has its figures only once it is over.
	job job
}

func (s *Scene) tell(b *Beat) {
	s.Latest = b.caption
	if j := b.job; j != nil && s.Now > j.last.Add(lull) {
		s.job = *j
	} else if j != nil {
		s.job = job{client: j.client}
	}
}

func (s *Scene) show(e *trace.Event) {
	if isClientHop(e) || s.Now < e.At.Add(newsLife) {
		s.trail = append(s.trail, e)
	}
}

func isClientHop(e *trace.Event) bool {
	return e.Kind == trace.Request || e.Kind == trace.Reply || e.Kind == trace.Blocked || e.Kind == trace.Unreachable
}

// Caption says what just happened.
func (s Scene) Caption(c *words.Catalog) string {
	switch j := s.job; {
	case j.keys > 0:
		return c.Count("stage.job.moved", j.keys, "client", c.Name(j.client), "commands", c.Count("stage.commands", j.commands))
	case j.commands > 0:
		return c.Say("stage.job.done", "client", c.Name(j.client), "commands", c.Count("stage.commands", j.commands))
	case j.client != "":
		return c.Say("stage.job.running", "client", c.Name(j.client))
	case s.Latest != nil:
		return why.Sentence(c, s.Latest)
	}
	return ""
}

// command returns the trail's latest event that has keys, if any.
func (s Scene) command() *trace.Event {
	for _, e := range slices.Backward(s.trail) {
		if isClientHop(e) && len(why.Keys(e)) > 0 {
			return e
		}
	}
	return nil
}
