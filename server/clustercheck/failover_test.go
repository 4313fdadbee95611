// Package clustercheck holds tests that drive `slotlab server` processes with the real redis-cli.
package clustercheck

import (
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/server/testenv"
)

func redisCLI(t *testing.T, args ...string) (string, error) {
	out, err := exec.Command(testenv.Redis(t, "redis-cli"), args...).CombinedOutput()
	return string(out), err
}

// replies reports whether a command, sent to s with redirects followed, prints want.
func replies(t *testing.T, s *testenv.Server, want string, command ...string) bool {
	out, _ := redisCLI(t, append([]string{"-c", "-p", strconv.Itoa(s.Port)}, command...)...)
	return strings.Contains(out, want)
}

func await(t *testing.T, s *testenv.Server, want string, command ...string) {
	t.Helper()
	testenv.Eventually(t, s.Addr+" says "+want, func() bool { return replies(t, s, want, command...) })
}

func create(t *testing.T) (servers []*testenv.Server) {
	args := []string{"--cluster", "create"}
	for range 6 {
		s := testenv.StartSlotlab(t, "--cluster-enabled", "yes", "--cluster-node-timeout", "1000", "--repl-diskless-sync-delay", "0")
		servers, args = append(servers, s), append(args, s.Addr)
	}
	if out, err := redisCLI(t, append(args, "--cluster-replicas", "1", "--cluster-yes")...); err != nil {
		t.Fatalf("create: %v\n%s", err, out)
	}
	for _, s := range servers {
		await(t, s, "cluster_state:ok", "CLUSTER", "INFO")
	}
	return servers
}

func check(t *testing.T, s *testenv.Server) {
	t.Helper()
	out, err := redisCLI(t, "--cluster", "check", s.Addr)
	if err != nil || !strings.Contains(out, "[OK] All nodes agree") || !strings.Contains(out, "[OK] All 16384 slots covered.") {
		t.Fatalf("check: %v\n%s", err, out)
	}
}

func TestReplicaServesTheDataOfAKilledMaster(t *testing.T) {
	testenv.Redis(t, "redis-cli")
	servers := create(t)
	entry, master := servers[0], servers[2]
	check(t, entry)
	await(t, entry, "OK", "SET", "foo", "bar")
	var replica *testenv.Server
	testenv.Eventually(t, "a replica has the key", func() bool {
		i := slices.IndexFunc(servers[3:], func(s *testenv.Server) bool { return replies(t, s, "1", "DBSIZE") })
		replica = servers[3+i]
		return i >= 0
	})
	await(t, replica, "master_link_status:up", "INFO", "replication")

	master.Kill()
	await(t, replica, "role:master", "INFO", "replication")
	await(t, entry, "bar", "GET", "foo")

	master.Restart()
	await(t, master, "master_port:"+strconv.Itoa(replica.Port), "INFO", "replication")
	await(t, master, "1", "DBSIZE")
	check(t, master)
}
