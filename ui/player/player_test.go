package player_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/ui/browser"
	"github.com/slotlab/slotlab/ui/player"
	"github.com/slotlab/slotlab/wasm/engine"
)

const frame = 16 * time.Millisecond

type rig struct {
	*testing.T
	*player.Player
}

func newRig(t *testing.T, start player.Start) rig {
	r := rig{t, player.New(start, browser.NewFake("").Now)}
	t.Cleanup(func() { r.Engine().Close() })
	r.Play()
	return r
}

// enter types lines and plays until the last is answered.
func (r rig) enter(terminal, lines string) {
	r.Helper()
	r.Enter(player.Lines(terminal, lines, false)...)
	r.until(func() bool { return r.Idle(terminal) })
}

func (r rig) until(holds func() bool) {
	r.Helper()
	for frames := 0; frames == 0 || !holds(); frames++ {
		if r.Advance(frame); frames > 50_000 {
			r.Fatalf("stuck at\n%s%s", r.transcript(), r.Failure())
		}
	}
}

func (r rig) settle() { r.until(func() bool { return !r.Seeking() }) }

func (r rig) transcript() string {
	var text strings.Builder
	for _, s := range r.Screens() {
		for _, l := range s.Lines {
			text.WriteString(l.Prompt + l.Text + "\n")
		}
	}
	return text.String()
}

func (r rig) failover() {
	r.enter("term1", "lab up --node-timeout 1000\nredis-cli -c -p 7000\nSET foo bar\nlab crash 7002\nlab wait master 7005\nCONNECT 127.0.0.1 7000\nGET foo")
}

func TestSeekingShowsWhatWasPlayed(t *testing.T) {
	r := newRig(t, engine.Start)
	r.enter("term1", "lab up --node-timeout 1000\nredis-cli -c -p 7000")
	r.Enter(player.Lines("term1", "SET foo bar\nlab crash 7002\nlab wait master 7005", true)...)
	type picture struct {
		at                  clock.Time
		transcript, caption string
		nodes               string
	}
	look := func() picture {
		return picture{r.Now(), r.transcript(), r.Scene().Caption(nil), fmt.Sprint(r.Engine().Table("127.0.0.1:7000"))}
	}
	var played []picture
	r.until(func() bool {
		if n := len(played); n > 0 && played[n-1].at == r.Now() {
			played = played[:n-1]
		}
		played = append(played, look())
		return r.Idle("term1")
	})
	for i := len(played) - 2; i >= 0; i -= 7 {
		if slices.ContainsFunc(r.Player.Run().Inputs, func(in scenario.Input) bool { return in.At == played[i].at }) {
			continue // the next frame added to that instant
		}
		r.Seek(played[i].at)
		r.settle()
		if got := look(); got != played[i] {
			t.Fatalf("seeking shows\n%v\nplaying showed\n%v", got, played[i])
		}
	}
}

func TestTheRecordingStandsInDuringAReplay(t *testing.T) {
	r := newRig(t, engine.Start)
	r.failover()
	at := r.Player.Run().Inputs[4].At.Add(time.Second / 2)
	r.Seek(at)
	early, recorded := r.transcript(), r.View()
	r.settle()
	if early != r.transcript() || strings.Contains(early, "GET foo") || recorded.Node("127.0.0.1:7002").Process != "down" || r.View().Now != at {
		t.Errorf("before the replay:\n%s\nafter it, at %d:\n%s", early, r.View().Now-at, r.transcript())
	}
}

func TestActingInThePastAndUndo(t *testing.T) {
	r := newRig(t, engine.Start)
	r.failover()
	first, transcript := r.Player.Run(), r.transcript()
	r.Seek(first.Inputs[3].At.Add(100 * time.Millisecond))
	r.enter("click1", "lab start 7002\nsleep 5")
	if r.View().Node("127.0.0.1:7005").Master == "" || strings.Contains(r.transcript(), "GET foo") {
		t.Fatalf("the old future happened:\n%s", r.transcript())
	}
	r.Undo()
	r.settle()
	if !reflect.DeepEqual(r.Player.Run(), first) || r.transcript() != transcript || r.CanUndo() {
		t.Errorf("after undo:\n%s", r.transcript())
	}
}

func TestRewindingKeepsWaitingLinesForThePresent(t *testing.T) {
	r := newRig(t, engine.Start)
	r.Enter(player.Lines("term1", "sleep 2\necho last", false)...)
	r.until(func() bool { return r.Now() > clock.Start.Add(time.Second) })
	r.Seek(clock.Start.Add(time.Second / 2))
	r.Play()
	r.until(func() bool { return strings.HasSuffix(r.transcript(), "\nlast\n") })
	if r.CanUndo() {
		t.Error("the waiting line took another path")
	}
}

