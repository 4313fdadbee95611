//go:build unix

package export_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/slotlab/slotlab/core/lab"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/server/testenv"
	"github.com/slotlab/slotlab/ui/export"
)

// awkward means something to a shell, to redis.conf, to YAML and to Compose.
const awkward = "$HOME\"#:é\ndir /"

func world(t *testing.T, lines string) *lab.World {
	w := lab.New(1)
	t.Cleanup(w.Close)
	if _, err := w.Play(scenario.OfLines(strings.Split(lines, "\n"))); err != nil {
		t.Fatal(err)
	}
	return w
}

func TestRealRedisStartsWithTheSameTopology(t *testing.T) {
	redisCLI, port := testenv.Redis(t, "redis-cli"), testenv.FreePorts(6)
	w := world(t, fmt.Sprintf(`lab up --port %[1]d --set repl-diskless-sync-delay=0 --set 'save=900 1 300 10'
redis-cli -p %[3]d CLUSTER FAILOVER; lab wait master %[3]d; lab wait settled
redis-cli -p %[1]d CLUSTER SETSLOT 5 MIGRATING $(lab id %[2]d)
redis-cli -p %[1]d CONFIG SET notify-keyspace-events Ex`, port, port+1, port+5))
	dir := t.TempDir()
	unpack := exec.Command("tar", "xf", "-")
	unpack.Dir, unpack.Stdin = dir, strings.NewReader(export.Archive(export.Nodes(w.View(), w)))
	if said, err := unpack.CombinedOutput(); err != nil || len(said) > 0 {
		t.Fatalf("tar: %v\n%s", err, said)
	}
	script := exec.Command(filepath.Join(dir, "slotlab-cluster/start.sh"))
	script.Stderr = os.Stderr
	if err := script.Start(); err != nil {
		t.Fatal(err)
	}
	ask := func(node int, command string) string {
		reply, _ := exec.Command(redisCLI, append([]string{"-p", fmt.Sprint(port + node)}, strings.Fields(command)...)...).Output()
		return string(reply)
	}
	defer func() {
		_ = script.Process.Signal(syscall.SIGTERM)
		if _ = script.Wait(); ask(0, "PING") != "" {
			t.Error("a node outlived the script")
		}
	}()
	nodes := w.View().Nodes
	for _, c := range []struct {
		node          int
		command, want string
	}{
		{0, "GET foo", fmt.Sprintf("MOVED 12182 127.0.0.1:%d", port+5)},
		{2, "INFO replication", "master_link_status:up"},
		{5, "CLUSTER MYID", nodes[5].ID},
		{0, "CLUSTER NODES", "[5->-" + nodes[1].ID + "]"},
		{0, "CONFIG GET save", "900 1 300 10"},
		{0, "CONFIG GET notify-keyspace-events", "xE"},
	} {
		testenv.Eventually(t, c.command+" gives "+c.want, func() bool { return strings.Contains(ask(c.node, c.command), c.want) })
	}
}

// configured is a world whose nodes all have one more setting.
type configured struct {
	*lab.World
	more view.Setting
}

func (c configured) Config(node string) []view.Setting { return append(c.World.Config(node), c.more) }

func TestNothingLeadsOffTheMachineAndTextStaysText(t *testing.T) {
	w := world(t, `lab up --hosts 3 --set pidfile=/etc/passwd --set cluster-announce-hostname=db.example --set masterauth=hunter2
lab remove 10.0.0.2:7001`)
	nodes := export.Nodes(w.View(), configured{w, view.Setting{Name: "cluster-announce-human-nodename", Value: awkward}})
	if len(nodes) != 5 {
		t.Fatalf("%d nodes", len(nodes))
	}
	archive, compose := export.Archive(nodes), export.Compose(nodes)
	for _, private := range []string{"10.0.0.", "/etc/passwd", "db.example", "masterauth"} {
		if strings.Contains(archive+compose, private) {
			t.Errorf("%s was exported", private)
		}
	}
	for want, text := range map[string]string{`"$HOME\"#:\xc3\xa9\ndir /"`: archive, `"$$HOME\"#:\xc3\xa9\ndir /"`: compose} {
		if !strings.Contains(text, "cluster-announce-human-nodename "+want+"\n") {
			t.Errorf("%s is not in\n%s", want, text)
		}
	}
}
