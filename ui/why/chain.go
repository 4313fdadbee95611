package why

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/slotlab/slotlab/core/shell"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/ui/words"
)

// chainMax bounds a chain of causes.
const chainMax = 200

// Events are recorded events in the order of their IDs. Old ones may be missing.
type Events []*trace.Event

// Index returns where the event with this ID is, or would be.
func (es Events) Index(id trace.ID) (int, bool) {
	return slices.BinarySearchFunc(es, id, func(e *trace.Event, id trace.ID) int { return cmp.Compare(e.ID, id) })
}

// Find returns the event with this ID, or nil.
func (es Events) Find(id trace.ID) *trace.Event {
	if i, found := es.Index(id); found {
		return es[i]
	}
	return nil
}

// Latest returns the last n events that match, newest first.
func (es Events) Latest(n int, match func(*trace.Event) bool) (found Events) {
	for i := len(es) - 1; i >= 0 && len(found) < n; i-- {
		if match(es[i]) {
			found = append(found, es[i])
		}
	}
	return found
}

// Chain returns e, its cause, the cause of that, and so on back to what the user entered.
func (es Events) Chain(e *trace.Event) (chain Events) {
	for ; e != nil && len(chain) < chainMax; e = es.Find(e.Cause) {
		if len(chain) > 0 && Deed(e) && Deed(chain[len(chain)-1]) {
			continue // one came after the other, but both came from the user
		}
		if chain = append(chain, e); e.Kind == trace.Input {
			break
		}
	}
	return chain
}

// FirstLine returns the input that began a command of several lines. Any other event is its own.
func (es Events) FirstLine(e *trace.Event) *trace.Event {
	for i, _ := es.Index(e.ID); i > 0 && e.Kind == trace.Input && slices.Equal(e.Names, []string{shell.MorePrompt}); i-- {
		if before := es[i-1]; before.Kind == trace.Input && before.Actor == e.Actor {
			e = before
		}
	}
	return e
}

// Deed reports whether e is something that the lab did to the cluster.
func Deed(e *trace.Event) bool {
	switch e.Kind {
	case trace.Formed, trace.Started, trace.Crashed, trace.Paused, trace.Continued, trace.Wiped, trace.Removed,
		trace.Partitioned, trace.Cut, trace.Slowed, trace.Healed:
		return true
	}
	return false
}

// Outcome returns the reply to a request, if it has come. Any other event is its own outcome.
func (es Events) Outcome(e *trace.Event) *trace.Event {
	const within = 500
	if i, _ := es.Index(e.ID); e.Kind == trace.Request {
		for _, later := range es[i:min(i+within, len(es))] {
			if later.Kind == trace.Reply && later.Cause == e.ID {
				return later
			}
		}
	}
	return e
}

// Because tells e as the cause of something else: its first sentence, as a clause.
func Because(c *words.Catalog, e *trace.Event) string {
	clause := Sentence(c, e)
	if quotes := e.Command != nil || e.Kind == trace.Input || e.Kind == trace.KeysMigrated; !quotes {
		clause, _, _ = strings.Cut(clause, ". ")
		clause, _, _ = strings.Cut(clause, "。")
	}
	letters := []rune(strings.TrimRight(clause, ".。"))
	if len(letters) > 1 && !unicode.IsUpper(letters[1]) && !strings.HasPrefix(clause, c.Name(e.Actor)+" ") {
		letters[0] = unicode.ToLower(letters[0])
	}
	return c.Say("why.because", "clause", string(letters))
}
