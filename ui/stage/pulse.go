package stage

import (
	"sort"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/trace"
)

const (
	// pulseLife is how long a dot is on its way, in virtual time. The real trip is too quick to see.
	pulseLife = 500 * time.Millisecond
	// gossipEvery spaces all heartbeats that are shown, and trafficEvery those commands that take one path.
	gossipEvery  = 30 * time.Millisecond
	trafficEvery = 120 * time.Millisecond
	// pulsesShown bounds the dots of one frame, and pulsesMax those that are remembered.
	// Rewinding replays the rest.
	pulsesShown = 64
	pulsesMax   = 4000
)

// pulse is a sample of the traffic that is not shown hop by hop. A heartbeat has no event or tone.
type pulse struct {
	at       clock.Time
	from, to string
	tone     Tone
	event    *trace.Event
}

// pulses are in order of time.
type pulses []pulse

// add keeps p unless one like it, or a frame's worth of others, came too shortly before.
func (ps *pulses) add(p pulse, every time.Duration) {
	for i, n := len(*ps)-1, 1; i >= 0 && (*ps)[i].at > p.at.Add(-every); i, n = i-1, n+1 {
		q := &(*ps)[i]
		if p.event == nil || q.from == p.from && q.to == p.to && q.tone == p.tone || n >= pulsesShown/4 {
			return
		}
	}
	if len(*ps) == pulsesMax {
		*ps = append(make(pulses, 0, pulsesMax), (*ps)[pulsesMax/2:]...) // a Scene may hold the old ones
	}
	*ps = append(*ps, p)
}

// within returns the pulses of the span that ends now.
func (ps pulses) within(span time.Duration, now clock.Time) pulses {
	after := func(t clock.Time) int { return sort.Search(len(ps), func(i int) bool { return ps[i].at > t }) }
	return ps[after(now.Add(-span)):after(now)]
}
