package shell

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/rng"
	"github.com/slotlab/slotlab/core/sched"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/vfs"
)

// bench is a terminal in a world with no servers.
type bench struct {
	*Terminal
	*sched.Scheduler
	random      *rand.Rand
	screen      strings.Builder
	openStreams int
}

func newBench(t interface{ Cleanup(func()) }) *bench {
	b := &bench{Scheduler: sched.New(clock.Start), random: rng.Stream(1, "test")}
	b.Tracer.Sink = func(e *trace.Event) {
		if e.Kind == trace.Output {
			b.screen.WriteString(e.Text)
		}
	}
	b.Terminal = NewTerminal(NewSystem(b.Scheduler, vfs.New()), "term1", b)
	t.Cleanup(b.Close)
	return b
}

func (b *bench) Rand() *rand.Rand { return b.random }

func (b *bench) Dial(string, time.Duration) (client.Stream, error) {
	b.openStreams++
	return countedStream{bench: b}, nil
}

type countedStream struct {
	client.Stream
	bench *bench
}

func (s countedStream) Close() error {
	s.bench.openStreams--
	return nil
}

// enter types text and returns what is printed until the terminal reads again, or for a virtual minute.
func (b *bench) enter(text string) string {
	b.Input(text)
	return b.settle(time.Minute)
}

func (b *bench) settle(patience time.Duration) string {
	for limit := b.Now().Add(patience); b.Prompt() == "" && b.Step(limit); {
	}
	defer b.screen.Reset()
	return b.screen.String()
}

func (b *bench) expect(t *testing.T, text, output, prompt string) {
	t.Helper()
	if got := b.enter(text); got != output || b.Prompt() != prompt {
		t.Errorf("%.200s\nprinted %.300q and shows %q, want %q and %q", text, got, b.Prompt(), output, prompt)
	}
}

func TestContinuationPrompt(t *testing.T) {
	b := newBench(t)
	for _, lines := range [][]string{
		{`echo \`, `a`},
		{`echo a |`, `xargs`},
		{`true &&`, ``, `echo a`},
		{`for i in a`, `do`, `echo $i # remark`, `done`},
		{`x='`, `'; echo a`},
		{`xargs <<END`, `a`, `END`},
		{`if true; then xargs <<END`, `a`, `END`, `fi`},
		{`echo a; true \`, ``},
		{`echo a;`},
		{`echo a & wait`},
	} {
		for _, line := range lines[:len(lines)-1] {
			b.expect(t, line, "", MorePrompt)
		}
		b.expect(t, lines[len(lines)-1], "a\n", MainPrompt)
	}
	b.expect(t, "", "", MainPrompt)
	b.expect(t, "# remark", "", MainPrompt)
}
