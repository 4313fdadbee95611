package terminal

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/core/paste"
	"github.com/slotlab/slotlab/ui/player"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/widget"
)

// shownRepairs is how many of a paste's repairs show without a click.
const shownRepairs = 2

var notRun = []paste.Kind{paste.TooBig, paste.NotText, paste.Config, paste.NodesListing, paste.Placeholder, paste.Unfinished, paste.Stopped}

func (t *terminal) read(text string) paste.Result {
	return paste.Read(text, paste.Terminal{Prompt: t.prompt(), IsRedisCommand: t.vocabulary().IsRedisCommand, Nodes: t.Nodes()})
}

// paste runs a block at once, or offers to import it if it is only a listing of nodes.
// A single line waits in the field, repaired, and a piece of a line is
// left to the browser.
func (t *terminal) paste(e screen.Event) bool {
	draft, block := t.tab().draft, strings.ContainsAny(strings.TrimSpace(e.Value), "\r\n")
	if !block && draft != "" {
		return false
	}
	switch r := t.read(draft + e.Value); {
	case len(r.Lines) == 0 && t.Try("import", e.Value):
	case block || len(r.Lines) > 1:
		t.setDraft("", 0)
		t.enterPasted(r)
	case len(r.Lines) == 1:
		t.setDraft(r.Lines[0], len(r.Lines[0]))
		t.tab().repairs = r.Notes
	default:
		return false
	}
	return true
}

// openFile types a listing or a redis.conf in a new tab, which is sure to be at the shell's prompt.
func (t *terminal) openFile(e screen.Event) bool {
	r, next, ok := paste.File(e.Arg, e.Value)
	if ok {
		t.open("")
		t.enterLines(r)
		t.setDraft(next, len(next))
	}
	return ok
}

func (t *terminal) enterPasted(r paste.Result) {
	t.remember(r.Lines[max(0, len(r.Lines)-MaxHistory):]...)
	t.enterLines(r)
}

func (t *terminal) enterLines(r paste.Result) {
	t.Event, t.tab().repairs = 0, r.Notes
	entries := make([]player.Entry, len(r.Lines))
	for i, line := range r.Lines {
		entries[i] = player.Entry{Terminal: t.Terminal, Line: line}
	}
	t.Player.Enter(entries...)
}

// repairs folds all but the first notes away, so that they do not push the output off the screen.
// Those on what was not run come first.
func (t *terminal) repairs() g.Node {
	var grave, slight []paste.Note
	for _, n := range t.tab().repairs {
		if slices.Contains(notRun, n.Kind) {
			grave = append(grave, n)
		} else {
			slight = append(slight, n)
		}
	}
	notes := append(grave, slight...)
	shown := min(len(notes), max(len(grave), shownRepairs))
	return g.If(shown > 0, h.Div(h.ID("terminal-repairs"), h.Class("note"), screen.OnClick("", ""),
		h.Div(h.Ul(h.Aria("label", t.say("repairs")), g.Map(notes[:shown], t.repair)),
			g.If(len(notes) > shown, h.Details(h.Summary(g.Text(t.Words.Count("terminal.more-repairs", len(notes)-shown))), h.Ul(g.Map(notes[shown:], t.repair))))),
		widget.IconButton(widget.Close, t.Words.Say("app.dismiss"), "terminal-dismiss", "")))
}

func (t *terminal) repair(n paste.Note) g.Node {
	return h.Li(g.If(n.Line > 0, g.Text(t.say("line", "n", strconv.Itoa(n.Line))+" ")), t.Words.Rich("terminal.repair."+string(n.Kind), "was", n.Was, "now", n.Now))
}
