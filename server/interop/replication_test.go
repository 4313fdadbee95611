package interop

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func (s *server) follow(master *server) { s.do("REPLICAOF", "127.0.0.1", master.port()) }

// replicate goes through a full sync, the stream, a broken link, and a change of roles.
func replicate(master, replica *server) {
	master.fill("")
	replica.follow(master)
	replica.expectCopyOf(master)

	master.churn("")
	if acked := master.doAll([]string{"INCR", "count"}, []string{"WAIT", "1", "0"})[1].Int; acked != 1 {
		master.t.Errorf("WAIT gave %d", acked)
	}
	replica.expectCopyOf(master)

	master.doAll([]string{"CLIENT", "KILL", "TYPE", "replica"}, []string{"SET", "missed", "1"})
	replica.expectCopyOf(master)
	master.expect("sync_full", "1")

	replica.do("REPLICAOF", "NO", "ONE")
	replica.churn("")
	master.follow(replica)
	master.expectCopyOf(replica)
	replica.expect("sync_full", "0")
}

func TestOurReplica(t *testing.T) {
	withEachPeer(t, func(t *testing.T, p peer) {
		for _, diskless := range []string{"yes", "no"} {
			master := p.start(t, "--repl-diskless-sync", diskless, "--repl-ping-replica-period", "3600")
			replicate(master, startOurs(t))
			master.expectEveryEncoding(p)
		}
	})
}

func TestOurMaster(t *testing.T) {
	withEachPeer(t, func(t *testing.T, p peer) { replicate(startOurs(t, "--repl-ping-replica-period", "3600"), p.start(t)) })
}

func TestWaitAOFCountsEachOthersReplicas(t *testing.T) {
	t.Parallel()
	master, ours, theirs := startOurs(t, "--appendonly", "yes"), startOurs(t, "--appendonly", "yes"), redis88.start(t, "--appendonly", "yes")
	ours.follow(master)
	theirs.follow(master)
	if got := master.doAll([]string{"SET", "k", "v"}, []string{"WAITAOF", "1", "2", "0"})[1].Elems; got[0].Int != 1 || got[1].Int != 2 {
		t.Errorf("our master: %v", got)
	}
	theirs.do("REPLICAOF", "NO", "ONE")
	ours.follow(theirs)
	if got := theirs.doAll([]string{"SET", "k", "w"}, []string{"WAITAOF", "0", "1", "0"})[1].Elems; got[1].Int != 1 {
		t.Errorf("their master: %v", got)
	}
}

func TestWhatWeLackStopsTheTransfer(t *testing.T) {
	withEachPeer(t, func(t *testing.T, p peer) {
		master, replica := p.start(t), startOurs(t)
		master.do("SET", "before", "1")
		replica.follow(master)
		replica.awaitSync(master)
		before := replica.contents()

		master.doAll([]string{"MULTI"}, []string{"SET", "with", "1"}, []string{"XADD", "events", "*", "f", "v"}, []string{"EXEC"}, []string{"SET", "after", "1"})
		replica.awaitLog("slotlab lacks XADD")
		replica.awaitLog(`key "events"`)
		replica.expect("master_link_status", "down")
		replica.expectContents(before)

		target := startOurs(t)
		if reply := master.pipeline([]string{"MIGRATE", "127.0.0.1", target.port(), "events", "0", "60000"})[0]; !strings.Contains(reply.Text, "slotlab lacks streams") {
			t.Errorf("MIGRATE of a stream gave %v", reply)
		}
		if master.do("DEL", "events").Int != 1 {
			t.Error("the stream is gone")
		}
		replica.expectCopyOf(master)
	})
}

// TestSyncWithoutCapabilities is a master's side for tools, which need the snapshot's length first.
func TestSyncWithoutCapabilities(t *testing.T) {
	t.Parallel()
	master := startOurs(t)
	master.fill("")
	master.do("DEBUG", "POPULATE", "100000")
	conn, err := net.Dial("tcp", master.Addr)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	in, size := bufio.NewReader(conn), int64(0)
	_, _ = io.WriteString(conn, "SYNC\r\n") // a failure shows in the read
	for size == 0 {
		line, err := in.ReadString('\n')
		if err != nil {
			t.Fatal(err)
		}
		_, _ = fmt.Sscanf(line, "$%d", &size) // a keep-alive has none
	}
	file := make([]byte, size)
	if _, err := io.ReadFull(in, file); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "dump.rdb")
	if err := os.WriteFile(path, file, 0o600); err != nil {
		t.Fatal(err)
	}
	if report := redis88.run(t, "check-rdb", path); !strings.Contains(report, fmt.Sprint(master.do("DBSIZE").Int, " keys read")) {
		t.Error(report)
	}
}
