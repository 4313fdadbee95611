// Package proc is what a program gets from whoever runs it: the virtual shell or the real system.
package proc

import (
	"fmt"
	"io"

	"github.com/slotlab/slotlab/core/client"
)

// Program runs to its end and returns its exit status.
type Program func(p *Process) int

// Process is one run of a program.
type Process struct {
	client.Env
	// Args starts with the program's name.
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Terminal is nil unless standard input is a terminal.
	Terminal Terminal
	// OnScreen says that standard output is a terminal, not a pipe or a file.
	OnScreen bool
	// Dir is the working directory, which ReadFile resolves relative paths against.
	Dir      string
	ReadFile func(path string) ([]byte, error)
	Getenv   func(name string) string
	// Progress reports how far a long job has come, for the stage to show. It may be nil.
	Progress func(job string, done, total int)
	// Work tells the virtual shell of steps of computing, and may wait. Only that shell sets it.
	Work func(steps int)
}

// Terminal reads whole lines from a person. Its methods print the prompt, return the line without
// its line end, and give io.EOF when there will be no more.
type Terminal interface {
	// ReadCommand reads at a redis-cli prompt, with history and completion.
	ReadCommand(prompt string) (string, error)
	// Ask reads the answer to a question.
	Ask(question string) (string, error)
}

// Printf writes to standard output. As in a shell, a program does not check that it was heard.
func (p *Process) Printf(format string, args ...any) { _, _ = fmt.Fprintf(p.Stdout, format, args...) }

// Failf writes a line to standard error and returns the exit status 1.
func (p *Process) Failf(format string, args ...any) int {
	_, _ = fmt.Fprintf(p.Stderr, format+"\n", args...)
	return 1
}
