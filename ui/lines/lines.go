// Package lines writes the command lines that buttons type, as a person would have typed them.
package lines

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/view"
)

const loopback = "127.0.0.1"

// Split returns the host and the port of a node's name.
func Split(node string) (host, port string) {
	i := max(strings.LastIndexByte(node, ':'), 0)
	return node[:i], strings.TrimPrefix(node[i:], ":")
}

// Lab is a `lab` line. It names local nodes by their ports.
func Lab(verb string, args ...string) string {
	words := []string{"lab", verb}
	for _, arg := range args {
		if arg != "" {
			words = append(words, strings.TrimPrefix(arg, loopback+":"))
		}
	}
	return strings.Join(words, " ")
}

// Cli is a redis-cli line for one node.
func Cli(node string, args ...string) string {
	return strings.Join(append([]string{"redis-cli", address(node)}, args...), " ")
}

// Connect starts a redis-cli that follows redirects.
func Connect(node string) string { return "redis-cli -c " + address(node) }

func address(node string) string {
	host, port := Split(node)
	if host == loopback {
		return "-p " + port
	}
	return "-h " + host + " -p " + port
}

// Entry returns a running cluster node other than except, through which the cluster can be reached.
// It prefers the one that knows the most others.
func Entry(w *view.World, except string) string {
	best := view.Node{Name: loopback + ":7000"}
	for _, n := range w.Nodes {
		if n.Process == view.Running && n.Name != except && n.Known > best.Known {
			best = n
		}
	}
	return best.Name
}

// AddNode starts a node and adds it to the cluster: as a replica of master, if that is not nil.
func AddNode(w *view.World, master *view.Node) string {
	entry := Entry(w, "")
	node := freeAddress(w, entry)
	add := fmt.Sprintf("%s\nredis-cli --cluster add-node %s %s", Lab("start", node), node, entry)
	if master != nil {
		add += " --cluster-slave --cluster-master-id " + master.ID
	}
	return add
}

func freeAddress(w *view.World, beside string) string {
	host, first := Split(beside)
	port, _ := strconv.Atoi(first)
	for w.Node(host+":"+strconv.Itoa(port)) != nil {
		port++
	}
	return host + ":" + strconv.Itoa(port)
}

// RemoveNode takes a node out of the cluster and off the stage. Its slots go to the others first,
// and each step is taken only if the one before it worked.
func RemoveNode(w *view.World, n *view.Node) string {
	entry := Entry(w, n.Name)
	var steps []string
	if len(n.Slots) > 0 && n.Process == view.Running {
		steps = append(steps, fmt.Sprintf("redis-cli --cluster rebalance %s --cluster-weight %s=0", entry, n.ID), Lab("wait", "settled"))
	}
	switch {
	case n.Known < 2:
	case n.Process == view.Running:
		steps = append(steps, fmt.Sprintf("redis-cli --cluster del-node %s %s", entry, n.ID))
	default:
		steps = append(steps, Cli(entry, "CLUSTER FORGET", n.ID))
	}
	return strings.Join(append(steps, Lab("remove", n.Name)), " && ")
}

// Rebalance gives every master an equal share of the slots.
func Rebalance(w *view.World) string {
	return "redis-cli --cluster rebalance " + Entry(w, "") + " --cluster-use-empty-masters"
}

// Hosts lists the machines that have nodes.
func Hosts(w *view.World) []string {
	var hosts []string
	for _, n := range w.Nodes {
		if host, _ := Split(n.Name); !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	return hosts
}
