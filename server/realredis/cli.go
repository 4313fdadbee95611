//go:build unix

package realredis

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"

	"github.com/creack/pty"
	"golang.org/x/term"

	"github.com/slotlab/slotlab/core/proc"
	"github.com/slotlab/slotlab/core/scenario"
)

// decoration matches colours, and how a subscribed redis-cli takes back its hint before a message.
var decoration = regexp.MustCompile("\x1b\\[[0-9;]*[mK]")

// cliRun is one run of the real redis-cli. What it prints depends on where that goes, so it gets a
// pseudo-terminal wherever the shell has the terminal.
type cliRun struct {
	*proc.Process
	ctx    context.Context
	screen *os.File
	// printed takes its output to the shell's task, which alone may write to the shell's files.
	printed chan chunk
	// unfinished is the screen's last line, which may turn out to be a prompt.
	unfinished string
}

// chunk is output on its way to a file or a pipe, or with none to the screen.
type chunk struct {
	to   io.Writer
	text string
}

// outlet is a stream of the program's.
type outlet struct {
	run *cliRun
	to  io.Writer
}

func (o *outlet) Write(data []byte) (int, error) {
	select {
	case o.run.printed <- chunk{o.to, string(data)}:
		return len(data), nil
	case <-o.run.ctx.Done():
		return 0, io.ErrClosedPipe
	}
}

func (w *World) runCLI(p *proc.Process) int {
	screen, tty, err := pty.Open()
	if err != nil {
		return p.Failf("redis-cli: %v", err)
	}
	defer screen.Close()
	ctx, abandon := context.WithCancel(context.Background())
	defer abandon()
	r := &cliRun{Process: p, ctx: ctx, screen: screen, printed: make(chan chunk)}
	cmd := w.cliCommand(r, tty)
	if _, err = term.MakeRaw(int(tty.Fd())); err == nil {
		err = cmd.Start()
	}
	if _ = tty.Close(); err != nil { // the screen now ends when the program does
		return p.Failf("redis-cli: %v", err)
	}
	defer func() { _ = cmd.Process.Kill() }() // on Ctrl-C, or when its pipe has closed
	go func() {
		_, _ = io.Copy(&outlet{run: r}, screen)
		_ = cmd.Wait()
		close(r.printed)
	}()
	if w.relay(r) != nil {
		return 1
	}
	return cmd.ProcessState.ExitCode()
}

func (w *World) cliCommand(r *cliRun, tty *os.File) *exec.Cmd {
	cmd := exec.Command(w.redisCLI, r.Args[1:]...)
	// On a dumb terminal it prints plain prompts and reads whole lines.
	cmd.Env = []string{"TERM=dumb", "HOME=" + w.mirror.root, "REDISCLI_HISTFILE=/dev/null"}
	if password := r.Getenv("REDISCLI_AUTH"); password != "" {
		cmd.Env = append(cmd.Env, "REDISCLI_AUTH="+password)
	}
	cmd.Dir, cmd.Stdin, cmd.Stdout = w.mirror.hostPath(r.Dir), tty, tty
	if r.Terminal == nil {
		input, _ := io.ReadAll(r.Stdin)
		cmd.Stdin = bytes.NewReader(input)
	}
	if !r.OnScreen {
		cmd.Stdout = &outlet{r, r.Stdout}
	}
	if cmd.Stderr = cmd.Stdout; r.Stderr != r.Stdout {
		cmd.Stderr = &outlet{r, r.Stderr}
	}
	return cmd
}

// relay passes the program's output on until it ends, or nobody reads it any more.
func (w *World) relay(r *cliRun) error {
	for {
		var c chunk
		var more bool
		if w.loop.Await(func() { c, more = <-r.printed }, nil); !more {
			r.Printf("%s", r.unfinished)
			return nil
		}
		if c.to == nil {
			r.show(c.text)
		} else if _, err := io.WriteString(c.to, c.text); err != nil {
			return err
		}
	}
}

// show copies whole lines to the terminal, and answers a prompt from there.
func (r *cliRun) show(text string) {
	text = decoration.ReplaceAllString(r.unfinished+text, "")
	end := strings.LastIndexByte(text, '\n') + 1
	r.Printf("%s", text[:end])
	r.unfinished = text[end:]
	if prompt, _, ok := scenario.CutPrompt(r.unfinished); ok && prompt == r.unfinished && r.Terminal != nil {
		r.unfinished = ""
		r.answer(prompt)
	}
}

func (r *cliRun) answer(prompt string) {
	read := r.Terminal.Ask
	if strings.HasSuffix(prompt, "> ") {
		read = r.Terminal.ReadCommand
	}
	line, err := read(prompt)
	if err != nil {
		line = "quit"
	}
	_, _ = io.WriteString(r.screen, line+"\n")
}
