package terminal

import (
	"slices"
	"strings"

	"github.com/slotlab/slotlab/ui/lines"
)

const (
	// historyName is where the store keeps the history: one line after another, oldest first.
	historyName = "history-1"
	// MaxHistory is how many lines are remembered.
	MaxHistory = 500
)

// history is shared by all tabs.
type history struct {
	lines []string
	// back is how many lines up the user has gone, from the unfinished line.
	back       int
	unfinished string
}

func (h *history) load(stored string) {
	h.lines = tidy(append(strings.Split(stored, "\n"), h.lines...))
}

func (h *history) add(lines []string) { h.lines, h.back = tidy(append(h.lines, lines...)), 0 }

// move returns the line that is step places later than the one showing.
func (h *history) move(step int, showing string) string {
	if h.back == 0 {
		h.unfinished = showing
	}
	if h.back = min(max(h.back-step, 0), len(h.lines)); h.back == 0 {
		return h.unfinished
	}
	return h.lines[len(h.lines)-h.back]
}

func withLines(stored string, typed []string) string {
	return strings.Join(tidy(slices.DeleteFunc(append(strings.Split(stored, "\n"), typed...), lines.HasPassword)), "\n")
}

// tidy drops blank lines, repeats and the oldest.
func tidy(lines []string) []string {
	lines = slices.Compact(slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" }))
	return lines[max(0, len(lines)-MaxHistory):]
}
