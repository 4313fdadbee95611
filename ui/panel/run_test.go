package panel_test

import (
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/lab"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/ui/panel"
	"github.com/slotlab/slotlab/ui/stage"
	"github.com/slotlab/slotlab/ui/why"
)

// run is a real world, with the record of its events.
type run struct {
	*lab.World
	t        *testing.T
	events   why.Events
	director stage.Director
}

func play(t *testing.T, lines ...string) *run {
	r := &run{World: lab.New(1), t: t}
	t.Cleanup(r.Close)
	r.Tracer().Heartbeats = true
	r.Tracer().Sink = func(e *trace.Event) {
		r.events = append(r.events, e)
		r.director.Feed(e)
	}
	return r.enter(lines...)
}

func (r *run) enter(lines ...string) *run {
	for _, line := range lines {
		if err := r.Enter(scenario.Input{Terminal: "term1", Line: line}); err != nil {
			r.t.Fatal(err)
		}
		r.Finish()
	}
	return r
}

// last returns the latest event of a kind, for a reason if one is given.
func (r *run) last(kind trace.Kind, reason trace.Reason) *trace.Event {
	r.t.Helper()
	found := r.events.Latest(1, func(e *trace.Event) bool { return e.Kind == kind && (reason == "" || e.Reason == reason) })
	if len(found) == 0 {
		r.t.Fatalf("no %s %s happened", kind, reason)
	}
	return found[0]
}

func (r *run) context() panel.Context {
	return panel.Context{World: r.View(), Inspector: r.World, Events: r.events}
}

func (r *run) about(e *trace.Event) panel.Context {
	c := r.context()
	c.Event = e.ID
	return c
}

// inOrder demands that text has these parts, one after another.
func inOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, text)
		}
	}
}
