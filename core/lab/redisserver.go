package lab

import (
	"fmt"
	"net/netip"
	"path"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/config"
	"github.com/slotlab/slotlab/core/lab/verb"
	"github.com/slotlab/slotlab/core/node"
	"github.com/slotlab/slotlab/core/proc"
	"github.com/slotlab/slotlab/core/sched"
	"github.com/slotlab/slotlab/core/sim"
)

// maxUnprinted bounds the log lines kept for a reader that has stopped reading.
const maxUnprinted = 10_000

// redisServer is the program that starts a virtual node from flags or a redis.conf.
func (w *World) redisServer(p *proc.Process) int {
	l := verb.Launch{Dir: p.Dir, Args: p.Args[1:]}
	if len(l.Args) == 1 && (l.Args[0] == "-v" || l.Args[0] == "--version") {
		p.Printf("Redis server v=%s (slotlab)\n", node.Version)
		return 0
	}
	cfg, remarks, err := w.configure(l)
	if err != nil {
		return p.Failf("%v", err)
	}
	for _, remark := range remarks {
		if !strings.EqualFold(remark.Text, "daemonize") { // the lab does apply it
			_, _ = fmt.Fprintln(p.Stderr, remark)
		}
	}
	for _, note := range w.transplant(&l, cfg) {
		_, _ = fmt.Fprintln(p.Stderr, note)
	}
	if !cfg.Daemonize {
		return w.runInForeground(p, func(fg *foreground) (*server, error) { return w.boot(l, cfg, nil, fg) })
	}
	if _, err := w.boot(l, cfg, nil, nil); err != nil {
		return p.Failf("%v", err)
	}
	return 0
}

// transplant lets a configuration that was written for a real machine start here, and says what that took.
func (w *World) transplant(l *verb.Launch, cfg *config.Config) (notes []string) {
	for _, dir := range []struct{ directive, path string }{{"dir", cfg.Dir}, {"logfile", path.Dir(cfg.LogFile)}} {
		if _, missing := w.sim.FS.Stat(dir.path); missing != nil && path.IsAbs(dir.path) && w.sim.FS.MkdirAll(dir.path) == nil {
			notes = append(notes, dir.directive+": not applied to your computer: "+dir.path+" was made on the virtual disk")
		}
	}
	addr := w.address(cfg)
	if addr.Addr() != sim.Localhost {
		w.sim.Forward(netip.AddrPortFrom(sim.Localhost, addr.Port()), addr)
		notes = append(notes, fmt.Sprintf("bind: not applied to your computer: the node runs on the virtual host %s, and 127.0.0.1 leads there too", addr.Addr()))
	}
	if ip, ok := w.sim.LookupHost(cfg.ClusterAnnounceIP); ok && ip != addr.Addr() && !w.sim.HasMachine(ip) {
		cfg.ClusterAnnounceIP, cfg.ClusterAnnouncePort, cfg.ClusterAnnounceBusPort = "", 0, 0
		l.Args = append(slices.Clip(l.Args), "--cluster-announce-ip", "", "--cluster-announce-port", "0", "--cluster-announce-bus-port", "0")
		notes = append(notes, "cluster-announce-ip, -port and -bus-port: not applied: "+ip.String()+" leads nowhere in the lab (CONFIG SET applies it all the same)")
	}
	return notes
}

// runInForeground prints a node's log until the node ends.
func (w *World) runInForeground(p *proc.Process, boot func(*foreground) (*server, error)) int {
	var changed sched.Signal
	var lines []string
	status := -1
	s, err := boot(&foreground{
		process: p,
		stdout: func(line string) {
			if len(lines) < maxUnprinted {
				lines = append(lines, line)
			}
			w.sim.Notify(&changed)
		},
		ended: func(code int) { status = code; w.sim.Notify(&changed) },
	})
	if err != nil {
		return p.Failf("%v", err)
	}
	defer s.process.Terminate() // on Ctrl-C
	for {
		for ; len(lines) > 0; lines = lines[1:] {
			p.Printf("%s\n", lines[0])
		}
		if status >= 0 {
			return status
		}
		w.sim.Wait(&changed, clock.Never)
	}
}
