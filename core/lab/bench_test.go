package lab

import (
	"fmt"
	"testing"
	"time"

	"github.com/slotlab/slotlab/core/trace"
)

// BenchmarkIdle reports how fast a cluster that only gossips runs.
func BenchmarkIdle(b *testing.B) {
	for _, size := range []struct{ nodes, seconds int }{{6, 20_000}, {100, 200}, {1000, 10}} {
		b.Run(fmt.Sprint(size.nodes, "nodes"), func(b *testing.B) {
			w, _ := outcome(b, parse(b, fmt.Sprintf("lab up --masters %d --node-timeout 15000", size.nodes/2)), plain)
			w.Tracer().Sink = func(*trace.Event) {}
			for b.Loop() {
				w.RunUntil(w.Now().Add(time.Duration(size.seconds) * time.Second))
			}
			b.ReportMetric(float64(b.N*size.seconds)/b.Elapsed().Seconds(), "virtual-s/s")
		})
	}
}

// BenchmarkScript plays scripts at two sizes, to show that the cost grows no faster than the job.
func BenchmarkScript(b *testing.B) {
	for _, c := range []struct {
		name, script string
		size         int
	}{
		{"app", "lab app start --rate 50; lab crash 7002; sleep %d", 600},
		{"fill", "lab fill %d", 50_000},
		{"loop", "for i in $(seq %d); do redis-cli -c -p 7000 SET k$i v; done", 1000},
		{"reshard", "lab fill 10000; redis-cli --cluster reshard 127.0.0.1:7000 --cluster-from all " +
			"--cluster-to $(lab id 7000) --cluster-slots %d --cluster-yes", 400},
		{"failover", "lab up --masters %d; lab crash 7002; lab wait fail 7002; lab wait ok", 15},
	} {
		for _, size := range []int{c.size, 10 * c.size} {
			b.Run(fmt.Sprint(c.name, "/", size), func(b *testing.B) {
				for b.Loop() {
					outcome(b, parse(b, "lab up\n"+fmt.Sprintf(c.script, size)), plain)
				}
			})
		}
	}
}
