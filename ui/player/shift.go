package player

import (
	"iter"
	"time"
)

const (
	// stepCost is what an ordinary step of the engine is taken to cost, in the steps that it counts its
	// work in. After maxStride of those, a shift looks at the wall clock.
	stepCost  = 100
	maxStride = 256 * stepCost
)

// shift does some work in shares of frames. The work is a coroutine, which can be left in the middle
// of an engine's step: a slow command must not hold the tab.
type shift struct {
	wall func() time.Time
	end  time.Time
	// credit is the work left before the next look at the clock, and stride the work between looks.
	credit, stride int

	resume func() (struct{}, bool)
	yield  func(struct{}) bool
	unwind func()
}

// dropped is the panic that unwinds work that is no longer wanted.
type dropped struct{}

// work goes on for a share of a frame, and reports whether the work has ended. If none is under way,
// it starts job.
func (s *shift) work(share time.Duration, job func()) (ended bool) {
	if s.resume == nil {
		s.resume, s.unwind = iter.Pull(func(yield func(struct{}) bool) {
			defer func() {
				s.resume, s.yield = nil, nil
				if cause := recover(); cause != nil && cause != (dropped{}) {
					panic(cause)
				}
			}()
			s.yield = yield
			job()
		})
	}
	// The first steps may be slow ones, so the looks start close together.
	s.end, s.credit, s.stride = s.wall().Add(share), 0, stepCost
	_, more := s.resume()
	return !more
}

// drop ends the work that is under way, if there is any.
func (s *shift) drop() {
	if s.resume != nil {
		s.unwind()
	}
}

// rest is for the job to call between two steps.
func (s *shift) rest() { s.spend(stepCost) }

// spend counts work, and waits for the next share if this one is used up.
func (s *shift) spend(steps int) {
	if s.credit -= steps; s.credit >= 0 {
		return
	}
	s.credit, s.stride = s.stride, min(2*s.stride, maxStride)
	if s.yield != nil && s.wall().After(s.end) {
		s.wait()
	}
}

func (s *shift) wait() {
	yield := s.yield
	s.yield = nil // whoever looks at the world meanwhile is not to wait
	wanted := yield(struct{}{})
	if s.yield = yield; !wanted {
		panic(dropped{})
	}
}
