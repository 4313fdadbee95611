// Package terminal is the tabs that the user types in: a real text field under a log.
package terminal

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/core/paste"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/lines"
	"github.com/slotlab/slotlab/ui/player"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/widget"
)

const fieldID = "terminal-input"

type terminal struct {
	*app.App
	tabs    map[string]*tab
	history history
}

// tab is what the page knows of one terminal, beyond what it has printed.
type tab struct {
	// draft is the text in the field, and caret the cursor's place in it.
	draft string
	caret int
	// cleared counts the lines that Ctrl-L has hidden.
	cleared    int
	candidates []string
	repairs    []paste.Note
}

// Mount plugs in the terminal. Other components can use its actions: "run" enters lines at the pace
// of the stage, "terminal" turns to a tab and "new-terminal" opens one.
func Mount(a *app.App) {
	t := &terminal{App: a, tabs: map[string]*tab{}}
	a.Store.Load(historyName, t.history.load)
	a.Put(app.Terminal, t.render)
	a.On("run", func(e screen.Event) { t.run(e.Arg) })
	a.On("terminal", func(e screen.Event) { t.turnTo(e.Arg) })
	a.On("new-terminal", func(e screen.Event) { t.open(e.Arg) })
	a.On("terminal-focus", func(e screen.Event) { t.focusUnless(e.Selecting) })
	a.On("terminal-line", t.clickLine)
	a.On("terminal-input", t.input)
	a.On("terminal-chip", func(e screen.Event) { t.press(screen.Event{Key: e.Arg, Value: t.tab().draft, Caret: t.tab().caret}) })
	a.On("terminal-candidate", func(e screen.Event) { t.accept(e.Arg) })
	a.On("terminal-advice", func(e screen.Event) { t.enterPasted(paste.Result{Lines: strings.Split(e.Arg, "\n")}) })
	a.On("terminal-dismiss", func(screen.Event) { t.tab().repairs = nil })
	a.On("deselect", func(screen.Event) { t.forget() })
	a.Offer("terminal-key", t.press)
	a.Offer("terminal-paste", t.paste)
	a.Offer("file", t.openFile)
}

func (t *terminal) say(key string, pairs ...string) string {
	return t.Words.Say("terminal."+key, pairs...)
}

func (t *terminal) tab() *tab {
	if t.tabs[t.Terminal] == nil {
		t.tabs[t.Terminal] = &tab{}
	}
	return t.tabs[t.Terminal]
}

// forget drops what the tabs know of another run. What is being typed stays.
func (t *terminal) forget() {
	for _, tab := range t.tabs {
		tab.cleared, tab.candidates, tab.repairs = 0, nil, nil
	}
}

func (t *terminal) prompt() string { return t.Player.Client(t.Terminal).Prompt }

// names lists the terminals that have been used by the playhead, and the one on show.
func (t *terminal) names() []string {
	names := []string{scenario.DefaultTerminal}
	for _, s := range append(t.Player.Screens(), player.Screen{Terminal: t.Terminal}) {
		if !slices.Contains(names, s.Terminal) {
			names = append(names, s.Terminal)
		}
	}
	return names
}

func (t *terminal) screen() player.Screen {
	for _, s := range t.Player.Screens() {
		if s.Terminal == t.Terminal {
			return s
		}
	}
	return player.Screen{}
}

func (t *terminal) turnTo(name string) {
	t.Terminal = name
	t.setDraft(t.tab().draft, t.tab().caret)
	t.Reveal(app.TerminalPane)
}

// open adds a tab, and runs a first line there if one is given.
func (t *terminal) open(line string) {
	names, n := t.names(), 2
	for slices.Contains(names, "term"+strconv.Itoa(n)) {
		n++
	}
	t.turnTo("term" + strconv.Itoa(n))
	if line != "" {
		t.run(line)
	}
	t.focus()
}

func (t *terminal) run(text string) {
	t.Event, t.tab().repairs = 0, nil
	t.Player.Enter(player.Lines(t.Terminal, text, true)...)
	t.Reveal(app.TerminalPane)
}

