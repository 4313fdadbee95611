package live

import (
	"slices"

	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/view"
)

// maxAnswers bounds the answers that are remembered.
const maxAnswers = 4 * view.MaxQueries

// inspector is a view.Inspector that cannot wait for the cluster. It gives the last answer that it had,
// at first none, and asks again with the next poll. Panels are drawn often enough to catch up.
type inspector struct {
	answers map[view.Query]view.Answer
	asked   []view.Query
}

func newInspector() inspector { return inspector{answers: map[view.Query]view.Answer{}} }

func (i *inspector) ask(q view.Query) view.Answer {
	if len(i.asked) < view.MaxQueries && !slices.Contains(i.asked, q) {
		i.asked = append(i.asked, q)
	}
	return i.answers[q]
}

func (i *inspector) queries() (asked []view.Query) {
	asked, i.asked = i.asked, nil
	return asked
}

func (i *inspector) learn(queries []view.Query, answers []view.Answer) {
	if len(i.answers) > maxAnswers {
		clear(i.answers)
	}
	for n := range min(len(queries), len(answers)) {
		i.answers[queries[n]] = answers[n]
	}
}

func (i *inspector) Table(name string) []view.Peer {
	return i.ask(view.Query{Method: "Table", Name: name}).Table
}

func (i *inspector) Config(node string) []view.Setting {
	return i.ask(view.Query{Method: "Config", Name: node}).Config
}

func (i *inspector) Log(node string) []string {
	return i.ask(view.Query{Method: "Log", Name: node}).Log
}

func (i *inspector) Keys(node string, slots slot.Range, limit int) []view.Key {
	return i.ask(view.Query{Method: "Keys", Name: node, Slots: slots, Limit: limit}).Keys
}

func (i *inspector) Heat() []view.Heat { return i.ask(view.Query{Method: "Heat"}).Heat }

func (i *inspector) Writes(fate view.Fate, limit int) []view.Write {
	return i.ask(view.Query{Method: "Writes", Fate: fate, Limit: limit}).Writes
}
