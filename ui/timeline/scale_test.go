package timeline

import (
	"testing"
	"time"

	"github.com/slotlab/slotlab/core/clock"
)

func TestScale(t *testing.T) {
	hour := clock.Start.Add(time.Hour)
	crash, promotion := hour, hour.Add(7*time.Second)
	s := newScale([]clock.Time{clock.Start, clock.Start, crash, promotion, promotion.Add(time.Hour)})
	if room := s.position(promotion) - s.position(crash); room < 0.1 {
		t.Errorf("a failover between two idle hours gets %.3f of the track", room)
	}
	for notch := range notches + 1 {
		want := float64(notch) / notches
		if got := s.position(s.instant(want)); got < want-1e-6 || got > want+1e-6 {
			t.Fatalf("position %v comes back as %v", want, got)
		}
	}
	if single := newScale([]clock.Time{hour, hour}); single.instant(0.5) != hour || single.position(hour) != 0 {
		t.Error("a scale of one instant leaves it")
	}
}
