package timeline

import (
	"math"
	"slices"
	"time"

	"github.com/slotlab/slotlab/core/clock"
)

// brief is about the longest gap that gets room in proportion to its length.
const brief = 100 * time.Millisecond

// scale maps time to a position from 0 to 1. The room between two knots grows only with the
// logarithm of their distance, so that an idle minute does not crowd a failover into a dot.
type scale struct {
	knots     []clock.Time
	positions []float64
}

// newScale takes at least one instant, in order.
func newScale(knots []clock.Time) scale {
	s := scale{knots: slices.Compact(knots), positions: []float64{0}}
	total := 0.0
	for i := 1; i < len(s.knots); i++ {
		total += math.Log1p(float64(s.knots[i].Sub(s.knots[i-1])) / float64(brief))
		s.positions = append(s.positions, total)
	}
	for i := 1; i < len(s.positions); i++ {
		s.positions[i] /= total
	}
	return s
}

func (s scale) position(at clock.Time) float64 {
	i, _ := slices.BinarySearch(s.knots, at)
	if i == 0 || i == len(s.knots) {
		return s.positions[max(i-1, 0)]
	}
	part := float64(at-s.knots[i-1]) / float64(s.knots[i]-s.knots[i-1])
	return s.positions[i-1] + part*(s.positions[i]-s.positions[i-1])
}

func (s scale) instant(position float64) clock.Time {
	i, _ := slices.BinarySearch(s.positions, position)
	if i == 0 || i == len(s.knots) {
		return s.knots[max(i-1, 0)]
	}
	part := (position - s.positions[i-1]) / (s.positions[i] - s.positions[i-1])
	return s.knots[i-1] + clock.Time(math.Round(part*float64(s.knots[i]-s.knots[i-1])))
}
