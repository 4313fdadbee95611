package shell

import (
	"bytes"
	"io"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/sched"
)

// pipe joins two tasks. It holds pipeBytes; a writer that is further ahead waits.
type pipe struct {
	sched   *sched.Scheduler
	data    bytes.Buffer
	changed sched.Signal
	// writer is ended when it writes after the reader has gone.
	writer                 *process
	writerGone, readerGone bool
}

func (p *pipe) Read(b []byte) (int, error) {
	for p.data.Len() == 0 && !p.writerGone {
		p.sched.Wait(&p.changed, clock.Never)
	}
	p.sched.Notify(&p.changed)
	return p.data.Read(b)
}

func (p *pipe) Write(b []byte) (int, error) {
	for rest := b; len(rest) > 0; {
		for p.data.Len() == pipeBytes && !p.readerGone {
			p.sched.Wait(&p.changed, clock.Never)
		}
		if p.readerGone {
			p.writer.end(brokenPipe)
			p.sched.Sleep(0) // a task that has ended itself unwinds at its next wait
			return 0, io.ErrClosedPipe
		}
		n, _ := p.data.Write(rest[:min(len(rest), pipeBytes-p.data.Len())])
		rest = rest[n:]
		p.sched.Notify(&p.changed)
	}
	return len(b), nil
}

func (p *pipe) closeWriter() {
	p.writerGone = true
	p.sched.Notify(&p.changed)
}

func (p *pipe) closeReader() {
	p.readerGone = true
	p.sched.Notify(&p.changed)
}
