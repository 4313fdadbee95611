// Package presenter is the page at a projector: large, with nothing but the story, and stepped by a clicker.
package presenter

import (
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/stage"
	"github.com/slotlab/slotlab/ui/stories"
	"github.com/slotlab/slotlab/ui/visit"
	"github.com/slotlab/slotlab/ui/widget"
)

const (
	mode = "presenter"
	// At this width and height everything has its ordinary size, and so at 1280 by 720 twice that.
	unitWidth, unitHeight = 640, 360
	// rehearsalSpeed is how fast a story is played before it is presented.
	rehearsalSpeed = 1000
)

// steps are the keys that a clicker sends. The first two work even while a line is being typed.
var steps = map[string]string{
	"PageDown": "next", "PageUp": "previous",
	"ArrowRight": "next", "ArrowLeft": "previous", "Home": "reset",
}

type presenter struct {
	*app.App
	width, height int
	// story is the run to come back to, from its instant start.
	story scenario.Run
	start clock.Time
	// preparing says that the story is being played to its end, out of hand, so that its steps are known.
	preparing bool
	speed     float64
}

// Mount plugs in presenter mode. Its keys first try the action "step", which a lesson may take.
func Mount(a *app.App) {
	p := &presenter{App: a}
	a.Put(app.Tools, func() g.Node { return widget.Button("presenter", "", g.Text(a.Words.Say("presenter.button"))) })
	a.Put(app.Pinned, p.tools)
	a.On("presenter", func(screen.Event) { p.toggle() })
	a.On("visit", func(screen.Event) { _, on := a.Fragment().Part("present"); p.set(on) })
	a.On("opened", func(screen.Event) { p.opened() })
	a.On("story", func(screen.Event) { p.prepare(a.Player.Now()) })
	a.On("presenter-stories", p.openStories)
	a.On("presenter-step", func(e screen.Event) { p.step(e.Arg) })
	a.On("page-size", func(e screen.Event) { p.width, p.height = e.Width, e.Height; p.scale() })
	a.Offer("key", p.press)
	a.EachFrame(p.carryOn)
}

func (p *presenter) toggle() {
	p.set(!p.InMode(mode))
	p.Browser.FullScreen(p.InMode(mode))
	p.SetOption("present", p.InMode(mode))
}

func (p *presenter) set(on bool) {
	if on == p.InMode(mode) {
		return
	}
	p.SetMode(mode, on)
	p.scale()
	if p.story, p.start = p.Player.Run(), clock.Start; on && !p.InMode(app.Embed) {
		p.Focus(".app")
		p.Notify(g.Text(p.Words.Say("presenter.keys")))
	}
}

func (p *presenter) scale() {
	if p.Scale = 0; p.InMode(mode) {
		p.Scale = max(1, min(float64(p.width)/unitWidth, float64(p.height)/unitHeight))
	}
}

// opened starts a link at its beginning.
func (p *presenter) opened() {
	if p.InMode(mode) && p.Routed() {
		p.Player.Seek(p.Player.End())
		p.prepare(clock.Start)
	}
}

func (p *presenter) prepare(start clock.Time) {
	if !p.InMode(mode) || !p.Player.Replayable() {
		return
	}
	if !p.preparing {
		p.speed = p.Player.Speed
	}
	p.start, p.preparing, p.Player.Speed = start, true, rehearsalSpeed
	p.Player.Finish(p.Terminal)
}

func (p *presenter) carryOn() {
	if p.preparing && !p.Player.Seeking() && (p.Player.Idle(p.Terminal) || len(p.Player.Waiting(p.Terminal)) == 0 && p.Routed()) {
		p.story, p.preparing, p.Player.Speed = p.Player.Run(), false, p.speed
		p.reset()
		p.KeepAwake()
	}
}

func (p *presenter) press(e screen.Event) bool {
	step := steps[e.Key]
	switch {
	case !p.InMode(mode) || p.Overlaid():
		return false
	case e.Key == "Escape":
		p.toggle()
	case step == "" || e.Value != "" && e.Key != "PageDown" && e.Key != "PageUp":
		return false
	default:
		p.step(step)
	}
	return true
}

func (p *presenter) step(step string) {
	if p.Do("dismiss", ""); p.preparing || p.InMode(visit.Opening) || p.Try("step", step) || !p.Player.Replayable() {
		return
	}
	switch step {
	case "next":
		p.next()
	case "previous":
		p.previous()
	default:
		p.reset()
	}
	p.follow()
}

// follow turns to the terminal that the story typed in last.
func (p *presenter) follow() {
	for _, in := range p.Player.Script().Inputs {
		if in.At <= p.Player.Now() && !strings.HasPrefix(in.Terminal, app.ClickTerminal) {
			p.Terminal = in.Terminal
		}
	}
}

// next stops at the next notable event, or at a caption if that comes first.
func (p *presenter) next() {
	now, inputs := p.Player.Now(), p.Player.Script().Inputs
	i := slices.IndexFunc(inputs, func(in scenario.Input) bool { return in.Caption != "" && in.At > now })
	if i >= 0 && !p.beatWithin(now, inputs[i].At) {
		p.Player.Seek(inputs[i].At)
	} else {
		p.Player.Next()
	}
}

func (p *presenter) previous() {
	now := p.Player.Now()
	for _, in := range slices.Backward(p.Player.Script().Inputs) {
		if in.Caption != "" && in.At < now && !p.beatWithin(in.At, now) {
			p.Player.Seek(in.At)
			return
		}
	}
	p.Player.Previous()
}

// beatWithin reports whether a notable event other than the one on show lies between two instants.
func (p *presenter) beatWithin(from, to clock.Time) bool {
	now, shown := p.Player.Now(), p.Player.Stepped()
	return slices.ContainsFunc(p.Player.Beats(), func(b stage.Beat) bool {
		if e := b.Event; e.At == now {
			return shown != nil && e.ID != shown.ID && e.ID > shown.ID == (from == now)
		}
		return b.Event.At >= from && b.Event.At <= to
	})
}

// reset goes to the story's beginning, and brings it back if a question led down another path.
func (p *presenter) reset() {
	if p.Event, p.start = 0, p.beginning(); !p.Player.Script().Extends(p.story) {
		p.Player.Load(p.story, p.start)
	}
	p.Player.Seek(p.start)
}

// beginning passes over the empty stage before a run's cluster is formed.
func (p *presenter) beginning() clock.Time {
	if beats := p.Player.Beats(); len(beats) > 0 && beats[0].Event.Kind == trace.Formed {
		return max(p.start, beats[0].Event.At)
	}
	return p.start
}

func (p *presenter) openStories(screen.Event) {
	var items []app.Item
	for _, name := range stories.Names() {
		items = append(items, app.Item{Label: p.Words.Say("stories." + name), Action: "story", Arg: name})
	}
	p.OpenMenu(p.Words.Say("presenter.stories"), items)
}

func (p *presenter) tools() g.Node {
	return g.If(p.InMode(mode), h.Div(h.Class("presenter-tools"),
		g.If(p.Player.Replayable(), g.Group{
			widget.IconButton(widget.Bars, p.Words.Say("presenter.stories"), "presenter-stories", "", h.Aria("haspopup", "menu")),
			widget.IconButton(widget.Undo, p.Words.Say("presenter.reset"), "presenter-step", "reset"),
		}),
		widget.IconButton(widget.Close, p.Words.Say("presenter.leave"), "presenter", ""),
	))
}
