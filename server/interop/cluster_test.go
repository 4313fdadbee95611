package interop

import (
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/server/testenv"
)

var clusterFlags = []string{"--cluster-enabled", "yes", "--cluster-node-timeout", "2000", "--cluster-replica-validity-factor", "0"}

// Tags in the first slot of the first two masters that form makes.
const firstTag, secondTag = "{06S}", "{b}"

var slotRanges = [][2]string{{"0", "3299"}, {"3300", "9999"}, {"10000", "16383"}}

func (s *server) id() string { return s.do("CLUSTER", "MYID").Text }

// form makes the first three masters. Each node meets only the next: gossip must do the rest.
func form(nodes ...*server) {
	for i, s := range nodes {
		if i < len(slotRanges) {
			s.do("CLUSTER", "ADDSLOTSRANGE", slotRanges[i][0], slotRanges[i][1])
		}
		s.do("CLUSTER", "SET-CONFIG-EPOCH", strconv.Itoa(i+1))
	}
	for i, s := range nodes[1:] {
		nodes[i].do("CLUSTER", "MEET", "127.0.0.1", s.port())
	}
	awaitAgreement(nodes...)
}

// awaitAgreement waits until the nodes are all well, and have the same table.
func awaitAgreement(nodes ...*server) {
	nodes[0].t.Helper()
	testenv.Eventually(nodes[0].t, "the nodes agree", func() bool {
		want := nodes[0].table()
		return !slices.ContainsFunc(nodes, func(s *server) bool {
			return s.field("cluster_state") != "ok" || len(want) != len(nodes) || !slices.Equal(s.table(), want)
		}) && !strings.Contains(strings.Join(want, " "), "fail")
	})
}

// table returns the ID, address, flags, master and slots of each node.
func (s *server) table() (rows []string) {
	for line := range strings.Lines(s.pipeline([]string{"CLUSTER", "NODES"})[0].Text) {
		if f := strings.Fields(strings.Replace(line, "myself,", "", 1)); len(f) >= 8 {
			address, _, _ := strings.Cut(f[1], ",")
			rows = append(rows, strings.Join(append([]string{f[0], address, f[2], f[3]}, f[8:]...), " "))
		}
	}
	slices.Sort(rows)
	return rows
}

// With one of three masters down, a failover needs the failure report and the vote of both the others:
// one of ours and one of theirs.
func TestMixedFailover(t *testing.T) {
	withEachPeer(t, func(t *testing.T, p peer) {
		theirs, ours := p.start(t, clusterFlags...), startOurs(t, clusterFlags...)
		nodes := []*server{theirs, startOurs(t, clusterFlags...), p.start(t, clusterFlags...), ours}
		form(nodes...)
		theirs.fill(firstTag)
		ours.do("CLUSTER", "REPLICATE", theirs.id())
		for _, roles := range [][2]*server{{theirs, ours}, {ours, theirs}} {
			master, replica := roles[0], roles[1]
			awaitAgreement(nodes...)
			master.churn(firstTag)
			replica.expectCopyOf(master)
			want := master.contents()

			master.Kill()
			replica.await("role", "master")
			replica.await("cluster_state", "ok")
			replica.expectContents(want)
			master.Restart()
			master.awaitSync(replica)
		}
		awaitAgreement(nodes...)
		ours.expectCopyOf(theirs)
	})
}

func TestMixedManualFailover(t *testing.T) {
	withEachPeer(t, func(t *testing.T, p peer) {
		theirs, ours := p.start(t, clusterFlags...), startOurs(t, clusterFlags...)
		nodes := []*server{theirs, startOurs(t, clusterFlags...), p.start(t, clusterFlags...), ours}
		form(nodes...)
		theirs.fill(firstTag)
		ours.do("CLUSTER", "REPLICATE", theirs.id())
		ours.awaitSync(theirs)
		for _, roles := range [][2]*server{{theirs, ours}, {ours, theirs}} {
			master, replica := roles[0], roles[1]
			awaitAgreement(nodes...)
			master.churn(firstTag)
			replica.do("CONFIG", "RESETSTAT")
			replica.do("CLUSTER", "FAILOVER")
			master.awaitSync(replica)
			awaitAgreement(nodes...)
			master.expectCopyOf(replica)
			replica.expect("sync_full", "0")
		}
	})
}

