package config

import (
	"errors"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func files(contents map[string]string) func(string) ([]byte, error) {
	return func(path string) ([]byte, error) {
		text, ok := contents[strings.TrimPrefix(path, "./")]
		if !ok {
			return nil, fs.ErrNotExist
		}
		return []byte(text), nil
	}
}

func load(text string, flags ...string) (*Config, []Remark, error) {
	return Load(append([]string{"redis.conf"}, flags...), files(map[string]string{"redis.conf": text, "more.conf": "port 7100\nmaxclients 5"}))
}

func mustLoad(t *testing.T, text string, flags ...string) *Config {
	t.Helper()
	c, _, err := load(text, flags...)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func wantValues(t *testing.T, c *Config, pairs ...string) {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if got := c.Get(pair[0]); len(got) != 1 || got[0].Value != pair[1] {
			t.Errorf("%s is %v, want %q", pair[0], got, pair[1])
		}
	}
}

const production = `# A node.
include more.conf
PORT 7000
  Cluster-Enabled	YES
daemonize yes
include /etc/absent.conf
cluster-config-file 'nodes 7000.conf'
cluster-slave-validity-factor 0
requirepass "a #b\x21"
maxmemory 2GB
maxmemory-policy ALLKEYS-LRU
repl-backlog-size 10m
client-output-buffer-limit slave 1mb 1k 5
databases 16
save 900 1
save 300 10
appendonly no
rename-command KEYS ""
appendonly yes
hz 20
user default on sanitize-payload #00ff ~* &* +@all
`

func TestLoad(t *testing.T) {
	c, unapplied, err := load(production)
	if err != nil {
		t.Fatal(err)
	}
	wantValues(t, c, "port", "7000", "maxclients", "5", "cluster-enabled", "yes", "cluster-config-file", "nodes 7000.conf",
		"cluster-replica-validity-factor", "0", "requirepass", "a #b!", "maxmemory", "2147483648", "maxmemory-policy", "allkeys-lru",
		"repl-backlog-size", "10000000", "databases", "1", "save", "900 1 300 10", "appendonly", "yes", "hz", "20",
		"client-output-buffer-limit", "normal 0 0 0 slave 1048576 1000 5 pubsub 33554432 8388608 60")
	if !slices.Equal(c.RenamedCommands, []Rename{{"keys", ""}}) {
		t.Errorf("renamed: %v", c.RenamedCommands)
	}
	var names []string
	for _, remark := range unapplied {
		names = append(names, remark.Text)
	}
	if got := strings.Join(names, " "); got != "daemonize include databases hz user" || unapplied[0].String() != "redis.conf:5: daemonize: not applied" {
		t.Errorf("not applied: %v", unapplied)
	}
}

func TestSavedTextChangesNothing(t *testing.T) {
	want := mustLoad(t, production)
	for _, text := range []string{"\ufeff" + production, strings.ReplaceAll(production, "\n", "\r\n"), strings.ReplaceAll(production, "\n", "\r"), strings.ReplaceAll(production, "\n", " \n\n")} {
		if got := mustLoad(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %+v", text, got)
		}
	}
	if _, _, err := load("\xff\xfep\x00o\x00"); err == nil || !strings.Contains(err.Error(), "UTF-16") {
		t.Errorf("UTF-16 gave %v", err)
	}
}

func TestFlags(t *testing.T) {
	c := mustLoad(t, "port 1", "--port", "2", "--save", "--bind", "127.0.0.1", "::1", "--requirepass", "--x", "--maxclients 7", "--replicaof", "h 5", "--logfile", "")
	wantValues(t, c, "port", "2", "save", "", "bind", "127.0.0.1 ::1", "requirepass", "--x", "maxclients", "7", "replicaof", "h 5", "logfile", "")
}

func TestEveryMistakeIsListed(t *testing.T) {
	cases := []struct{ line, message string }{
		{"cluster-enabled yes # on", "wrong number of arguments (a comment needs a line of its own)"},
		{"cluster-enabled true", "argument must be 'yes' or 'no'"},
		{"cluster-enabled=yes", "Bad directive or wrong number of arguments (put a space between name and value, not =)"},
		{"cluster-enabled\u00a0yes", "Bad directive or wrong number of arguments (the line holds the invisible character U+00A0)"},
		{"cluster-enable yes", "Bad directive or wrong number of arguments"},
		{"cluster-node-timeout 5s", "argument couldn't be parsed into an integer"},
		{"port 70000", "argument must be between 0 and 65535 inclusive"},
		{"maxmemory 1.5gb", "argument must be a memory value"},
		{"maxmemory 2 gb", "wrong number of arguments"},
		{`masterauth "open`, "Unbalanced quotes in configuration line"},
		{"save 900", "Invalid save parameters"},
		{"dbfilename ../dump.rdb", "dbfilename can't be a path, just a filename"},
		{"tls-port 6380", "slotlab does not support TLS"},
		{"user default on >secret ~* +@all", "slotlab does not support ACL users"},
		{"user default on #00ff ~* +@all", "slotlab does not support ACL users"},
		{"aclfile users.acl", "slotlab does not support ACL users"},
	}
	var text strings.Builder
	var want Mistakes
	for i, c := range cases {
		text.WriteString(c.line + "\n")
		want = append(want, Remark{"redis.conf", i + 1, c.line, c.message})
	}
	_, _, err := load(text.String())
	if got, _ := errors.AsType[Mistakes](err); !slices.Equal(got, want) {
		t.Errorf("got\n%v\nwant\n%v", err, want)
	}
}

func TestRefusedStarts(t *testing.T) {
	for text, want := range map[string]string{
		"include redis.conf":                 "more than 32 includes",
		"replicaof h 1\ncluster-enabled yes": "at line 1\n>>> 'replicaof h 1'\nreplicaof directive not allowed in cluster mode",
		strings.Repeat("#", MaxFileBytes+1):  "is larger than",
	} {
		if _, _, err := load(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestGet(t *testing.T) {
	c := Default()
	var names []string
	for _, s := range c.Get("MaxMemory", "maxmemor?", "*-READ-only", "key-load*", "nothing", "[") {
		names = append(names, s.Name)
	}
	if got := strings.Join(names, " "); got != "MaxMemory replica-read-only slave-read-only" {
		t.Errorf("got %s", got)
	}
}

func TestSet(t *testing.T) {
	c := Default()
	if err := c.Set(true, "notify-keyspace-events", "KEAmn", "shutdown-on-sigterm", "force nosave", "cluster-slot-stats-enabled", "net cpu", "save", "", "hz", "5"); err != nil {
		t.Fatal(err)
	}
	wantValues(t, c, "notify-keyspace-events", "AKEm", "shutdown-on-sigterm", "nosave force", "cluster-slot-stats-enabled", "cpu net", "save", "", "hz", "5")
	const failed = "ERR CONFIG SET failed (possibly related to argument "
	for pairs, want := range map[string]string{
		"hz 6 timeout 9 MAXMEMORY x":     failed + "'maxmemory') - argument must be a memory value",
		"timeout 9 Port 1":               failed + "'Port') - can't set immutable config",
		"dbfilename x":                   failed + "'dbfilename') - can't set protected config",
		"timeout 9 timeout 9":            failed + "'timeout') - duplicate parameter",
		"timeout 9 foo 1":                "ERR Unknown option or number of arguments for CONFIG SET - 'foo'",
		"cluster-slot-stats-enabled yes": failed + "'cluster-slot-stats-enabled') - memory tracking cannot be enabled at runtime",
		"timeout 9 hz":                   "ERR syntax error",
	} {
		if err := c.Set(true, strings.Fields(pairs)...); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", pairs, err, want)
		}
		wantValues(t, c, "timeout", "0", "hz", "5")
	}
}

func TestChangedMasksPasswords(t *testing.T) {
	got := mustLoad(t, "requirepass hunter2\nport 6379").Changed()
	if len(got) != 1 || got[0].Name != "requirepass" || strings.Contains(got[0].Value, "hunter2") {
		t.Errorf("got %v", got)
	}
}

func TestRewrite(t *testing.T) {
	const old = "# Mine.\nsave 1 1\nslave-read-only yes\nsave 2 2\nrename-command keys k\n"
	c := mustLoad(t, old)
	if err := c.Set(true, "replica-read-only", "no", "masterauth", "a b\n"); err != nil {
		t.Fatal(err)
	}
	const want = "# Mine.\nsave 1 1 2 2\nreplica-read-only no\nrename-command keys k\n" + rewriteMark + "\nmasterauth \"a b\\n\"\n"
	if got := c.rewritten([]byte(old)); string(got) != want || string(c.rewritten(got)) != want {
		t.Errorf("got\n%s", got)
	}
}

// FuzzLoad checks that whatever loads comes back the same from its rewritten file.
func FuzzLoad(f *testing.F) {
	f.Add(production)
	f.Add("replicaof no one\nbind ''\nsave ''\nnotify-keyspace-events Kg\nlatency-tracking-info-percentiles 1 2")
	f.Fuzz(func(t *testing.T, text string) {
		c, _, err := load(text)
		if err != nil {
			return
		}
		if again := mustLoad(t, string(c.rewritten(nil))); !slices.Equal(again.Get("*"), c.Get("*")) {
			t.Errorf("got %v, want %v", again.Changed(), c.Changed())
		}
	})
}
