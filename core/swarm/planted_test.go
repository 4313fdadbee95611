package swarm

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/check"
)

var plant = flag.Bool("plant", false, "build the engine with planted bugs, and see each caught")

// bug is an edit of the engine's source that takes effect where BUG is true.
type bug struct {
	name, file, sound, buggy string
	breaks                   check.Rule
}

var bugs = []bug{
	{"double vote", "cluster/vote.go", "c.lastVoteEpoch == c.currentEpoch:", "c.lastVoteEpoch == c.currentEpoch && !BUG:", check.OneVote},
	{"unsaved vote", "cluster/conf.go", "c.currentEpoch, c.lastVoteEpoch}", "c.currentEpoch, c.lastVoteEpoch}; if BUG { s.lastVoteEpoch = 0 }", check.EpochsRise},
	{"one vote wins", "cluster/election.go", "e.votes < c.count().quorum():", "e.votes < c.count().quorum() && !(BUG && e.votes > 0):", check.Majority},
	{"delete before RESTORE is acknowledged", "node/migrate.go", "n.host.Spend(m.cost)", "n.host.Spend(m.cost); if BUG { m.accepted = m.keys }", check.LossHasCause},
	{"a replaced master keeps its slots", "cluster/claim.go", "if contested == noSlots {", "if contested == noSlots || BUG && owner == c.me {", check.Agreement},
	{"no pause for a manual failover", "cluster/manual.go", "c.node.PauseWrites(c.now.Add(2 * manualTimeout))", "if !BUG { c.node.PauseWrites(c.now.Add(2 * manualTimeout)) }", check.NoFaultNoLoss},
	{"replicas roll their own dice", "command/call.go", "case c.rewrite != nil:", `case c.rewrite != nil && !(BUG && c.Command.Name == "spop"):`, check.SameData},
	{"no second election", "cluster/election.go", "c.since(e.starts) > 2*c.voteTimeout()", "c.since(e.starts) > 2*c.voteTimeout() && !(BUG && e.epoch != 0)", check.Progress},
}

func TestEveryPlantedBugStillFits(t *testing.T) { overlay(t) }

func TestPlantedBugsAreCaught(t *testing.T) {
	if !*plant {
		t.Skip("needs -plant")
	}
	binary := filepath.Join(t.TempDir(), "buggy.test")
	if out, err := exec.Command("go", "test", "-c", "-vet=off", "-overlay", overlay(t), "-o", binary).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, b := range bugs {
		t.Run(b.name, func(t *testing.T) {
			cmd := exec.Command(binary, "-test.run", "^TestSwarm$", "-seeds", "1500")
			cmd.Env = append(os.Environ(), "BUG="+b.name)
			out, _ := cmd.CombinedOutput() // it is meant to fail
			if !strings.Contains(string(out), "broken: "+string(b.breaks)) {
				t.Fatalf("the rule %q held:\n%s", b.breaks, out)
			}
			t.Logf("caught by %s", regexp.MustCompile(`seed \d+:\s+.*`).Find(out))
		})
	}
}

// overlay writes copies of the sources with all the bugs in them, and returns the file that tells the
// compiler to read those. One build then serves for every bug, and the product holds none.
func overlay(t *testing.T) string {
	dir, replace := t.TempDir(), map[string]string{}
	for _, b := range bugs {
		original, _ := filepath.Abs(filepath.Join("..", b.file))
		edited := filepath.Join(dir, strings.ReplaceAll(b.file, "/", "-"))
		if replace[original] == "" {
			replace[original] = edited
			edit(t, original, edited, "\nimport (", "\nimport (\n\"os\"")
		}
		edit(t, edited, edited, b.sound, strings.ReplaceAll(b.buggy, "BUG", `(os.Getenv("BUG") == "`+b.name+`")`))
	}
	text, _ := json.Marshal(struct{ Replace map[string]string }{replace})
	write(t, filepath.Join(dir, "overlay.json"), string(text))
	return filepath.Join(dir, "overlay.json")
}

func edit(t *testing.T, from, to, old, replacement string) {
	text, err := os.ReadFile(from)
	if count := strings.Count(string(text), old); count != 1 {
		t.Fatalf("%s has %q %d times (%v): fit the bug to the code as it is now", from, old, count, err)
	}
	write(t, to, strings.Replace(string(text), old, replacement, 1))
}

func write(t *testing.T, path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}
