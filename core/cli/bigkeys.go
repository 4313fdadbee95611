package cli

import (
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/resp"
)

// tally is what a survey found of one type.
type tally struct {
	name, command, unit string
	keys, size          int
	biggest             string
	biggestSize         int
}

func newTallies() []*tally {
	return []*tally{
		{name: "list", command: "LLEN", unit: "items"},
		{name: "hash", command: "HLEN", unit: "fields"},
		{name: "stream", command: "XLEN", unit: "entries"},
		{name: "string", command: "STRLEN", unit: "bytes"},
		{name: "set", command: "SCARD", unit: "members"},
		{name: "zset", command: "ZCARD", unit: "members"},
	}
}

func (s *session) findBigKeys() error { return s.surveySizes(newTallies()) }

func (s *session) findHeavyKeys() error {
	tallies := newTallies()
	for _, t := range tallies {
		t.command, t.unit = "MEMORY USAGE", "bytes"
	}
	return s.surveySizes(tallies)
}

type sizeSurvey struct {
	*survey
	tallies   []*tally
	nameBytes int
}

func (s *session) surveySizes(tallies []*tally) error {
	started, err := s.startSurvey("biggest")
	if err != nil {
		return err
	}
	v := &sizeSurvey{survey: started, tallies: tallies}
	if err := v.run(v.measure); err != nil {
		return err
	}
	v.summarise()
	return nil
}

// classify returns the keys that still exist and have a known type, and their tallies.
func (v *sizeSurvey) classify(keys []resp.Value) (known []resp.Value, tallies []*tally, err error) {
	types, err := v.ask(keys, func(int) []string { return []string{"TYPE"} })
	for i, reply := range types {
		if reply.Kind == resp.Error {
			return nil, nil, complain("TYPE returned an error: %s", reply.Text)
		}
		if j := slices.IndexFunc(v.tallies, func(t *tally) bool { return t.name == reply.Text }); j >= 0 {
			known, tallies = append(known, keys[i]), append(tallies, v.tallies[j])
		}
	}
	return known, tallies, err
}

func (v *sizeSurvey) measure(batch []resp.Value) error {
	keys, tallies, err := v.classify(batch)
	if err != nil {
		return err
	}
	sizes, err := v.ask(keys, func(i int) []string { return strings.Fields(tallies[i].command) })
	before := v.sampled
	for i, reply := range sizes {
		t, size := tallies[i], int(reply.Int)
		t.keys, t.size = t.keys+1, t.size+size
		v.sampled, v.nameBytes = v.sampled+1, v.nameBytes+len(keys[i].Text)
		if size > t.biggestSize {
			t.biggest, t.biggestSize = resp.Quote(keys[i].Text), size
			v.announce(before, "Biggest %-6s found so far %s with %d %s", t.name, t.biggest, size, t.unit)
		}
	}
	return err
}

func (v *sizeSurvey) summarise() {
	v.Printf("Total key length in bytes is %d (avg len %.2f)\n\n", v.nameBytes, ratio(v.nameBytes, v.sampled))
	for _, t := range v.tallies {
		if t.biggest != "" {
			v.Printf("Biggest %6s found %s has %d %s\n", t.name, t.biggest, t.biggestSize, t.unit)
		}
	}
	v.Printf("\n")
	for _, t := range v.tallies {
		v.Printf("%d %ss with %d %s (%05.2f%% of keys, avg size %.2f)\n",
			t.keys, t.name, t.size, t.unit, 100*ratio(t.keys, v.sampled), ratio(t.size, t.keys))
	}
}
