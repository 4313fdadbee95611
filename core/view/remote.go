package view

import (
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
)

const (
	// TokenHeader is the HTTP header in which a Poll brings the secret of the page's URL.
	TokenHeader = "X-Slotlab-Token"
	// MaxQueries bounds the queries of one Poll.
	MaxQueries = 64
)

// Poll is what a page sends to a cluster that runs elsewhere, and Frame what it gets back.
type Poll struct {
	// After is the last event that the page has.
	After   trace.ID
	Typed   []Typed `json:",omitempty"`
	Queries []Query `json:",omitempty"`
}

// Typed is a line, or Ctrl-C, for a terminal.
type Typed struct {
	Terminal, Line string
	Interrupt      bool `json:",omitempty"`
}

// Frame is the state of the cluster, and what has happened since the Poll's event.
type Frame struct {
	World  *World
	Events []*trace.Event
	// Answers go with the Poll's queries.
	Answers []Answer
	// Verbs is the syntax of each verb that lab has there.
	Verbs []string
}

// Query is a call of an Inspector's method, with its arguments.
type Query struct {
	Method string
	Name   string     `json:",omitempty"`
	Slots  slot.Range `json:",omitzero"`
	Fate   Fate       `json:",omitempty"`
	Limit  int        `json:",omitempty"`
}

// Answer holds the result of a Query in the field that is named after its method.
type Answer struct {
	Table  []Peer    `json:",omitempty"`
	Config []Setting `json:",omitempty"`
	Log    []string  `json:",omitempty"`
	Keys   []Key     `json:",omitempty"`
	Heat   []Heat    `json:",omitempty"`
	Writes []Write   `json:",omitempty"`
}
