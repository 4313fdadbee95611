package stage

import (
	"testing"
	"time"

	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

func TestHopsPlayOneByOne(t *testing.T) {
	p := cluster(3, 1).moved("foo")
	for hops := 1; hops <= 5; hops++ {
		if got := len(p.Scene(p.world.Now).trail); !p.Holding() || got != hops {
			t.Fatalf("%d hops show, want %d and the clock held", got, hops)
		}
		p.Advance(hop)
	}
	if p.Holding() {
		t.Error("the clock is held after the last hop")
	}
}

func TestSkipFreesTheClock(t *testing.T) {
	p := cluster(3, 1).moved("foo")
	if p.Skip(); p.Holding() || len(p.Scene(p.world.Now).trail) != 5 {
		t.Error("the whole trail should show at once")
	}
}

func TestBulkWorkIsFlow(t *testing.T) {
	p := cluster(3, 1)
	p.enter("for i in {1..500}; do redis-cli SET k$i v; done")
	for range 500 {
		p.ask("term1", node(7000), "SET k v", trace.Served, "OK")
		p.ask("app1", node(7001), "SET k v", trace.Served, "OK")
	}
	if scene := p.SceneAt(p.world.Now); len(p.Beats()) != hopsMax+1 || len(scene.trail) > 0 || len(scene.traffic) == 0 {
		t.Errorf("%d beats, %d hops and %d pulses", len(p.Beats()), len(scene.trail), len(scene.traffic))
	}
	if got := p.SceneAt(p.world.Now.Add(time.Second)).Caption(nil); got != "Terminal 1 sent 500 commands." {
		t.Error(got)
	}
}

func TestNewsIsToldOnce(t *testing.T) {
	p := cluster(30, 1)
	for _, n := range p.world.Nodes {
		p.emit(trace.Event{Kind: trace.MarkedFailed, Actor: n.Name, Subject: node(7002), Reason: trace.FailReceived})
	}
	if len(p.Beats()) != 1 {
		t.Errorf("%d beats", len(p.Beats()))
	}
}

func TestItHurriesOnlyThroughWaiting(t *testing.T) {
	p := cluster(3, 1)
	p.Advance(3 * time.Second)
	for command, want := range map[string]float64{"redis-cli SUBSCRIBE news": 1, "sleep 60": 8} {
		p.world.Clients[0] = view.Client{Name: "term1", Command: command}
		if got := p.Speed(p.world); got != want {
			t.Errorf("%s: speed %v, want %v", command, got, want)
		}
	}
}
