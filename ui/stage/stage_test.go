package stage

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

func want(t *testing.T, markup, attr, list string) {
	t.Helper()
	if got := strings.Join(values(t, markup, attr), " "); got != list {
		t.Errorf("%s: %q, want %q", attr, got, list)
	}
}

func shows(t *testing.T, markup string, texts ...string) {
	t.Helper()
	all := parse(t, markup)
	for _, text := range texts {
		if !slices.ContainsFunc(all, func(e *element) bool { return e.name == "text" && e.text == text }) {
			t.Errorf("%q does not show", text)
		}
	}
}

func TestMovedLeavesANumberedTrail(t *testing.T) {
	p := cluster(3, 1).moved("foo")
	trail := p.frame(Options{}).Trail
	want(t, trail, "data-kind", "request reply request reply replicated")
	shows(t, trail, "1", "2", "3", "4", "SET foo bar", "MOVED 12182 :7002", "OK", "foo → slot 12182")
	if got := p.SceneAt(p.world.Now).Caption(nil); got != ":7000 does not own slot 12182, so it sends the client to :7002." {
		t.Error(got)
	}
}

func TestAskShowsTheKeysOnEachSide(t *testing.T) {
	f := cluster(3, 1).asked().frame(Options{})
	want(t, f.Board, "data-key", "{foo}a {foo}b {foo}c {foo}d")
	want(t, f.Trail, "data-reason", "moved ask no-keys served-asking")
}

func TestCrossSlotPinsEachSlot(t *testing.T) {
	want(t, cluster(3, 1).crossSlot("a b {a}c").frame(Options{}).Trail, "data-slot", "15495 3300")
}

func TestOnFailoverTheBadgeMovesAndTheNodesStay(t *testing.T) {
	p := cluster(3, 1).voting()
	before := p.frame(Options{})
	shows(t, before.Board, "FAIL", "candidate", "1 of 2 votes needed", "voted in epoch 7")
	want(t, before.Trail, "data-kind", "vote-granted vote-granted")
	want(t, before.Board, "data-partition", "1")

	heir := &p.world.Nodes[3]
	heir.Master, heir.Slots, heir.ConfigEpoch, heir.Election = "", p.world.Nodes[0].Slots, 7, nil
	after := p.frame(Options{})
	want(t, after.Board, "data-master", node(7003)+" "+node(7001)+" "+node(7002))
	want(t, after.Board, "data-node", strings.Join(values(t, before.Board, "data-node"), " "))
	shows(t, after.Trail, ":7000 still claims slots 0–5460")
}

func TestATimeoutDrains(t *testing.T) {
	p := cluster(3, 1)
	p.world.Nodes[2].Process = view.Down
	p.world.Nodes[0].Worries = []view.Worry{{Peer: node(7002), PingSent: p.world.Now, Timeout: 5 * time.Second}}
	p.wait(4 * time.Second)
	want(t, p.frame(Options{}).Motion, "stroke-dasharray", "20 100")
}

// tables is an inspector that has only the tables and the heat.
type tables struct {
	view.Inspector
	peers []view.Peer
	heat  []view.Heat
}

func (t tables) Table(string) []view.Peer { return t.peers }
func (t tables) Heat() []view.Heat        { return t.heat }

func TestViewAsMarksWhatIsWrong(t *testing.T) {
	p, in := cluster(3, 1), tables{}
	for _, n := range p.world.Nodes[:5] {
		in.peers = append(in.peers, view.Peer{Name: n.Name, Master: n.Master, Slots: n.Slots, ConfigEpoch: n.ConfigEpoch})
	}
	heir := &p.world.Nodes[3]
	heir.Master, heir.Slots, heir.ConfigEpoch = "", p.world.Nodes[0].Slots, 7
	p.world.Nodes[1].Process = view.Down
	f := new(Stage).Render(p.world, in, Scene{}, Options{Width: 1100, Height: 490, ViewAs: node(7000)})
	shows(t, f.Board, "really: replaced", "really: a master", "really: down", "not in its table")
	shows(t, f.Trail, "As :7000 sees it: wrong about slots 0–5460")
}

func TestTheBarZoomsInOnTheHottestSlot(t *testing.T) {
	in, o := tables{heat: []view.Heat{{Slot: 5, Keys: 9}, {Slot: 9000, Keys: 1, Commands: 1500}}}, Options{Width: 1100, Height: 490, Heat: TrafficHeat}
	f := new(Stage).Render(cluster(3, 1).world, in, Scene{}, o)
	shows(t, f.Trail, "busiest: slot 9000, 1,500 commands")
	if !slices.Contains(values(t, f.Board, "data-arg"), "7976-10023") {
		t.Error("no button zooms in on it")
	}
	o.Zoom = slot.Range{First: 5450, Last: 5481}
	shows(t, new(Stage).Render(cluster(3, 1).world, in, Scene{}, o).Board, "A · 5450–5460", "B · 5461–5481")
}

func TestAnExportKeepsTextAsText(t *testing.T) {
	p := cluster(3, 1).moved("</svg><script>\x00")
	for _, e := range parse(t, Export(p.world, nil, p.SceneAt(p.world.Now), Options{Width: 1100, Height: 490}, true)) {
		if e.name == "script" || e.name == "style" && e.text != styles {
			t.Errorf("<%s> holds %q", e.name, e.text)
		}
	}
}

func TestHealth(t *testing.T) {
	w := cluster(3, 1).world
	for _, step := range []struct {
		change func()
		want   string
	}{
		{func() {}, "cluster ok"},
		{func() { w.Nodes[0].Down = trace.Minority }, "1 node refuses keys"},
		{func() { w.Nodes[0].SlotMap = 1 }, "2 views disagree"},
		{func() { w.Nodes = w.Nodes[:1] }, "cluster down"},
		{func() { w.Nodes[0].Process = view.Down }, "no cluster"},
	} {
		step.change()
		if got, _ := Health(w, nil); got != step.want {
			t.Errorf("%q, want %q", got, step.want)
		}
	}
}

func TestAKeptFrameEqualsAFreshOne(t *testing.T) {
	for _, masters := range []int{3, 50} {
		p, kept := cluster(masters, 1), new(Stage)
		for _, change := range []func(*view.Node){
			func(*view.Node) {}, func(n *view.Node) { n.Keys, n.Position.Offset = 7, 99 }, func(n *view.Node) { n.Process = view.Down },
		} {
			next := *p.world
			next.Nodes, p.world = slices.Clone(next.Nodes), &next
			change(&next.Nodes[0])
			if kept.Render(p.world, nil, p.SceneAt(next.Now), rooms[1]) != p.frame(rooms[1]) {
				t.Errorf("%d shards: a stale frame for %+v", masters, next.Nodes[0])
			}
		}
	}
}

func busy() *play {
	p := crowded(cluster(50, 1))
	p.world.Clients = p.world.Clients[:4]
	for i := range 1000 {
		p.wait(time.Millisecond)
		p.ask("app1", node(7000+i%50), "GET a", trace.Served, "OK")
	}
	return p
}

func BenchmarkFrame(b *testing.B) {
	p, s := busy(), new(Stage)
	for b.Loop() {
		s.Render(p.world, nil, p.SceneAt(p.world.Now), rooms[1])
	}
}

func BenchmarkNewView(b *testing.B) {
	p := busy()
	for b.Loop() {
		p.frame(rooms[1])
	}
}
