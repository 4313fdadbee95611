//go:build unix

package realredis

import (
	"fmt"
	"hash/fnv"
	"strconv"
	"strings"
	"time"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/cluster"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/server/tcp"
)

// View implements verb.Rig. It has what `lab wait` and `lab status` need, from asking each server.
func (w *World) View() *view.World {
	v := &view.World{Now: w.Now()}
	for _, s := range w.servers {
		s.last.Process = view.Running
		switch {
		case !s.up():
			s.last.Process = view.Down
		case s.paused:
			s.last.Process = view.Paused
		default:
			s.refresh()
		}
		s.last.Name = s.name
		v.Nodes = append(v.Nodes, s.last)
	}
	return v
}

func (s *server) ask(commands ...[]string) ([]resp.Value, error) {
	c, err := client.Dial(tcp.Env(), s.name, time.Second)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	c.SetTimeout(time.Second)
	if err := c.Authenticate(client.Login{Password: s.config.RequirePass}); err != nil {
		return nil, err
	}
	return c.Pipeline(commands...)
}

func (s *server) refresh() {
	replies, err := s.ask([]string{"INFO", "replication"}, []string{"CLUSTER", "INFO"}, []string{"CLUSTER", "NODES"}, []string{"DBSIZE"})
	if err != nil || replies[3].Kind != resp.Int {
		// It is busy or loading. What it said before must not end a wait.
		s.last.Down, s.last.LinkUp, s.last.Position = trace.JustStarted, false, trace.Position{}
		return
	}
	info := map[string]string{}
	for line := range strings.Lines(replies[0].Text + replies[1].Text) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		info[name] = value
	}
	n := view.Node{Process: view.Running, Standalone: !s.config.ClusterEnabled, Keys: int(replies[3].Int), LinkUp: info["master_link_status"] == "up"}
	n.Position.History = info["master_replid"]
	n.Position.Offset, _ = strconv.ParseInt(info["master_repl_offset"], 10, 64)
	if info["role"] == "slave" {
		n.Master = info["master_host"] + ":" + info["master_port"]
	}
	if !n.Standalone && info["cluster_state"] != "ok" {
		n.Down = trace.ClusterDown
	}
	if listing, err := cluster.ParseListing(replies[2].Text); err == nil {
		describe(&n, listing)
	}
	s.last = n
}

func describe(n *view.Node, listing *cluster.Listing) {
	for i := range listing.Nodes {
		e := &listing.Nodes[i]
		if !e.Flags.Has(bus.Handshake) {
			n.Known++
		}
		if e.Flags.Has(bus.Myself) {
			n.ID, n.Slots, n.ConfigEpoch = e.ID, e.Slots.Ranges(), e.ConfigEpoch
		}
		if e.Flags.Has(bus.Failed) {
			n.Worries = append(n.Worries, view.Worry{Peer: e.Addr(), Health: view.Fail})
		} else if e.Flags.Has(bus.PFail) {
			n.Worries = append(n.Worries, view.Worry{Peer: e.Addr(), Health: view.PFail})
		}
		if e.Slots.Len() > 0 {
			digest := fnv.New64a()
			_, _ = fmt.Fprint(digest, e.ID, e.Slots.Ranges())
			n.SlotMap += digest.Sum64() // a sum, because the lines come in any order
		}
	}
}
