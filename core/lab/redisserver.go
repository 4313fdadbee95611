package lab

import (
	"fmt"
	"strings"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/lab/verb"
	"github.com/slotlab/slotlab/core/node"
	"github.com/slotlab/slotlab/core/proc"
	"github.com/slotlab/slotlab/core/sched"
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
	if !cfg.Daemonize {
		return w.runInForeground(p, func(fg *foreground) (*server, error) { return w.boot(l, cfg, nil, fg) })
	}
	if _, err := w.boot(l, cfg, nil, nil); err != nil {
		return p.Failf("%v", err)
	}
	return 0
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
