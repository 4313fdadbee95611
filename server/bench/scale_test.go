//go:build linux

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/server/testenv"
)

// job is a feature at a size N.
type job struct {
	name string
	n    int
	// script is played with $N set, and must print no error.
	script string
}

// oneShard starts a master and its replica. `each 'SET k& v'` sends N commands, with & counting up.
const oneShard = `lab up --masters 1 --set enable-debug-command=yes
r() { redis-cli -p 7000 "$@"; }
each() { seq $N | sed "s/.*/$1/" | r --pipe | tail -n 1; }
`

var dataJobs = []job{
	{"strings", 5000, `each 'SET k& v'; each 'INCRBYFLOAT f 0.&'; each 'DEL k&'`},
	{"append", 5000, `each 'APPEND s 0123456789abcdef&'; each 'SETRANGE s & x'; each 'GETRANGE s & &'`},
	{"hash", 5000, `each 'HSET h f& v'; each 'HRANDFIELD h 3'; r HGETALL h | wc -l; each 'HDEL h f&'`},
	{"list", 5000, `each 'RPUSH l &'; each 'LINDEX l &'; each 'LMOVE l l LEFT RIGHT'; r SORT l DESC | wc -l; each 'LREM l 1 &'`},
	{"set", 5000, `each 'SADD {s} m&'; r SUNIONSTORE {s}2 {s} {s}; r SINTER {s} {s}2 | wc -l; each 'SPOP {s}'`},
	{"sorted-set", 5000, `each 'ZADD z & m&'; each 'ZRANK z m&'; each 'ZRANGEBYSCORE z & +inf LIMIT 0 3'; r ZUNIONSTORE {z}2 2 z z; each 'ZPOPMIN z'`},
	{"wide-commands", 10_000, `r MSET $(seq -f '{t}%g v' $N); r MGET $(seq -f '{t}%g' $N) | wc -l; r ZADD z $(seq -f '1 m%g' $N); r DEL $(seq -f '{t}%g' $N)`},
	{"long-value", 2_000_000, `yes | head -c $N | r -x SET s; r GET s | wc -c; r COPY s {s}2; r DEBUG RELOAD`},
	{"long-reply", 10_000, `r DEBUG POPULATE $N; r KEYS '*'; r --json KEYS '*' | wc -c`},
	{"monitor", 2000, `r MONITOR | wc -l & sleep 1; each 'SET k& v'`},
	{"scan", 20_000, `r DEBUG POPULATE $N; r --scan --pattern '*1*' | wc -l; r KEYS '*2*' | wc -l`},
	{"member-scans", 2000, `each 'SADD {s}s m&'; each 'HSET {s}h f& v'; each 'ZADD {s}z & m&'; each 'SSCAN {s}s &'; each 'HSCAN {s}h &'; each 'ZSCAN {s}z &'`},
	{"bigkeys", 10_000, `r DEBUG POPULATE $N; r --bigkeys | wc -l`},
	{"expiry", 5000, `each 'SET k& v PX 1&'; sleep 1 && each 'PEXPIRE k& 1'; sleep 1; r DBSIZE`},
	{"eviction", 10_000, `r CONFIG SET maxmemory $((800000 + N * 20)) maxmemory-policy allkeys-lru; each 'SET k& v'`},
	{"transaction", 10_000, `{ seq -f 'WATCH {t}%g' $N; echo MULTI; seq -f 'INCR {t}%g' $N; echo EXEC; } | r --pipe`},
	{"publish", 2000, `r SUBSCRIBE $(seq -f c%g $N) | wc -l & sleep 1; each 'PUBLISH c& hello'; r CLIENT KILL TYPE pubsub 2>&1; wait 2> /dev/null`},
	{"tracking", 5000, `{ echo HELLO 3; echo CLIENT TRACKING ON; seq -f 'GET k%g' $N; seq -f 'SET k%g v' $N; } | r --pipe`},
	{"blocked-clients", 200, `for i in $(seq $N); do r BLPOP q 0 > /dev/null & done; sleep 1; each 'RPUSH q &'; wait`},
	{"waiting-clients", 200, `lab pause 7001; for i in $(seq $N); do r <<< $'SET k v\nWAIT 1 0' > /dev/null & done; sleep 1; lab resume 7001; wait`},
	{"lua-loop", 20_000, `r EVAL "local t = {} for i = 1, $N do t[#t + 1] = 'k' .. i; t['f' .. i] = i end for k in pairs(t) do end return #table.concat(t)" 0`},
	{"lua-calls", 10_000, `r EVAL "for i = 1, $N do redis.call('RPUSH', KEYS[1], i) end return #redis.call('LRANGE', KEYS[1], 0, -1)" 1 l`},
	{"lua-source", 3000, `{ echo 'local n = 0'; yes 'if n < 5 then n = n + 1 end' | head -n $N; } > s.lua; r --eval s.lua`},
	{"lua-scripts", 1000, `each 'EVAL "return &" 0'; each 'SCRIPT LOAD "return -&"'`},
	{"rdb", 50_000, `r DEBUG POPULATE $N; r BGSAVE; sleep 5; r DEBUG RELOAD`},
	{"aof", 10_000, `r CONFIG SET appendonly yes; r CONFIG REWRITE; sleep 1; each 'SET k& v'; sleep 2; lab restart 7000; sleep 3; r BGREWRITEAOF; sleep 5`},
	{"full-sync", 50_000, `r DEBUG POPULATE $N; lab restart 7001; lab wait synced`},
}

