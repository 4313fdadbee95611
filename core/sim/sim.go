// Package sim is the virtual hardware: machines, a network of ordered streams between them, and
// processes that host nodes. No address in it ever reaches a real socket.
package sim

import (
	"net/netip"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/rng"
	"github.com/slotlab/slotlab/core/sched"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/vfs"
)

// Localhost is the machine that terminals and apps run on.
var Localhost = netip.AddrFrom4([4]byte{127, 0, 0, 1})

// Sim is one virtual world's hardware.
type Sim struct {
	*sched.Scheduler
	Seed uint64
	FS   *vfs.FS
	// Resolve looks up a host name other than localhost.
	Resolve func(name string) (netip.Addr, bool)
	// Dialled, if set, is told every address that anyone tries to reach.
	Dialled func(hostPort string)
	// Wire sends every bus message through the codec, to test that it loses nothing.
	Wire bool

	actors    map[string]*Actor
	machines  map[netip.Addr]*machine
	listeners map[netip.AddrPort]listener
	forwards  map[netip.AddrPort]netip.AddrPort
	faults    faults
	// stalled are the connections whose next packet cannot get through.
	stalled []waiter
	spare   []*packet
	digest  uint64
	// data and inFlight are the bytes that MaxData and MaxInFlight bound.
	data, inFlight int
}

// New returns a world with nothing in it but the local machine.
func New(seed uint64) *Sim {
	return &Sim{
		Scheduler: sched.New(clock.Start),
		Seed:      seed,
		FS:        vfs.New(),
		actors:    map[string]*Actor{},
		machines:  map[netip.Addr]*machine{Localhost: {}},
		listeners: map[netip.AddrPort]listener{},
		forwards:  map[netip.AddrPort]netip.AddrPort{},
	}
}

// Digest sums up every delivery so far: when, to whom and what. Equal runs have equal digests.
func (s *Sim) Digest() uint64 { return s.digest }

func (s *Sim) record(to *Actor, content uint64) {
	s.digest = rng.Mix(s.digest ^ uint64(s.Now())<<8 ^ to.salt ^ content)
}

// Actor is a party to connections: a node, a terminal or an app. A node's outlives its processes.
type Actor struct {
	Name string
	Role Role
	IP   netip.Addr

	sim     *Sim
	salt    uint64
	machine *machine // nil for a client, which outlives the loss of any host
	// side is the partition that the actor is in, counted from 1. Zero is everyone else.
	side int
	// trouble is the event that stopped or paused a node's process.
	trouble trace.ID
	// busyUntil is when the heavy work that a node has been charged for ends.
	busyUntil clock.Time
	port      uint16
	// starts and identities count a node's processes and IDs.
	starts, identities int
}

// Role is what kind of party an actor is.
type Role uint8

// The roles.
const (
	Node Role = iota
	Terminal
	App
)

type machine struct {
	// off is set while the machine has no power, and lost is the event that took it.
	off  bool
	lost trace.ID
	// private machines, like containers, can be reached by nodes but not by clients.
	private bool
}

// Client returns the terminal or app of this name, creating it if need be.
func (s *Sim) Client(name string, role Role) *Actor { return s.actor(name, role, Localhost) }

// Node returns the actor of the node that listens on addr, creating it and its machine if need be.
func (s *Sim) Node(addr netip.AddrPort) *Actor {
	a := s.actor(addr.String(), Node, addr.Addr())
	a.machine = s.machine(addr.Addr())
	return a
}

// Actor returns the actor of this name, or nil.
func (s *Sim) Actor(name string) *Actor { return s.actors[name] }

func (s *Sim) actor(name string, role Role, ip netip.Addr) *Actor {
	if s.actors[name] == nil {
		s.actors[name] = &Actor{Name: name, Role: role, IP: ip, sim: s, salt: rng.Stream(s.Seed, "link "+name).Uint64()}
	}
	return s.actors[name]
}

func (s *Sim) machine(ip netip.Addr) *machine {
	if s.machines[ip] == nil {
		s.machines[ip] = new(machine)
	}
	return s.machines[ip]
}

func (a *Actor) trace() trace.Source { return trace.Source{Tracer: a.sim.Tracer, Actor: a.Name} }

// nextPort hands out local ports from the range that Linux uses.
func (a *Actor) nextPort() uint16 {
	const first, count = 32768, 28232
	a.port = (a.port + 2) % count
	return first + (a.port+uint16(a.salt%count))%count
}
