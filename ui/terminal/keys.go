package terminal

import (
	"strings"

	"github.com/slotlab/slotlab/core/shell"
	"github.com/slotlab/slotlab/ui/player"
	"github.com/slotlab/slotlab/ui/screen"
)

// press reports false for the keys that are the browser's: among them Tab in an empty field, which
// moves on, and Ctrl-C with a selection, which copies.
func (t *terminal) press(e screen.Event) bool {
	tab := t.tab()
	tab.draft, tab.caret = e.Value, e.Caret
	switch key := e.Key; {
	case key == "Enter":
		t.setDraft("", 0)
		t.enter(e.Value)
	case key == "Tab" && e.Value != "":
		t.complete()
	case key == "ArrowUp" || key == "Ctrl+p":
		t.recall(-1)
	case key == "ArrowDown":
		t.recall(+1)
	case key == "Alt+ArrowUp":
		t.selectReply(-1)
	case key == "Alt+ArrowDown":
		t.selectReply(+1)
	case key == "Ctrl+c" && !e.Selecting:
		t.interrupt()
	case key == "Ctrl+d" && e.Value == "":
		t.Player.Enter(player.Entry{Terminal: t.Terminal, Line: shell.EndOfInput})
	case key == "Ctrl+l":
		s := t.screen()
		tab.cleared = s.Dropped + len(s.Lines)
	case key == "Ctrl+u":
		t.setDraft(e.Value[e.Caret:], 0)
	case key == "Escape" && tab.candidates != nil:
		tab.candidates = nil
	default:
		return false
	}
	return true
}

// input also enters the lines whose Enter came as text: from a phone's keyboard, or typed before the
// page was ready.
func (t *terminal) input(e screen.Event) {
	tab := t.tab()
	tab.draft, tab.caret, tab.candidates = e.Value, e.Caret, nil
	end := strings.LastIndexByte(e.Value, '\n')
	switch breaks := strings.Count(e.Value, "\n"); {
	case breaks == 1 && e.Caret == end+1:
		t.setDraft("", 0)
		t.enter(e.Value[:end] + e.Value[end+1:])
	case breaks > 0:
		t.setDraft(e.Value[end+1:], len(e.Value)-end-1)
		t.enterPasted(t.read(e.Value[:end]))
	}
	if t.Starting() { // whoever typed while the engine was on its way has waited enough
		t.Player.Answer(t.Terminal)
	}
}

func (t *terminal) enter(line string) {
	t.Event, t.tab().repairs = 0, nil
	t.remember(line)
	t.Player.Enter(player.Entry{Terminal: t.Terminal, Line: line})
}

// interrupt first drops what is being typed, so that it does not end redis-cli by surprise.
func (t *terminal) interrupt() {
	if t.tab().draft == "" || t.prompt() == "" {
		t.Player.Enter(player.Entry{Terminal: t.Terminal, Interrupt: true})
	}
	t.setDraft("", 0)
}

func (t *terminal) setDraft(text string, caret int) {
	tab := t.tab()
	tab.draft, tab.caret, tab.candidates = text, caret, nil
	t.Edit(fieldID, text, caret)
}

func (t *terminal) recall(step int) {
	line := t.history.move(step, t.tab().draft)
	t.setDraft(line, len(line))
}

func (t *terminal) remember(lines ...string) {
	t.history.add(lines)
	t.Store.Update(historyName, func(stored string) string { return withLines(stored, lines) })
}
