package terminal

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/ui/player"
	"github.com/slotlab/slotlab/ui/screen"
)

// blockLines is how many lines make a region, so that a new line costs the same however many there are.
const blockLines = 50

// visible returns the lines since the screen was last cleared, and the number of the first.
func (t *terminal) visible(s player.Screen) (lines []player.Line, first int) {
	start := max(t.tab().cleared-s.Dropped, 0)
	if start > len(s.Lines) {
		t.tab().cleared, start = 0, 0 // rewound to before Ctrl-L
	}
	for i := start; i < len(s.Lines); i++ {
		if s.Lines[i].Clears {
			start = i + 1
		}
	}
	return s.Lines[start:], s.Dropped + start
}

func (t *terminal) log() g.Node {
	s := t.screen()
	lines, first := t.visible(s)
	var blocks g.Group
	for len(lines) > 0 {
		block := lines[:min(len(lines), blockLines-first%blockLines)]
		key := fmt.Sprint(s.Take, first, len(block), len(block[len(block)-1].Text), slices.IndexFunc(block, t.selected))
		blocks = append(blocks, h.Div(screen.Memo(fmt.Sprint("log-", s.Terminal, "-", first/blockLines), key, func() g.Node { return g.Map(block, t.line) })))
		lines, first = lines[len(block):], first+len(block)
	}
	return h.Div(h.ID("terminal-log"), h.Role("log"), h.Aria("label", t.say("output")), blocks)
}

func (t *terminal) selected(l player.Line) bool {
	return t.Event != 0 && (l.Event == t.Event || l.Request == t.Event)
}

func (t *terminal) line(l player.Line) g.Node {
	return h.Div(h.Class("line"+tone(l)), g.If(t.selected(l), h.Aria("current", "true")),
		g.If(l.Event != 0, screen.OnClick("terminal-line", fmt.Sprint(l.Event, int64(l.At)))),
		g.If(l.Typed, h.Span(h.Class("prompt"), g.Text(l.Prompt))), g.Text(l.Text), g.If(l.Text == "" && !l.Typed, h.Br()))
}

// tones colour a line of output by how it starts.
var tones = []struct{ prefix, class string }{
	{"-> Redirected", "redirect"}, {"(error) MOVED", "redirect"}, {"(error) ASK", "redirect"}, {"[WARNING]", "redirect"},
	{"(error)", "failure"}, {"[ERR]", "failure"}, {"*** ERROR", "failure"}, {"Could not connect", "failure"}, {"Error:", "failure"},
	{"[OK]", "success"},
}

func tone(l player.Line) string {
	for _, t := range tones {
		if !l.Typed && strings.HasPrefix(l.Text, t.prefix) {
			return " " + t.class
		}
	}
	return ""
}

func (t *terminal) clickLine(e screen.Event) {
	var id trace.ID
	var at clock.Time
	if _, err := fmt.Sscan(e.Arg, &id, &at); err == nil && !e.Selecting {
		t.explain(id, at)
		t.focusUnless(t.Narrow)
	}
}

// explain selects a line's event. If that has been forgotten, a replay brings it back.
func (t *terminal) explain(id trace.ID, at clock.Time) {
	if t.Player.Events().Find(id) == nil {
		t.Player.Seek(at)
	}
	t.Do("select", strconv.FormatUint(uint64(id), 10))
}

// selectReply selects the reply before or after the selected one.
func (t *terminal) selectReply(step int) {
	lines, _ := t.visible(t.screen())
	i := slices.IndexFunc(lines, t.selected)
	if i < 0 {
		i = len(lines)
	}
	for i += step; i >= 0 && i < len(lines); i += step {
		if l := lines[i]; !l.Typed && l.Event != 0 && !t.selected(l) {
			t.explain(l.Event, l.At)
			return
		}
	}
}
