package tcp

import (
	"net"
	"net/netip"
	"strings"
	"sync"
	"time"

	"github.com/slotlab/slotlab/core/client"
)

// Network joins the nodes and clients of one process. It knows who is at the other end of their
// connections, and so can hold their traffic back. A nil Network knows nobody and holds nothing.
type Network struct {
	// Path says what data meets on its way from one name to another. It is called concurrently.
	Path func(from, to string, replication bool) (delay time.Duration, cut bool)
	// Enclosed refuses to dial any address at which no member of the network listens.
	Enclosed bool

	names sync.Map // from endpoints, or a listening netip.AddrPort, to the owner's name
}

// Env returns the real world as the client of this name sees it. It is for one goroutine.
func (n *Network) Env(name string) client.Env { return newEnv(name, n) }

func (n *Network) listening(l net.Listener, name string) {
	if n != nil {
		n.names.Store(addrPort(l.Addr()), name)
	}
}

func (n *Network) deaf(l net.Listener) {
	if n != nil {
		n.names.Delete(addrPort(l.Addr()))
	}
}

// route returns the address to dial. An enclosed network looks up no host name.
func (n *Network) route(addr string) (string, bool) {
	if addr = bracket(addr); n == nil || !n.Enclosed {
		return addr, true
	}
	target, _ := netip.ParseAddrPort(strings.Replace(addr, "localhost:", "127.0.0.1:", 1))
	_, member := n.names.Load(target)
	return target.String(), member
}

func (n *Network) dialled(c net.Conn, name string) {
	if n != nil {
		n.names.Store(endpoints{addrPort(c.LocalAddr()), addrPort(c.RemoteAddr())}, name)
	}
}

func (n *Network) closed(c net.Conn) {
	if n != nil {
		n.names.Delete(endpoints{addrPort(c.LocalAddr()), addrPort(c.RemoteAddr())})
	}
}

// endpoints identifies a connection as its dialler sees it.
type endpoints struct{ local, remote netip.AddrPort }

func (n *Network) peerName(c net.Conn) string {
	remote := addrPort(c.RemoteAddr())
	if n != nil {
		if name, ok := n.names.Load(endpoints{remote, addrPort(c.LocalAddr())}); ok {
			return name.(string)
		}
		if name, ok := n.names.Load(remote); ok {
			return name.(string)
		}
	}
	return remote.String()
}

// hold keeps what a socket has just read from its node for as long as the path is cut or slow. The
// stream stalls and loses nothing, as it would behind a real partition.
func (n *Network) hold(s *socket) {
	if n == nil {
		return
	}
	if s.peer == "" {
		// By the time that its first bytes arrive, a dialler has given its name.
		s.peer = n.peerName(s.conn)
	}
	const poll = 5 * time.Millisecond
	for start := time.Now(); ; time.Sleep(poll) {
		delay, cut := n.Path(s.peer, s.process.spec.Name, s.replication)
		if !cut && time.Since(start) >= delay || s.isClosed() {
			return
		}
	}
}

func (s *socket) isClosed() bool {
	s.process.mu.Lock()
	defer s.process.mu.Unlock()
	return s.closed
}