func (t *terminal) focus() { t.Focus("#" + fieldID) }

func (t *terminal) focusUnless(condition bool) {
	if !condition {
		t.focus()
	}
}

func (t *terminal) render() g.Node {
	return g.Group{
		h.Div(h.Class("strip"),
			widget.Tabs(t.say("tabs"), g.Map(t.names(), t.renderTab)),
			widget.IconButton(widget.Plus, t.say("new"), "new-terminal", ""),
			g.Iff(t.prompt() == "", t.stopButton)),
		h.Div(h.Class("scroll"), screen.Follows(), screen.OnClick("terminal-focus", ""),
			h.Div(h.Class("paper"), t.log(), h.Div(h.Aria("live", "polite"), t.repairs(), t.advice()), t.waiting(), t.field(), t.candidates())),
		t.chips(),
	}
}

func (t *terminal) renderTab(name string) g.Node {
	return widget.Tab(t.Words.Name(name), name == t.Terminal, "terminal", name, g.If(t.Player.Client(name).Prompt == "", h.Class("busy")))
}

func (t *terminal) stopButton() g.Node {
	client := t.Player.Client(t.Terminal)
	return h.Div(h.Class("running"),
		g.Iff(client.Progress != nil, func() g.Node {
			return h.Progress(h.Aria("label", client.Progress.Job), h.Max(strconv.Itoa(client.Progress.Total)), h.Value(strconv.Itoa(client.Progress.Done)))
		}),
		widget.Button("terminal-chip", "Ctrl+c", g.Text(t.say("stop"))))
}

// field lays the text field over an invisible copy of its text, which gives it its height and
// carries the grey hint.
func (t *terminal) field() g.Node {
	return h.Div(h.ID("terminal-field"), h.Class("entry"),
		h.Span(h.Class("prompt"), h.ID("terminal-prompt"), g.Text(t.prompt())),
		h.Div(h.Class("field"),
			h.Div(h.Aria("hidden", "true"), h.Span(h.Class("copy"), g.Text(t.tab().draft)), h.Span(h.Class("hint"), g.Text(t.hint()))),
			h.Textarea(h.ID(fieldID), h.Rows("1"), h.Aria("label", t.say("input")), h.Aria("describedby", "terminal-prompt"), g.If(!t.InMode(app.Embed), h.AutoFocus()),
				h.AutoComplete("off"), g.Attr("autocapitalize", "off"), g.Attr("autocorrect", "off"), g.Attr("spellcheck", "false"), g.Attr("enterkeyhint", "send"),
				screen.OnInput("terminal-input"), screen.OnKey("terminal-key"), screen.OnPaste("terminal-paste"))),
	)
}

func (t *terminal) waiting() g.Node {
	const most = 3
	entries := slices.DeleteFunc(t.Player.Waiting(t.Terminal), func(e player.Entry) bool { return e.Paced || e.Interrupt })
	return h.Div(h.Class("waiting"),
		g.Map(entries[:min(len(entries), most)], func(e player.Entry) g.Node { return h.Div(g.Text(e.Line)) }),
		g.If(len(entries) > most, h.Div(g.Text(t.Words.Count("terminal.waiting", len(entries)-most)))))
}

// chips stand in for the keys that a phone lacks, and save it some typing.
func (t *terminal) chips() g.Node {
	key := func(label, name, key string) g.Node {
		return widget.Button("terminal-chip", key, h.Title(t.say(name)), g.Text(label))
	}
	commands := []string{lines.Connect(lines.Entry(t.Player.View(), "")), "lab status"}
	if inRedisCLI(t.prompt()) {
		commands = []string{"GET foo", "CLUSTER NODES", "CLUSTER INFO"}
	}
	return h.Div(h.Class("chips"),
		h.Div(t.Fill(app.Chips), g.Map(commands, func(line string) g.Node { return widget.Button("run", line, g.Text(line)) })),
		key("↑", "recall", "ArrowUp"), key("Tab", "complete", "Tab"))
}
