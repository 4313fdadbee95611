package stage

import (
	"math"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

const (
	// backlogMax is how many beats may wait before they are played faster.
	backlogMax = 6
	// timeoutShown is how long a node timeout takes on the screen, at most.
	timeoutShown = 3 * time.Second
	speedMax     = 120
	jobSpeedMax  = 8
)

// Director picks the notable events of a run and paces their playback. The zero Director is ready.
type Director struct {
	story story
	// played counts the beats that have had their time. The next has been playing for spent.
	played int
	spent  time.Duration
	// waited is the wall-clock time since the last beat or input.
	waited time.Duration
}

// Feed takes the run's next event.
func (d *Director) Feed(e *trace.Event) {
	before := len(d.story.beats)
	d.story.feed(e)
	if e.Kind == trace.Input {
		d.waited = 0
	}
	if len(d.story.beats) > before {
		d.played, d.waited = max(0, d.played-d.story.forget()), 0
		d.Advance(0)
	}
}

// Beats returns the notable events so far, oldest first.
func (d *Director) Beats() []Beat { return d.story.beats }

// Holding reports whether the clock must stand still while a hop plays. Ask after every step.
func (d *Director) Holding() bool { return d.played < len(d.story.beats) }

// Advance lets wall-clock time pass.
func (d *Director) Advance(wall time.Duration) {
	d.waited += wall
	d.spent += wall * time.Duration(1+(len(d.story.beats)-d.played)/backlogMax)
	for d.Holding() && d.spent >= d.story.beats[d.played].hold {
		d.spent -= d.story.beats[d.played].hold
		d.played++
	}
	if !d.Holding() {
		d.spent = 0
	}
}

// Skip drops the hops that wait to be played.
func (d *Director) Skip() { d.played, d.spent = len(d.story.beats), 0 }

// Speed returns how many virtual seconds a second should take while nothing holds the clock. It
// hurries through a node timeout, and ever more through a job or a terminal's wait.
func (d *Director) Speed(w *view.World) float64 {
	speed := 1.0
	for i := range w.Nodes {
		for _, worry := range worriesOf(&w.Nodes[i]) {
			if worry.Health == view.Healthy {
				speed = max(speed, float64(worry.Timeout)/float64(timeoutShown))
			}
		}
	}
	eager := math.Pow(2, d.waited.Seconds())
	if d.story.working(w.Now) {
		return max(speed, min(math.Sqrt(eager), jobSpeedMax))
	}
	if slices.ContainsFunc(w.Clients, waits) {
		speed = max(speed, eager)
	}
	return min(speed, speedMax)
}

// waits reports whether a terminal only waits for time to pass. A redis-cli or a server that is busy
// may well stay so for ever.
func waits(c view.Client) bool {
	return !c.App && c.Prompt == "" && (strings.Contains(c.Command, "sleep ") || strings.Contains(c.Command, "lab wait "))
}

// Scene returns what is playing now.
func (d *Director) Scene(now clock.Time) Scene {
	if d.Holding() && d.played+1 < len(d.story.beats) {
		return d.story.scene(now, d.story.beats[d.played+1].Event.ID-1)
	}
	return d.SceneAt(now)
}

// SceneAt returns what the events up to an instant leave on the stage.
func (d *Director) SceneAt(at clock.Time) Scene { return d.story.scene(at, math.MaxUint64) }

// SceneAfter is SceneAt for the moment just after one event, since beats can share an instant.
func (d *Director) SceneAfter(e *trace.Event) Scene { return d.story.scene(e.At, e.ID) }

// scene is what the events up to both the instant and the ID leave on the stage.
func (s *story) scene(now clock.Time, last trace.ID) Scene {
	happened := func(e *trace.Event) bool { return e.At <= now && e.ID <= last }
	scene := Scene{Now: now, gossip: s.gossip.within(pulseLife, now), traffic: s.traffic.within(flowLife, now)}
	end := sort.Search(len(s.beats), func(i int) bool { return !happened(s.beats[i].Event) })
	if end == 0 {
		return scene
	}
	latest := &s.beats[end-1]
	scene.tell(latest)
	start := sort.Search(end, func(i int) bool { return s.beats[i].act >= latest.act })
	for _, b := range s.beats[start:end] {
		if b.job != nil && b.Event.Kind == trace.Request {
			continue
		}
		scene.show(b.Event)
		for _, echo := range b.echoes {
			if happened(echo) {
				scene.show(echo)
			}
		}
	}
	return scene
}
