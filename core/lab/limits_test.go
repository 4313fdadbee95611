package lab

import (
	"flag"
	"runtime"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	"github.com/slotlab/slotlab/core/trace"
)

var heavy = flag.Bool("heavy", false, "also try the limits that take hundreds of megabytes to reach")

const (
	// one starts a node that r talks to. many repeats a line.
	one = `lab up --masters 1 --replicas 0 --set enable-debug-command=yes; r() { redis-cli -p 7000 "$@"; }; ` +
		`many() { seq $1 | sed "s/.*/$2/"; }; `
	// megabyte and members make the keys k and s.
	megabyte = `r SETRANGE k 1000000 x; `
	members  = `r SADD s $(seq 20000); `
	overwork = "more work than slotlab does at once"
	tooLarge = "larger than 64 MB"
	noRoom   = "the lab's memory is full"
)

// excesses are short lines that would take gigabytes or minutes.
var excesses = []struct {
	name, line, want string
	heavy            bool
}{
	{"a huge string", one + `r SETRANGE k 500000000 x`, "exceeds maximum allowed size", false},
	{"a raised setting", one + `r CONFIG SET proto-max-bulk-len 8gb; r SETRANGE k 4000000000 x`, "exceeds maximum allowed size", false},
	{"populate", one + `r DEBUG POPULATE 9000000`, noRoom, false},
	{"LCS", one + `r SETRANGE k 100000 x; r LCS k k`, "Insufficient memory", false},
	{"random members", one + `r SADD s a; r SRANDMEMBER s -9999999`, overwork, false},
	{"a union", one + members + `r SUNION $(many 1000 s)`, overwork, false},
	{"a difference", one + members + `r ZDIFF 1001 s {1..1000}{s}`, overwork, false},
	{"SORT with many GETs", one + members + `r SORT s $(many 1000 'GET #')`, overwork, false},
	{"a digest", one + megabyte + `r DEBUG DIGEST-VALUE $(many 1000 k)`, overwork, false},
	{"SORT to one large value", one + `r SETRANGE {l}a 1000000 x; r RPUSH l $(many 5000 a); r SORT l ALPHA GET '{l}*' STORE {l}b`, "Insufficient memory", false},
	{"one key many times", one + megabyte + `r MGET $(many 10000 k)`, tooLarge, true},
	{"one field many times", one + `seq 100000 | r -x HSET h f; r HMGET h $(many 5000 f)`, tooLarge, true},
	{"one command many times", one + `r COMMAND DOCS $(many 50000 cluster)`, overwork, false},
	{"a slow pattern", one + `a=$(many 100000 a | tr -d '\n'); r SET $a$a 1; r KEYS "*${a}b"`, overwork, true},
	{"an endless script", one + `r EVAL 'while true do end' 0`, "work limit", true},
	{"a transaction of scripts", one + `{ echo MULTI; many 1000 'EVAL "while true do end" 0'; echo EXEC; } | r | tail -2`, overwork, true},
	{"a transaction of huge strings", one + `{ echo MULTI; printf 'SETRANGE {k}%d 33000000 x\n' {1..1000}; echo EXEC; } | r | tail -2`, overwork, true},
	{"a pipeline of slow commands", one + members + `many 1000 'SINTERCARD 2 s s' | r --pipe`, "errors: 0, replies: 1000", true},
	{"too much data", one + `for i in {1..100}; do r SETRANGE k$i 33000000 x; done | tail -2; r FLUSHALL; r SET a b`, noRoom + ": delete some keys, or remove nodes\n\nOK\nOK", true},
	{"too many fills", `lab up; for i in {1..9}; do lab fill 1000 --size 100000 --prefix $i: || break; done`, noRoom, true},
	{"a million keys", `lab up; lab fill 1000000; lab wait synced; lab writes`, "replicated: 1000000", true},
	{"a million keys, saved and loaded", one + `lab fill 1000000; r SAVE; lab crash 7000; lab start 7000; r KEYS '*' | wc -l; r FLUSHALL`, "1000000\nOK", true},
	{"a large log, replayed", one + `r CONFIG SET appendonly yes; r CONFIG REWRITE; lab fill 500000; lab crash 7000; lab start 7000; r DBSIZE`, "500000", true},
	{"a large full sync", one + `lab fill 1000000; lab start 7001; redis-cli --cluster add-node 127.0.0.1:7001 127.0.0.1:7000 --cluster-slave; lab wait synced; lab writes`, "replicated: 1000000", true},
	{"a large set", one + `r SADD s $(seq 1000000); r SORT s STORE {s}l; r SMEMBERS s | wc -l; r COPY s {s}t; r DEBUG RELOAD`, "OK", true},
	{"much text, sorted", `seq 4000000 | sort | tail -1; echo {1..200000} | wc -w`, "200000", true},
	{"a slow expression", `seq 300000 | tr -d '\n' | grep -c '1.*2.*3.*4.*5.*x'`, "0", true},
	{"an expression that starts over", `seq 1250 | tr -d '\n' | sed -E 's/.*x|[0-9]/-/g' | wc -c`, "3893", true},
	{"the largest cluster", `lab up --masters 500; lab crash 7002; lab wait fail 7002; redis-cli -p 7000 CLUSTER SLOTS | wc -l; lab status | wc -l`, "100", true},
	{"too many copies", `lab up --masters 1 --replicas 99; redis-cli -p 7000 SETRANGE k 33000000 x; sleep 1; cat */redis.log | grep Killed`, "out of memory", true},
	{"a full network", `lab up --masters 1 --replicas 99; lab partition 7000; seq 1000000 | redis-cli -p 7000 -x SET k; sleep 1; lab status | head -2`, "running  1", true},
	{"the longest string, printed", one + `r SETRANGE k 33000000 x; r GET k`, "8 MB", true},
}