func TestMixedResharding(t *testing.T) {
	withEachPeer(t, func(t *testing.T, p peer) {
		ours, theirs := startOurs(t, clusterFlags...), p.start(t, clusterFlags...)
		nodes := []*server{p.start(t, clusterFlags...), theirs, ours}
		form(nodes...)
		theirs.fill(secondTag)
		theirs.expectEveryEncoding(p)
		want := theirs.contents()
		for _, move := range [][2]*server{{theirs, ours}, {ours, theirs}} {
			from, to := move[0], move[1]
			p.run(t, "cli", "--cluster", "reshard", from.Addr, "--cluster-from", from.id(), "--cluster-to", to.id(), "--cluster-slots", "1", "--cluster-yes")
			awaitAgreement(nodes...)
			to.expectContents(want)
			if left := from.do("DBSIZE").Int; left != 0 {
				t.Errorf("%s still has %d keys", from.name, left)
			}
		}
		p.run(t, "cli", "--cluster", "check", ours.Addr)
	})
}

func TestOurReplicasFollowAnAtomicSlotMigration(t *testing.T) {
	t.Parallel()
	source, target := redis88.start(t, clusterFlags...), redis88.start(t, clusterFlags...)
	sourceReplica, targetReplica := startOurs(t, clusterFlags...), startOurs(t, clusterFlags...)
	nodes := []*server{source, target, startOurs(t, clusterFlags...), sourceReplica, targetReplica}
	form(nodes...)
	source.fill(firstTag)
	want := source.contents()
	sourceReplica.do("CLUSTER", "REPLICATE", source.id())
	targetReplica.do("CLUSTER", "REPLICATE", target.id())
	sourceReplica.awaitSync(source)
	targetReplica.awaitSync(target)

	target.do("CLUSTER", "MIGRATION", "IMPORT", "0", "9")
	testenv.Eventually(t, "the source's replica is empty", func() bool { return sourceReplica.do("DBSIZE").Int == 0 })
	awaitAgreement(nodes...)
	targetReplica.awaitSync(target)
	targetReplica.expectContents(want)
	source.expect("sync_full", "1")
	target.expect("sync_full", "1")
}

// Here every node is ours, and only the redis-cli that creates, checks and asks them is real.
func TestReplicaServesTheDataOfAKilledMaster(t *testing.T) {
	t.Parallel()
	redis88.program(t, "cli")
	nodes := createOurs(t)
	entry, master := nodes[0], nodes[2]
	entry.expectSound()
	entry.awaitPrinted("OK", "SET", "foo", "bar")
	var replica *server
	testenv.Eventually(t, "a replica has the key", func() bool {
		i := slices.IndexFunc(nodes[3:], func(s *server) bool { return s.pipeline([]string{"DBSIZE"})[0].Int == 1 })
		replica = nodes[3+i]
		return i >= 0
	})
	replica.await("master_link_status", "up")

	master.Kill()
	replica.await("role", "master")
	entry.awaitPrinted("bar", "GET", "foo")

	master.Restart()
	master.await("master_port", replica.port())
	master.awaitPrinted("1", "DBSIZE")
	master.expectSound()
}

// createOurs has redis-cli make three masters with a replica each.
func createOurs(t *testing.T) (nodes []*server) {
	args := []string{"--cluster", "create"}
	for range 6 {
		s := startOurs(t, "--cluster-enabled", "yes", "--cluster-node-timeout", "1000")
		nodes, args = append(nodes, s), append(args, s.Addr)
	}
	redis88.run(t, "cli", append(args, "--cluster-replicas", "1", "--cluster-yes")...)
	for _, s := range nodes {
		s.await("cluster_state", "ok")
	}
	return nodes
}

// awaitPrinted waits until redis-cli, following redirects, prints this reply to a command.
func (s *server) awaitPrinted(want string, command ...string) {
	s.t.Helper()
	cli, args := redis88.program(s.t, "cli"), append([]string{"-c", "-p", s.port()}, command...)
	testenv.Eventually(s.t, s.name+" says "+want, func() bool {
		out, _ := exec.Command(cli, args...).CombinedOutput() // a redirect may lead to a node that is down
		return strings.TrimSpace(string(out)) == want
	})
}

func (s *server) expectSound() {
	s.t.Helper()
	out := redis88.run(s.t, "cli", "--cluster", "check", s.Addr)
	if !strings.Contains(out, "[OK] All nodes agree") || !strings.Contains(out, "[OK] All 16384 slots covered.") {
		s.t.Fatalf("--cluster check:\n%s", out)
	}
}
