package shell

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/sched"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/vfs"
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
	// worked is the work that has not yet taken its time.
	worked int
	// foreground holds the command lines that own the keyboard. There is a second one while a lab or
	// redis-cli line runs at the prompt of the first.
	foreground []*commandLine
	progress   *view.Progress
}

type commandLine struct {
	*process
	text string
	// listening is set while Ctrl-C only ends a Listen, which woken then does.
	listening, woken bool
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
	line := t.current()
	if line == nil {
		return
	}
	if t.prompt = ""; line.listening {
		t.wake(line)
	} else {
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

// Files lists a folder for completion, with a / after the name of each folder in it.
func (t *Terminal) Files(dir string) (names []string) {
	infos, _ := t.sys.FS.ReadDir(vfs.Resolve(t.state.dir, dir)) // a missing folder offers nothing
	for _, info := range infos {
		if info.IsDir {
			info.Name += "/"
		}
		names = append(names, info.Name)
	}
	return names
}

func (t *Terminal) current() *commandLine {
	if len(t.foreground) == 0 {
		return nil
	}
	return t.foreground[len(t.foreground)-1]
}

func (t *Terminal) serve() {
	for {
		if text, ok := t.readLine(MainPrompt); ok {
			t.start(text)
		}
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

// readLine waits for a line. It reports false for Ctrl-D, or if the command line is woken first. With
// no prompt it only waits to be woken.
func (t *Terminal) readLine(prompt string) (string, bool) {
	t.prompt = prompt
	defer func() { t.prompt = "" }()
	for {
		if reader := t.current(); reader != nil && reader.woken {
			return "", false
		}
		if len(t.typed) > 0 && prompt != "" {
			break
		}
		t.sys.Sched.Wait(&t.arrived, clock.Never)
	}
	line := t.typed[0]
	t.typed, t.printed = t.typed[1:], 0
	t.trace.Follow(0)
	t.trace.Lead(trace.Event{Kind: trace.Input, Text: line, Names: []string{prompt}})
	return line, line != EndOfInput
}

func (t *Terminal) readMore() (string, bool) { return t.readLine(MorePrompt) }

func (t *Terminal) wake(line *commandLine) {
	line.woken = true
	t.sys.Sched.Notify(&t.arrived)
}

func (t *Terminal) print(text string) {
	if text != "" {
		t.trace.Emit(trace.Event{Kind: trace.Output, Text: text})
	}
}

// work lets a little time pass after much computing, in which Ctrl-C can arrive.
func (t *Terminal) work(steps int) {
	t.trace.Work(steps)
	if t.worked += steps; t.worked > statementSteps {
		t.worked = 0
		t.sys.Sched.Sleep(statementCost)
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
