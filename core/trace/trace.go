// Package trace records what happened and why. Every arrow, caption and explanation on the screen
// comes from one of its events. Tracing never changes a run.
package trace

import (
	"time"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/slot"
)

// ID numbers the events of a run from 1. Zero is no event.
type ID uint64

// Kind says what happened. The comment on each kind names the fields that it fills.
type Kind string

// Reason says why a decision came out as it did. The value that steers the code is the value traced,
// so an explanation cannot disagree with behaviour. The sentences are the UI's.
type Reason string

// Event is one thing that happened. Actors are named as in package view: a node by the host:port that
// it listens on, a terminal or an app by its name.
type Event struct {
	ID    ID
	Cause ID
	At    clock.Time
	Kind  Kind

	// Actor did or decided it, Peer is the other party, and Subject the node that it was about.
	Actor   string
	Peer    string `json:",omitempty"`
	Subject string `json:",omitempty"`
	Reason  Reason `json:",omitempty"`
	// App says that the actor or the peer is a background client, whose traffic is shown in bulk.
	App bool `json:",omitempty"`

	Text     string        `json:",omitempty"`
	Names    []string      `json:",omitempty"`
	Slots    []slot.Range  `json:",omitempty"`
	Epoch    uint64        `json:",omitempty"`
	Count    int           `json:",omitempty"`
	Needed   int           `json:",omitempty"`
	Duration time.Duration `json:",omitempty"`
	// Position is a place in a replication stream.
	Position Position `json:",omitzero"`

	Command *Command     `json:",omitempty"`
	Message *bus.Message `json:",omitempty"`
}

// Position is a place in one history of writes: a replication ID and an offset in it.
type Position struct {
	History string
	Offset  int64
}

// Tracer numbers events, links each to its cause and hands it to the sink.
type Tracer struct {
	Now func() clock.Time
	// Sink may keep the event. While it is nil, tracing is off.
	Sink func(*Event)
	// Observe sees each event before the sink does, and may add what only the host can know.
	Observe func(*Event)
	// Working, if set, is told how many steps of work are being done: see host.Limits. The world can be
	// looked at meanwhile, so a page can take its time to return, and draw a frame.
	Working func(steps int)
	// Heartbeats also traces each PING and PONG, which outnumber everything else.
	Heartbeats bool
	// HeartbeatGap makes those a sample: after one, the others of this span are left out.
	HeartbeatGap time.Duration
	// Cause is the event that the work now under way follows from. Hosts carry it along with
	// whatever they deliver; code that acts later on an earlier event remembers that event's ID.
	Cause ID

	last          ID
	nextHeartbeat clock.Time
}

// Source emits the events of one actor. The zero Source is off.
type Source struct {
	Tracer *Tracer
	Actor  string
}

// On reports whether events are wanted. Check it before doing work to build one on a hot path.
func (s Source) On() bool { return s.Tracer != nil && s.Tracer.Sink != nil }

// SampleHeartbeat reports whether the PING or PONG that is being sent is wanted.
func (s Source) SampleHeartbeat() bool {
	t := s.Tracer
	if !s.On() || !t.Heartbeats {
		return false
	}
	now := t.Now()
	if now < t.nextHeartbeat {
		return false
	}
	t.nextHeartbeat = now.Add(t.HeartbeatGap)
	return true
}

// Emit records e. It fills in the ID and time, and the actor and cause unless e has its own.
func (s Source) Emit(e Event) ID {
	if !s.On() {
		return 0
	}
	t, kept := s.Tracer, e // copied here, so that e stays off the heap while tracing is off
	t.last++
	kept.ID, kept.At = t.last, t.Now()
	if kept.Actor == "" {
		kept.Actor = s.Actor
	}
	if kept.Cause == 0 {
		kept.Cause = t.Cause
	}
	if t.Observe != nil {
		t.Observe(&kept)
	}
	t.Sink(&kept)
	return kept.ID
}

// Lead emits e and makes it the cause of what follows in this step, sends included.
func (s Source) Lead(e Event) ID {
	id := s.Emit(e)
	s.Follow(id)
	return id
}

// Cause returns the current cause, for Follow to take up later.
func (s Source) Cause() ID {
	if s.Tracer == nil {
		return 0
	}
	return s.Tracer.Cause
}

// Follow makes id the cause of what follows in this step.
func (s Source) Follow(id ID) {
	if s.Tracer != nil {
		s.Tracer.Cause = id
	}
}
