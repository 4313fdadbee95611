package saves

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/slotlab/slotlab/core/order"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/ui/browser"
)

// A record is a scenario's text, under a comment that says when it was saved. The 1 in these
// prefixes is the version of that format.
const (
	// recentPrefix is followed by a tab's ID, a slash, and when the run was first saved.
	recentPrefix = "run-1/"
	// namedPrefix is followed by the name that the user gave.
	namedPrefix = "scenario-1/"
	savedAt     = "## saved "
)

type record struct {
	name, text string
	saved      time.Time
}

func write(run scenario.Run, at time.Time) string {
	return savedAt + strconv.FormatInt(at.UnixMicro(), 10) + "\n" + run.Text()
}

// newestFirst reads the records in a list of stored texts.
func newestFirst(texts []browser.Text) []record {
	records := make([]record, len(texts))
	for i, text := range texts {
		stamp, _, _ := strings.Cut(strings.TrimPrefix(text.Text, savedAt), "\n")
		microseconds, _ := strconv.ParseInt(stamp, 10, 64)
		records[i] = record{text.Name, text.Text, time.UnixMicro(microseconds)}
	}
	order.Stable(records, func(a, b record) int { return cmp.Or(b.saved.Compare(a.saved), cmp.Compare(b.name, a.name)) })
	return records
}

// run is empty if the record cannot be read.
func (r record) run() scenario.Run {
	if script, err := scenario.Parse(r.text); err == nil {
		return script.Run
	}
	return scenario.Run{}
}
