// Package swarm tests the engine by simulation. A seed draws a cluster, its load and its faults as
// ordinary terminal lines; then everything is healed, and the cluster must recover. The checkers of
// package check watch from outside all the while.
package swarm

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/slotlab/slotlab/core/check"
	"github.com/slotlab/slotlab/core/lab"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

// The terminals: for what returns at once, for the cluster manager, and for bursts of writes.
const (
	hand    = scenario.DefaultTerminal
	manager = "term2"
	bursts  = "term3"
)

const (
	// patience is how long a healed cluster may take. Forgetting a node bans it for a minute.
	patience = 90 * time.Second
	// A cluster counts as settled when it has been so at every poll for calmFor.
	poll    = 200 * time.Millisecond
	calmFor = time.Second
)

// Outcome is how a trial went.
type Outcome struct {
	// Story is the inputs up to the healing, and Run is all of them.
	Story, Run scenario.Run
	Violation  *check.Violation
	// Quirks are the faults of Redis Cluster that showed, each once.
	Quirks []check.Quirk
	// Events counts what happened, to show that the trials reach what they are meant to.
	Events map[trace.Kind]int
	Ledger view.Ledger
}

// trial is one world under watch.
type trial struct {
	*lab.World
	Outcome
	safety *check.Safety
	losses check.Losses
	// stirred says that the epochs may have changed in this step.
	stirred bool
	// ambush ends a wait early, at the first event of its kind, which is kept in sprung.
	ambush trace.Kind
	sprung *trace.Event
	// printed is the output of the latest line that was typed.
	printed string
}

// Try draws the seed's story and plays it.
func Try(seed uint64) Outcome { return play(seed, func(t *trial) { newAuthor(t, seed).write() }) }

// Replay plays a story again.
func Replay(story scenario.Run) Outcome {
	return play(story.Seed, func(t *trial) {
		for _, in := range story.Inputs {
			t.wait(in.At.Sub(t.Now()))
			t.give(in)
		}
		t.wait(story.Playhead.Sub(t.Now()))
	})
}

func play(seed uint64, tell func(*trial)) Outcome {
	t := &trial{World: lab.New(seed), safety: check.NewSafety(), Outcome: Outcome{Events: map[trace.Kind]int{}}}
	defer t.Close()
	t.Tracer().Sink = t.observe
	t.attempt(func() { tell(t) })
	t.Story = t.soFar()
	t.attempt(t.heal)
	t.attempt(t.judge)
	t.Outcome.Run = t.soFar()
	slices.Sort(t.Quirks)
	t.Quirks = slices.Compact(t.Quirks)
	return t.Outcome
}

func (t *trial) soFar() scenario.Run {
	if t.Violation == nil {
		t.RunUntil(t.Now()) // a playhead stands at the end of its microsecond
	}
	run := t.World.Run()
	run.Playhead, run.Digest = t.Now(), t.Digest()
	return run
}

// attempt runs a phase until the first violation.
func (t *trial) attempt(phase func()) {
	defer func() {
		if r := recover(); r != nil && t.Violation == nil {
			t.Violation = check.NoPanic.Broken("%v\n%s", r, debug.Stack())
		}
	}()
	if t.Violation == nil {
		phase()
	}
}

func (t *trial) demand(v *check.Violation) {
	if t.Violation = cmp.Or(t.Violation, v); t.Violation != nil {
		panic(t.Violation)
	}
}

func (t *trial) observe(e *trace.Event) {
	t.Events[e.Kind]++
	t.losses.Observe(e)
	t.Violation = cmp.Or(t.Violation, t.safety.Observe(e))
	switch e.Kind {
	case trace.Started, trace.Crashed, trace.VoteGranted, trace.Promoted, trace.EpochRaised:
		t.stirred = true
	case trace.Output:
		t.printed += e.Text
	}
	if e.Kind == t.ambush && t.sprung == nil {
		t.sprung = e
	}
}

// wait lets time pass, until an ambush springs.
func (t *trial) wait(d time.Duration) {
	for end := t.Now().Add(d); t.sprung == nil && t.Step(end); t.demand(nil) {
		if t.stirred {
			t.stirred = false
			t.demand(t.safety.CheckEpochs(t.View()))
		}
	}
}

// await waits for a terminal's prompt, and reports whether that came in time.
func (t *trial) await(terminal string, limit time.Duration) bool {
	const glance = 5 * time.Millisecond
	for end := t.Now().Add(limit); t.Now() < end; {
		if t.wait(glance); t.Reading(terminal) {
			return true
		}
	}
	return false
}

func (t *trial) give(in scenario.Input) {
	t.demand(t.safety.CheckData(t))
	t.printed = ""
	if strings.HasPrefix(in.Line, "lab up") {
		t.losses.Durability = durability(in.Line)
	}
	t.Apply(in)
}

func durability(up string) check.Durability {
	switch {
	case strings.Contains(up, "appendfsync=always"):
		return check.SurvivesPowerLoss
	case strings.Contains(up, "appendonly=yes"):
		return check.SurvivesCrash
	}
	return check.InMemory
}

func (t *trial) enter(terminal, format string, args ...any) {
	t.give(scenario.Input{Terminal: terminal, Line: fmt.Sprintf(format, args...)})
}

// do types a line and waits for it to end.
func (t *trial) do(format string, args ...any) {
	t.enter(hand, format, args...)
	t.await(hand, patience)
}

// heal ends every fault, and then the load.
func (t *trial) heal() {
	t.do("lab heal")
	t.revive()
	if !t.await(manager, 10*time.Second) { // like Redis's, it waits for ever for nodes that will never agree
		t.give(scenario.Input{Terminal: manager, Interrupt: true})
	}
	t.wait(calmFor / 2)
	t.do("lab app stop")
}

func (t *trial) revive() {
	for _, n := range t.View().Nodes {
		switch n.Process {
		case view.Down:
			t.do("lab start %s", n.Name)
		case view.Paused:
			t.do("lab resume %s", n.Name)
		}
	}
}

// settle waits for the cluster to be whole, and says what is wrong if it is not.
func (t *trial) settle() (v *check.Violation) {
	calmSince := t.Now()
	for end := t.Now().Add(patience); t.Now().Sub(calmSince) < calmFor && (v == nil || t.Now() < end); {
		t.wait(poll)
		if v = check.Unsettled(t.View()); v != nil {
			t.revive() // a SHUTDOWN may have been waiting for replicas
			calmSince = t.Now()
		}
	}
	return v
}

func (t *trial) judge() {
	if v := t.settle(); v != nil && !t.losses.Faulty() {
		t.demand(v)
	}
	quirks, v := check.Excuse(t)
	t.demand(v)
	if t.Quirks = quirks; len(quirks) == 0 && t.View().Owner(0) != nil { // every node may have been wiped
		t.probe()
	}
	t.demand(t.safety.CheckData(t))
	t.demand(t.safety.CheckEpochs(t.View()))
	quirks, v = t.losses.Audit(t, appPrefix)
	t.demand(v)
	t.Quirks, t.Ledger = append(t.Quirks, quirks...), t.View().Ledger
}

// probe writes to every shard through a client, and sees the writes reach the replicas. A master
// may hold writes back for ten seconds, for a manual failover that came to nothing.
func (t *trial) probe() {
	if t.do("lab fill 20 --prefix probe: --timeout 11s --node %s", t.View().Owner(0).Name); t.printed != "" {
		t.demand(check.Progress.Broken("%s", t.printed))
	}
	t.demand(t.settle())
}
