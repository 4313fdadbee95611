package difftest

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/server/testenv"
)

var (
	seed     = flag.Uint64("seed", 1, "the seed of the generated commands")
	commands = flag.Int("commands", 120_000, "how many commands to generate")
)

// roundSteps is how long the data lives before it is made afresh.
const roundSteps = 1500

// score counts replies, and reports the first difference for each command.
type score struct {
	t                   *testing.T
	commands, identical int
	errors              int
	tolerated           map[string]int
	seen, failed        map[string]bool
}

func newScore(t *testing.T) *score {
	return &score{t: t, tolerated: map[string]int{}, seen: map[string]bool{}, failed: map[string]bool{}}
}

// add reports whether the replies to a step agree.
func (s *score) add(st step, ours, theirs []string) bool {
	s.commands += len(st.commands)
	s.seen[st.name] = true
	agree := slices.EqualFunc(ours, theirs, func(a, b string) bool {
		tolerated, ok := compare(st.name, a, b)
		if tolerated != "" {
			s.tolerated[tolerated]++
		} else if s.identical++; b[0] == '-' {
			s.errors++
		}
		return ok
	})
	if !agree && !s.failed[st.name] {
		s.failed[st.name] = true
		a, b := strings.Join(ours, ""), strings.Join(theirs, "")
		same := 0
		for same < min(len(a), len(b)) && a[same] == b[same] {
			same++
		}
		from := max(0, same-100)
		s.t.Errorf("%.200q, from byte %d\n slotlab: %.200q\n   redis: %.200q", st.commands, from, a[from:], b[from:])
	}
	return agree
}

func (s *score) String() string {
	return fmt.Sprintf("%d commands of %d kinds; %d replies identical, %d of them errors; tolerated: %v", s.commands, len(s.seen), s.identical, s.errors, s.tolerated)
}

func TestCluster(t *testing.T) {
	t.Parallel()
	theirs, ours := startSide(t, testenv.StartRedis), startSide(t, testenv.StartSlotlab)
	_, replica := startNode(t, testenv.StartSlotlab)
	ours.meet(replica)
	waitUntilOK(t, ours.admin, theirs.admin, replica)
	replica.do("CLUSTER", "REPLICATE", ours.id)

	g, s := newGenerator(*seed), newScore(t)
	for round := 0; s.commands < *commands; round++ {
		g.protocol = fmt.Sprint(2 + round%2)
		fill, steps := g.fill(), make([]step, roundSteps)
		for i := range steps {
			steps[i] = g.step()
		}
		a, b := ours.round(t, g.protocol, fill, steps), theirs.round(t, g.protocol, fill, steps)
		for i, st := range steps {
			if !s.add(st, a[i], b[i]) && isWrite(st) {
				break // the data differs from here on
			}
		}
		requireSameData(t, ours.admin, replica)
	}
	for _, row := range allRows() {
		if !s.seen[row.Name] && !slices.Contains(unsent, row.Name) {
			t.Errorf("%s was never sent", row.Name)
		}
	}
	t.Log(s)
}

func isWrite(s step) bool { return toleranceOf[s.name] == nil }

func (s *side) round(t *testing.T, protocol string, fill, steps []step) [][]string {
	s.reset(fill)
	c := dial(t, s.master.Addr)
	defer c.socket.Close()
	c.do("HELLO", protocol)
	replies := c.play(steps)
	for _, list := range replies {
		for i, reply := range list {
			if strings.Contains(reply, "127.0.0.1:") {
				list[i] = s.addressesAside.Replace(reply)
			}
		}
	}
	return replies
}

func field(info resp.Value, name string) string { return testenv.Field(info.Text, name) }

func requireSameData(t *testing.T, master, replica *conn) {
	t.Helper()
	testenv.Eventually(t, "the replica has caught up", func() bool {
		info := replica.do("INFO", "replication")
		return field(info, "master_link_status") == "up" && field(info, "master_repl_offset") == field(master.do("INFO", "replication"), "master_repl_offset")
	})
	if a, b := master.do("DEBUG", "DIGEST").Text, replica.do("DEBUG", "DIGEST").Text; a != b {
		t.Fatalf("the master's digest is %s and the replica's %s", a, b)
	}
}
