package tcp

import (
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/host"
)

func (p *Process) listen() error {
	err := p.listenOn(p.spec.Port, func(s *socket) { s.input = byteInput{p.machine.Accept(byteConn{s})} })
	if err != nil || p.spec.BusPort == 0 {
		return err
	}
	return p.listenOn(p.spec.BusPort, func(s *socket) { s.input = &busInput{Handler: p.machine.AcceptBus(busConn{s}), socket: s} })
}

func (p *Process) listenOn(port int, announce func(*socket)) error {
	for _, bind := range p.spec.Bind {
		ip, optional := strings.CutPrefix(bind, "-")
		network := "tcp4"
		if strings.Contains(ip, ":") {
			network = "tcp6"
		}
		l, err := net.Listen(network, net.JoinHostPort(strings.TrimSuffix(ip, "*"), strconv.Itoa(port)))
		if err == nil {
			p.listeners = append(p.listeners, l)
			p.spec.Network.listening(l, p.spec.Name)
			go p.accept(l, announce)
		} else if !optional || errors.Is(err, syscall.EADDRINUSE) {
			return fmt.Errorf("Failed listening on port %d (tcp) at %s: %w", port, ip, systemError(err)) //nolint:staticcheck // Redis's words
		}
	}
	return nil
}

func (p *Process) accept(l net.Listener, announce func(*socket)) {
	for {
		c, err := l.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			time.Sleep(50 * time.Millisecond) // out of descriptors: clients wait in the backlog
			continue
		}
		go (&socket{process: p}).serve(c, announce)
	}
}

// Dial implements host.Host.
func (p *Process) Dial(addr string, h host.Handler[[]byte]) host.Conn[[]byte] {
	s := &socket{process: p, input: byteInput{h}, replication: true}
	go s.dial(addr)
	return byteConn{s}
}

// DialBus implements host.Host.
func (p *Process) DialBus(to client.Address, h host.Handler[*bus.Message]) host.Conn[*bus.Message] {
	s := &socket{process: p}
	s.input = &busInput{Handler: h, socket: s}
	go s.dial(to.Dialable())
	return busConn{s}
}

// OpenBus implements host.Host: a real link has to be dialled.
func (*Process) OpenBus(client.Address, host.Handler[*bus.Message]) host.Conn[*bus.Message] {
	return nil
}

func (s *socket) dial(addr string) {
	c, err := s.process.env.dial(addr, time.Minute)
	if err != nil {
		s.process.step(func() { s.fail(err) })
		return
	}
	s.serve(c, func(*socket) { s.input.Opened() })
}
