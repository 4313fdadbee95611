package admin

import (
	"github.com/slotlab/slotlab/core/slot"
)

func (m *manager) create() error {
	if err := m.enlist(); err != nil {
		return err
	}
	perShard := max(m.Replicas, 0) + 1
	count := len(m.nodes) / perShard
	if count < 3 {
		return m.fail("*** ERROR: Invalid configuration for cluster creation.\n"+
			"*** Redis Cluster requires at least 3 master nodes.\n"+
			"*** This is not possible with %d nodes and %d replicas per node.\n"+
			"*** At least %d nodes are required.", len(m.nodes), m.Replicas, 3*perShard)
	}
	m.say(">>> Performing hash slots allocation on %d nodes...", len(m.nodes))
	m.propose(interleave(m.nodes), count)
	if !m.Yes && !m.confirm("Can I set the above configuration?") {
		return nil
	}
	if err := m.form(); err != nil {
		return err
	}
	if err := m.load(m.nodes[0].Address); err != nil {
		return err
	}
	_ = m.check(true) // it shows the result, but as with redis-cli does not decide the exit status
	return nil
}

// enlist connects to the nodes of the new cluster.
func (m *manager) enlist() error {
	for _, text := range m.Operands {
		addr, ok := parseAddress(text)
		if !ok {
			return m.refuse("Invalid address format: %s", text)
		}
		n, err := m.dial(addr)
		if err != nil {
			return err
		}
		if err := m.identifyEmpty(n); err != nil {
			return err
		}
		if twin := m.find(n.id); twin != nil {
			return m.fail("[ERR] %s and %s are the same node.", twin, n)
		}
		m.nodes = append(m.nodes, n)
	}
	return nil
}

// propose makes the first so many nodes masters and the rest their replicas, on paper.
func (m *manager) propose(nodes []*node, count int) {
	shards := make([]*shard, count)
	for i, r := range slot.Split(count) {
		m.say("Master[%d] -> Slots %d - %d", i, r.First, r.Last)
		nodes[i].slots, shards[i] = *slot.SetOf(r), &shard{master: nodes[i]}
	}
	m.dealReplicas(shards, nodes[count:])
	m.spread(shards)
	for _, sh := range shards {
		for _, n := range sh.replicas {
			n.master = sh.master.id
		}
	}
	for _, n := range m.nodes {
		if n.isMaster() {
			m.say("%s", n.describe(""))
		} else {
			m.say("S: %s %s\n   replicates %s", n.id, n, n.master)
		}
	}
}

func (m *manager) form() error {
	for _, n := range m.masters() {
		r := n.slots.Ranges()[0]
		n.send("CLUSTER", "ADDSLOTSRANGE", digits(r.First), digits(r.Last))
	}
	if err := finish(m.nodes...); err != nil {
		return err
	}
	m.say(">>> Nodes configuration updated\n>>> Assign a different config epoch to each node")
	for i, n := range m.nodes {
		n.send("CLUSTER", "SET-CONFIG-EPOCH", digits(i+1))
	}
	_ = finish(m.nodes...) // a node that has an epoch already refuses, and collisions resolve themselves
	m.say(">>> Sending CLUSTER MEET messages to join the cluster")
	if err := m.introduce(m.nodes[1:]...); err != nil {
		return err
	}
	m.awaitJoin()
	for _, n := range without(m.nodes, m.masters()...) {
		n.send("CLUSTER", "REPLICATE", n.master)
	}
	return finish(m.nodes...)
}
