package study

import (
	"reflect"
	"testing"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/core/trace"
)

// frozenWork is format 1, which browsers and links hold. Every later release must read it.
const frozenWork = "@ seed 7\n@ title moved/challenge\n@ playhead 2.5\n@ view hints 1 solution false looked true\n@ 1.25\n$ lab heal\n"

func TestWorkKeepsItsFormat(t *testing.T) {
	want := Work{Lesson: "moved", Step: "challenge", Seed: 7, Help: Help{Hints: 1, Looked: true}, Took: 2500 * time.Millisecond,
		Inputs: []scenario.Input{{At: clock.Start.Add(1250 * time.Millisecond), Terminal: "term1", Prompt: "$ ", Line: "lab heal"}}}
	if got, err := ParseWork(frozenWork); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if got, err := ParseWork(Work{Lesson: "a", Step: "b"}.Text()); err != nil || got.Name() != "a/b" {
		t.Errorf("a step that took no time: %+v, %v", got, err)
	}
}

func TestALongStepKeepsItsRareEvents(t *testing.T) {
	l := lens{begun: true}
	rare := &trace.Event{Kind: trace.Reply, Actor: "a", Peer: "app1", Reason: trace.CrossSlot}
	for i := range 100_000 {
		if l.Admit(&trace.Event{At: clock.Start.Add(time.Duration(i) * 10 * time.Millisecond), Kind: trace.Reply, Actor: "a", Peer: "app1"}); i == 5000 {
			l.Admit(rare)
		}
	}
	if len(l.events) > 2*thinAbove || l.events[alike] != rare {
		t.Errorf("%d events are kept, and after the first few comes %+v", len(l.events), l.events[alike])
	}
}

func FuzzHandIn(f *testing.F) {
	f.Add("Ada\x00moved\x00\x00" + frozenWork)
	f.Add("\x00\x00# T\x00$ untimed")
	f.Fuzz(func(t *testing.T, text string) {
		packed, _ := scenario.Pack(text)
		h, err := UnpackHandIn(packed)
		if err != nil {
			return
		}
		packed, _ = h.Pack()
		if again, err := UnpackHandIn(packed); err != nil || len(again.Works) != len(h.Works) {
			t.Errorf("%+v came back as %+v, %v", h, again, err)
		}
	})
}
