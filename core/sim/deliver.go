package sim

import (
	"net/netip"
	"slices"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/sched"
	"github.com/slotlab/slotlab/core/trace"
)

// waiter is a delivery that had to wait, and will be tried again.
type waiter interface {
	sched.Action
	// abandoned reports that there is nothing left to deliver.
	abandoned() bool
}

// await adds w to a list of waiters, and keeps a long partition from growing the list for ever.
func await(list []waiter, w waiter) []waiter {
	if len(list) == cap(list) {
		list = slices.DeleteFunc(list, waiter.abandoned)
		list = slices.Grow(list, len(list))
	}
	return append(list, w)
}

func (s *Sim) retry(list []waiter) {
	for _, w := range list {
		s.At(s.Now(), w)
	}
}

func (s *Sim) retryStalled() {
	s.retry(s.stalled)
	s.stalled = nil
}

func (e *end) abandoned() bool { return e.last == nil }

// Happen delivers the oldest packet, or leaves it to wait for the path or the process.
func (e *end) Happen() {
	if e.last == nil {
		return
	}
	s, p := e.actor.sim, e.last.next
	if p.cause != 0 {
		s.Tracer.Cause = p.cause
	}
	if _, blocked := s.obstacle(e.peer.actor, e.actor); blocked && p.err != client.ErrTimeout {
		e.stall(p)
		return
	}
	if p.kind == syn && !e.answer(p) {
		return
	}
	if e.process != nil && !e.process.ready(e) {
		if e.process.paused {
			e.reportUnreachable(p, trace.NodePaused)
		}
		return
	}
	e.dequeue(p)
	if owner := e.process; owner != nil {
		owner.begin()
		e.deliver(p)
		owner.settle()
	} else {
		e.deliver(p)
	}
	s.recycle(p)
}

func (e *end) stall(p *packet) {
	s := e.actor.sim
	s.stalled = await(s.stalled, e)
	e.reportUnreachable(p, trace.CutOff)
	if p.kind == syn && e.peer.process == nil { // a node gives up by its own clock
		s.After(connectTimeout, func() {
			if e.connecting() {
				e.refuse(client.ErrTimeout)
			}
		})
	}
}

func (e *end) reportUnreachable(p *packet, reason trace.Reason) {
	if from := e.peer.actor; from.Role != Node && p.kind != fin {
		from.trace().Emit(trace.Event{
			Kind: trace.Unreachable, Peer: e.actor.Name, Reason: reason, Cause: from.sim.Blame(from, e.actor),
		})
	}
}

// answer is the kernel's part in accepting a connection, which goes on while the process is paused.
func (e *end) answer(p *packet) bool {
	l := e.actor.sim.listeners[netip.AddrPortFrom(e.actor.IP, e.port)]
	if l.process == nil || l.process.ended {
		e.refuse(client.ErrRefused)
		return false
	}
	l.process.adopt(e)
	p.kind = accept
	e.transmit(e.actor.sim.packet(opened))
	if e.bus != l.bus {
		e.Close() // the other protocol is spoken here, and the first bytes would end the connection
		return false
	}
	return true
}

func (e *end) refuse(err error) {
	e.shut()
	if !e.peer.closed {
		e.transmit(e.actor.sim.finPacket(err))
	}
}

func (e *end) dequeue(p *packet) {
	if p == e.last {
		e.last = nil
	} else {
		e.last.next = p.next
		e.actor.sim.At(p.next.at, e)
	}
	wasFull := e.inFlight > window
	e.hold(-p.size)
	if wasFull && e.inFlight <= window && !e.peer.closed {
		e.transmit(e.actor.sim.packet(drained))
	}
}

func (e *end) deliver(p *packet) {
	switch h := e.handler; p.kind {
	case accept:
		e.accept()
	case opened:
		h.Opened()
	case data:
		e.receive(p)
	case drained:
		if e.Queued() == 0 {
			h.Drained()
		}
	case fin:
		if e.shut(); h != nil { // a reset can take the place of an accept that a paused node never got to
			h.Closed(p.err)
		}
	}
}

func (e *end) accept() {
	if e.bus {
		e.handler = e.process.machine.AcceptBus(busEnd{e})
	} else {
		e.handler = e.process.machine.Accept(byteEnd{e})
	}
}

func (e *end) receive(p *packet) {
	if e.actor.sim.record(e.actor, p.fingerprint()); e.handler == nil {
		e.accept() // a generated link, on which nothing had been said yet
	}
	if e.bus {
		e.handler.(host.Handler[*bus.Message]).Received(p.message)
	} else {
		e.handler.(host.Handler[[]byte]).Received(p.bytes)
	}
}
