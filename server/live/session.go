// Package live shows a cluster that runs over TCP on the playground's stage. The page's terminals run
// here, on a virtual disk, and reach that cluster and nothing else.
package live

import (
	"cmp"
	"slices"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/desk"
	"github.com/slotlab/slotlab/core/proc"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/vfs"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/server/local"
	"github.com/slotlab/slotlab/server/realtime"
	"github.com/slotlab/slotlab/ui/lines"
)

// maxAnswer bounds the keys or writes in one answer.
const maxAnswer = 5000

// Session is the terminals in front of a cluster. All pages that have the token share them.
type Session struct {
	hub  *Hub
	loop *realtime.Loop
	desk *desk.Desk
	rig  rig
	done bool
}

// Start opens a session on a cluster that reports to the hub.
func Start(cluster *local.Cluster, hub *Hub) *Session {
	s := &Session{hub: hub, loop: realtime.New(now())}
	s.rig = rig{cluster, s}
	s.loop.Tracer.Sink = hub.record
	system := desk.NewSystem(s.loop.Scheduler, vfs.New())
	system.Programs["redis-server"] = func(p *proc.Process) int {
		return p.Failf("redis-server: in the live view, `lab start PORT` adds a node")
	}
	system.Programs["redis-cli"] = loggedIn(system.Programs["redis-cli"], cluster)
	s.desk = desk.New(s.loop, system, func(name string) desk.Env { return s.loop.Env(cluster.Env(name)) })
	s.desk.Install(s.rig, s.rig.verbs())
	go func() {
		s.desk.Input(scenario.DefaultTerminal, lines.Connect(lines.Entry(cluster.View(), "")))
		for !s.done {
			s.loop.Step(clock.Never)
		}
		s.loop.Close()
	}()
	return s
}

// loggedIn gives redis-cli the cluster's password, which so stays off the screen.
func loggedIn(cli proc.Program, cluster *local.Cluster) proc.Program {
	password := cluster.Password(cluster.View().Nodes[0].Name)
	return func(p *proc.Process) int {
		own := *p
		own.Getenv = func(name string) string {
			if name == "REDISCLI_AUTH" {
				return cmp.Or(p.Getenv(name), password)
			}
			return p.Getenv(name)
		}
		return cli(&own)
	}
}

// Close ends the terminals.
func (s *Session) Close() { s.loop.Post(func() { s.done = true }) }

// poll gives the terminals what was typed, and returns the state. It returns nil after Close.
func (s *Session) poll(p *view.Poll) *view.Frame {
	frames := make(chan *view.Frame, 1)
	if !s.loop.Post(func() {
		for _, typed := range p.Typed {
			s.enter(typed)
		}
		frames <- &view.Frame{World: s.rig.View(), Verbs: s.desk.Vocabulary("").Lab}
	}) {
		return nil
	}
	frame := <-frames
	s.hub.fill(frame, p.After)
	for _, q := range p.Queries {
		frame.Answers = append(frame.Answers, s.answer(q))
	}
	return frame
}

func (s *Session) enter(typed view.Typed) {
	open := s.desk.Clients()
	if len(open) < scenario.MaxTerminals || slices.ContainsFunc(open, func(c view.Client) bool { return c.Name == typed.Terminal }) {
		s.desk.Apply(scenario.Input{Terminal: typed.Terminal, Line: typed.Line, Interrupt: typed.Interrupt})
		s.desk.Forget()
	}
}

func (s *Session) answer(q view.Query) (a view.Answer) {
	switch limit := min(max(q.Limit, 0), maxAnswer); q.Method {
	case "Table":
		a.Table = s.rig.Table(q.Name)
	case "Config":
		a.Config = s.rig.Config(q.Name)
	case "Log":
		a.Log = s.rig.Log(q.Name)
	case "Keys":
		if q.Slots.First <= q.Slots.Last && q.Slots.Last < slot.Count {
			a.Keys = s.rig.Keys(q.Name, q.Slots, limit)
		}
	case "Heat":
		a.Heat = s.rig.Heat()
	case "Writes":
		a.Writes = s.rig.Writes(q.Fate, limit)
	}
	return a
}
