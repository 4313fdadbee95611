package sched

import (
	"slices"
	"testing"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/rng"
)

func drain(s *Scheduler) {
	for s.Next() != clock.Never {
		s.Step(clock.Never)
	}
}

func TestActionsRunInTimeThenSchedulingOrder(t *testing.T) {
	s, r := New(0), rng.Stream(1, "test")
	var order []int
	for i := range 1000 {
		at := r.IntN(50)
		s.At(clock.Time(at), Func(func() { order = append(order, at*1000+i) }))
	}
	drain(s)
	if len(order) != 1000 || !slices.IsSorted(order) {
		t.Errorf("order = %v", order)
	}
}

func TestANotifiedTaskIgnoresItsOldDeadline(t *testing.T) {
	s := New(0)
	var sig Signal
	var woke []clock.Time
	s.Go(func() {
		s.Wait(&sig, 10)
		woke = append(woke, s.Now())
		s.Sleep(100 * time.Microsecond)
		woke = append(woke, s.Now())
	})
	s.At(5, Func(func() { s.Notify(&sig) }))
	drain(s)
	if want := []clock.Time{5, 105}; !slices.Equal(woke, want) {
		t.Errorf("woke at %v, want %v", woke, want)
	}
}

func TestStopUnwindsARetryLoopAndWakesWaiters(t *testing.T) {
	s := New(0)
	var log []string
	loop := s.Go(func() {
		defer func() { log = append(log, "unwound") }()
		for {
			s.Sleep(time.Second)
		}
	})
	s.Go(func() { loop.Wait(); log = append(log, "joined") })
	s.After(5*time.Second, loop.Stop)
	drain(s)
	if want := []string{"unwound", "joined"}; !slices.Equal(log, want) {
		t.Errorf("log = %v, want %v", log, want)
	}
}

func TestCloseStopsTasksThatNeverRan(t *testing.T) {
	s := New(0)
	task := s.Go(func() { t.Error("the task ran") })
	s.Close()
	if !task.Done() {
		t.Error("the task is not done")
	}
}
