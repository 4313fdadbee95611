//go:build unix

package realredis

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/creack/pty"
	"golang.org/x/term"

	"github.com/slotlab/slotlab/core/proc"
	"github.com/slotlab/slotlab/core/scenario"
)

// runCLI runs the real redis-cli. It gets a pseudo-terminal wherever the shell has the terminal, since
// what it prints depends on that.
func (w *World) runCLI(p *proc.Process) int {
	screen, tty, err := pty.Open()
	if err != nil {
		return p.Failf("redis-cli: %v", err)
	}
	defer screen.Close()
	defer tty.Close()
	if _, err := term.MakeRaw(int(tty.Fd())); err != nil {
		return p.Failf("redis-cli: %v", err)
	}
	cmd := exec.Command(w.redisCLI, p.Args[1:]...)
	// On a dumb terminal it prints plain prompts and reads whole lines.
	cmd.Env = []string{"TERM=dumb", "HOME=" + w.mirror.root, "REDISCLI_HISTFILE=/dev/null"}
	if password := p.Getenv("REDISCLI_AUTH"); password != "" {
		cmd.Env = append(cmd.Env, "REDISCLI_AUTH="+password)
	}
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = w.mirror.hostPath(p.Dir), tty, tty, tty
	if p.Terminal == nil {
		input, _ := io.ReadAll(p.Stdin)
		cmd.Stdin = bytes.NewReader(input)
	}
	if !p.OnScreen {
		cmd.Stdout, cmd.Stderr = &stdout, &stderr
	}
	if err := cmd.Start(); err != nil {
		return p.Failf("redis-cli: %v", err)
	}
	defer func() { _ = cmd.Process.Kill() }() // on Ctrl-C
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	_ = tty.Close() // so that the screen ends when the program does
	w.converse(p, screen)
	w.loop.Await(func() { <-exited }, nil)
	_, _ = p.Stderr.Write(stderr.Bytes())
	_, _ = p.Stdout.Write(stdout.Bytes())
	return cmd.ProcessState.ExitCode()
}

// converse copies the program's screen to the terminal, and answers its prompts from there.
func (w *World) converse(p *proc.Process, screen *os.File) {
	unfinished, buf := "", make([]byte, 32<<10)
	for {
		n, err := w.loop.Reader(screen).Read(buf)
		text := unfinished + string(buf[:n])
		end := strings.LastIndexByte(text, '\n') + 1
		if err != nil {
			end = len(text)
		}
		p.Printf("%s", text[:end])
		if unfinished = text[end:]; err != nil {
			return
		}
		if prompt, typed, ok := scenario.CutPrompt(unfinished); ok && typed == "" && prompt == unfinished && p.Terminal != nil {
			read := p.Terminal.Ask
			if strings.HasSuffix(prompt, "> ") {
				read = p.Terminal.ReadCommand
			}
			line, err := read(prompt)
			if err != nil {
				line = "quit"
			}
			_, _ = io.WriteString(screen, line+"\n")
			unfinished = ""
		}
	}
}
