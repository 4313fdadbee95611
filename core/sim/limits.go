package sim

import (
	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/host"
)

// All the nodes of a world share the memory and the one thread of a browser tab.
const (
	// MaxData is the data of all nodes together past which they refuse to store more.
	MaxData = 384 << 20
	// FatalData is where a node that still grows is killed. A replica cannot refuse its master.
	FatalData = 2 * MaxData
	// MaxInFlight bounds the bytes on their way in all client and replication streams together, and
	// also those that one client has not read.
	MaxInFlight = 256 << 20
)

// Limits are those of a virtual node.
var Limits = host.Limits{Value: 32 << 20, Input: 64 << 20, Reply: 64 << 20, Work: 10_000_000, StepWork: 100_000}

// Limits implements host.Host.
func (p *Process) Limits() host.Limits { return Limits }

// Room implements host.Host.
func (p *Process) Room() int { return MaxData - p.actor.sim.data + p.data }

// weigh puts the process's data on the world's books, and reports whether it has grown past all bounds.
func (p *Process) weigh(data int) (fatal bool) {
	s, grown := p.actor.sim, data-p.data
	s.data, p.data = s.data+grown, data
	return grown > 0 && s.data > FatalData
}

// hold counts bytes that are on their way to e. Bus messages are shared, and take next to no room.
func (e *end) hold(size int32) {
	if !e.bus {
		e.actor.sim.inFlight += int(size)
	}
	e.inFlight += size
}

// overflows resets the connection if the network has no room for so many bytes.
func (e *end) overflows(size int) bool {
	s := e.actor.sim
	if s.inFlight+size <= MaxInFlight {
		return false
	}
	e.transmit(s.finPacket(client.ErrReset))
	e.enqueue(s.finPacket(client.ErrReset), 0)
	return true
}
