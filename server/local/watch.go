package local

import (
	"github.com/slotlab/slotlab/core/config"
	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/lab/verb"
	"github.com/slotlab/slotlab/core/node"
	"github.com/slotlab/slotlab/core/trace"
)

// Watcher is told what the nodes do. Watched nodes dial nothing but each other: whoever types in the
// watcher's terminal must not reach further by MIGRATE or MEET.
type Watcher interface {
	// Tracer returns the tracer for one life of a node.
	Tracer() *trace.Tracer
	// Saved says that a node which is about to stop has all its writes in its append-only file.
	Saved(node string)
}

// lab is the actor of the events that are about a node's process.
const lab = "lab"

func (c *Cluster) announceFormed(plan *verb.Plan) {
	if c.watcher != nil {
		formed := trace.Event{Kind: trace.Formed}
		for _, addr := range plan.Addrs {
			formed.Names = append(formed.Names, addr.String())
		}
		trace.Source{Tracer: c.watcher.Tracer(), Actor: lab}.Emit(formed)
	}
}

// watched traces that a node has started, and returns a host that traces its exit.
func (c *Cluster) watched(h host.Host, cfg *config.Config, warm *node.Warm) host.Host {
	if c.watcher == nil {
		return h
	}
	if warm == nil {
		h.Trace().Lead(trace.Event{Kind: trace.Started, Actor: lab, Subject: h.Trace().Actor})
	}
	return watchedHost{h, c.watcher, cfg}
}

type watchedHost struct {
	host.Host
	watcher Watcher
	config  *config.Config
}

func (h watchedHost) Exit(status int) {
	name := h.Trace().Actor
	if h.config.AppendOnly {
		h.watcher.Saved(name)
	}
	h.Trace().Emit(trace.Event{Kind: trace.Exited, Actor: lab, Subject: name})
	h.Host.Exit(status)
}