// clusterJobs count nodes from "create" on. Each node knows every other, so those grow a hundredfold.
var clusterJobs = []job{
	{"fill", 20_000, `lab up; lab fill $N; lab writes`},
	{"lost-writes", 2000, `lab up --masters 1; lab crash 7001; redis-cli -p 7000 -r $N INCR n | wc -l; seq -f 'SET k%g v' $N | redis-cli -p 7000 | wc -l; lab crash 7000; lab writes --show $N | wc -l`},
	{"app", 60, `lab up; lab app start --rate 50; lab crash 7002; sleep $N`},
	{"reshard-keys", 10_000, `lab up; lab fill $N; redis-cli --cluster reshard 127.0.0.1:7000 --cluster-from all --cluster-to $(lab id 7000) --cluster-slots 100 --cluster-yes | wc -l`},
	{"big-key", 20_000, `lab up; seq -f 'SADD k596 %g' $N | redis-cli -p 7000 --pipe; redis-cli --cluster reshard 127.0.0.1:7000 --cluster-from $(lab id 7000) --cluster-to $(lab id 7001) --cluster-slots 1 --cluster-yes | tail -n 1`},
	{"reshard-slots", 300, `lab up; redis-cli --cluster reshard 127.0.0.1:7000 --cluster-from all --cluster-to $(lab id 7000) --cluster-slots $N --cluster-yes | wc -l`},
	{"open-slots", 300, `lab up; seq -f "CLUSTER SETSLOT %g MIGRATING $(lab id 7001)" $N | redis-cli -p 7000 --pipe; redis-cli --cluster fix 127.0.0.1:7000 | wc -l`},
	{"scattered-slots", 800, `lab up --masters 1; redis-cli -p 7000 CLUSTER DELSLOTS $(seq 1 2 $((2 * N))); redis-cli -p 7000 CLUSTER SLOTS | wc -l; yes yes | redis-cli --cluster fix 127.0.0.1:7000 | wc -l`},
	{"create", 6, `lab start $(seq 7000 $((6999 + N))); redis-cli --cluster create $(seq -f 127.0.0.1:%g 7000 $((6999 + N))) --cluster-replicas 1 --cluster-yes | wc -l`},
	{"check", 10, `lab up --masters $N; redis-cli --cluster check 127.0.0.1:7000 | wc -l`},
	{"rebalance", 3, `lab up --masters $N; redis-cli --cluster rebalance 127.0.0.1:7000 --cluster-weight $(lab id 7000)=0.9 --cluster-threshold 0.1 | wc -l`},
	{"import", 10, `lab up --masters $N; redis-cli -p 7000 CLUSTER NODES > nodes; lab import nodes`},
	{"failover", 10, `lab up --masters $N; lab crash 7002; lab wait fail 7002; lab wait ok`},
}

