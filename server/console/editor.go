package console

import (
	"context"
	"io"
	"os"
	"os/signal"
	"sync"

	"golang.org/x/term"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/shell/complete"
)

// editor reads lines. The terminal is raw only while it does, so Ctrl-C ends a command as usual.
type editor struct {
	keys     keyboard
	history  *history
	commands *command.Table
	line     *term.Terminal

	mu      sync.Mutex
	editing bool
}

func newEditor(h *history, commands *command.Table) *editor {
	e := &editor{history: h, commands: commands}
	e.reset()
	return e
}

// reset drops the unfinished line. It draws on standard error if the output goes to a file.
func (e *editor) reset() {
	e.line = term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{&e.keys, screen()}, "")
	e.line.History, e.line.AutoCompleteCallback = e.history, e.complete
}

func screen() *os.File {
	if isTerminal(os.Stdout) {
		return os.Stdout
	}
	return os.Stderr
}

func (e *editor) complete(line string, cursor int, key rune) (string, int, bool) {
	if key != '\t' {
		return "", 0, false
	}
	found := complete.At(line, cursor, complete.Context{InRedisCLI: true, Commands: e.commands.All()})
	return line[:found.Start] + found.Common + line[found.End:], found.Start + len(found.Common), true
}

func (e *editor) ReadCommand(prompt string) (string, error) {
	line, err := e.Ask(prompt)
	e.history.record(line)
	return line, err
}

func (e *editor) Ask(question string) (string, error) {
	stop, err := e.start(question)
	if err != nil {
		return "", err
	}
	line, err := e.line.ReadLine()
	stop(err != nil)
	return line, err
}

func (e *editor) start(prompt string) (stop func(abandoned bool), err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	cooked, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return nil, err
	}
	if width, height, _ := term.GetSize(int(screen().Fd())); width > 0 {
		_ = e.line.SetSize(width, height) // it only fails if the screen is gone
	}
	e.line.SetPrompt(prompt)
	e.editing = true
	return func(abandoned bool) {
		e.mu.Lock()
		defer e.mu.Unlock()
		_ = term.Restore(int(os.Stdin.Fd()), cooked) // likewise
		if e.editing = false; abandoned {
			_, _ = screen().WriteString("\n")
			e.reset()
		}
	}, nil
}

// Listen implements cli.Listener.
func (e *editor) Listen(prompt string, poll func() bool) (string, error) {
	ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt)
	var polling sync.WaitGroup
	polling.Go(func() {
		for ctx.Err() == nil && poll() {
		}
		cancel()
	})
	defer polling.Wait()
	if prompt == "" {
		return "", io.EOF
	}
	defer cancel()
	e.keys.cancelled = ctx.Done()
	defer func() { e.keys.cancelled = nil }()
	return e.ReadCommand(prompt)
}

// around returns a writer to f that keeps the line being edited below what it writes.
func (e *editor) around(f *os.File) io.Writer {
	if !isTerminal(f) {
		return f
	}
	return output{e, f}
}

type output struct {
	*editor
	file *os.File
}

func (o output) Write(text []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.editing {
		return o.line.Write(text)
	}
	return o.file.Write(text)
}
