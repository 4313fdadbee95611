package checker

import (
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/desk"
)

// watchedClock calls look between steps, once in each lookEvery.
type watchedClock struct {
	desk.Clock
	look func()
	next clock.Time
}

func (c *watchedClock) Step(limit clock.Time) bool {
	if c.Now() >= c.next {
		c.next = c.Now().Add(lookEvery)
		c.look()
	}
	return c.Clock.Step(limit)
}
