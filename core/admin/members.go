package admin

import (
	"cmp"
	"slices"
	"time"

	"github.com/slotlab/slotlab/core/bus"
)

// introduce has new nodes meet the first.
func (m *manager) introduce(newcomers ...*node) error {
	meet, err := m.nodes[0].meeting()
	if err != nil {
		return err
	}
	for _, n := range newcomers {
		n.send(meet...)
	}
	return finish(newcomers...)
}

// secondsPerWarning is how long awaitJoin waits before it suspects the network.
const secondsPerWarning = 20

// awaitJoin waits, for ever if need be, until gossip has given every node the same slot map.
func (m *manager) awaitJoin() {
	m.Sleep(time.Second)
	m.say("Waiting for the cluster to join")
	for seconds := 1; !m.joined(); seconds++ {
		m.Printf(".")
		if m.Sleep(time.Second); seconds%secondsPerWarning == 0 {
			m.warnOfDeadLinks()
		}
	}
	m.say("")
}

func (m *manager) joined() bool {
	return !slices.ContainsFunc(m.nodes, func(n *node) bool { return n.look() != nil }) && m.agreed()
}

func (m *manager) warnOfDeadLinks() {
	report, count := "", 0
	for _, to := range m.nodes {
		from := filter(m.nodes, func(n *node) bool { return n.cannotReach(to) })
		if len(from) > 0 {
			report, count = report+" - The port "+digits(to.busPort)+" of node "+to.Host+" may be unreachable from:\n", count+1
		}
		for _, n := range from {
			report += "   " + n.String() + "\n"
		}
	}
	if count > 0 {
		m.say("\nWarning: %d node(s) may be unreachable\n%sCluster bus ports must be reachable by every node.\n"+
			"Remember that cluster bus ports are different from standard instance ports.", count, report)
	}
}

func (n *node) cannotReach(other *node) bool {
	for i := range n.view.Nodes {
		if e := &n.view.Nodes[i]; e.Addr() == other.String() {
			return !e.Connected || e.Flags.Has(bus.Handshake)
		}
	}
	return false
}

func (m *manager) addNode() error {
	addr, err := m.address(m.Operands[0])
	if err != nil {
		return err
	}
	if err := m.loadSaying(m.Operands[1], ">>> Adding node "+addr.String()+" to"); err != nil {
		return err
	}
	if err := m.check(true); err != nil {
		return err
	}
	master, err := m.chooseMaster()
	if err != nil {
		return err
	}
	n, err := m.dial(addr)
	if err != nil {
		return m.fail("[ERR] Sorry, can't connect to node %s", addr)
	}
	if err := m.enrol(n, master); err != nil {
		return err
	}
	m.say("[OK] New node added correctly.")
	return nil
}

// loadSaying announces what is to be done to the cluster at this address, and loads it.
func (m *manager) loadSaying(text, action string) error {
	addr, err := m.address(text)
	if err != nil {
		return err
	}
	m.say("%s cluster %s", action, addr)
	return m.load(addr)
}

// chooseMaster returns nil if the new node is to be a master itself.
func (m *manager) chooseMaster() (*node, error) {
	if !m.Slave {
		return nil, nil
	}
	if m.MasterID == "" {
		master := neediest(m.masters())
		m.say("Automatically selected master %s", master)
		return master, nil
	}
	if master := m.find(m.MasterID); master != nil {
		return master, nil
	}
	return nil, m.fail("[ERR] No such master ID %s", m.MasterID)
}

// neediest is the first of the masters that have the fewest replicas.
func neediest(masters []*node) *node {
	return slices.MinFunc(masters, func(a, b *node) int { return cmp.Compare(a.replicas, b.replicas) })
}

func (m *manager) enrol(n, master *node) error {
	if err := m.identifyEmpty(n); err != nil {
		return err
	}
	if master == nil {
		if err := m.copyFunctions(n); err != nil {
			return err
		}
	}
	m.say(">>> Send CLUSTER MEET to node %s to make it join the cluster.", n)
	if err := m.introduce(n); err != nil || master == nil {
		return err
	}
	m.nodes = append(m.nodes, n)
	m.awaitJoin()
	m.say(">>> Configure node as replica of %s.", master)
	return n.run("CLUSTER", "REPLICATE", master.id)
}

func (m *manager) copyFunctions(n *node) error {
	m.say(">>> Getting functions from cluster")
	dump, err := m.nodes[0].do("FUNCTION", "DUMP")
	if err != nil {
		return err
	}
	m.say(">>> Send FUNCTION LIST to %s to verify there is no functions in it", n)
	if list, err := n.do("FUNCTION", "LIST"); err != nil {
		return err
	} else if len(list.Elems) > 0 {
		return m.fail(">>> New node already contains functions and can not be added to the cluster. Use FUNCTION FLUSH and try again.")
	}
	m.say(">>> Send FUNCTION RESTORE to %s", n)
	return n.run("FUNCTION", "RESTORE", dump.Text)
}

func (m *manager) delNode() error {
	id := m.Operands[1]
	if err := m.loadSaying(m.Operands[0], ">>> Removing node "+id+" from"); err != nil {
		return err
	}
	leaver := m.find(id)
	if leaver == nil {
		return m.fail("[ERR] No such node ID %s", id)
	}
	if leaver.slots.Len() > 0 {
		return m.fail("[ERR] Node %s is not empty! Reshard data away and try again.", leaver)
	}
	m.say(">>> Sending CLUSTER FORGET messages to the cluster...")
	for _, n := range without(m.nodes, leaver) {
		if err := m.forget(n, leaver); err != nil {
			return err
		}
	}
	m.say(">>> Sending CLUSTER RESET SOFT to the deleted node.")
	return leaver.run("CLUSTER", "RESET", "SOFT")
}

// forget first finds a replica of the leaver another master, since no node forgets its own.
func (m *manager) forget(n, leaver *node) error {
	if masters := without(m.masters(), leaver); n.master == leaver.id && len(masters) > 0 {
		master := neediest(masters)
		master.replicas++
		m.say(">>> %s as replica of %s", n, master)
		n.send("CLUSTER", "REPLICATE", master.id)
	}
	return n.run("CLUSTER", "FORGET", leaver.id)
}
