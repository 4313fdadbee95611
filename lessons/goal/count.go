package goal

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

// window is how far back the counts of traffic look.
const window = 3 * time.Second

// unknown is the measure of a count that the step has not yet lasted long enough for.
const unknown = -1

// count is a number that a condition compares. Some are of one node or app, if it is named.
type count struct {
	name, of string
	measure  func(s *State, of string) int
}

var counts = []count{
	{"nodes", "", members(func(*State, *view.Node) bool { return true })},
	{"known", "NODE", known},
	{"masters", "", members((*State).serves)},
	{"replicas", "", members(func(_ *State, n *view.Node) bool { return n.Master != "" && n.LinkUp })},
	{"unprotected", "", members(unprotected)},
	{"failing", "", members(func(_ *State, n *view.Node) bool { return n.Down != "" })},
	{"maps", "", slotMaps},
	{"covered", "", covered},
	{"slots", "NODE", func(s *State, of string) int { return s.sum(of, (*view.Node).SlotCount) }},
	{"imbalance", "", imbalance},
	{"open", "", open},
	{"keys", "NODE", func(s *State, of string) int { return s.sum(of, func(n *view.Node) int { return n.Keys }) }},
	{"lost", "", func(s *State, _ string) int { return s.World.Ledger.Lost }},
	{"faults", "", func(s *State, _ string) int { return len(s.World.Partitions) + len(s.World.Faults) }},
	{"served", "APP", served},
	{"errors", "APP", lately(func(o view.Outcomes) int { return o.Errors })},
	{"redirects", "APP", lately(func(o view.Outcomes) int { return o.Redirects })},
	{"load", "NODE", load},
}

func (c count) kind() Kind { return Kind("count-" + c.name) }

func countForms() (all []form) {
	for _, c := range counts {
		syntax := c.name
		if c.of != "" {
			syntax += " [" + c.of + "]"
		}
		all = append(all, form{syntax + " =|>=|<= NUMBER", c.parse})
	}
	return all
}

var signs = map[string]string{"=": "=", ">=": "≥", "<=": "≤"}

func (c count) parse(args []string) Condition {
	var of string
	if len(args) == 3 && c.of != "" {
		of, args = args[0], args[1:]
	}
	if len(args) != 2 || signs[args[0]] == "" {
		return nil
	}
	want, err := strconv.Atoi(args[1])
	if err != nil {
		return nil
	}
	return func(s *State) *Missing {
		have := c.measure(s, of)
		if have == unknown {
			return &Missing{Kind: NotYet}
		}
		return unless(have == want || have > want && args[0] == ">=" || have < want && args[0] == "<=",
			Missing{Kind: c.kind(), Node: of, Have: strconv.Itoa(have), Want: signs[args[0]] + " " + args[1]})
	}
}

func exactly(name string, want int) Condition {
	i := slices.IndexFunc(counts, func(c count) bool { return c.name == name })
	return counts[i].parse([]string{"=", strconv.Itoa(want)})
}

// members are the running nodes, but for spares that have met nobody and own nothing.
func (s *State) members() (nodes []*view.Node) {
	for i := range s.World.Nodes {
		if n := &s.World.Nodes[i]; running(n) && (n.Known > 1 || len(n.Slots) > 0 || n.Standalone) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

func members(counted func(*State, *view.Node) bool) func(*State, string) int {
	return func(s *State, _ string) int {
		return len(slices.DeleteFunc(s.members(), func(n *view.Node) bool { return !counted(s, n) }))
	}
}

// serves counts a master outside cluster mode too.
func (s *State) serves(n *view.Node) bool {
	return n.Master == "" && (n.Standalone || s.World.Serves(n))
}

// sum adds up a figure of the node named, or else of the masters.
func (s *State) sum(of string, figure func(*view.Node) int) (total int) {
	for _, n := range s.members() {
		if names(of, n.Name) || of == "" && s.serves(n) {
			total += figure(n)
		}
	}
	return total
}

// known is the length of a node's table, or else of the shortest.
func known(s *State, of string) (least int) {
	if of != "" {
		if n := s.node(of); running(n) {
			return n.Known
		}
		return 0
	}
	for _, n := range s.members() {
		least = min(cmp.Or(least, n.Known), n.Known)
	}
	return least
}

func unprotected(s *State, n *view.Node) bool {
	follows := func(r view.Node) bool { return r.Master == n.Name && r.LinkUp && running(&r) }
	return s.serves(n) && !slices.ContainsFunc(s.World.Nodes, follows)
}

func slotMaps(s *State, _ string) int {
	distinct := map[uint64]bool{}
	for _, n := range s.members() {
		distinct[n.SlotMap] = true
	}
	return len(distinct)
}

func covered(s *State, _ string) int {
	var ranges []slot.Range
	for _, n := range s.members() {
		ranges = append(ranges, n.Slots...)
	}
	return slot.SetOf(ranges...).Len()
}

func imbalance(s *State, _ string) int {
	least, most := slot.Count, 0
	for _, n := range s.members() {
		if s.serves(n) {
			least, most = min(least, n.SlotCount()), max(most, n.SlotCount())
		}
	}
	return max(0, most-least)
}

func open(s *State, _ string) int {
	distinct := map[slot.Slot]bool{}
	for _, n := range s.members() {
		for _, o := range n.Open {
			distinct[o.Slot] = true
		}
	}
	return len(distinct)
}

// recent reports whether t lies in the window, which ends with the last whole second.
func (s *State) recent(t clock.Time) bool {
	return t >= s.windowStart() && t < s.windowStart().Add(window)
}

func (s *State) windowStart() clock.Time { return (s.World.Now - s.World.Now%1_000_000).Add(-window) }

// lately adds up an outcome of the app named, or of all.
func lately(outcome func(view.Outcomes) int) func(*State, string) int {
	return func(s *State, of string) (total int) {
		for _, app := range s.World.Apps {
			for _, second := range app.Seconds {
				if (of == "" || of == app.Name) && s.recent(second.At) {
					total += outcome(second.Outcomes)
				}
			}
		}
		return total
	}
}

func served(s *State, of string) int {
	return lately(func(o view.Outcomes) int { return o.OK })(s, of) / int(window/time.Second)
}

// load is the requests a second that apps have lately sent to the node named, or else to the busiest.
func load(s *State, of string) (most int) {
	if len(s.Events) == 0 || s.Events[0].At > s.windowStart() {
		return unknown
	}
	requests := map[string]int{}
	for _, e := range s.Events {
		fromApp := func(a view.App) bool { return a.Name == e.Actor }
		if e.Kind == trace.Request && s.recent(e.At) && (of == "" || names(of, e.Peer)) && slices.ContainsFunc(s.World.Apps, fromApp) {
			requests[e.Peer]++
			most = max(most, requests[e.Peer])
		}
	}
	return most / int(window/time.Second)
}
