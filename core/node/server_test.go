package node_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slotlab/slotlab/core/config"
	"github.com/slotlab/slotlab/core/node"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

func times(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format+";", i)
	}
	return text.String()
}

func TestKeysExpireUnasked(t *testing.T) {
	r := start(t)
	a := r.connect()
	a.ask(times(5000, "SET k%d v PX 100")+"SET stays v", "...")
	r.pass(250 * time.Millisecond)
	a.ask("DBSIZE; INFO stats", ":1 ...expired_keys:5000 ...")
	a.ask("DEBUG SET-ACTIVE-EXPIRE 0; SET k v PX 100", "+OK +OK")
	r.pass(time.Second)
	a.ask("DBSIZE; GET k; DBSIZE", ":2 $-1 :1")
}

func TestMaxMemory(t *testing.T) {
	value := strings.Repeat("v", 1000)
	for _, c := range []struct{ policy, expiry, want string }{
		{"noeviction", "", "-OOM ... :1"},
		{"volatile-lru", "", "-OOM ... :1"},
		{"volatile-ttl", " EX 1000", "+OK :1"},
		{"volatile-random", " EX 1000", "+OK :1"},
		{"allkeys-lru", "", "+OK :1"},
		{"allkeys-lfu", "", "+OK :1"},
		{"allkeys-random", "", "+OK :0"},
	} {
		r := start(t, "--maxmemory", "800kb", "--maxmemory-policy", c.policy)
		a := r.connect()
		a.send("SET hot v")
		for round := range 100 {
			a.send(times(10, fmt.Sprintf("SET k%d.%%d %s%s", round, value, c.expiry)) + "GET hot")
			r.pass(time.Second)
		}
		a.take()
		a.ask("SET last v; EXISTS hot", c.want)
		if keys := r.node.View().Keys; keys < 50 || keys > 105 {
			t.Errorf("%s keeps %d keys of 1 kB in 100 kB", c.policy, keys)
		}
	}
}

func TestInfoCounts(t *testing.T) {
	a := start(t).connect()
	a.ask("SET k v; CONFIG RESETSTAT; GET k; GET x; GET; INCR k; LPOP k; NOSUCH", "...")
	a.ask("INFO commandstats errorstats keyspace", "# Commandstats cmdstat_config|resetstat:calls=1,... "+
		"cmdstat_get:calls=2,usec=0,usec_per_call=0.00,rejected_calls=1,failed_calls=0 cmdstat_incr:calls=1,...,failed_calls=1 ... "+
		"# Errorstats errorstat_ERR:count=3 errorstat_WRONGTYPE:count=1  # Keyspace db0:keys=1,expires=0,avg_ttl=0,subexpiry=0 ")
	a.ask("INFO", "# Server redis_version:8.8.0 ...# Stats ...keyspace_hits:1 keyspace_misses:1 ...# Cluster cluster_enabled:0 ...")
}

func TestNothingRunsAfterShutdown(t *testing.T) {
	r := start(t)
	a := r.connect()
	a.ask("SHUTDOWN ABORT; SHUTDOWN SAVE NOSAVE; SHUTDOWN; SET k v", "-ERR No shutdown in progress. -ERR syntax error")
	if !r.exited || r.node.View().Keys != 0 {
		t.Errorf("exited: %v, keys: %d", r.exited, r.node.View().Keys)
	}
}

func TestSegfaultDoesNotSave(t *testing.T) {
	r := start(t, "--save", "3600", "1")
	r.connect().ask("SET k v; DEBUG SEGFAULT; PING", "+OK")
	if _, err := r.disk.Open("dump.rdb"); !r.exited || err == nil {
		t.Errorf("exited: %v, dump.rdb: %v", r.exited, err)
	}
}

func TestPipelineOverManyKeys(t *testing.T) {
	a := start(t).connect()
	a.ask("DEBUG POPULATE 5000", "+OK")
	a.write(strings.ReplaceAll(times(100, "*2\r\n$6\r\nEXISTS\r\n$7\r\nkey:1%02d\r\n"), ";", "") + "*2\r\n$3\r\nGET\r\n$5\r\nke")
	a.write("y:7\r\nPING\r\n*1\r\n?")
	a.hears(strings.Repeat(":1 ", 100) + "value:7 +PONG -ERR Protocol error: expected '$', got '?' (closed)")
}

func TestDirIsResolvedAtTheStart(t *testing.T) {
	r := start(t)
	r.connect().ask("CONFIG GET dir", "*2 dir /home/lab")
	cfg := config.Default()
	cfg.Dir = "missing"
	if _, err := node.New(r, r.now, cfg, nil); err == nil || !strings.Contains(err.Error(), "missing") {
		t.Errorf("error: %v", err)
	}
}

