package swarm

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/check"
	"github.com/slotlab/slotlab/core/lab"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/core/trace"
)

var (
	first    = flag.Uint64("first", 1, "the first seed")
	seeds    = flag.Uint64("seeds", 300, "how many seeds to try")
	failures = flag.Int("failures", 1, "how many failures to report before stopping")
)

// reached are the events without which a clean run would prove little.
var reached = []trace.Kind{
	trace.VoteGranted, trace.VoteRefused, trace.Promoted, trace.KeysMigrated, trace.Synced, trace.Resumed,
	trace.NodeAdded, trace.NodeRemoved, trace.Loaded, trace.Wiped, trace.HostLost, trace.Partitioned,
}

func TestSwarm(t *testing.T) {
	events, quirks, left := map[trace.Kind]int{}, map[check.Quirk]int{}, *failures
	var acknowledged, lost int
	for seed := *first; seed < *first+*seeds; seed++ {
		o := Try(seed)
		if o.Violation != nil {
			t.Errorf("seed %d:\n%s", seed, Shrink(o).Report())
			if left--; left == 0 {
				return
			}
		}
		for _, kind := range reached {
			events[kind] += o.Events[kind]
		}
		for _, q := range o.Quirks {
			quirks[q]++
		}
		acknowledged, lost = acknowledged+o.Ledger.Acknowledged(), lost+o.Ledger.Lost
	}
	t.Logf("%d seeds, %d writes acknowledged, %d lost, events %v", *seeds, acknowledged, lost, events)
	for _, q := range slices.Sorted(maps.Keys(quirks)) {
		t.Logf("%6d seeds: %s", quirks[q], q)
	}
	for _, kind := range reached {
		if events[kind] == 0 && *seeds >= 100 {
			t.Errorf("no seed came to %q", kind)
		}
	}
}

// Each of these scenarios holds on real Redis too, which is what makes its first line an excuse.
func TestEachQuirkIsWhatItsScenarioShows(t *testing.T) {
	paths, _ := filepath.Glob("../scenario/testdata/quirks/*.txt")
	if len(paths) == 0 {
		t.Fatal("there are no scenarios")
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		script, err := scenario.Parse(string(text))
		if err != nil {
			t.Fatal(err)
		}
		w, losses := lab.New(script.Seed), new(check.Losses)
		w.Tracer().Sink = losses.Observe
		_, err = w.Play(script)
		unsettled, _ := check.Excuse(w)
		lost, _ := losses.Audit(w, "foo")
		w.Close()
		want := check.Quirk(strings.TrimPrefix(script.Steps[0].Before[0], "## Quirk: "))
		if found := append(unsettled, lost...); err != nil || !slices.Contains(found, want) {
			t.Errorf("%s: the checkers find %q (%v)", path, found, err)
		}
	}
}

// This is also the seeded round trip of scenarios, links and bus messages.
func TestAStoryIsAnOrdinaryScenario(t *testing.T) {
	for seed := range uint64(20) {
		drawn := Try(seed)
		if again := Replay(drawn.Story); !reflect.DeepEqual(again, drawn) {
			t.Errorf("seed %d replays as\n%s\nnot as\n%s", seed, again.Run.Text(), drawn.Run.Text())
		}
		link, _ := drawn.Run.Link(playground)
		script, err := scenario.ParseLink(link)
		if err != nil {
			t.Fatal(err)
		}
		w := lab.New(script.Seed)
		w.UseCodec()
		if _, err := w.Play(script); err != nil || w.Digest() != drawn.Run.Digest {
			t.Errorf("seed %d's link plays another run (%v)", seed, err)
		}
		w.Close()
	}
}
