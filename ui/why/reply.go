package why

import (
	"strconv"

	g "maragu.dev/gomponents"

	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/ui/words"
)

// keysShown is how many keys of one command are explained.
const keysShown = 8

// Step is one line of an explanation.
type Step struct {
	Label string
	Text  g.Node
}

type steps struct {
	*words.Catalog
	list []Step
}

func (s *steps) add(label, key string, pairs ...string) {
	s.list = append(s.list, Step{s.Say("why.label." + label), s.Rich("why."+key, pairs...)})
}

// Reply follows a command from its keys to the rule that decided the node's answer. Routing has no
// part in an error of the command's own.
func Reply(c *words.Catalog, e *trace.Event) []Step {
	if e.Command.Failed && !Turned(e) {
		return []Step{{c.Say("why.label.error"), g.Text(e.Text)}}
	}
	s, keys := &steps{Catalog: c}, Keys(e)
	if len(keys) == 1 {
		s.hash(keys[0])
	} else {
		s.keys(e, keys)
	}
	if len(keys) > 0 && e.Reason != trace.NoKeys && e.Reason != trace.CrossSlot {
		s.owner(e)
	}
	if rule := Rule(c, e.Reason); rule != "" {
		s.list = append(s.list, Step{c.Say("why.label.rule"), g.Text(rule)})
	}
	return s.list
}

// Hash follows a key to its slot.
func Hash(c *words.Catalog, key string) []Step {
	s := &steps{Catalog: c}
	s.hash(trace.Key{Name: key, Slot: slot.Of(key)})
	return s.list
}

// tagOf returns the part of a key that is hashed, and whether that is a hash tag.
func tagOf(key string) (string, bool) {
	start, end := slot.Hashed(key)
	return key[start:end], start > 0
}

func (s *steps) hash(key trace.Key) {
	name, number := Brief(Word(key.Name), 2*quotedMax), strconv.Itoa(int(key.Slot))
	hashed, tagged := tagOf(key.Name)
	if slot.Of(key.Name) != key.Slot {
		s.add("key", "key.long", "key", name, "slot", number) // the trace has only its start
		return
	}
	if tagged {
		s.add("key", "key.tagged", "key", name, "tag", Brief(Word(hashed), quotedMax))
	} else {
		s.add("key", "key.plain", "key", name)
	}
	crc := strconv.Itoa(int(slot.CRC16(hashed)))
	s.add("crc", "crc", "hashed", Brief(Word(hashed), quotedMax), "crc", crc)
	s.add("slot", "slot", "crc", crc, "slot", number)
}

func (s *steps) keys(e *trace.Event, keys []trace.Key) {
	for _, key := range keys[:min(len(keys), keysShown)] {
		hashed, _ := tagOf(key.Name)
		wording := "keys"
		switch moving := e.Reason == trace.TryAgain || e.Reason == trace.Ask; {
		case moving && key.Here:
			wording = "keys.here"
		case moving:
			wording = "keys.absent"
		case slot.Of(key.Name) != key.Slot:
			wording = "key.long"
		}
		s.add("key", wording, "key", Brief(Word(key.Name), quotedMax), "hashed", Brief(Word(hashed), quotedMax),
			"crc", strconv.Itoa(int(slot.CRC16(hashed))), "slot", strconv.Itoa(int(key.Slot)), "node", s.Name(e.Actor))
	}
	if more := len(keys) - keysShown; more > 0 {
		s.list = append(s.list, Step{"", g.Text(s.Count("words.more", more))})
	}
}

func (s *steps) owner(e *trace.Event) {
	wording := "owner.peer"
	switch e.Command.Owner {
	case "":
		wording = "owner.none"
	case e.Actor:
		wording = "owner.self"
	}
	s.add("owner", wording, "node", s.Name(e.Actor), "owner", s.Name(e.Command.Owner), "epoch", strconv.FormatUint(e.Command.OwnerEpoch, 10))
}
