package stories

import (
	"slices"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/lines"
)

// story writes its lines into a plot, and returns what to try next.
type story struct {
	name  string
	write func(*plot) (sequel string)
}

var all = []story{{"wrong-node", wrongNode}, {"two-slots", twoSlots}, {"move-slot", moveSlot}, {"crash", crash}}

// Names lists what the action "story" can tell.
func Names() (names []string) {
	for _, s := range all {
		names = append(names, s.name)
	}
	return names
}

// keys have slots all along the bar.
var keys = []string{"foo", "bar", "name", "city", "cart", "score", "user", "queue", "a", "b", "c", "d"}

// plot is a story's lines, fitted to the cluster as it is now.
type plot struct {
	lines []string
	// here is the master that the terminal talks to. key belongs to there, which has this replica.
	here, there, replica *view.Node
	key                  string
}

// newPlot reports false unless the cluster is whole, and has three masters and a replica.
func newPlot(w *view.World, terminal view.Client) (*plot, bool) {
	p := &plot{here: w.Node(strings.TrimSuffix(terminal.Prompt, "> "))}
	if !whole(w) {
		return p, false
	}
	if p.here == nil || !w.Serves(p.here) || !strings.HasPrefix(terminal.Command, "redis-cli -c ") {
		p.here = w.Owner(0)
		p.say(lines.Connect(p.here.Name))
	}
	for _, p.key = range keys {
		if p.there = w.Owner(slot.Of(p.key)); p.there == nil || p.there.Shard == p.here.Shard {
			continue
		}
		if i := slices.IndexFunc(w.Nodes, func(n view.Node) bool { return n.Master == p.there.Name && n.LinkUp && n.Process == view.Running }); i >= 0 {
			p.replica = &w.Nodes[i]
			return p, true
		}
	}
	return p, false
}

// whole allows nodes that are down, as long as they have been replaced.
func whole(w *view.World) bool {
	masters := 0
	for i := range w.Nodes {
		if n := &w.Nodes[i]; w.Serves(n) {
			if masters++; n.Process != view.Running || n.Down != "" || len(n.Open) > 0 {
				return false
			}
		}
	}
	return masters >= 3 && w.Owner(0) != nil && len(w.Partitions)+len(w.Faults) == 0
}

func (p *plot) say(words ...string) { p.lines = append(p.lines, strings.Join(words, " ")) }

func wrongNode(p *plot) string {
	p.say("SET", p.key, "hello")
	return "GET " + p.key
}

func twoSlots(p *plot) string {
	p.say("MSET user:1:name Ada user:1:city Paris")
	return "MSET {user:1}:name Ada {user:1}:city Paris"
}

// moveSlot stops half-way to show ASK. It moves a slot that only its own two keys are likely to be in.
func moveSlot(p *plot) string {
	tag := "box"
	for n := 1; !p.there.Claims(slot.Of(tag)); n++ {
		tag = "box" + strconv.Itoa(n)
	}
	a, b, setSlot := "{"+tag+"}a", "{"+tag+"}b", "CLUSTER SETSLOT "+strconv.Itoa(int(slot.Of(tag)))
	host, port := lines.Split(p.here.Name)
	p.say("MSET", a, "1", b, "2")
	p.say(lines.Cli(p.here.Name, setSlot, "IMPORTING", p.there.ID))
	p.say(setSlot, "MIGRATING", p.here.ID)
	p.say("MIGRATE", host, port, a, "0 5000")
	p.say("GET", a)
	p.say(lines.Cli(p.there.Name, "MIGRATE", host, port, b, "0 5000"))
	p.say(setSlot, "NODE", p.here.ID)
	p.say(lines.Cli(p.there.Name, setSlot, "NODE", p.here.ID))
	return "MGET " + a + " " + b
}

func crash(p *plot) string {
	p.say(lines.Cli(p.there.Name, "SET", p.key, "survivor"))
	p.say(lines.Lab("crash", p.there.Name))
	p.say(lines.Lab("wait", "master", p.replica.Name))
	p.say("GET", p.key)
	return lines.Lab("start", p.there.Name)
}
