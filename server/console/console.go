// Package console runs a program on the real terminal, with line editing and history.
package console

import (
	"io"
	"os"
	"path/filepath"

	"golang.org/x/term"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/proc"
)

// Process returns this process as a program sees it. Tab completes the commands of the table.
func Process(env client.Env, args []string, commands *command.Table) *proc.Process {
	p := &proc.Process{
		Env: env, Args: args, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		OnScreen: isTerminal(os.Stdout), Dir: ".", ReadFile: os.ReadFile, Getenv: os.Getenv,
	}
	if isTerminal(os.Stdin) {
		e := newEditor(loadHistory(historyPath()), commands)
		p.Terminal, p.Stdout, p.Stderr = e, e.around(os.Stdout), e.around(os.Stderr)
	}
	return p
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// historyPath is empty if there is no home to keep the history in.
func historyPath() string {
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".slotlab_history")
}

// keyboard is standard input with a Read that can be called off. A key that comes after that goes to the
// next Read.
type keyboard struct {
	cancelled <-chan struct{}
	pending   chan []byte
	unread    []byte
}

func (k *keyboard) Read(buf []byte) (int, error) {
	if len(k.unread) == 0 {
		k.await()
	}
	if len(k.unread) == 0 {
		return 0, io.EOF
	}
	n := copy(buf, k.unread)
	k.unread = k.unread[n:]
	return n, nil
}

func (k *keyboard) await() {
	if k.pending == nil {
		k.pending = make(chan []byte, 1)
		go func(typed chan<- []byte) {
			keys := make([]byte, 4096)
			n, _ := os.Stdin.Read(keys) // after any error there is no more input
			typed <- keys[:n]
		}(k.pending)
	}
	select {
	case k.unread = <-k.pending:
		k.pending = nil
	case <-k.cancelled:
	}
}
