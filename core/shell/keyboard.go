package shell

import (
	"cmp"
	"io"
	"strings"

	"github.com/slotlab/slotlab/core/shell/lang"
)

// keyboard is standard input on a terminal. It is a proc.Terminal and a cli.Listener.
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
	// An empty prompt would mean that the terminal is busy.
	if line, ok := k.term.readLine(cmp.Or(question[lastLine:], MorePrompt)); ok {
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
		line, ok := t.readLine(prompt)
		if !ok {
			return "", io.EOF
		}
		if words := strings.Fields(line); len(words) == 0 || !lang.WorksInRedisCLI(words[0]) {
			return line, nil
		}
		t.finish(t.start(line))
	}
}

// Listen is ReadCommand while poll runs in the background. Ctrl-C ends it, not the program.
func (k *keyboard) Listen(prompt string, poll func() bool) (string, error) {
	t, line := k.term, k.term.current()
	poller := t.sys.Sched.Go(func() {
		for poll() {
		}
		t.wake(line)
	})
	line.listening = true
	defer func() {
		poller.Stop()
		line.listening, line.woken = false, false
	}()
	return k.ReadCommand(prompt)
}
