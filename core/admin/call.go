package admin

import (
	"errors"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/client"
)

func (m *manager) call() error {
	if err := m.loadFrom(m.Operands[0]); err != nil {
		return err
	}
	m.say(">>> Calling %s", strings.Join(m.Operands[1:], " "))
	for _, n := range m.nodes {
		if m.OnlyMasters && !n.isMaster() || m.OnlyReplicas && n.isMaster() {
			continue
		}
		if reply, err := n.do(m.Operands[1:]...); err == nil || client.Refused(err) {
			m.say("%s: %s", n, m.Raw(reply))
		} else {
			m.say("%s: Failed!", n)
		}
	}
	return nil
}

func (m *manager) setTimeout() error {
	ms, _ := strconv.Atoi(m.Operands[1])
	if ms < 100 {
		return m.refuse("Setting a node timeout of less than 100 milliseconds is a bad idea.")
	}
	if err := m.loadFrom(m.Operands[0]); err != nil {
		return err
	}
	m.say(">>> Reconfiguring node timeout in every cluster node...")
	failures := 0
	for _, n := range m.nodes {
		n.send("CONFIG", "SET", "cluster-node-timeout", digits(ms))
		if err := n.run("CONFIG", "REWRITE"); err != nil {
			m.say("ERR setting node-timeout for %s: %v", n, errors.Unwrap(err))
			failures++
		} else {
			m.say("*** New timeout set for %s", n)
		}
	}
	m.say(">>> New node timeout set. %d OK, %d ERR.", len(m.nodes)-failures, failures)
	return nil
}
