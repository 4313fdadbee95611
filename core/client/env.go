// Package client is the client side of Redis: connections, and a cluster client that caches slots.
// It is straight-line code over Env, so it runs unchanged on TCP and in the simulator.
package client

import (
	"errors"
	"io"
	"math/rand/v2"
	"time"

	"github.com/slotlab/slotlab/core/clock"
)

// Env is all that a client can know of, or do to, the world. In the simulator a call that waits may
// unwind the caller with a panic (Ctrl-C, or the world closing): release things with defer, and do
// not recover.
type Env interface {
	Now() clock.Time
	Sleep(d time.Duration)
	// Dial connects to host:port. A timeout of zero waits as long as the system does.
	Dial(addr string, timeout time.Duration) (Stream, error)
	Rand() *rand.Rand
}

// Stream is a connection. Read returns io.EOF once the other side has closed.
type Stream interface {
	io.ReadWriteCloser
	// SetTimeout bounds each later Read and Write. Zero means no bound.
	SetTimeout(d time.Duration)
}

// The ways in which a network fails, worded as the C library words them, because Redis prints them.
//
//nolint:staticcheck // see above
var (
	ErrRefused     = errors.New("Connection refused")
	ErrReset       = errors.New("Connection reset by peer")
	ErrTimeout     = errors.New("Connection timed out")
	ErrNoRoute     = errors.New("No route to host")
	ErrUnknownHost = errors.New("Name or service not known")
)
