package sim

import (
	"math"
	"net/netip"
	"strings"

	"github.com/slotlab/slotlab/core/client"
)

// listener is a port that a node has bound. It stays after the process ends, because a fault that
// names the node must go on covering the address.
type listener struct {
	process *Process
	bus     bool
}

// Publish makes a container's port reachable at another address, as `docker run -p` does. The
// container's own address is then out of the clients' reach.
func (s *Sim) Publish(public, private netip.AddrPort) {
	s.machine(private.Addr()).private = true
	s.Forward(public, private)
}

// Forward sends connections for one address on to another, while no node listens on the first.
func (s *Sim) Forward(from, to netip.AddrPort) {
	s.machine(from.Addr())
	s.forwards[from] = to
}

// HasMachine reports whether an address leads anywhere.
func (s *Sim) HasMachine(ip netip.Addr) bool { return s.machines[ip] != nil }

// Target returns the address that a connection to addr really ends at.
func (s *Sim) Target(addr netip.AddrPort) netip.AddrPort {
	if len(s.forwards) == 0 {
		return addr
	}
	if p := s.listeners[addr].process; p != nil && !p.ended {
		return addr
	}
	if private, ok := s.forwards[addr]; ok && s.listeners[private].process != nil {
		return private
	}
	return addr
}

// Lookup turns host:port into an address.
func (s *Sim) Lookup(hostPort string) (netip.AddrPort, error) {
	if addr, ok := client.ParseAddress(hostPort); ok {
		return s.locate(addr)
	}
	return netip.AddrPort{}, client.ErrUnknownHost
}

func (s *Sim) locate(addr client.Address) (netip.AddrPort, error) {
	if ip, ok := s.LookupHost(addr.Host); ok && uint(addr.Port) <= math.MaxUint16 {
		return netip.AddrPortFrom(ip, uint16(addr.Port)), nil
	}
	return netip.AddrPort{}, client.ErrUnknownHost
}

// LookupHost turns a host name or an IP address into an address.
func (s *Sim) LookupHost(name string) (netip.Addr, bool) {
	if name == "127.0.0.1" || strings.EqualFold(name, "localhost") { // nearly every dial
		return Localhost, true
	}
	if ip, err := netip.ParseAddr(name); err == nil {
		if ip.IsUnspecified() || ip == netip.IPv6Loopback() {
			return Localhost, true
		}
		return ip, true
	}
	if s.Resolve == nil {
		return netip.Addr{}, false
	}
	return s.Resolve(name)
}

// route finds where a dial from this actor ends. The listener is empty if the port was never bound.
func (s *Sim) route(from *Actor, to client.Address) (netip.AddrPort, listener, error) {
	addr, err := s.locate(to)
	if err != nil {
		return addr, listener{}, err
	}
	if addr.Addr() == Localhost && from.IP != Localhost {
		addr = netip.AddrPortFrom(from.IP, addr.Port()) // every machine is its own localhost
	}
	if m := s.machines[addr.Addr()]; m == nil || m.private && from.Role != Node {
		return addr, listener{}, client.ErrNoRoute
	}
	addr = s.Target(addr)
	return addr, s.listeners[addr], nil
}

// Unplug forgets a node that has ended, and the container that it may have run in. A port that another
// node has bound since stays that node's.
func (s *Sim) Unplug(p *Process) {
	for _, addr := range []netip.AddrPort{p.Addr, netip.AddrPortFrom(p.Addr.Addr(), p.BusPort)} {
		if s.listeners[addr].process == p {
			delete(s.listeners, addr)
		}
	}
	p.actor.machine.private = false
}
