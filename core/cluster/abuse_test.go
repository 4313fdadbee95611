package cluster_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/cluster"
	"github.com/slotlab/slotlab/core/rng"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

var seeds = flag.Uint64("seeds", 10, "how many runs of random administration to try")

// mishaps are what an administrator or the world can do. N stands for a node and S for a slot.
var mishaps = strings.Split(`lab crash N;lab start N;lab start N;lab restart N;lab restart N --wipe;lab partition N N;lab cut N N;lab heal;`+
	`sleep 0.2;sleep 1;sleep 3;FAILOVER;FAILOVER FORCE;FAILOVER TAKEOVER;BUMPEPOCH;RESET;RESET HARD;FLUSHSLOTS;MEET 127.0.0.1 N;MEET 127.0.0.1 N;`+
	`FORGET $(lab id N);REPLICATE $(lab id N);ADDSLOTS S;DELSLOTS S;SETSLOT S STABLE;SETSLOT S NODE $(lab id N);`+
	`SETSLOT S IMPORTING $(lab id N);SETSLOT S MIGRATING $(lab id N);SHARDS;SLOTS;LINKS`, ";")

func mishap(r *rand.Rand) string {
	words := strings.Fields(mishaps[r.IntN(len(mishaps))])
	if words[0] != "lab" && words[0] != "sleep" {
		words = append([]string{"redis-cli", "-p", "N", "CLUSTER"}, words...)
	}
	for i, word := range words {
		if word == "S" {
			words[i] = fmt.Sprint(r.IntN(3) * 6000)
		} else if rest, ok := strings.CutPrefix(word, "N"); ok && len(rest) < 2 {
			words[i] = fmt.Sprint(7000+r.IntN(7), rest)
		}
	}
	return strings.Join(words, " ")
}

// TestRandomAdministration cannot expect a working cluster. But whatever was typed, each node's table
// must stay sound, and its nodes.conf must start it again.
func TestRandomAdministration(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r, random := newRun(t, seed, "lab up --node-timeout 1000", "lab start 7006"), rng.Stream(seed, "mishaps")
			for range 80 {
				line := mishap(random)
				t.Log(line)
				r.enter(line)
				for _, n := range r.View().Nodes {
					checkTable(t, n.Name, r.Table(n.Name))
				}
			}
			r.events = nil
			r.enter("cat 700?/nodes.conf")
			checkConfs(t, r.events)
		})
	}
}

func checkTable(t *testing.T, node string, table []view.Peer) {
	var assigned slot.Set
	owned := 0
	for _, p := range table {
		if p.Slots != nil && !strings.Contains(p.Flags, "master") || p.Master != "" && !strings.Contains(p.Flags, "slave") {
			t.Fatalf("%s has the row %+v", node, p)
		}
		for _, r := range p.Slots {
			owned += r.Len()
			for s := r.First; s <= r.Last; s++ {
				assigned.Add(s)
			}
		}
	}
	if owned != assigned.Len() {
		t.Fatalf("%s has slots with two owners: %+v", node, table)
	}
}

func checkConfs(t *testing.T, events []*trace.Event) {
	var output, conf strings.Builder
	for _, e := range events {
		if e.Kind == trace.Output {
			output.WriteString(e.Text)
		}
	}
	files := 0
	for line := range strings.Lines(output.String()) {
		if conf.WriteString(line); strings.HasPrefix(line, "vars") {
			if l, err := cluster.ParseListing(conf.String()); err != nil || l.Myself() == nil {
				t.Errorf("%v in\n%s", err, &conf)
			}
			conf.Reset()
			files++
		}
	}
	if files != 7 {
		t.Errorf("found %d files in\n%s", files, &output)
	}
}
