package cluster_test

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/slotlab/slotlab/core/lab"
	"github.com/slotlab/slotlab/core/rng"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/core/trace"
)

// run is a world, and the events that it has had.
type run struct {
	*lab.World
	t      testing.TB
	events []*trace.Event
}

func newRun(t testing.TB, seed uint64, lines ...string) *run {
	r := &run{World: lab.New(seed), t: t}
	t.Cleanup(r.Close)
	r.Tracer().Sink = func(e *trace.Event) { r.events = append(r.events, e) }
	r.enter(lines...)
	return r
}

func (r *run) enter(lines ...string) {
	r.t.Helper()
	for _, line := range lines {
		if err := r.Enter(scenario.Input{Terminal: scenario.DefaultTerminal, Line: line}); err != nil {
			r.t.Fatal(err)
		}
	}
	r.Finish()
}

// last returns the latest event of this kind, with this reason if one is given.
func (r *run) last(kind trace.Kind, reason trace.Reason) *trace.Event {
	r.t.Helper()
	for _, e := range slices.Backward(r.events) {
		if e.Kind == kind && (reason == "" || e.Reason == reason) {
			return e
		}
	}
	r.t.Fatalf("there was no event %s %s", kind, reason)
	return nil
}

// chain returns the kinds of an event and its causes.
func (r *run) chain(e *trace.Event) []trace.Kind {
	kinds := []trace.Kind{e.Kind}
	for e.Cause != 0 {
		e = r.events[e.Cause-r.events[0].ID]
		kinds = append(kinds, e.Kind)
	}
	return kinds
}

func TestFailoverTakesAsLongAsInRedis(t *testing.T) {
	const redis = 3640 * time.Millisecond
	var times []time.Duration
	for seed := range uint64(200) {
		r := newRun(t, seed, "lab up --node-timeout 2000")
		r.RunUntil(r.Now().Add(3*time.Second + time.Duration(rng.Mix(seed)%uint64(2*time.Second))))
		r.enter("lab crash 7002", "lab wait master 7005")
		times = append(times, r.last(trace.Promoted, "").At.Sub(r.last(trace.Crashed, "").At))
	}
	slices.Sort(times)
	median := times[len(times)/2]
	t.Logf("crash to promotion: %v, median %v, %v", times[0], median, times[len(times)-1])
	if (median - redis).Abs() > redis*15/100 {
		t.Errorf("the median is %v, and Redis's %v", median, redis)
	}
}

func TestCauses(t *testing.T) {
	const up = "lab up --node-timeout 2000"
	failover := []trace.Kind{
		trace.Promoted, trace.VoteCounted, trace.VoteGranted, trace.ElectionStarted, trace.ElectionScheduled,
		trace.MarkedFailed, trace.Reported, trace.Suspected,
	}
	for _, test := range []struct {
		name   string
		lines  []string
		reason trace.Reason
		// want starts with the event to explain, and may leave steps out.
		want []trace.Kind
	}{
		{"crash", []string{up, "lab crash 7002", "sleep 6"}, trace.FailoverAutomatic, append(failover, trace.Crashed)},
		{"partition", []string{up, "lab partition 7002", "sleep 6"}, trace.FailoverAutomatic, append(failover, trace.Partitioned)},
		{"minority", []string{up, "lab partition 7002", "sleep 6"}, trace.Minority, []trace.Kind{trace.StateFail, trace.Suspected, trace.Partitioned}},
		{"owner failed", []string{up, "lab crash 7002", "sleep 6"}, trace.OwnerFailed, []trace.Kind{trace.StateFail, trace.MarkedFailed, trace.Crashed}},
		{"ok again", []string{up, "lab crash 7002", "sleep 6"}, "", []trace.Kind{trace.StateOK, trace.SlotsAssigned, trace.Promoted}},
		{"old master", []string{up, "lab crash 7002", "sleep 6", "lab start 7002", "sleep 1"}, trace.LostLastSlot, []trace.Kind{trace.BecameReplica, trace.SlotsAssigned, trace.Promoted}},
		{"manual", []string{up, "redis-cli -p 7005 cluster failover", "sleep 1"}, trace.FailoverManual, []trace.Kind{trace.Promoted, trace.ElectionStarted, trace.FailoverRequested, trace.Request}},
		{"manual timeout", []string{up, "lab pause 7002; lab pause 7001", "redis-cli -p 7005 cluster failover", "sleep 6"}, trace.ManualTimedOut, []trace.Kind{trace.FailoverBlocked, trace.FailoverRequested}},
		{"no quorum", []string{up, "lab crash 7002", "lab wait fail 7002", "lab crash 7001", "sleep 6"}, trace.ElectionExpired, []trace.Kind{trace.FailoverBlocked, trace.ElectionStarted, trace.MarkedFailed}},
		{"meet", []string{up, "lab start 7006", "redis-cli -p 7000 cluster meet 127.0.0.1 7006", "sleep 1"}, trace.MeetReceived, []trace.Kind{trace.NodeAdded, trace.Sent, trace.Request}},
		{"migration", []string{up + " --replicas 2", "lab crash 7005; lab crash 7008", "sleep 10"}, trace.ReplicaMigration, []trace.Kind{trace.BecameReplica, trace.MarkedFailed, trace.Crashed}},
	} {
		t.Run(test.name, func(t *testing.T) {
			for seed := range uint64(5) {
				r := newRun(t, seed, test.lines...)
				chain, missing := r.chain(r.last(test.want[0], test.reason)), test.want
				for _, kind := range chain {
					if len(missing) > 0 && kind == missing[0] {
						missing = missing[1:]
					}
				}
				if len(missing) > 0 {
					t.Errorf("seed %d: the chain %v lacks %v", seed, chain, missing)
				}
			}
		})
	}
}

// BenchmarkIdle measures a cluster that only gossips. One iteration is one virtual second.
func BenchmarkIdle(b *testing.B) {
	for _, nodes := range []int{6, 100, 1000} {
		b.Run(fmt.Sprint(nodes), func(b *testing.B) {
			r := newRun(b, 1, fmt.Sprintf("lab up --masters %d --node-timeout 15000", nodes/2), "sleep 8")
			r.events, r.Tracer().Sink = nil, func(*trace.Event) {}
			for b.Loop() {
				r.RunUntil(r.Now().Add(time.Second))
			}
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "virtual-s/s")
			b.ReportMetric(float64(memory.HeapAlloc)/1e6, "live-MB")
			b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
		})
	}
}
