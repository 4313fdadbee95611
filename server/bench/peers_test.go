//go:build linux

package bench

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/server/tcp"
	"github.com/slotlab/slotlab/server/testenv"
)

// rounds is how often each side is measured. The sides take turns, and the median ratio counts.
const rounds = 5

// product is a server program with its cli.
type product struct{ server, cli []string }

func products(b *testing.B) (ours, redis product) {
	slotlab := testenv.Slotlab(b)
	return product{[]string{slotlab, "server"}, []string{slotlab, "cli"}},
		product{[]string{testenv.Redis(b, "redis-server")}, []string{testenv.Redis(b, "redis-cli")}}
}

func (p product) start(b *testing.B, flags ...string) *testenv.Server {
	return testenv.Start(b, p.server, append(flags, "--enable-debug-command", "yes")...)
}

func run(b *testing.B, program []string, args ...string) string {
	b.Helper()
	out, err := exec.Command(program[0], slices.Concat(program[1:], args)...).CombinedOutput()
	if err != nil {
		b.Fatalf("%v %v: %v\n%s", program, args, err, out[max(0, len(out)-2000):])
	}
	return string(out)
}

func ask(addr string, args ...string) (resp.Value, error) {
	c, err := client.Dial(tcp.Env(), addr, 0)
	if err != nil {
		return resp.Value{}, err
	}
	defer c.Close()
	return c.Do(args...)
}

func do(b *testing.B, addr string, args ...string) resp.Value {
	b.Helper()
	v, err := ask(addr, args...)
	if err != nil {
		b.Fatalf("%v: %v", args, err)
	}
	return v
}

// await polls until a command's reply holds the text.
func await(b *testing.B, addr, text string, args ...string) {
	b.Helper()
	for start := time.Now(); time.Since(start) < 2*time.Minute; time.Sleep(time.Millisecond) {
		if v, _ := ask(addr, args...); strings.Contains(v.Text, text) {
			return
		}
	}
	b.Fatalf("%s never showed %q", addr, text)
}

func awaitSynced(b *testing.B, addrs []string) {
	for _, addr := range addrs {
		await(b, addr, "cluster_state:ok", "CLUSTER", "INFO")
		if do(b, addr, "ROLE").Elems[0].Text == "slave" {
			await(b, addr, "master_link_status:up", "INFO", "replication")
		}
	}
}

// cluster starts n servers and joins them with --cluster create, a replica for each master.
func (p product) cluster(b *testing.B, n int, flags ...string) (servers []*testenv.Server, addrs []string) {
	for range n {
		s := p.start(b, append(flags, "--cluster-enabled", "yes")...)
		servers, addrs = append(servers, s), append(addrs, s.Addr)
	}
	run(b, p.cli, slices.Concat([]string{"--cluster", "create"}, addrs, []string{"--cluster-replicas", "1", "--cluster-yes"})...)
	awaitSynced(b, addrs)
	return servers, addrs
}

func stop(servers []*testenv.Server) {
	for _, s := range servers {
		s.Kill()
	}
}

func timed(work func()) float64 {
	start := time.Now()
	work()
	return time.Since(start).Seconds()
}

func median(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

// race reports how many times faster than Redis we are, given what measures the seconds of each.
func race(b *testing.B, rounds int, ours, redis func() float64) {
	var ourTimes, redisTimes, ratios []float64
	for range rounds {
		o, r := ours(), redis()
		ourTimes, redisTimes, ratios = append(ourTimes, o), append(redisTimes, r), append(ratios, r/o)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ourTimes), "slotlab-s")
	b.ReportMetric(median(redisTimes), "redis-s")
	b.ReportMetric(median(ratios), "x-speed")
}

// cpuSeconds sums the time that a process's threads have run.
func cpuSeconds(pid int) (seconds float64) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	for _, thread := range threads {
		text, _ := os.ReadFile(thread)
		first, _, _ := bytes.Cut(text, []byte(" "))
		ns, _ := strconv.ParseFloat(string(first), 64)
		seconds += ns / 1e9
	}
	return seconds
}

// megabytes returns a process's proportional share of memory.
func megabytes(pid int) float64 {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
	_, after, _ := strings.Cut(string(text), "\nPss:")
	kB, _ := strconv.ParseFloat(strings.Fields(after)[0], 64)
	return kB / 1000
}
