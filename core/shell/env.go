package shell

import (
	"slices"
	"time"

	"github.com/slotlab/slotlab/core/client"
)

// programEnv is one program's share of its terminal's Env. It knows which streams the program has
// open, and holds the program still between kill -STOP and kill -CONT.
type programEnv struct {
	client.Env
	process *process
	open    []*stream
}

func (e *programEnv) Sleep(d time.Duration) {
	e.Env.Sleep(d)
	e.process.holdWhilePaused()
}

func (e *programEnv) Dial(addr string, timeout time.Duration) (client.Stream, error) {
	raw, err := e.Env.Dial(addr, timeout)
	if err != nil {
		return nil, err
	}
	s := &stream{raw, e}
	e.open = append(e.open, s)
	return s, nil
}

func (e *programEnv) closeAll() {
	for len(e.open) > 0 {
		_ = e.open[0].Close() // the program is gone, and nobody else cares
	}
}

type stream struct {
	client.Stream
	env *programEnv
}

func (s *stream) Read(p []byte) (int, error) {
	n, err := s.Stream.Read(p)
	s.env.process.holdWhilePaused()
	return n, err
}

func (s *stream) Close() error {
	s.env.open = slices.DeleteFunc(s.env.open, func(open *stream) bool { return open == s })
	return s.Stream.Close()
}
