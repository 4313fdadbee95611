// Package stories is the first visit: a running cluster, and four things to try on it with one click.
package stories

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/player"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/widget"
)

type stories struct {
	*app.App
	// told is the story that was run last, and sequel what can be tried after it.
	told, sequel string
	// telling says that it is still being typed, and next is the story that waits for its end.
	telling bool
	next    string
}

// Mount plugs in the stories, and the action "start-over".
func Mount(a *app.App) {
	s := &stories{App: a}
	a.Guides.Add(app.Card{Name: "stories", Label: "stories.label", Render: s.render})
	a.Put(app.Chips, s.chips)
	a.On("story", func(e screen.Event) { s.ask(e.Arg) })
	a.On("story-moral", func(screen.Event) { a.Reveal(app.GuidePane); a.ScrollTo(".moral") })
	a.EachFrame(s.carryOn)
	a.On("deselect", func(screen.Event) { s.told, s.telling, s.next = "", false, "" })
	a.On("start-over", func(screen.Event) { s.startOver() })
}

// startOver plays the opening at once. It is a few virtual milliseconds.
func (s *stories) startOver() {
	s.Player.Load(scenario.Run{Seed: scenario.DefaultSeed}, clock.Start)
	s.Player.Enter(player.Lines(scenario.DefaultTerminal, "lab up\nredis-cli -c -p 7000", false)...)
	for s.Player.Advance(0) {
	}
	s.Player.Play()
	s.Deselect()
}

// ask hurries a story that is under way to its end, so that no slot is left half moved.
func (s *stories) ask(name string) {
	if !s.telling {
		s.tell(name)
		return
	}
	s.next = name
	s.Player.Hurry()
}

func (s *stories) carryOn() {
	if s.telling = s.telling && !s.Player.Idle(s.Terminal); !s.telling && s.next != "" && !s.Player.InPast() {
		s.tell(s.next)
	}
}

// tell types a story. If the cluster is in no state for it, it starts over, which can be undone.
func (s *stories) tell(name string) {
	write := all[slices.IndexFunc(all, func(st story) bool { return st.name == name })].write
	if !s.Player.Idle(s.Terminal) {
		s.Do("new-terminal", "")
	}
	p, ok := newPlot(s.Player.View(), s.Player.Client(s.Terminal))
	if !ok {
		s.startOver()
		s.Notify(g.Text(s.Words.Say("stories.fresh")))
		p, _ = newPlot(s.Player.View(), s.Player.Client(s.Terminal))
	}
	s.told, s.sequel, s.telling, s.next = name, write(p), true, ""
	if s.Do("run", strings.Join(p.lines, "\n")); s.Narrow {
		s.ScrollTo("#story-moral")
	}
}

func (s *stories) render() g.Node {
	var list g.Group
	for i, st := range all {
		list = append(list, h.Li(s.button(i+1, st.name), g.Iff(s.told == st.name, s.moral)))
	}
	return g.Group{
		h.H2(g.Text(s.Words.Say("stories.title"))),
		h.P(s.Words.Rich("stories.intro")),
		h.Ol(h.Class("stories"), list),
		s.Fill(app.Welcome),
		h.P(h.Class("aside"), s.Words.Rich("stories.more")),
	}
}

func (s *stories) button(number int, name string) g.Node {
	return widget.Button("story", name, h.Class("story"), g.If(s.told == name, h.Aria("current", "true")),
		h.Span(h.Class("number"), h.Aria("hidden", "true"), g.Text(strconv.Itoa(number))),
		h.Span(h.Strong(g.Text(s.Words.Say("stories."+name))), h.Span(g.Text(s.Words.Say("stories."+name+".hook")))),
		widget.Play.Draw(),
	)
}

func (s *stories) moral() g.Node {
	return h.Div(h.Class("moral"), h.P(s.Words.Rich("stories."+s.told+".moral")), widget.Command(s.sequel, s.Words.Say("stories.run"), "run"))
}

// chips start with the way to the moral, which a phone keeps in another pane.
func (s *stories) chips() g.Node {
	return g.Group{
		g.If(s.Narrow && s.told != "", widget.Button("story-moral", "", h.ID("story-moral"), h.Class("story-chip"), g.Text(s.Words.Say("stories.explain")))),
		g.Map(all, func(st story) g.Node {
			return widget.Button("story", st.name, h.Class("story-chip"), widget.Play.Draw(), g.Text(s.Words.Say("stories."+st.name)))
		}),
	}
}
