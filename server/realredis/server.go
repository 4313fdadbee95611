//go:build unix

package realredis

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/slotlab/slotlab/core/config"
	"github.com/slotlab/slotlab/core/proc"
	"github.com/slotlab/slotlab/core/rng"
	"github.com/slotlab/slotlab/core/shell"
	"github.com/slotlab/slotlab/core/vfs"
	"github.com/slotlab/slotlab/core/view"
)

// server is one life of a redis-server.
type server struct {
	name, dir string
	args      []string
	config    *config.Config
	cmd       *exec.Cmd
	exited    chan struct{}
	paused    bool
	// last is what it said of itself when it last answered.
	last view.Node
}

func (s *server) file(name string) string { return vfs.Resolve(s.dir, s.config.Path(name)) }

func (s *server) up() bool {
	select {
	case <-s.exited:
		return false
	default:
		return true
	}
}

func (s *server) signal(sig syscall.Signal) {
	_ = s.cmd.Process.Signal(sig) // it may have ended
	if sig == syscall.SIGSTOP || sig == syscall.SIGCONT {
		s.paused = sig == syscall.SIGSTOP
	}
}

func (s *server) kill() {
	s.signal(syscall.SIGKILL)
	<-s.exited
}

// stop gives a server a moment to exit cleanly, as a shell waits for its foreground job.
func (s *server) stop() {
	s.signal(syscall.SIGTERM)
	select {
	case <-s.exited:
	case <-time.After(2 * time.Second):
	}
}

var signals = map[shell.Signal]syscall.Signal{
	shell.Hangup: syscall.SIGHUP, shell.Interrupt: syscall.SIGINT, shell.Kill: syscall.SIGKILL,
	shell.Terminate: syscall.SIGTERM, shell.Continue: syscall.SIGCONT, shell.Stop: syscall.SIGSTOP,
}

func (w *World) prepare(dir string, args []string) (*server, error) {
	text := strings.Join(args, " ")
	cfg, _, err := config.Load(args, func(path string) ([]byte, error) {
		conf, err := w.mirror.disk.ReadFile(vfs.Resolve(dir, path))
		// CONFIG REWRITE writes the real path of the server's folder.
		text += "\n" + strings.ReplaceAll(string(conf), w.mirror.root+"/", "")
		return bytes.ReplaceAll(conf, []byte(w.mirror.root), nil), err
	})
	if err != nil {
		return nil, err
	}
	if found := outsidePath.FindString(text); found != "" {
		return nil, fmt.Errorf("`%s` leads outside the temporary folder", found)
	}
	s := &server{name: "127.0.0.1:" + strconv.Itoa(cfg.Port), dir: dir, args: args, config: cfg, exited: make(chan struct{})}
	s.last.Standalone = !cfg.ClusterEnabled
	if old := w.find(s.name); old != nil && old.up() {
		return nil, fmt.Errorf("Failed listening on port %d (tcp): Address already in use", cfg.Port) //nolint:staticcheck // Redis's words
	}
	if _, err := w.mirror.disk.Stat(s.file(cfg.ClusterConfigFile)); err != nil && cfg.ClusterEnabled {
		// The identity that the node has in the virtual world, which the scenario may name.
		conf := w.newID(s.name) + " :0@0 myself,master - 0 0 0 connected\nvars currentEpoch 0 lastVoteEpoch 0\n"
		return s, w.mirror.disk.WriteFile(s.file(cfg.ClusterConfigFile), []byte(conf))
	}
	return s, nil
}

func (w *World) newID(name string) string {
	if w.identities == nil {
		w.identities = map[string]int{}
	}
	w.identities[name]++
	return rng.NodeID(w.seed, name, w.identities[name])
}

// launch starts the server and waits until it listens. p is the program that has it in the foreground.
func (w *World) launch(s *server, p *proc.Process, stdout *os.File, flags ...string) error {
	if err := w.mirror.sync(); err != nil {
		return err
	}
	args := slices.Concat(s.args, flags, []string{"--bind", "127.0.0.1", "--daemonize", "no"})
	if s.config.File != "" {
		args[0] = w.mirror.hostPath(vfs.Resolve(s.dir, s.config.File))
	}
	s.cmd = exec.Command(w.redisServer, args...)
	if s.cmd.Dir = w.mirror.hostPath(s.dir); stdout != nil {
		s.cmd.Stdout, s.cmd.Stderr = stdout, stdout
	}
	if err := s.cmd.Start(); err != nil {
		return err
	}
	_, unlist := w.system.Register(p, "redis-server "+s.name, func(sig shell.Signal) { s.signal(signals[sig]) })
	go func() {
		_ = s.cmd.Wait()
		close(s.exited)
		w.loop.Post(unlist)
	}()
	w.enrol(s)
	// The loop stands still meanwhile, so `redis-server &` is up by the next command, as a virtual one is.
	defer w.loop.Hold()()
	for ; s.up(); time.Sleep(2 * time.Millisecond) {
		if c, err := net.Dial("tcp", s.name); err == nil {
			return c.Close()
		}
	}
	return fmt.Errorf("%s did not start: see its log", s.name)
}

// runServer is the shell's redis-server.
func (w *World) runServer(p *proc.Process) int {
	s, err := w.prepare(p.Dir, p.Args[1:])
	if err == nil && s.config.Daemonize {
		if err = w.launch(s, nil, nil); err == nil {
			return 0
		}
	}
	if err != nil {
		return p.Failf("%v", err)
	}
	log, stdout, err := os.Pipe()
	if err != nil {
		return p.Failf("%v", err)
	}
	defer log.Close()
	err = w.launch(s, p, stdout)
	_ = stdout.Close()
	if s.cmd == nil || s.cmd.Process == nil {
		return p.Failf("%v", err)
	}
	defer s.stop() // on Ctrl-C
	_, _ = io.Copy(p.Stdout, w.loop.Reader(log))
	<-s.exited
	return s.cmd.ProcessState.ExitCode()
}
