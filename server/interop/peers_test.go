package interop

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/server/tcp"
	"github.com/slotlab/slotlab/server/testenv"
)

// TestMain runs many tests at once, whatever the number of cores: they mostly wait for timeouts.
func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "16") // the flag exists, and the command line still overrides it
	os.Exit(m.Run())
}

// peer is a real server.
type peer struct{ name, variable, prefix string }

var (
	redis88 = peer{"Redis 8.8", "", "redis-"}
	redis70 = peer{"Redis 7.0", "REDIS70_DIR", "redis-"}
	valkey  = peer{"Valkey 9.1", "VALKEY_DIR", "valkey-"}
)

func withEachPeer(t *testing.T, test func(*testing.T, peer)) {
	t.Parallel()
	for _, p := range []peer{redis88, redis70, valkey} {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			p.program(t, "server")
			test(t, p)
		})
	}
}

func (p peer) program(t testing.TB, name string) string {
	if p.variable == "" {
		return testenv.Redis(t, p.prefix+name)
	}
	if os.Getenv(p.variable) == "" {
		testenv.Missing(t, p.name+" ("+p.variable+")")
	}
	return filepath.Join(os.Getenv(p.variable), p.prefix+name)
}

// run runs one of the peer's tools, which must succeed.
func (p peer) run(t testing.TB, name string, args ...string) string {
	t.Helper()
	out, err := exec.Command(p.program(t, name), args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", name, args, err, out)
	}
	return string(out)
}

var usualFlags = []string{"--repl-diskless-sync-delay", "0", "--enable-debug-command", "yes"}

func (p peer) start(t testing.TB, flags ...string) *server {
	return watch(t, p.name, testenv.Start(t, []string{p.program(t, "server")}, append(flags, usualFlags...)...))
}

func startOurs(t testing.TB, flags ...string) *server {
	return watch(t, "slotlab", testenv.StartSlotlab(t, append(flags, usualFlags...)...))
}

// server is a running server, ours or not.
type server struct {
	*testenv.Server
	t    testing.TB
	name string
}

func watch(t testing.TB, name string, started *testenv.Server) *server {
	s := &server{started, t, name + " on " + started.Addr}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the log of %s:\n%s", s.name, s.Log())
		}
	})
	return s
}

func (s *server) port() string { return strconv.Itoa(s.Port) }

// pipeline sends commands on a connection of their own. Error replies are values.
func (s *server) pipeline(commands ...[]string) []resp.Value {
	s.t.Helper()
	conn, err := client.Dial(tcp.Env(), s.Addr, 0)
	if err != nil {
		s.t.Fatalf("%s: %v", s.name, err)
	}
	defer conn.Close()
	conn.SetTimeout(time.Minute)
	replies, err := conn.Pipeline(commands...)
	if err != nil {
		s.t.Fatalf("%s: %v", s.name, err)
	}
	return replies
}

// doAll is pipeline for commands that must succeed.
func (s *server) doAll(commands ...[]string) []resp.Value {
	s.t.Helper()
	replies := s.pipeline(commands...)
	for i, reply := range replies {
		if reply.Kind == resp.Error {
			s.t.Fatalf("%s: %.60q: %s", s.name, commands[i][:min(6, len(commands[i]))], reply.Text)
		}
	}
	return replies
}

func (s *server) do(args ...string) resp.Value {
	s.t.Helper()
	return s.doAll(args)[0]
}

// field returns one field of INFO, or of CLUSTER INFO.
func (s *server) field(name string) string {
	s.t.Helper()
	request := []string{"INFO"}
	if strings.HasPrefix(name, "cluster_") {
		request = []string{"CLUSTER", "INFO"}
	}
	return testenv.Field(s.pipeline(request)[0].Text, name)
}

func (s *server) await(field, value string) {
	s.t.Helper()
	testenv.Eventually(s.t, s.name+" has "+field+":"+value, func() bool { return s.field(field) == value })
}

func (s *server) expect(field, value string) {
	s.t.Helper()
	if got := s.field(field); got != value {
		s.t.Errorf("%s has %s:%s, want %s", s.name, field, got, value)
	}
}

func (s *server) awaitLog(text string) {
	s.t.Helper()
	testenv.Eventually(s.t, s.name+" logs "+text, func() bool { return strings.Contains(s.Log(), text) })
}

// awaitSync waits until the server is a replica that has all of its master's stream.
func (s *server) awaitSync(master *server) {
	s.t.Helper()
	testenv.Eventually(s.t, s.name+" has caught up with "+master.name, func() bool {
		return s.field("master_link_status") == "up" && s.field("master_replid") == master.field("master_replid") &&
			s.field("master_repl_offset") == master.field("master_repl_offset")
	})
}