func heapBytes() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// typeLine runs a line to its end. It returns the end of the output, the longest time in which a page
// could not have drawn a frame, and the most memory.
func typeLine(w *World, line string) (output string, longest time.Duration, peak uint64) {
	w.Tracer().Sink = func(e *trace.Event) {
		if e.Kind == trace.Output {
			output = output[max(0, len(output)-300):] + e.Text[max(0, len(e.Text)-300):]
		}
	}
	last, pauses := time.Now(), 0
	pause := func(int) {
		took := time.Since(last)
		if longest, pauses = max(longest, took), pauses+1; took > time.Millisecond || pauses%1024 == 0 {
			runtime.Gosched() // in wasm, the collector works only when it is let
			peak = max(peak, heapBytes())
		}
		last = time.Now()
	}
	w.WatchWork(pause)
	w.Input("term1", line)
	for end := w.Now().Add(9 * time.Hour); w.Step(end) && !w.Reading("term1"); {
		pause(0)
	}
	pause(0)
	w.WatchWork(nil)
	return output, longest, max(peak, heapBytes())
}

func TestExcessIsRefused(t *testing.T) {
	for _, excess := range excesses {
		t.Run(excess.name, func(t *testing.T) {
			if excess.heavy && !*heavy {
				t.Skip("needs -heavy")
			}
			runtime.GC()
			w := New(1)
			defer w.Close()
			output, longest, peak := typeLine(w, excess.line)
			if !strings.Contains(output, excess.want) || peak > 1500<<20 {
				t.Errorf("want %q, got\n%s", excess.want, output)
			}
			t.Logf("longest hold %v, live heap %d MB", longest.Round(time.Millisecond), peak>>20)
		})
	}
}

func TestEightHoursTakeNoMoreMemoryThanFour(t *testing.T) {
	w := New(1)
	defer w.Close()
	typeLine(w, "lab up --set repl-backlog-size=64kb; lab app start")
	w.Tracer().Sink = func(*trace.Event) {}
	var peaks [2]uint64
	for quarter := range 32 {
		w.RunUntil(w.Now().Add(15 * time.Minute))
		runtime.GC()
		peaks[quarter/16] = max(peaks[quarter/16], heapBytes())
	}
	t.Logf("%d kB in the first four hours, %d kB in the last, %+v", peaks[0]>>10, peaks[1]>>10, w.View().Ledger)
	if peaks[1] > peaks[0]+peaks[0]/10 || w.View().Ledger.Replicated < 100_000 {
		t.Fail()
	}
}
