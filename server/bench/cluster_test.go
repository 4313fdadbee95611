//go:build linux

package bench

import (
	"os/exec"
	"strconv"
	"testing"
	"time"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/server/tcp"
	"github.com/slotlab/slotlab/server/testenv"
)

// up starts `slotlab up` with n nodes, and waits until they are ok and synced.
func up(b *testing.B, program string, n int) (pid int, stop func()) {
	port := testenv.FreePorts(n)
	cmd := exec.Command(program, "up", "--masters", strconv.Itoa(n/2), "--port", strconv.Itoa(port), "--node-timeout", "15000")
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	var addrs []string
	for i := range n {
		addrs = append(addrs, "127.0.0.1:"+strconv.Itoa(port+i))
	}
	awaitSynced(b, addrs)
	return cmd.Process.Pid, func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
}

// BenchmarkStart times six nodes from nothing until all are ok and synced.
func BenchmarkStart(b *testing.B) {
	ours, redis := products(b)
	race(b, 3, func() float64 {
		var end func()
		defer func() { end() }()
		return timed(func() { _, end = up(b, ours.server[0], 6) })
	}, func() float64 {
		var servers []*testenv.Server
		defer func() { stop(servers) }()
		return timed(func() { servers, _ = redis.cluster(b, 6) })
	})
}

// BenchmarkMemory compares 30 empty nodes, after they have gossiped for a while.
func BenchmarkMemory(b *testing.B) {
	ours, redis := products(b)
	pid, end := up(b, ours.server[0], 30)
	defer end()
	servers, _ := redis.cluster(b, 30)
	time.Sleep(10 * time.Second)
	theirs := 0.0
	for _, s := range servers {
		theirs += megabytes(s.PID())
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(megabytes(pid), "slotlab-MB")
	b.ReportMetric(theirs, "redis-MB")
	b.ReportMetric(megabytes(pid)/theirs, "x-memory")
}

// BenchmarkReshard moves 1,000 slots of a 3+3 cluster to and fro, each product with its own cli.
func BenchmarkReshard(b *testing.B) {
	ours, redis := products(b)
	for _, keys := range []int{100_000, 1_000_000} {
		b.Run(strconv.Itoa(keys)+"keys", func(b *testing.B) {
			side := func(p product) func() float64 {
				_, addrs := p.cluster(b, 6, "--repl-diskless-sync-delay", "0")
				fill(b, addrs[:3], keys)
				from, to := do(b, addrs[0], "CLUSTER", "MYID").Text, do(b, addrs[1], "CLUSTER", "MYID").Text
				return func() float64 {
					from, to = to, from
					time.Sleep(time.Second) // the nodes must agree again before the next reshard
					return timed(func() {
						run(b, p.cli, "--cluster", "reshard", addrs[0], "--cluster-from", from, "--cluster-to", to, "--cluster-slots", "1000", "--cluster-yes")
					})
				}
			}
			race(b, 3, side(ours), side(redis))
		})
	}
}

// fill offers every key to every master, which keeps those that are its own.
func fill(b *testing.B, masters []string, keys int) {
	for _, addr := range masters {
		c, err := client.Dial(tcp.Env(), addr, 0)
		var batch [][]string
		for i := 1; i <= keys && err == nil; i++ {
			if batch = append(batch, []string{"SET", "key:" + strconv.Itoa(i), "0123456789abcdef"}); i%1000 == 0 {
				_, err = c.Pipeline(batch...)
				batch = batch[:0]
			}
		}
		if c.Close(); err != nil {
			b.Fatal(err)
		}
	}
}
