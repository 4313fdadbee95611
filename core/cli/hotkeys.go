package cli

import (
	"slices"

	"github.com/slotlab/slotlab/core/resp"
)

const hotKeysShown = 16

type hotKey struct {
	name    string
	counter int64
}

type heatSurvey struct {
	*survey
	hottest []hotKey // the hottest first
}

func (s *session) findHotKeys() error {
	started, err := s.startSurvey("hot")
	if err != nil {
		return err
	}
	v := &heatSurvey{survey: started}
	if err := v.run(v.measure); err != nil {
		return err
	}
	for _, key := range v.hottest {
		s.Printf("hot key found with counter: %d\tkeyname: %s\n", key.counter, key.name)
	}
	return nil
}

func (v *heatSurvey) measure(keys []resp.Value) error {
	counters, err := v.ask(keys, func(int) []string { return []string{"OBJECT", "FREQ"} })
	before := v.sampled
	for i, reply := range counters {
		if reply.Kind == resp.Error {
			return complain("Error: %s", reply.Text)
		}
		v.sampled++
		if key := (hotKey{resp.Quote(keys[i].Text), reply.Int}); v.rank(key) {
			v.announce(before, "Hot key %s found so far with counter %d", key.name, key.counter)
		}
	}
	return err
}

// rank reports whether the key is among the hottest so far.
func (v *heatSurvey) rank(key hotKey) bool {
	place := 0
	for place < len(v.hottest) && v.hottest[place].counter >= key.counter {
		place++
	}
	if key.counter == 0 || place == hotKeysShown {
		return false
	}
	v.hottest = slices.Insert(v.hottest, place, key)
	v.hottest = v.hottest[:min(len(v.hottest), hotKeysShown)]
	return true
}
