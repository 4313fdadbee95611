package shell

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/sched"
	"github.com/slotlab/slotlab/core/shell/lang"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

const (
	// MainPrompt asks for a command. MorePrompt asks for the rest of one, or for a program's input.
	MainPrompt = "$ "
	MorePrompt = "> "
	// EndOfInput is the line that stands for Ctrl-D.
	EndOfInput = "^D"
)

// Terminal is a keyboard and a screen with a shell behind them. It keeps no screen: what it shows is
// in its Input, Interrupt and Output events.
type Terminal struct {
	sys   *System
	env   client.Env
	trace trace.Source
	state *state

	typed   []string
	arrived sched.Signal
	prompt  string
	printed int
	// foreground holds the command lines that own the keyboard. There is a second one while a lab or
	// redis-cli line runs at the prompt of the first.
	foreground []*commandLine
	progress   *view.Progress
}

type commandLine struct {
	*process
	text string
}

// NewTerminal opens a terminal whose programs reach the world through env.
func NewTerminal(sys *System, name string, env client.Env) *Terminal {
	t := &Terminal{sys: sys, env: env, trace: trace.Source{Tracer: sys.Sched.Tracer, Actor: name}, state: newState(), prompt: MainPrompt}
	sys.Sched.Go(t.serve)
	return t
}

// Input enters a line. It waits in a queue until something reads it.
func (t *Terminal) Input(line string) {
	t.typed = append(t.typed, strings.Split(strings.ReplaceAll(line, "\r\n", "\n"), "\n")...)
	t.sys.Sched.Notify(&t.arrived)
}

// Interrupt is Ctrl-C: it ends the command in the foreground and drops the queued input.
func (t *Terminal) Interrupt() {
	t.trace.Follow(0)
	t.trace.Lead(trace.Event{Kind: trace.Interrupt})
	t.typed = nil
	if line := t.current(); line != nil {
		t.prompt = ""
		line.end(Interrupt)
	}
}

// Prompt returns what asks for the next line, or "" while the terminal is busy.
func (t *Terminal) Prompt() string {
	if len(t.typed) > 0 {
		return ""
	}
	return t.prompt
}

// Command returns the line that runs in the foreground, or "".
func (t *Terminal) Command() string {
	if line := t.current(); line != nil {
		return line.text
	}
	return ""
}

// Progress returns how far the running program has come, or nil if it does not say.
func (t *Terminal) Progress() *view.Progress { return t.progress }

// Status returns the exit status of the last command.
func (t *Terminal) Status() int { return t.state.status }

// Dir returns the working directory.
func (t *Terminal) Dir() string { return t.state.dir }

func (t *Terminal) current() *commandLine {
	if len(t.foreground) == 0 {
		return nil
	}
	return t.foreground[len(t.foreground)-1]
}

func (t *Terminal) serve() {
	for {
		t.start(t.readLine(MainPrompt))
		for len(t.foreground) > 0 {
			t.finish(t.current())
		}
	}
}

// start runs a command line in the foreground.
func (t *Terminal) start(text string) *commandLine {
	line := &commandLine{text: text, process: t.sys.spawn(nil, func(p *process) int {
		sh := &shell{state: t.state, term: t, process: p, streams: streams{&keyboard{term: t}, screen{t}, screen{t}}}
		sh.interpret(text, t.readMore)
		return sh.status
	})}
	t.foreground = append(t.foreground, line)
	return line
}

func (t *Terminal) finish(line *commandLine) {
	t.state.status = line.wait()
	t.foreground = slices.DeleteFunc(t.foreground, func(l *commandLine) bool { return l == line })
}

func (t *Terminal) readLine(prompt string) string {
	t.prompt = prompt
	defer func() { t.prompt = "" }()
	for len(t.typed) == 0 {
		t.sys.Sched.Wait(&t.arrived, clock.Never)
	}
	line := t.typed[0]
	t.typed, t.printed = t.typed[1:], 0
	t.trace.Follow(0)
	t.trace.Lead(trace.Event{Kind: trace.Input, Text: line, Names: []string{prompt}})
	return line
}

func (t *Terminal) readMore() (string, bool) {
	line := t.readLine(MorePrompt)
	return line, line != EndOfInput
}

func (t *Terminal) print(text string) {
	if text != "" {
		t.trace.Emit(trace.Event{Kind: trace.Output, Text: text})
	}
}

// screen is standard output on a terminal.
type screen struct{ term *Terminal }

func (s screen) Write(p []byte) (int, error) {
	t := s.term
	if t.printed > MaxOutputBytes {
		return len(p), nil
	}
	if t.printed += len(p); t.printed <= MaxOutputBytes {
		t.print(string(p))
		return len(p), nil
	}
	t.print(fmt.Sprintf("\n%s: more than %d MB of output; send it to a file, or through head, grep or wc\n", shellName, MaxOutputBytes>>20))
	if line := t.current(); line != nil {
		line.end(brokenPipe)
	}
	return len(p), nil
}

// keyboard is standard input on a terminal, and a proc.Terminal.
type keyboard struct {
	term   *Terminal
	unread string
}

func (k *keyboard) Read(p []byte) (int, error) {
	if k.unread == "" {
		line, err := k.Ask(MorePrompt)
		if err != nil {
			return 0, err
		}
		k.unread = line + "\n"
	}
	n := copy(p, k.unread)
	k.unread = k.unread[n:]
	return n, nil
}

func (k *keyboard) Ask(question string) (string, error) {
	lastLine := strings.LastIndexByte(question, '\n') + 1
	k.term.print(question[:lastLine])
	if question = question[lastLine:]; question == "" {
		question = MorePrompt // an empty prompt would mean that the terminal is busy
	}
	if line := k.term.readLine(question); line != EndOfInput {
		return line, nil
	}
	return "", io.EOF
}

// ReadCommand runs lab and redis-cli lines itself, because beginners type them at this prompt.
func (k *keyboard) ReadCommand(prompt string) (string, error) {
	t := k.term
	if len(t.foreground) > 1 {
		// A redis-cli started at the prompt of another takes its place, so one exit leads to the shell.
		outer := t.foreground[0]
		t.foreground = t.foreground[1:]
		outer.end(Hangup)
	}
	for {
		line, err := k.Ask(prompt)
		if words := strings.Fields(line); len(words) == 0 || !lang.WorksInRedisCLI(words[0]) {
			return line, err
		}
		t.finish(t.start(line))
	}
}
