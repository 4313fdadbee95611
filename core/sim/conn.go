package sim

import (
	"io"
	"net/netip"
	"time"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/rng"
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
type end struct {
	actor   *Actor
	process *Process // nil for a client
	peer    *end
	// handler is nil until the node has accepted the connection.
	handler handler
	// last is the newest packet of a ring, so last.next is the oldest.
	last     *packet
	inFlight int32
	// index is the end's place in its process's list.
	index                    int32
	port                     uint16
	closed, bus, replication bool
}

// handler is a host.Handler of either payload.
type handler interface {
	Opened()
	Drained()
	Closed(error)
}

// byteEnd and busEnd are an end as a host.Conn.
type (
	byteEnd struct{ *end }
	busEnd  struct{ *end }
)

// pair makes the near end of a connection. The far one exists from the start, so that data can queue
// behind the SYN, but is closed until it has a listener.
func pair(from *Actor, owner *Process, port uint16, h handler, isBus bool) *end {
	ends := &[2]end{{actor: from, port: from.nextPort(), handler: h, bus: isBus}, {actor: from, port: port, closed: true, bus: isBus}}
	ends[0].peer, ends[1].peer = &ends[1], &ends[0]
	owner.adopt(&ends[0])
	return &ends[0]
}

// dial starts a connection.
func dial(from *Actor, owner *Process, to client.Address, h handler, isBus bool) *end {
	s := from.sim
	if s.Dialled != nil {
		s.Dialled(to.Dialable())
	}
	target, l, err := s.route(from, to)
	e := pair(from, owner, target.Port(), h, isBus)
	switch {
	case err == client.ErrNoRoute:
		e.enqueue(s.finPacket(err), noRouteAfter)
	case err != nil:
		e.enqueue(s.finPacket(err), latency)
	case l.process == nil:
		e.enqueue(s.finPacket(client.ErrRefused), 2*latency)
	default:
		e.peer.actor, e.peer.closed = l.process.actor, false
		e.transmit(s.packet(syn))
	}
	return e
}

// Send implements host.Conn.
func (e byteEnd) Send(payload []byte) {
	if e.open() && !e.overflows(len(payload)) {
		p := e.actor.sim.packet(data)
		p.bytes, p.size = append(p.bytes, payload...), int32(len(payload))
		e.transmit(p)
	}
}

// Send implements host.Conn.
func (e busEnd) Send(m *bus.Message) {
	if !e.open() {
		return
	}
	if e.actor.sim.Wire {
		m = throughCodec(m)
	}
	p := e.actor.sim.packet(data)
	p.message, p.size = m, int32(bus.Size(m))
	e.transmit(p)
}

// Queued implements host.Conn.
func (e *end) Queued() int { return max(0, int(e.peer.inFlight)-window) }

// Close implements host.Conn.
func (e *end) Close() {
	if e.closed {
		return
	}
	if e.peer.connecting() {
		e.peer.shut()
	} else if !e.peer.closed {
		e.transmit(e.actor.sim.finPacket(io.EOF))
	}
	e.shut()
}

// Abort implements host.Conn. What is stuck behind a fault or a full window is lost with it: only the
// sender could have sent that again.
func (e *end) Abort() {
	_, blocked := e.actor.sim.obstacle(e.actor, e.peer.actor)
	if far := e.peer; !e.closed && far.last != nil && !far.connecting() && (blocked || e.Queued() > 0) {
		first := far.last.next
		*first = packet{kind: fin, err: client.ErrReset, at: first.at, cause: e.actor.sim.Tracer.Cause, next: first}
		far.last = first
		far.hold(-far.inFlight)
		e.shut()
	}
	e.Close()
}

// Local implements host.Conn.
func (e *end) Local() netip.AddrPort { return netip.AddrPortFrom(e.actor.IP, e.port) }

// Remote implements host.Conn.
func (e *end) Remote() netip.AddrPort { return e.peer.Local() }

// PeerName implements host.Conn.
func (e *end) PeerName() string { return e.peer.actor.Name }

func (e *end) open() bool { return !e.closed && !e.peer.closed }

func (e *end) connecting() bool { return e.last != nil && e.last.next.kind == syn }

func (e *end) shut() {
	e.process.disown(e.index)
	e.hold(-e.inFlight)
	e.closed, e.handler, e.process, e.last = true, nil, nil, nil
}

func (e *end) transmit(p *packet) {
	s, from, to := e.actor.sim, e.actor, e.peer.actor
	// Jitter is a hash, not a draw, so traffic on one link never changes the timing of another.
	jitter := rng.Mix(from.salt^to.salt<<1^uint64(s.Now())) % jitterMicroseconds
	travel := latency + time.Duration(jitter)*time.Microsecond + s.delay(from, to, e.replication || e.peer.replication)
	e.peer.enqueue(p, travel+max(0, from.busyUntil.Sub(s.Now())))
}

func (e *end) enqueue(p *packet, travel time.Duration) {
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

func throughCodec(m *bus.Message) *bus.Message {
	decoded, _, err := bus.Decode(bus.Append(nil, m))
	if err != nil {
		panic("sim: a node sent a message that does not decode: " + err.Error())
	}
	return decoded
}
