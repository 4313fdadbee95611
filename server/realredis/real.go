//go:build unix

// Package realredis plays a scenario on real Redis servers with the real redis-cli, on loopback and in a
// temporary folder. The shell is the virtual one, and its disk mirrors that folder.
package realredis

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/desk"
	"github.com/slotlab/slotlab/core/lab"
	"github.com/slotlab/slotlab/core/lab/verb"
	"github.com/slotlab/slotlab/core/proc"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/core/shell"
	"github.com/slotlab/slotlab/core/vfs"
	"github.com/slotlab/slotlab/server/realtime"
	"github.com/slotlab/slotlab/server/tcp"
)

// World is a set of real servers behind the lab's terminals.
type World struct {
	*desk.Desk
	loop   *realtime.Loop
	system *shell.System
	mirror *mirror
	// redisServer and redisCLI are the real programs.
	redisServer, redisCLI string
	seed                  uint64
	rig
}

// New returns a world that runs the programs in binDir. Close it, or its servers live on.
func New(binDir string, seed uint64) (*World, error) {
	w := &World{loop: realtime.New(clock.Start), seed: seed}
	var serverErr, cliErr error
	w.redisServer, serverErr = findProgram(binDir, "server")
	w.redisCLI, cliErr = findProgram(binDir, "cli")
	if err := errors.Join(serverErr, cliErr); err != nil {
		return nil, err
	}
	root, err := os.MkdirTemp("", "slotlab-real-")
	if err == nil {
		root, err = filepath.EvalSymlinks(root) // as the servers will name it
	}
	if err != nil {
		return nil, err
	}
	w.mirror = newMirror(vfs.New(), root)
	w.system = desk.NewSystem(w.loop.Scheduler, w.mirror.disk)
	w.system.Programs["redis-cli"] = w.synced(w.runCLI)
	w.system.Programs["redis-server"] = w.synced(w.runServer)
	w.system.Programs["lab"] = w.synced(verb.Program(w, slices.DeleteFunc(append(slices.Clone(verb.Standard), lab.Fill), func(v verb.Verb) bool {
		return slices.Contains(virtualOnly, v.Name)
	})))
	for _, name := range []string{"cat", "grep", "head", "tail", "wc", "ls", "cp", "mv", "rm"} {
		w.system.Programs[name] = w.synced(w.system.Programs[name])
	}
	w.Desk = desk.New(w.loop, w.system, func(string) desk.Env { return w.loop.Env(tcp.Env()) })
	// A real program takes far longer to start than a virtual one.
	w.Slack = 5
	return w, nil
}

func findProgram(dir, kind string) (string, error) {
	for _, vendor := range []string{"redis-", "valkey-"} {
		path, _ := filepath.Abs(filepath.Join(dir, vendor+kind))
		if _, err := exec.LookPath(path); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("there is no redis-%s in %s", kind, dir)
}

// synced runs a program that reads or writes the servers' files.
func (w *World) synced(program proc.Program) proc.Program {
	return func(p *proc.Process) int {
		if err := w.mirror.sync(); err != nil {
			return p.Failf("%s: %v", p.Args[0], err)
		}
		return program(p)
	}
}

// Play checks that the script can be played for real, and plays it.
func (w *World) Play(script *scenario.Script) (*scenario.Script, error) {
	if err := Playable(w.seed, script); err != nil {
		return &scenario.Script{}, err
	}
	return w.Desk.Play(script)
}

// Abort ends the servers from another goroutine, and then calls exit.
func (w *World) Abort(exit func()) { w.loop.Post(func() { w.Close(); exit() }) }

// Close ends every process and removes the folder.
func (w *World) Close() {
	w.loop.Close()
	for _, s := range w.servers {
		s.kill()
	}
	_ = os.RemoveAll(w.mirror.root)
}
