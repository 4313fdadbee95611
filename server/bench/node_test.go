//go:build linux

package bench

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/server/testenv"
)

// BenchmarkCommands has redis-benchmark drive one cluster node that owns every slot, with 50 clients.
func BenchmarkCommands(b *testing.B) {
	ours, redis := products(b)
	nodes := [2]*testenv.Server{ours.start(b, "--cluster-enabled", "yes"), redis.start(b, "--cluster-enabled", "yes")}
	for _, s := range nodes {
		do(b, s.Addr, "CLUSTER", "ADDSLOTSRANGE", "0", "16383")
		await(b, s.Addr, "cluster_state:ok", "CLUSTER", "INFO")
	}
	for _, c := range []struct {
		name     string
		requests int
		args     string
	}{
		{"SET/P1", 50_000, "-t set"},
		{"GET/P1", 50_000, "-t get"},
		{"SET/P32", 800_000, "-P 32 -t set"},
		{"GET/P32", 800_000, "-P 32 -t get"},
		{"HSET/P32", 500_000, "-P 32 -t hset"},
		{"LPUSH/P32", 500_000, "-P 32 -t lpush"},
		{"LRANGE100/P32", 50_000, "-P 32 LRANGE mylist 0 99"},
		{"ZADD/P32", 200_000, "-P 32 ZADD z __rand_int__ m:__rand_int__"},
		{"MGET4/P32", 300_000, "-P 32 MGET {a}1 {a}2 {a}__rand_int__ {a}__rand_int__"},
		{"EVAL/P32", 100_000, "-P 32 EVAL return(redis.call('INCR',KEYS[1])) 1 n:__rand_int__"},
		{"INCRBYFLOAT/P32", 200_000, "-P 32 INCRBYFLOAT f:__rand_int__ 0.37"},
		{"ZCOUNT/P32", 200_000, "-P 32 ZCOUNT z 1234 __rand_int__"},
		{"Fibonacci/P1", 200, "EVAL local\tfunction\tf(n)\treturn\tn<2\tand\tn\tor\tf(n-1)+f(n-2)\tend\treturn\tf(18) 0"},
		{"SET100kB/P1", 5000, "-r 100 -d 100000 -t set"},
		{"GET100kB/P1", 5000, "-r 100 -d 100000 -t get"},
	} {
		b.Run(c.name, func(b *testing.B) {
			var cpu [2][]float64
			side := func(i int) func() float64 {
				return func() float64 {
					before := cpuSeconds(nodes[i].PID())
					rate := drive(b, nodes[i], c.requests, strings.Split(c.args, " "))
					cpu[i] = append(cpu[i], cpuSeconds(nodes[i].PID())-before)
					return float64(c.requests) / rate
				}
			}
			race(b, rounds, side(0), side(1))
			b.ReportMetric(median(cpu[0])/median(cpu[1]), "x-cpu")
		})
	}
}

// drive returns the requests a second that redis-benchmark reports.
func drive(b *testing.B, s *testenv.Server, requests int, args []string) float64 {
	flags := []string{"-p", strconv.Itoa(s.Port), "-c", "50", "-r", "100000", "-n", strconv.Itoa(requests), "--csv"}
	lines := strings.Split(strings.TrimSpace(run(b, []string{testenv.Redis(b, "redis-benchmark")}, slices.Concat(flags, args)...)), "\n")
	rate, err := strconv.ParseFloat(strings.Split(lines[len(lines)-1], `","`)[1], 64)
	if err != nil {
		b.Fatal(lines)
	}
	return rate
}

func BenchmarkFullSync(b *testing.B) {
	ours, redis := products(b)
	for _, data := range [][]string{{"100000", "key", "16"}, {"1000000", "key", "16"}, {"20000", "key", "10000"}} {
		b.Run(data[0]+"x"+data[2]+"B", func(b *testing.B) {
			side := func(p product) func() float64 {
				master := p.start(b, "--repl-diskless-sync-delay", "0")
				do(b, master.Addr, append([]string{"DEBUG", "POPULATE"}, data...)...)
				return func() float64 {
					replica := p.start(b)
					defer replica.Kill()
					return timed(func() {
						do(b, replica.Addr, "REPLICAOF", "127.0.0.1", strconv.Itoa(master.Port))
						await(b, replica.Addr, "master_link_status:up", "INFO", "replication")
					})
				}
			}
			race(b, 3, side(ours), side(redis))
		})
	}
}
