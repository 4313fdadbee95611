package export

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/cluster"
	"github.com/slotlab/slotlab/core/lazy"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/lines"
)

const (
	loopback  = "127.0.0.1"
	firstPort = 7000
)

// Node is what one server starts from.
type Node struct {
	Port int
	// Conf is its redis.conf, without the address to bind. A standalone node has no NodesConf.
	Conf, NodesConf string
}

// portable matches the settings that are exported. A run may come from a stranger's link, so none of
// them names a file, an address or a password, or opens the server to others.
var portable = lazy.Regexp(`^(appendonly|appendfsync|save|timeout|hz|notify-keyspace-events|maxmemory[a-z-]*|` +
	`min-replicas-[a-z-]+|repl-[a-z-]+|replica-(read-only|serve-stale-data|priority)|[a-z]+-max-[a-z-]+|` +
	`cluster-(enabled|node-timeout|require-full-coverage|migration-barrier|allow-[a-z-]+|replica-[a-z-]+|` +
	`announce-human-nodename|link-sendbuf-limit|slot-stats-enabled))$`)

// topology is a world whose nodes have been given ports on one machine.
type topology struct {
	*view.World
	view.Inspector
	ports map[string]int
}

// Nodes describes a world's nodes. Each keeps its own table, as it would over a restart.
func Nodes(w *view.World, inspector view.Inspector) (nodes []Node) {
	t := topology{w, inspector, ports(w)}
	for i := range w.Nodes {
		n := &w.Nodes[i]
		nodes = append(nodes, Node{t.ports[n.Name], t.conf(n), t.nodesConf(n)})
	}
	return nodes
}

// ports are the nodes' own if they all run on loopback. Otherwise they are numbered anew.
func ports(w *view.World) map[string]int {
	ports, local := map[string]int{}, slices.Equal(lines.Hosts(w), []string{loopback})
	for i, n := range w.Nodes {
		if ports[n.Name] = firstPort + i; local {
			_, port := lines.Split(n.Name)
			ports[n.Name], _ = strconv.Atoi(port)
		}
	}
	return ports
}

func (t topology) conf(n *view.Node) string {
	var conf strings.Builder
	fmt.Fprintf(&conf, "port %d\nlogfile redis.log\n", t.ports[n.Name])
	if master, known := t.ports[n.Master]; known && n.Standalone {
		fmt.Fprintf(&conf, "replicaof %s %d\n", loopback, master)
	}
	for _, s := range t.Config(n.Name) {
		if portable().MatchString(s.Name) {
			fmt.Fprintln(&conf, s.Name, word(s.Value))
		}
	}
	return conf.String()
}

var plain = lazy.Regexp(`^[\w.-]+$`)

// word writes a value as one word of printable ASCII.
func word(value string) string {
	if plain().MatchString(value) {
		return value
	}
	return resp.Quote(value)
}

// nodesConf leaves out the peers that are no longer there, whose addresses could be anybody's.
func (t topology) nodesConf(n *view.Node) string {
	if n.Standalone {
		return ""
	}
	listing := cluster.Listing{CurrentEpoch: n.CurrentEpoch, LastVoteEpoch: n.LastVoteEpoch}
	table := slices.DeleteFunc(t.Table(n.Name), func(p view.Peer) bool { return t.withID(p.ID) == nil })
	for _, peer := range table {
		e := t.entry(peer, table)
		if peer.ID == n.ID {
			e.Flags, e.Open = e.Flags|bus.Myself, openSlots(n, table)
		}
		listing.Nodes = append(listing.Nodes, e)
	}
	return string(listing.Conf())
}

func (t topology) withID(id string) *view.Node {
	if i := slices.IndexFunc(t.Nodes, func(n view.Node) bool { return n.ID == id }); i >= 0 {
		return &t.Nodes[i]
	}
	return nil
}

func (t topology) entry(peer view.Peer, table []view.Peer) cluster.Entry {
	port := t.ports[t.withID(peer.ID).Name]
	e := cluster.Entry{
		Node:  bus.Node{ID: peer.ID, IP: loopback, Port: port, BusPort: port + bus.PortOffset},
		Flags: bus.Master, ConfigEpoch: peer.ConfigEpoch, Connected: true, Slots: slot.SetOf(peer.Slots...),
	}
	if e.Master = idOf(peer.Master, table); e.Master != "" {
		e.Flags = bus.Replica
	}
	return e
}

func openSlots(n *view.Node, table []view.Peer) (open []cluster.OpenSlot) {
	for _, o := range n.Open {
		if id := idOf(o.Peer, table); id != "" {
			open = append(open, cluster.OpenSlot{Slot: o.Slot, Importing: o.Importing, Peer: id})
		}
	}
	return open
}

func idOf(name string, table []view.Peer) string {
	if i := slices.IndexFunc(table, func(p view.Peer) bool { return p.Name == name }); i >= 0 && name != "" {
		return table[i].ID
	}
	return ""
}

func portList(nodes []Node) string {
	var ports []string
	for _, n := range nodes {
		ports = append(ports, strconv.Itoa(n.Port))
	}
	return strings.Join(ports, " ")
}