func TestSteppingVisitsEveryBeat(t *testing.T) {
	r := newRig(t, engine.Start)
	r.enter("term1", "lab up --node-timeout 1000\nlab crash 7002")
	r.Pause()
	var forward []trace.ID
	for r.Stepped() == nil || r.Stepped().Kind != trace.Promoted {
		r.Next()
		r.settle()
		forward = append(forward, r.Stepped().ID)
	}
	for i := len(forward) - 2; i >= 0; i-- {
		r.Previous()
		r.settle()
		if r.Stepped().ID != forward[i] || r.Now() != r.Stepped().At {
			t.Fatalf("stepped back to %+v, want event %d", r.Stepped(), forward[i])
		}
	}
}

func TestAPausedPlayerAnswersAndRests(t *testing.T) {
	r := newRig(t, engine.Start)
	r.Pause()
	r.enter("term1", "lab up\nredis-cli -c -p 7000 SET foo bar")
	if now := r.Now(); !strings.HasSuffix(r.transcript(), "OK\n") || r.Advance(frame) || r.Now() != now {
		t.Errorf("playing: %v\n%s", r.Playing(), r.transcript())
	}
}

func TestInterruptDropsWaitingLines(t *testing.T) {
	r := newRig(t, engine.Start)
	r.Enter(player.Lines("term1", "sleep 1000\necho dropped", false)...)
	r.Advance(frame)
	r.Enter(player.Entry{Terminal: "term1", Interrupt: true})
	r.enter("term1", "echo kept")
	if got, want := r.transcript(), "$ sleep 1000\n^C\n$ echo kept\nkept\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestHistoryIsBounded(t *testing.T) {
	r := newRig(t, engine.Start)
	r.Speed = 10_000
	r.enter("term1", "lab up\nseq 10000\nlab crash 7002\nsleep 2000")
	if lines := len(r.Screens()[0].Lines); lines < player.Scrollback || lines > 2*player.Scrollback {
		t.Errorf("%d lines are kept", lines)
	}
	events := r.Events()
	if len(events) > 15_000 || events[len(events)-1].ID < 30_000 {
		t.Errorf("%d of %d events are kept", len(events), events[len(events)-1].ID)
	}
	for _, e := range events {
		if e.Kind == trace.Promoted {
			for e.Cause != 0 && events.Find(e.Cause) != nil {
				e = events.Find(e.Cause)
			}
			if e.Text == "lab crash 7002" {
				return
			}
		}
	}
	t.Error("the promotion no longer leads back to the crash")
}

type faulty struct{ player.Engine }

func (f faulty) Input(terminal, line string) {
	if line == "boom" {
		panic("impossible state")
	}
	f.Engine.Input(terminal, line)
}

func TestAPanicKeepsTheScript(t *testing.T) {
	r := newRig(t, func(seed uint64, sink func(*trace.Event)) player.Engine { return faulty{engine.Start(seed, sink)} })
	r.enter("term1", "sleep 1")
	r.enter("term1", "boom")
	if r.Failure() != "impossible state" || len(r.Player.Run().Inputs) != 2 || r.Advance(frame) {
		t.Fatalf("failure %q, script %+v", r.Failure(), r.Player.Run())
	}
	r.Seek(r.Now() - 1)
	r.enter("term1", "echo alive")
	if !strings.HasSuffix(r.transcript(), "\nalive\n") || r.Failure() != "" {
		t.Errorf("after rewinding:\n%s", r.transcript())
	}
}

func TestAFrameCanEndInsideASlowCommand(t *testing.T) {
	const slow = `redis-cli -p 7000 EVAL "for i = 1, 400000 do pcall(math.abs, i) end return redis.call('INCR', 'n')" 0`
	wall := &browser.Clock{Tick: time.Millisecond}
	r := rig{t, player.New(engine.Start, wall.Now)}
	t.Cleanup(func() { r.Engine().Close() })
	r.Speed = 1
	r.enter("term1", "lab up --masters 1")
	r.Play()
	before := r.Now()
	count := func(kind trace.Kind) int {
		return len(slices.DeleteFunc(slices.Clone(r.Events()), func(e *trace.Event) bool {
			return e.Kind != kind || !strings.EqualFold(e.Command.Args[0], "EVAL")
		}))
	}
	r.Enter(player.Lines("term1", slow, false)...)
	r.until(func() bool { return count(trace.Request) == 1 })
	for range 10 {
		r.Advance(frame)
	}
	if count(trace.Reply) != 0 {
		t.Fatal("the script ran within a few frames")
	}

	// Going back leaves the script half run, which must not show.
	r.Seek(before)
	r.settle()
	r.Play()
	r.until(func() bool { return strings.Contains(r.transcript(), "(integer)") || r.Failure() != "" })
	if got := r.transcript(); !strings.HasSuffix(got, " 0\n(integer) 1\n") || count(trace.Reply) != 1 {
		t.Errorf("got %s%s", got, r.Failure())
	}
}

func TestAPauseShowsThePresent(t *testing.T) {
	r := newRig(t, engine.Start)
	r.enter("term1", "lab up --masters 20; lab app start")
	r.Speed = 100
	r.until(func() bool { return r.View().Now < r.Now() })
	r.Pause()
	if r.Advance(frame); r.View().Now != r.Now() {
		t.Errorf("the view is of %v at %v", r.View().Now, r.Now())
	}
}
