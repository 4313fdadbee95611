package goal_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/lab"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/lessons/goal"
)

func played(t testing.TB) *goal.State {
	world, state := lab.New(1), new(goal.State)
	t.Cleanup(world.Close)
	world.Tracer().Sink = func(e *trace.Event) { state.Events = append(state.Events, e) }
	_, err := world.Play(scenario.OfLines([]string{
		"lab up; lab start 7006; lab crash 7004",
		"redis-cli -c -p 7000 SET foo old; redis-cli -p 7002 GET foo; redis-cli -p 7002 MSET foo new '{foo}b' 2",
		"redis-cli -p 7000 CONFIG SET appendonly yes",
		"redis-cli -p 7000 CLUSTER SETSLOT 1 MIGRATING $(lab id 7001)",
		"lab app start web --writes 0 --tag bar; sleep 4",
	}))
	if err != nil {
		t.Fatal(err)
	}
	state.World, state.Inspector = world.View(), world
	return state
}

// Each line is a condition and, after =>, what is missing.
const verdicts = `master 7000
master 7003 => not-master, at 127.0.0.1:7003
master 7004 => not-running, at 7004
replica 7003 of 127.0.0.1:7000
replica 7003 of 7001 => other-master, at 127.0.0.1:7003, have 127.0.0.1:7000, want 7001
replica 7000 => not-replica, at 127.0.0.1:7000
owner 12182 7002
owner 0 7002 => other-owner, 0, have 127.0.0.1:7000, want 7002
key foo = n*
key foo = secret => other-value, foo, have new
key bar => no-key, bar, at 127.0.0.1:7000
config 7000 appendonly yes
config all appendonly yes => other-setting, appendonly, at 127.0.0.1:7001, want yes
healthy => count-open, have 1, want = 0
nodes = 5
known 7000 = 6
masters >= 4 => count-masters, have 3, want ≥ 4
replicas = 2
unprotected = 1
slots 7001 = 5462
imbalance <= 0 => count-imbalance, have 1, want ≤ 0
keys = 2
keys 7005 = 2
lost = 0
faults = 0
served web = 10
errors = 0
redirects web = 0
load 7000 = 10
load 7001 = 0
reply "set foo *" from=7000 reason=moved
reply "set foo *" from=7000 => other-reply, SET foo old, at 127.0.0.1:7002, have OK
reply mset* keys=2 key={foo}* to=term1
reply set* times=2 => too-few, have 1, want 2
reply del* => not-yet
event crashed about=7004
no event crashed => forbidden, at lab
no reply del*
reply "get foo" then reply mset*
reply mset* then reply "get foo" => not-yet
key bar or key foo
key bar or master 7003 => no-key, bar, at 127.0.0.1:7000`

func TestVerdicts(t *testing.T) {
	state := played(t)
	for line := range strings.SplitSeq(verdicts, "\n") {
		text, want, _ := strings.Cut(line, " => ")
		condition, err := goal.Parse(text)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		if missing := condition(state); missing == nil && want != "" || missing != nil && missing.String() != want {
			t.Errorf("%s: got %v", line, missing)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, text := range []string{"", "or", "healthy or", "master", "owner 16384 7000", "key a b", "lost 7000 = 0", "keys = many",
		"reply", "reply * colour=red", "reply * times=0", "event by=7000", "no healthy", "healthy then healthy", `key "a`,
		strings.Repeat("healthy or ", goal.MaxWords) + "healthy"} {
		if _, err := goal.Parse(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}

func FuzzCondition(f *testing.F) {
	for line := range strings.SplitSeq(verdicts, "\n") {
		text, _, _ := strings.Cut(line, " => ")
		f.Add(text)
	}
	state := played(f)
	f.Fuzz(func(t *testing.T, text string) {
		if condition, err := goal.Parse(text); err == nil {
			if missing := condition(state); missing != nil && !slices.Contains(goal.Kinds(), missing.Kind) {
				t.Errorf("%v has no listed kind", missing)
			}
		}
	})
}
