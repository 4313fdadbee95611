package admin

import (
	"errors"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/cluster"
)

// parseAddress reads host:port, and ignores the @bus-port of an address copied from CLUSTER NODES.
func parseAddress(text string) (client.Address, bool) {
	text, _, _ = strings.Cut(text, "@")
	addr, ok := client.ParseAddress(text)
	return addr, ok && addr.Host != "" && addr.Port != 0
}

// address reads one host:port, or a host and a port.
func (m *manager) address(words ...string) (client.Address, error) {
	addr, ok := parseAddress(strings.Join(words, ":"))
	if !ok || len(words) > 2 {
		return addr, m.refuse("[ERR] Invalid arguments: you need to pass either a valid address (ie. 120.0.0.1:7000) " +
			"or space separated IP and port (ie. 120.0.0.1 7000)")
	}
	return addr, nil
}

func (m *manager) dial(addr client.Address) (*node, error) {
	conn, err := client.Dial(m.Env, addr.Dialable(), m.ConnectTimeout)
	if err != nil {
		return nil, m.refuse("Could not connect to Redis at %s: %v", addr, err)
	}
	n := &node{Address: addr, conn: conn}
	m.dialled = append(m.dialled, n)
	if err := conn.Authenticate(m.Login); err != nil {
		return nil, m.report(nodeError{n, err})
	}
	return n, nil
}

func (m *manager) hangUp() {
	for _, n := range m.dialled {
		n.conn.Close()
	}
	m.dialled = nil
}

// identify loads a node that the user named, and which may be any server.
func (m *manager) identify(n *node) error {
	err := n.load()
	switch refusal, refused := errors.AsType[client.ReplyError](err); {
	case strings.Contains(string(refusal), "cluster support disabled"):
		return m.fail("[ERR] Node %s is not configured as a cluster node.", n)
	case refused:
		return m.fail("[ERR] Node %s %s", n, refusal)
	}
	return err
}

// identifyEmpty loads a node that is to join a cluster.
func (m *manager) identifyEmpty(n *node) error {
	if err := m.identify(n); err != nil {
		return err
	}
	size, err := n.do("DBSIZE")
	if err == nil && (size.Int > 0 || len(n.view.Nodes) > 1) {
		return m.fail("[ERR] Node %s is not empty. Either the node already knows other nodes "+
			"(check with CLUSTER NODES) or contains some key in database 0.", n)
	}
	return err
}

// loadFrom is load for an address as the user wrote it.
func (m *manager) loadFrom(words ...string) error {
	addr, err := m.address(words...)
	if err != nil {
		return err
	}
	return m.load(addr)
}

// load connects to a node and to every node that it lists.
func (m *manager) load(addr client.Address) error {
	m.hangUp()
	first, err := m.dial(addr)
	if err != nil {
		return err
	}
	if err := m.identify(first); err != nil {
		return err
	}
	m.nodes = []*node{first}
	for i := range first.view.Nodes {
		e := &first.view.Nodes[i]
		if !e.Flags.Has(bus.Myself) && !m.loadPeer(e) && !e.Flags.Has(bus.Replica) {
			m.unreachableMasters++
		}
	}
	m.countReplicas()
	return nil
}

// loadPeer reports whether the peer can be worked with.
func (m *manager) loadPeer(e *cluster.Entry) bool {
	if e.IP == "" || e.Port == 0 {
		return false
	}
	n, err := m.dial(client.Address{Host: e.IP, Port: e.Port})
	if err != nil {
		return false
	}
	if m.report(n.load()) != nil {
		m.say("[ERR] Unable to load info for node %s", n)
		return false
	}
	if e.Flags.Has(bus.Failed) || e.Flags.Has(bus.NoAddr) {
		return false
	}
	if m.find(n.id) == nil { // during a handshake a node is listed twice
		m.nodes = append(m.nodes, n)
	}
	return true
}

func (m *manager) countReplicas() {
	for _, n := range m.nodes {
		if master := m.find(n.master); master != nil {
			master.replicas++
		} else if n.master != "" {
			m.say("*** WARNING: %s claims to be slave of unknown node ID %s.", n, n.master)
		}
	}
}

// find returns the node with this ID, or nil.
func (m *manager) find(id string) *node {
	id = strings.ToLower(id)
	return first(m.nodes, func(n *node) bool { return n.id == id })
}

func first(nodes []*node, matches func(*node) bool) *node {
	if i := slices.IndexFunc(nodes, matches); i >= 0 {
		return nodes[i]
	}
	return nil
}

func (m *manager) masters() []*node { return filter(m.nodes, (*node).isMaster) }
