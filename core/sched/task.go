package sched

import (
	"iter"
	"time"

	"github.com/slotlab/slotlab/core/clock"
)

// Task is straight-line code that can wait in virtual time: a coroutine that the queue resumes.
type Task struct {
	s      *Scheduler
	resume func() (struct{}, bool)
	unwind func()
	yield  func(struct{}) bool

	// woken is the queue's count when the task last woke. A wake-up up to there was for an earlier wait.
	woken                 uint64
	active, stopped, done bool
	ended                 Signal
	previous, next        *Task
}

// stop is the private panic that unwinds a stopped task. Returning errors instead would let a retry
// loop spin for ever.
type stop struct{}

// Go starts f as a task, after whatever is already due now.
func (s *Scheduler) Go(f func()) *Task {
	t := &Task{s: s}
	t.resume, t.unwind = iter.Pull(func(yield func(struct{}) bool) {
		defer func() {
			if r := recover(); r != nil && r != (stop{}) {
				panic(r)
			}
		}()
		t.yield = yield
		f()
	})
	s.tasks.add(t)
	s.At(s.now, (*wakeUp)(t))
	return t
}

// Sleep suspends the running task for d.
func (s *Scheduler) Sleep(d time.Duration) { s.park(s.now.Add(d)) }

// Done reports whether the task has returned or been stopped.
func (t *Task) Done() bool { return t.done }

// Wait suspends the running task until t is done.
func (t *Task) Wait() {
	for !t.done {
		t.s.Wait(&t.ended, clock.Never)
	}
}

// Stop unwinds the task, running its deferred calls, which cannot wait any more. A task that is
// running at this moment unwinds at its next wait.
func (t *Task) Stop() {
	t.stopped = true
	if !t.done && !t.active {
		t.enter(func() bool { t.unwind(); return false })
	}
}

// enter switches to the task by way of run, which reports whether the task is still alive.
func (t *Task) enter(run func() bool) {
	outer, alive := t.s.running, false
	t.s.running, t.active = t, true
	defer func() {
		t.s.running, t.active = outer, false
		if !alive {
			t.done = true
			t.s.tasks.remove(t)
			t.s.Notify(&t.ended)
		}
	}()
	alive = run()
}

func (s *Scheduler) park(deadline clock.Time) {
	t := s.running
	if deadline != clock.Never {
		s.At(deadline, (*wakeUp)(t))
	}
	if t.stopped || !t.yield(struct{}{}) {
		panic(stop{})
	}
}

// wakeUp is a task as the Action that resumes it.
type wakeUp Task

func (w *wakeUp) Happen() {
	if t := (*Task)(w); t.s.seq > t.woken && !t.done {
		t.woken = t.s.queue.seq
		t.enter(func() bool { _, alive := t.resume(); return alive })
	}
}

// Signal is a condition that tasks wait for. The zero value is ready to use.
type Signal struct{ waiting []waiter }

// waiter is one wait of a task.
type waiter struct {
	task  *Task
	woken uint64
}

// Wait suspends the running task until the signal is notified or the deadline comes. The caller
// checks its condition again to learn which it was.
func (s *Scheduler) Wait(sig *Signal, deadline clock.Time) {
	sig.waiting = append(sig.waiting, waiter{s.running, s.running.woken})
	s.park(deadline)
}

// Notify wakes every task that waits for the signal, with the current cause.
func (s *Scheduler) Notify(sig *Signal) {
	for _, w := range sig.waiting {
		if w.woken == w.task.woken {
			s.At(s.now, (*wakeUp)(w.task))
		}
	}
	sig.waiting = sig.waiting[:0]
}

// taskList links the live tasks, newest first.
type taskList struct{ first *Task }

func (l *taskList) add(t *Task) {
	if t.next = l.first; t.next != nil {
		t.next.previous = t
	}
	l.first = t
}

func (l *taskList) remove(t *Task) {
	if t.next != nil {
		t.next.previous = t.previous
	}
	if t.previous != nil {
		t.previous.next = t.next
	} else {
		l.first = t.next
	}
	t.previous, t.next = nil, nil
}
