// Package sched is virtual time: a queue of things that will happen, and tasks that wait for them.
// Exactly one callback or task runs at a time, in an order fixed by the program alone.
package sched

import (
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/trace"
)

// Scheduler owns the clock. It carries the trace's current cause along with everything it defers.
type Scheduler struct {
	Tracer *trace.Tracer

	now   clock.Time
	queue queue
	// seq is the place in the queue of the action under way.
	seq     uint64
	running *Task
	tasks   taskList
}

// Action is something that happens at a set time. Hot paths implement it to avoid a closure.
type Action interface{ Happen() }

// Func makes an Action of a function.
type Func func()

// Happen calls f.
func (f Func) Happen() { f() }

// New returns a scheduler whose clock stands at start.
func New(start clock.Time) *Scheduler {
	s := &Scheduler{now: start}
	s.Tracer = &trace.Tracer{Now: s.Now}
	return s
}

// Now returns the virtual time.
func (s *Scheduler) Now() clock.Time { return s.now }

// At schedules a. Actions due at the same time happen in the order that they were scheduled.
func (s *Scheduler) At(t clock.Time, a Action) { s.queue.push(s.now, max(t, s.now), s.Tracer.Cause, a) }

// After schedules f for d from now.
func (s *Scheduler) After(d time.Duration, f func()) { s.At(s.now.Add(d), Func(f)) }

// Next returns when the next action is due, or clock.Never.
func (s *Scheduler) Next() clock.Time {
	if h := s.queue.front(); h != nil {
		return (*h)[0].at
	}
	return clock.Never
}

// Step runs the next action if it is due by limit. Otherwise it moves the clock to limit (unless that
// is clock.Never) and returns false.
func (s *Scheduler) Step(limit clock.Time) bool {
	h := s.queue.front()
	if h == nil || (*h)[0].at > limit || (*h)[0].at == clock.Never {
		if limit != clock.Never {
			s.now = max(s.now, limit)
		}
		return false
	}
	e := h.pop()
	s.now, s.seq, s.Tracer.Cause = e.at, e.seq, e.cause
	e.action.Happen()
	return true
}

// Close stops every task. A coroutine that is never finished would leak its stack.
func (s *Scheduler) Close() {
	for s.tasks.first != nil {
		s.tasks.first.Stop()
	}
	s.queue.soon, s.queue.later = nil, nil
}
