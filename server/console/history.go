package console

import (
	"os"
	"strings"

	"github.com/slotlab/slotlab/core/cli"
)

// maxHistory is how many lines are kept from earlier sessions.
const maxHistory = 1000

// history is the commands typed, oldest first. It is a convenience: without its file all else works.
type history struct {
	path  string
	lines []string
}

func loadHistory(path string) *history {
	saved, _ := os.ReadFile(path)
	lines := strings.FieldsFunc(string(saved), func(r rune) bool { return r == '\n' || r == '\r' })
	h := &history{path, lines[max(0, len(lines)-maxHistory):]}
	if len(lines) > 2*maxHistory {
		_ = os.WriteFile(path, []byte(strings.Join(h.lines, "\n")+"\n"), 0o600)
	}
	return h
}

// record appends to the file, so that two sessions do not overwrite each other. A password stays in memory.
func (h *history) record(line string) {
	if strings.TrimSpace(line) == "" || h.Len() > 0 && h.At(0) == line {
		return
	}
	if h.lines = append(h.lines, line); cli.HasPassword(line) {
		return
	}
	if file, err := os.OpenFile(h.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = file.WriteString(line + "\n")
		_ = file.Close()
	}
}

// Add does nothing: the editor also reads answers to questions, and those are no history.
func (h *history) Add(string) {}

func (h *history) Len() int { return len(h.lines) }

func (h *history) At(age int) string { return h.lines[len(h.lines)-1-age] }
