package tcp

import (
	"context"
	"time"

	"github.com/slotlab/slotlab/core/client"
)

// Freeze implements host.Host.
func (p *Process) Freeze(job func(client.Env)) { p.jobs = append(p.jobs, job) }

// killed unwinds a job whose process has ended.
type killed struct{}

// runFrozen runs a job while all other steps wait, and reports whether the process lived through it.
func (p *Process) runFrozen(job func(client.Env)) (alive bool) {
	p.frozenAt = time.Now()
	defer func() {
		p.frozenAt = time.Time{}
		p.resumed.Broadcast()
		if r := recover(); r != nil && r != (killed{}) {
			panic(r)
		}
	}()
	job(frozenEnv{p.env, p})
	return true
}

// unlocked lets go of the lock while a job blocks, so that the node can be seen, paused and killed.
func (p *Process) unlocked(block func()) {
	p.mu.Unlock()
	block()
	p.mu.Lock()
	for p.paused && !p.ended() {
		p.resumed.Wait()
	}
	if p.ended() {
		panic(killed{})
	}
}

// frozenEnv is the world as a job sees it. All its waits and streams end with the process.
type frozenEnv struct {
	env
	process *Process
}

func (e frozenEnv) Sleep(d time.Duration) {
	e.process.unlocked(func() {
		select {
		case <-time.After(d):
		case <-e.life.Done():
		}
	})
}

func (e frozenEnv) Dial(addr string, timeout time.Duration) (s client.Stream, err error) {
	e.process.unlocked(func() {
		var raw client.Stream
		if raw, err = e.env.Dial(addr, timeout); err == nil {
			s = frozenStream{raw, e.process, context.AfterFunc(e.life, func() { _ = raw.Close() })}
		}
	})
	return s, err
}

type frozenStream struct {
	client.Stream
	process *Process
	// disown stops the end of the process from closing the stream.
	disown func() bool
}

func (s frozenStream) Read(buf []byte) (n int, err error) {
	s.process.unlocked(func() { n, err = s.Stream.Read(buf) })
	return n, err
}

func (s frozenStream) Write(data []byte) (n int, err error) {
	s.process.unlocked(func() { n, err = s.Stream.Write(data) })
	return n, err
}

func (s frozenStream) Close() error {
	s.disown()
	return s.Stream.Close()
}
