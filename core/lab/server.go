package lab

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/config"
	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/lab/verb"
	"github.com/slotlab/slotlab/core/node"
	"github.com/slotlab/slotlab/core/proc"
	"github.com/slotlab/slotlab/core/shell"
	"github.com/slotlab/slotlab/core/sim"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/vfs"
	"github.com/slotlab/slotlab/core/view"
)

// server is a node at an address, through all its lives. While it is down, its fields hold the last.
type server struct {
	name string
	verb.Launch
	config  *config.Config
	node    *node.Node
	process *sim.Process
	// unlist takes it off ps, and tells a terminal that has it in the foreground.
	unlist func(status int)
	// lastKeys is how many keys it had when it ended.
	lastKeys int
}

func (s *server) up() bool { return s.process.State() != view.Down }

func (s *server) dropData() {
	s.lastKeys = s.node.Store().Len()
	s.node.Store().Flush()
}

// foreground is the redis-server program that waits for a node to end.
type foreground struct {
	process *proc.Process
	stdout  func(line string)
	ended   func(status int)
}

func (w *World) configure(l verb.Launch) (*config.Config, []config.Remark, error) {
	return config.Load(l.Args, func(path string) ([]byte, error) { return w.sim.FS.ReadFile(vfs.Resolve(l.Dir, path)) })
}

// boot starts a node. warm is nil but in a formed cluster, and fg is nil for a daemon.
func (w *World) boot(l verb.Launch, cfg *config.Config, warm *node.Warm, fg *foreground) (*server, error) {
	addr := w.address(cfg)
	s := &server{name: addr.String(), Launch: l, config: cfg}
	if w.named[s.name] == nil && len(w.servers) >= verb.MaxNodes {
		return nil, fmt.Errorf("the lab holds %d nodes at most", verb.MaxNodes)
	}
	if fg == nil {
		fg = &foreground{stdout: func(string) {}, ended: func(int) {}}
	}
	spec := sim.Spec{Addr: addr, Dir: l.Dir, Stdout: fg.stdout}
	title := "redis-server " + s.name
	if cfg.ClusterEnabled {
		spec.BusPort, title = uint16(cfg.BusPort()), title+" [cluster]"
	}
	pid, unregister := w.system.Register(fg.process, title, func(sig shell.Signal) { w.signal(s, sig) })
	s.unlist = func(status int) { unregister(); s.dropData(); fg.ended(status) }
	spec.PID, spec.Memory = pid, func() int { return s.node.Memory() }
	spec.OutOfMemory = func() { w.sim.After(0, func() { w.starve(s) }) }
	spec.Exited = func(status int) {
		w.announce(trace.Event{Kind: trace.Exited, Subject: s.name})
		s.unlist(status)
	}
	spec.Boot = func(h host.Host, now clock.Time) (_ host.Machine, err error) {
		if warm == nil {
			w.announce(trace.Event{Kind: trace.Started, Subject: s.name})
		}
		s.node, err = node.New(h, now, cfg, warm)
		return s.node, err
	}
	var err error
	if s.process, err = w.sim.Start(spec); err != nil {
		unregister()
		if errors.Is(err, sim.ErrAddressInUse) {
			err = fmt.Errorf("Failed listening on port %d (tcp): %w", cfg.Port, err) //nolint:staticcheck // Redis's words
		}
		return nil, err
	}
	w.enrol(s)
	return s, nil
}

// enrol puts a new life in the place of the last one at its address.
func (w *World) enrol(s *server) {
	if old := w.named[s.name]; old != nil {
		w.servers[slices.Index(w.servers, old)] = s
	} else {
		w.servers = append(w.servers, s)
	}
	w.named[s.name] = s
}

// address places a node on the machine with the first particular address that it binds.
func (w *World) address(cfg *config.Config) netip.AddrPort {
	ip := sim.Localhost
	for _, bind := range cfg.Bind {
		if bound, err := netip.ParseAddr(strings.TrimPrefix(bind, "-")); err == nil && ip == sim.Localhost {
			ip, _ = w.sim.LookupHost(bound.String())
		}
	}
	return netip.AddrPortFrom(ip, uint16(cfg.Port))
}

func (w *World) signal(s *server, sig shell.Signal) {
	switch sig {
	case shell.Kill:
		w.crash(s)
	case shell.Terminate, shell.Interrupt:
		s.process.Terminate()
	case shell.Stop:
		w.pause(s)
	case shell.Continue:
		w.resume(s)
	}
}

// killed is the exit status that a shell reports after SIGKILL.
const killed = 137

func (w *World) crash(s *server) {
	if s.up() {
		w.announce(trace.Event{Kind: trace.Crashed, Subject: s.name})
		s.process.Kill()
		s.unlist(killed)
	}
}

// starve does what Linux does to a process that takes the last of the memory.
func (w *World) starve(s *server) {
	if s.up() {
		s.node.Warn("Killed: the lab is out of memory.")
		w.crash(s)
	}
}

func (w *World) pause(s *server) {
	w.announce(trace.Event{Kind: trace.Paused, Subject: s.name})
	s.process.Pause()
	w.system.ShowStopped(s.process.PID(), true)
}

func (w *World) resume(s *server) {
	if s.process.State() == view.Paused {
		w.announce(trace.Event{Kind: trace.Continued, Subject: s.name})
		s.process.Resume()
		w.system.ShowStopped(s.process.PID(), false)
	}
}