func TestLogFormat(t *testing.T) {
	r := start(t)
	r.connect().send("DEBUG LOG hello")
	want := []string{"42:M 01 Jan 2027 00:00:00.000 * Ready to accept connections tcp", "42:M 01 Jan 2027 00:00:00.000 # DEBUG LOG: hello"}
	if tail := r.node.LogTail(); !slices.Equal(tail[len(tail)-2:], want) || !slices.Equal(tail, r.log) {
		t.Errorf("log: %q", tail)
	}
}

func TestTraceOfRequests(t *testing.T) {
	r := ownAllSlots(t)
	a, b, events := r.connect(), r.connect(), r.record()
	b.send("BLPOP {k}q 5")
	a.send(`AUTH default secret; MGET a b; MULTI; SET k v; EVAL "redis.call('rpush','{k}q','x')" 0; EXEC`)
	var got []string
	for _, e := range *events {
		got = append(got, fmt.Sprintf("%d %s after %d: %s [%s] %s %v", e.ID, e.Kind, e.Cause, e.Command.Args[0], e.Reason, e.Text, e.Names))
	}
	want := []string{
		"1 request after 0: BLPOP []  []", "2 blocked after 1: BLPOP [waits-for-key]  []",
		"3 request after 0: AUTH []  []", "4 reply after 3: AUTH [no-keys] OK []",
		"5 request after 0: MGET []  []", "6 reply after 5: MGET [cross-slot] CROSSSLOT Keys in request don't hash to the same slot []",
		"7 request after 0: MULTI []  []", "8 reply after 7: MULTI [no-keys] OK []",
		"9 request after 0: SET []  []", "10 reply after 9: SET [served] QUEUED []",
		"11 request after 0: EVAL []  []", "12 reply after 11: EVAL [no-keys] QUEUED []",
		"13 request after 0: EXEC []  []", "14 reply after 13: EXEC [served] OK (nil) [k {k}q]",
		`15 reply after 1: BLPOP [served] "{k}q" "x" [{k}q]`,
	}
	if !slices.Equal(got, want) {
		t.Fatalf("events:\n%s", strings.Join(got, "\n"))
	}
	if a.cause != 14 || b.cause != 15 {
		t.Errorf("the replies travel with events %d and %d", a.cause, b.cause)
	}
	if auth := (*events)[2].Command; slices.Contains(auth.Args, "secret") {
		t.Errorf("the trace holds a password: %q", auth.Args)
	}
	if mget := (*events)[5].Command; !mget.Failed || !slices.Equal(mget.Keys, []trace.Key{{Name: "a", Slot: 15495}, {Name: "b", Slot: 3300}}) {
		t.Errorf("MGET: %+v", mget)
	}
}

func TestViews(t *testing.T) {
	r := ownAllSlots(t)
	r.connect().send("SET foo bar; GET foo; GET hello; RPUSH bar a b; MGET foo bar")
	if heat := r.node.Heat(); !slices.Equal(heat, []view.Heat{{Slot: 866, Commands: 1}, {Slot: 5061, Keys: 1, Commands: 1}, {Slot: 12182, Keys: 1, Commands: 2}}) {
		t.Errorf("heat: %+v", heat)
	}
	want := []view.Key{{Name: "bar", Slot: 5061, Type: "list", Len: 2}, {Name: "foo", Slot: 12182, Type: "string", Preview: "bar", Len: 3}}
	for limit := range 3 {
		if keys := r.node.Keys(slot.Range{Last: slot.Count - 1}, limit); !slices.Equal(keys, want[:limit]) {
			t.Errorf("keys: %+v", keys)
		}
	}
}

// pipeline returns a step that runs 32 commands of this form on a cluster node.
func pipeline(t testing.TB, name string, rest ...string) func() {
	r := ownAllSlots(t)
	a := r.connect()
	var batch []byte
	for i := range 32 {
		key := fmt.Sprintf("key:%012d", i)
		a.send("SET " + key + " xxx")
		batch = resp.AppendCommand(batch, append([]string{name, key}, rest...)...)
	}
	receive := func() { a.handler.Received(batch) }
	return func() {
		a.got = a.got[:0]
		r.step(receive)
	}
}

func TestPipelinesDoNotAllocate(t *testing.T) {
	for _, step := range []func(){pipeline(t, "GET"), pipeline(t, "SET", "yyy")} {
		if allocations := testing.AllocsPerRun(10, step); allocations > 0 {
			t.Errorf("%v allocations", allocations)
		}
	}
}

func BenchmarkGet32(b *testing.B) { repeat(b, pipeline(b, "GET")) }
func BenchmarkSet32(b *testing.B) { repeat(b, pipeline(b, "SET", "yyy")) }

func BenchmarkIdleTick(b *testing.B) {
	r := ownAllSlots(b)
	repeat(b, func() { r.pass(100 * time.Millisecond) })
}

func repeat(b *testing.B, step func()) {
	for b.Loop() {
		step()
	}
}
