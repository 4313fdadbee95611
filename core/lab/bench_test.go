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
