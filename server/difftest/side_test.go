package difftest

import (
	"strconv"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/server/testenv"
)

// The hash tags of the generated keys. The master under test owns the slots below firstForeign.
const (
	ownTag       = "{b}"
	otherOwnTag  = "{c}"
	migratingTag = "{f}"
	foreignTag   = "{a}"
	importingTag = "{d}"

	firstForeign = 8192
)

type starter func(t testing.TB, flags ...string) *testenv.Server

var commonFlags = []string{"--enable-debug-command", "yes", "--hz", "500", "--notify-keyspace-events", "EAmnoc"}

// side is a cluster of one kind of server: the master under test, and a peer with the other slots.
type side struct {
	master, peer   *testenv.Server
	admin, toPeer  *conn
	id, peerID     string
	addressesAside *strings.Replacer
}

func startNode(t *testing.T, start starter) (*testenv.Server, *conn) {
	server := start(t, append([]string{"--cluster-enabled", "yes", "--repl-diskless-sync-delay", "0"}, commonFlags...)...)
	return server, dial(t, server.Addr)
}

func startSide(t *testing.T, start starter) *side {
	s := new(side)
	s.master, s.admin = startNode(t, start)
	s.peer, s.toPeer = startNode(t, start)
	s.id, s.peerID = s.admin.do("CLUSTER", "MYID").Text, s.toPeer.do("CLUSTER", "MYID").Text
	s.admin.do("CLUSTER", "ADDSLOTSRANGE", "0", strconv.Itoa(firstForeign-1))
	s.toPeer.do("CLUSTER", "ADDSLOTSRANGE", strconv.Itoa(firstForeign), "16383")
	s.meet(s.toPeer)
	s.addressesAside = strings.NewReplacer(s.master.Addr, "master", s.peer.Addr, "peer")
	return s
}

func (s *side) meet(c *conn) { c.do("CLUSTER", "MEET", "127.0.0.1", strconv.Itoa(s.master.Port)) }

func waitUntilOK(t *testing.T, nodes ...*conn) {
	for _, c := range nodes {
		testenv.Eventually(t, "the cluster is ok", func() bool { return strings.Contains(c.do("CLUSTER", "INFO").Text, "cluster_state:ok") })
	}
}

func slotOf(tag string) string { return strconv.Itoa(int(slot.Of(tag))) }

// reset empties the master, fills it again, and then opens the migrating and the importing slot.
func (s *side) reset(fill []step) {
	s.admin.do("FLUSHALL")
	s.admin.do("CLUSTER", "SETSLOT", slotOf(migratingTag), "STABLE")
	s.admin.do("CLUSTER", "SETSLOT", slotOf(importingTag), "IMPORTING", s.peerID)
	s.admin.play(fill)
	s.admin.do("CLUSTER", "SETSLOT", slotOf(migratingTag), "MIGRATING", s.peerID)
}
