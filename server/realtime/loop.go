// Package realtime runs the shell's scheduler by the wall clock, so that the terminals of the virtual
// world can also face servers on TCP.
package realtime

import (
	"io"
	"time"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/sched"
)

// Loop is a scheduler that keeps pace with the wall clock. Only Post may be called from other goroutines.
type Loop struct {
	*sched.Scheduler
	start  clock.Time
	began  time.Time
	posted chan func()
	closed chan struct{}
}

// New returns a loop whose clock reads start now.
func New(start clock.Time) *Loop {
	return &Loop{sched.New(start), start, time.Now(), make(chan func()), make(chan struct{})}
}

// Step waits until the next action is due, a function is posted, or limit has come.
func (l *Loop) Step(limit clock.Time) bool {
	due := min(l.Next(), limit, l.wall().Add(time.Hour))
	if wait := due.Sub(l.wall()); wait > 0 {
		select {
		case f := <-l.posted:
			l.At(l.wall(), sched.Func(f))
			return true
		case <-time.After(wait):
		}
	}
	return l.Scheduler.Step(due) || due < limit
}

func (l *Loop) wall() clock.Time { return l.start.Add(time.Since(l.began)) }

// Hold stops the clock until release is called, around blocking work that takes no time in the virtual world.
func (l *Loop) Hold() (release func()) {
	shown := time.Since(l.began)
	return func() { l.began = time.Now().Add(-shown) }
}

// Post has the loop run f. It reports false if the loop has closed.
func (l *Loop) Post(f func()) bool {
	select {
	case l.posted <- f:
		return true
	case <-l.closed:
		return false
	}
}

// Close stops every task.
func (l *Loop) Close() {
	close(l.closed)
	l.Scheduler.Close()
}

// Await suspends the running task while job blocks in a goroutine. If the task is stopped meanwhile,
// job still runs to its end, and then abandoned does, if it is set.
func (l *Loop) Await(job, abandoned func()) {
	var finished sched.Signal
	done, waiting := false, true
	defer func() { waiting = false }()
	go func() {
		job()
		l.Post(func() {
			if done = true; !waiting && abandoned != nil {
				abandoned()
			}
			l.Notify(&finished)
		})
	}()
	for !done {
		l.Wait(&finished, clock.Never)
	}
}

// Reader makes a blocking reader fit for tasks.
func (l *Loop) Reader(r io.Reader) io.Reader { return blocking{l, r.Read} }

// Writer makes a blocking writer fit for tasks.
func (l *Loop) Writer(w io.Writer) io.Writer { return blocking{l, w.Write} }

type blocking struct {
	loop *Loop
	op   func([]byte) (int, error)
}

func (b blocking) Write(data []byte) (int, error) { return b.Read(data) }

func (b blocking) Read(buf []byte) (n int, err error) {
	b.loop.Await(func() { n, err = b.op(buf) }, nil)
	return n, err
}

// Env is a real client.Env that suspends a task instead of blocking the loop.
type Env struct {
	client.Env
	loop   *Loop
	latest *stream
}

// Env makes a blocking environment fit for tasks.
func (l *Loop) Env(env client.Env) *Env { return &Env{Env: env, loop: l} }

// Sleep implements client.Env.
func (e *Env) Sleep(d time.Duration) { e.loop.Sleep(max(0, e.loop.wall().Sub(e.loop.Now())) + d) }

// Dial implements client.Env.
func (e *Env) Dial(addr string, timeout time.Duration) (client.Stream, error) {
	var s client.Stream
	var err error
	e.loop.Await(func() { s, err = e.Env.Dial(addr, timeout) }, func() {
		if err == nil {
			_ = s.Close()
		}
	})
	if err != nil {
		return nil, err
	}
	e.latest = &stream{Stream: s, env: e, addr: addr}
	return e.latest, nil
}

// Peer returns the address that was last written to, while that connection is open.
func (e *Env) Peer() string {
	if e.latest == nil {
		return ""
	}
	return e.latest.addr
}

type stream struct {
	client.Stream
	env  *Env
	addr string
}

func (s *stream) Read(buf []byte) (int, error) { return s.env.loop.Reader(s.Stream).Read(buf) }

func (s *stream) Write(data []byte) (int, error) {
	s.env.latest = s
	return s.env.loop.Writer(s.Stream).Write(data)
}

func (s *stream) Close() error {
	s.addr = ""
	return s.Stream.Close()
}
