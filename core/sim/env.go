package sim

import (
	"bytes"
	"io"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/rng"
	"github.com/slotlab/slotlab/core/sched"
	"github.com/slotlab/slotlab/core/trace"
)

// Env is the client.Env of a terminal, an app, or a frozen node. Its calls suspend the running task.
type Env struct {
	actor *Actor
	rand  *rand.Rand
	// process is the frozen node, whose streams end with it.
	process *Process
	latest  *stream
}

// Env returns an environment for the tasks of a client.
func (a *Actor) Env() *Env { return &Env{actor: a, rand: rng.Stream(a.sim.Seed, "client "+a.Name)} }

// Now implements client.Env.
func (env *Env) Now() clock.Time { return env.actor.sim.Now() }

// Sleep implements client.Env.
func (env *Env) Sleep(d time.Duration) { env.actor.sim.Sleep(d) }

// Rand implements client.Env.
func (env *Env) Rand() *rand.Rand { return env.rand }

// Peer names the node that the client last talked to, while that connection is open.
func (env *Env) Peer() string {
	if st := env.latest; st != nil && st.err == nil {
		return st.end.PeerName()
	}
	return ""
}

// Dial implements client.Env.
func (env *Env) Dial(addr string, timeout time.Duration) (client.Stream, error) {
	st := &stream{env: env, timeout: timeout}
	to, _ := client.ParseAddress(addr) // what is not an address has no host, and so leads nowhere
	st.end = byteEnd{dial(env.actor, nil, to, st, false)}
	env.process.lend(st)
	defer func() {
		if !st.open { // failed, or unwound by Ctrl-C
			_ = st.Close()
		}
	}()
	if err := st.await(func() bool { return st.open }); err != nil {
		env.reportFailure(addr, st, err)
		return nil, err
	}
	st.timeout, env.latest = 0, st
	return st, nil
}

func (env *Env) reportFailure(addr string, st *stream, err error) {
	if env.actor.Role == Node || err == client.ErrTimeout { // a stall has been reported already
		return
	}
	e := trace.Event{Kind: trace.Unreachable, Peer: addr, Reason: trace.NoSuchHost}
	if err == client.ErrRefused {
		e.Reason = trace.NobodyListens
	}
	if far := st.end.peer.actor; far != env.actor {
		e.Peer = far.Name
	}
	env.actor.trace().Lead(e)
}

// stream turns a connection's callbacks into calls that block.
type stream struct {
	env     *Env
	end     byteEnd
	changed sched.Signal
	unread  bytes.Buffer
	timeout time.Duration
	open    bool
	err     error
}

func (st *stream) Opened()          { st.open = true; st.notify() }
func (st *stream) Drained()         { st.notify() }
func (st *stream) Closed(err error) { st.err = err; st.notify() }
func (st *stream) notify()          { st.env.actor.sim.Notify(&st.changed) }

func (st *stream) Received(data []byte) {
	if st.unread.Len()+len(data) > MaxInFlight {
		st.end.Abort()
		st.err = client.ErrReset
	} else {
		st.unread.Write(data)
	}
	st.notify()
}

func (st *stream) SetTimeout(d time.Duration) { st.timeout = d }

func (st *stream) Read(buf []byte) (int, error) {
	if err := st.await(func() bool { return st.unread.Len() > 0 }); err != nil {
		return 0, err
	}
	st.env.actor.trace().Work(min(len(buf), st.unread.Len()) / 4) // a long reply is parsed as it is read
	return st.unread.Read(buf)
}

// Write succeeds once on a connection that the other side has closed, as it does on a socket.
func (st *stream) Write(data []byte) (int, error) {
	if st.err != nil && st.err != io.EOF {
		return 0, st.err
	}
	st.env.latest = st
	st.end.Send(data)
	if err := st.await(func() bool { return st.end.Queued() == 0 }); err != nil {
		return 0, err
	}
	return len(data), nil
}

func (st *stream) Close() error {
	st.end.Close()
	st.Closed(io.ErrClosedPipe)
	return nil
}

func (st *stream) await(done func() bool) error {
	s, deadline := st.env.actor.sim, clock.Never
	if st.timeout > 0 {
		deadline = s.Now().Add(st.timeout)
	}
	for !done() {
		if st.err != nil {
			return st.err
		}
		if s.Now() >= deadline {
			return client.ErrTimeout
		}
		s.Wait(&st.changed, deadline)
	}
	return nil
}

// lend ties a stream to a process without making its packets wait for the frozen node.
func (p *Process) lend(st *stream) {
	if p != nil {
		p.streams = append(slices.DeleteFunc(p.streams, func(st *stream) bool { return st.err != nil }), st)
	}
}
