package sim

import (
	"bytes"
	"io"
	"net/netip"
	"time"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/rng"
	"github.com/slotlab/slotlab/core/trace"
)

// The network is a quiet data centre's.
const (
	latency             = 100 * time.Microsecond
	jitterMicroseconds  = 64
	bytesPerMicrosecond = 125 // 1 Gbit/s
	// window is what the two sides' socket buffers hold before a sender sees its data queue up.
	window = 1 << 20
	// noRouteAfter and connectTimeout are how long Linux tries.
	noRouteAfter   = 3 * time.Second
	connectTimeout = 127 * time.Second
)

// end is one side of a connection, with the packets on their way to it. Only the first of them is
// ever scheduled, which keeps them in order whatever happens to the path. A cluster of 1,000 nodes
// has two million ends, so every field counts.
type end[T host.Payload] struct {
	actor   *Actor
	process *Process // nil for a client
	peer    *end[T]
	handler host.Handler[T]
	// last is the newest packet of a ring, so last.next is the oldest.
	last     *packet[T]
	inFlight int32
	// index is the end's place in its process's list.
	index       int32
	port        uint16
	closed      bool
	replication bool
}

type packet[T host.Payload] struct {
	kind  packetKind
	size  int32
	at    clock.Time
	cause trace.ID
	data  T
	err   error
	next  *packet[T]
}

type packetKind uint8

const (
	syn packetKind = iota
	accept
	opened
	data
	drained
	fin
)

// dial starts a connection. The far end exists from the start, so data can queue behind the SYN.
func dial[T host.Payload](from *Actor, owner *Process, addr string, h host.Handler[T]) *end[T] {
	s := from.sim
	e := &end[T]{actor: from, port: from.nextPort(), handler: h}
	owner.adopt(e)
	if s.Dialled != nil {
		s.Dialled(addr)
	}
	target, l, err := s.route(from, addr)
	far := &end[T]{actor: from, port: target.Port(), peer: e, closed: true}
	e.peer = far
	switch {
	case err == client.ErrNoRoute:
		e.enqueue(&packet[T]{kind: fin, err: err}, noRouteAfter)
	case err != nil:
		e.enqueue(&packet[T]{kind: fin, err: err}, latency)
	case l.process == nil:
		e.enqueue(&packet[T]{kind: fin, err: client.ErrRefused}, 2*latency)
	default:
		far.actor, far.closed = l.process.actor, false
		e.transmit(&packet[T]{kind: syn})
	}
	return e
}

// Send implements host.Conn.
func (e *end[T]) Send(payload T) {
	if !e.closed && !e.peer.closed && !e.overflows(payload) {
		payload, size := carry(payload, e.actor.sim.Wire)
		e.transmit(&packet[T]{kind: data, data: payload, size: int32(size)})
	}
}

// Queued implements host.Conn.
func (e *end[T]) Queued() int { return max(0, int(e.peer.inFlight)-window) }

// Close implements host.Conn.
func (e *end[T]) Close() {
	if e.closed {
		return
	}
	if e.peer.connecting() {
		e.peer.shut()
	} else if !e.peer.closed {
		e.transmit(&packet[T]{kind: fin, err: io.EOF})
	}
	e.shut()
}

// Abort implements host.Conn. What is stuck behind a fault or a full window is lost with it: only the
// sender could have sent that again.
func (e *end[T]) Abort() {
	_, blocked := e.actor.sim.obstacle(e.actor, e.peer.actor)
	if far := e.peer; !e.closed && far.last != nil && !far.connecting() && (blocked || e.Queued() > 0) {
		first := far.last.next
		*first = packet[T]{kind: fin, err: client.ErrReset, at: first.at, cause: e.actor.sim.Tracer.Cause, next: first}
		far.last = first
		far.hold(-far.inFlight)
		e.shut()
	}
	e.Close()
}

// Local implements host.Conn.
func (e *end[T]) Local() netip.AddrPort { return netip.AddrPortFrom(e.actor.IP, e.port) }

// Remote implements host.Conn.
func (e *end[T]) Remote() netip.AddrPort { return e.peer.Local() }

// PeerName implements host.Conn.
func (e *end[T]) PeerName() string { return e.peer.actor.Name }

func (e *end[T]) connecting() bool { return e.last != nil && e.last.next.kind == syn }

func (e *end[T]) shut() {
	e.process.disown(e.index)
	e.hold(-e.inFlight)
	e.closed, e.handler, e.process, e.last = true, nil, nil, nil
}

func (e *end[T]) transmit(p *packet[T]) {
	s, from, to := e.actor.sim, e.actor, e.peer.actor
	// Jitter is a hash, not a draw, so traffic on one link never changes the timing of another.
	jitter := rng.Mix(from.salt^to.salt<<1^uint64(s.Now())) % jitterMicroseconds
	travel := latency + time.Duration(jitter)*time.Microsecond + s.delay(from, to, e.replication || e.peer.replication)
	e.peer.enqueue(p, travel+max(0, from.busyUntil.Sub(s.Now())))
}

func (e *end[T]) enqueue(p *packet[T], travel time.Duration) {
	s := e.actor.sim
	p.at, p.cause = s.Now().Add(travel), s.Tracer.Cause
	if e.last != nil {
		p.at = max(p.at, e.last.at)
	}
	p.at += clock.Time(p.size / bytesPerMicrosecond)
	e.hold(p.size)
	if e.last == nil {
		p.next = p
		s.At(p.at, e)
	} else {
		p.next, e.last.next = e.last.next, p
	}
	e.last = p
}

// carry returns the copy of a payload that travels, and its size on the wire.
func carry[T host.Payload](payload T, wire bool) (T, int) {
	switch p := any(&payload).(type) {
	case *[]byte:
		*p = bytes.Clone(*p)
		return payload, len(*p)
	case **bus.Message:
		if wire {
			*p = throughCodec(*p)
		}
		return payload, bus.Size(*p)
	}
	panic("unreachable")
}

func throughCodec(m *bus.Message) *bus.Message {
	decoded, _, err := bus.Decode(bus.Append(nil, m))
	if err != nil {
		panic("sim: a node sent a message that does not decode: " + err.Error())
	}
	return decoded
}
