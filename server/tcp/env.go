package tcp

import (
	"context"
	crand "crypto/rand"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"strings"
	"syscall"
	"time"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/clock"
)

// Env returns the real world as a client sees it. It is for one goroutine.
func Env() client.Env { return newEnv("", nil) }

type env struct {
	rand    *rand.Rand
	name    string
	network *Network
	// life ends any dial that is under way.
	life context.Context
}

func newEnv(name string, network *Network) env {
	return env{newRand(), name, network, context.Background()}
}

func (env) Now() clock.Time       { return clock.Of(time.Now()) }
func (env) Sleep(d time.Duration) { time.Sleep(d) }
func (e env) Rand() *rand.Rand    { return e.rand }

func (e env) Dial(addr string, timeout time.Duration) (client.Stream, error) {
	c, err := e.dial(addr, timeout)
	if err != nil {
		return nil, err
	}
	return &stream{Conn: c, network: e.network}, nil
}

func (e env) dial(addr string, timeout time.Duration) (net.Conn, error) {
	addr, ok := e.network.route(addr)
	if !ok {
		return nil, client.ErrRefused
	}
	c, err := (&net.Dialer{Timeout: timeout}).DialContext(e.life, "tcp", addr)
	if err != nil {
		return nil, plain(err)
	}
	e.network.dialled(c, e.name)
	return c, nil
}

type stream struct {
	net.Conn
	network *Network
	timeout time.Duration
}

func (s *stream) Close() error {
	s.network.closed(s.Conn)
	return s.Conn.Close()
}

func (s *stream) SetTimeout(d time.Duration) {
	s.timeout = d
	_ = s.SetDeadline(time.Time{}) // a closed connection fails at its next use
}

func (s *stream) Read(buf []byte) (int, error)   { return s.timed(s.Conn.Read, buf) }
func (s *stream) Write(data []byte) (int, error) { return s.timed(s.Conn.Write, data) }

func (s *stream) timed(op func([]byte) (int, error), buf []byte) (int, error) {
	if s.timeout > 0 {
		_ = s.SetDeadline(time.Now().Add(s.timeout))
	}
	n, err := op(buf)
	return n, plain(err)
}

func newRand() *rand.Rand {
	var seed [32]byte
	_, _ = crand.Read(seed[:]) // it never fails
	return rand.New(rand.NewChaCha8(seed))
}

// bracket turns Redis's way of writing an IPv6 address and port into Go's.
func bracket(addr string) string {
	if parsed, ok := client.ParseAddress(addr); ok {
		return parsed.Dialable()
	}
	return addr
}

// plain words a network error as Redis would print it.
func plain(err error) error {
	var dns *net.DNSError
	var timeout net.Error
	switch {
	case err == nil || err == io.EOF:
		return err
	case errors.As(err, &dns):
		return client.ErrUnknownHost
	case errors.Is(err, syscall.ECONNREFUSED):
		return client.ErrRefused
	case errors.Is(err, syscall.ECONNRESET), errors.Is(err, syscall.EPIPE):
		return client.ErrReset
	case errors.As(err, &timeout) && timeout.Timeout():
		return client.ErrTimeout
	}
	return systemError(err)
}

// errno is a system error without the operation and path that Go adds, capitalised as C prints it.
type errno struct{ syscall.Errno }

func (e errno) Error() string {
	text := e.Errno.Error()
	return strings.ToUpper(text[:1]) + text[1:]
}

func (e errno) Unwrap() error { return e.Errno }

func systemError(err error) error {
	if code, ok := errors.AsType[syscall.Errno](err); ok {
		return errno{code}
	}
	return err
}
