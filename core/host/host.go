// Package host is the contract between a node and whatever runs it: the simulator or the TCP server.
//
// A host drives a node in steps, never two at once. A step is Begin, any number of inputs (Accept,
// AcceptBus, Tick, or a Handler's methods), then Settle. The node acts on the world only through
// Host, and the host carries the calls out in order, so what was saved first is on disk before what
// is sent next. A host never calls back into the node from within one of the node's calls.
package host

import (
	"math/rand/v2"
	"net/netip"
	"time"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/trace"
)

// Machine is a node as its host sees it.
type Machine interface {
	// Begin opens a step at this time.
	Begin(now clock.Time)
	// Accept and AcceptBus announce an incoming connection, which is already open.
	Accept(c Conn[[]byte]) Handler[[]byte]
	AcceptBus(c Conn[*bus.Message]) Handler[*bus.Message]
	// Tick says that the time that Settle asked for has come.
	Tick()
	// Terminate is SIGTERM. The node calls Host.Exit, unless it could not save.
	Terminate()
	// Settle ends the step: the node saves what must be saved, sends what it has to say, and returns
	// when it next needs a Tick. With background work left, that is now.
	Settle() clock.Time
}

// Host is the world as a node sees it.
type Host interface {
	// Dial and DialBus connect to host:port. The handler later gets Opened or Closed.
	Dial(addr string, h Handler[[]byte]) Conn[[]byte]
	DialBus(to client.Address, h Handler[*bus.Message]) Conn[*bus.Message]
	// OpenBus returns a link of a generated cluster, open as if it had been dialled long ago. It returns
	// nil if the link has to be dialled, as on real hardware.
	OpenBus(to client.Address, h Handler[*bus.Message]) Conn[*bus.Message]

	// Freeze runs job as the step after this one, and holds back every other input until job returns.
	// This is how MIGRATE and DEBUG SLEEP block the whole node, heartbeats included. A stream dialled
	// by one job may be kept for the next.
	Freeze(job func(env client.Env))
	// Spend charges the node for heavy work: a virtual node takes no input, and what it sends does
	// not leave, for that long. On real hardware the work has taken its own time, and Spend does nothing.
	Spend(d time.Duration)

	// Limits do not change. Room is how many bytes of data the node may hold now.
	Limits() Limits
	Room() int

	Disk() Disk
	Rand() *rand.Rand
	// NewNodeID returns the identity for a node that has none, or has just lost it.
	NewNodeID() string
	PID() int
	// Stdout takes the log when no log file is configured.
	Stdout(line string)
	Trace() trace.Source
	// Exit ends the process once this step has settled.
	Exit(status int)
}

// Conn is one end of an ordered, reliable connection that carries bytes or bus messages.
type Conn[T Payload] interface {
	// Send never blocks, and may be called before a dialled connection has opened. Bytes are copied.
	Send(T)
	// Queued returns how many bytes are waiting because the other side does not take them.
	Queued() int
	// Close ends the connection once what is queued has left; Abort ends it at once. After either,
	// the handler hears nothing more.
	Close()
	Abort()
	// Local and Remote are valid once the connection is open.
	Local() netip.AddrPort
	Remote() netip.AddrPort
	// PeerName is the other side's name in the trace: a node's address, a terminal or an app.
	PeerName() string
}

// Handler is told what happens on one connection.
type Handler[T Payload] interface {
	// Opened reports that a dial succeeded.
	Opened()
	// Received hands over data. Bytes are valid only during the call.
	Received(T)
	// Drained reports that Queued has fallen back to zero.
	Drained()
	// Closed reports a failed dial or the end of the connection: io.EOF, or an error of package client.
	Closed(err error)
}

// Payload is what a connection carries.
type Payload interface{ []byte | *bus.Message }