var shellJobs = []job{
	{"for", 10_000, `for i in $(seq $N); do n=$((n + i)); done; for i in {1..$N}; do :; done`},
	{"while-read", 5000, `seq $N | while read i; do case $i in *7) echo $i;; esac; done | wc -l`},
	{"redis-cli-loop", 500, `lab up; for i in $(seq $N); do redis-cli -c -p 7000 SET k$i v; done | wc -l`},
	{"pipes", 30_000, `seq $N | sed s/1/x/ | awk '{print $1, NR}' | grep 2 | tr 2 y | cut -d' ' -f2 | sort -n | uniq | xargs echo | wc`},
	{"array", 2000, `for i in $(seq $N); do a+=($i); done; for ((i = 0; i < ${#a[@]}; i++)); do a[i]=${a[i]}x; done`},
	{"growing-string", 2000, `for i in $(seq $N); do s+="$i "; done; echo ${#s}`},
	{"growing-file", 3000, `for i in $(seq $N); do echo line $i >> f; done; wc -l f`},
	{"files", 1000, `mkdir d; for i in $(seq $N); do touch d/$i; done; ls d | wc -l; cp -r d e; rm d/*`},
	{"jobs", 200, `for i in $(seq $N); do sleep 1 & done; wait`},
	{"here-document", 10_000, `{ echo 'cat <<EOF | wc -l'; seq -f 'line %g of $N' $N; echo EOF; } > s.sh; bash s.sh`},
	{"output", 20_000, `seq $N`},
	{"script", 3000, `yes 'n=$((n + 1))' | head -n $N > s.sh; bash s.sh`},
}

// BenchmarkTenfold has `slotlab run` play each feature at a size and at ten times that size. It reports
// the ratio of their CPU times, which is 10 where the cost grows as the job does.
func BenchmarkTenfold(b *testing.B) {
	slotlab := testenv.Slotlab(b)
	playAll := func(setup string, jobs []job) {
		for _, j := range jobs {
			tenfold(b, j.name, j.n, func(b *testing.B, n int) float64 {
				_, seconds := play(b, slotlab, fmt.Sprintf("N=%d\n%s%s\n", n, setup, j.script), "run")
				return seconds
			})
		}
	}
	playAll(oneShard, dataJobs)
	playAll("", slices.Concat(clusterJobs, shellJobs))
	session := func(n int) string {
		return "$ lab up\n$ redis-cli -c -p 7000\n" + strings.Repeat("127.0.0.1:7000> INCR b\n", n)
	}
	// These read a session of N lines, or what another command has made of it.
	for _, c := range []struct{ name, from, command string }{
		{"scenario", "", "run"}, {"scenario-check", "run", "run --check"}, {"link", "link", "run"}, {"paste", "run", "run --paste"},
	} {
		tenfold(b, c.name, 450, func(b *testing.B, n int) float64 {
			text := session(n)
			if c.from != "" {
				text, _ = play(b, slotlab, text, c.from)
			}
			_, seconds := play(b, slotlab, text, strings.Fields(c.command)...)
			return seconds
		})
	}
	tenfold(b, "wildcard-check", 20_000, func(b *testing.B, n int) float64 {
		_, seconds := play(b, slotlab, fmt.Sprintf("$ seq %d\n[...]\n1[..]\n[...]\n2[..]\n[...]\n%[1]d\n", n), "run", "--check")
		return seconds
	})
}

func tenfold(b *testing.B, name string, n int, cpu func(b *testing.B, n int) float64) {
	b.Run(name, func(b *testing.B) {
		small, large := median([]float64{cpu(b, n), cpu(b, n), cpu(b, n)}), cpu(b, 10*n)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(float64(n), "N")
		b.ReportMetric(large, "cpu-s-at-10N")
		b.ReportMetric(large/small, "x-cpu")
	})
}

// complaint is what a job prints when it has not done its work.
var complaint = regexp.MustCompile(`(?m)\(error\)|ERR|errors: [1-9]|^(bash|lab \w+): `)

// play runs slotlab on a file with this text. It returns what it printed, and the CPU seconds taken.
func play(b *testing.B, slotlab, text string, args ...string) (string, float64) {
	file := filepath.Join(b.TempDir(), "job.txt")
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		b.Fatal(err)
	}
	cmd := exec.Command(slotlab, append(args, file)...)
	cmd.Env = append(os.Environ(), "GOMAXPROCS=1") // or idle threads would add to the time
	out, err := cmd.Output()
	if err != nil || complaint.Match(out) {
		b.Fatalf("%v\n%s", err, out[max(0, len(out)-500):])
	}
	return string(out), (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
}
