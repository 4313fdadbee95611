// Package timeline is the controls of time: play, step, speed, scrub and undo.
package timeline

import (
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/player"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/widget"
)

var speeds = []float64{player.Auto, 0.001, 0.1, 1, 10, 100, 10_000}

type timeline struct {
	*app.App
	// width is the track's, in pixels.
	width   int
	stepped *trace.Event
}

// Mount plugs in the controls of time.
func Mount(a *app.App) {
	t := &timeline{App: a, width: 600}
	a.Put(app.Transport, func() g.Node { return a.Calm("transport", t.render) })
	a.Put(app.Status, t.ways)
	a.On("play", func(screen.Event) { a.Event = 0; a.Player.Play() })
	a.On("pause", func(screen.Event) { a.Player.Pause() })
	a.On("previous", func(screen.Event) { a.Player.Previous() })
	a.On("next", func(screen.Event) { a.Player.Next() })
	a.On("undo", func(screen.Event) { a.Event = 0; a.Player.Undo() })
	a.On("present", func(screen.Event) { a.Player.Seek(a.Player.End()); a.Do("play", "") })
	a.On("speed", func(e screen.Event) { a.Player.Speed, _ = strconv.ParseFloat(e.Arg, 64) })
	a.On("speed-menu", t.openSpeeds)
	a.On("scrub", t.scrub)
	a.On("mark", t.goToMark)
	a.On("track-size", func(e screen.Event) { t.width = e.Width })
	a.EachFrame(t.selectStep)
}

// selectStep selects each event that is stepped to, so that Why explains it.
func (t *timeline) selectStep() {
	if e := t.Player.Stepped(); e != t.stepped {
		if t.stepped = e; e != nil {
			t.Event = e.ID
			t.Changed()
		}
	}
}

func (t *timeline) say(key string, pairs ...string) string {
	return t.Words.Say("timeline."+key, pairs...)
}

func (t *timeline) render() g.Node {
	return g.Group{
		widget.IconButton(widget.Previous, t.say("previous"), "previous", ""),
		t.playButton(),
		widget.IconButton(widget.Next, t.say("next"), "next", ""),
		t.MenuButton(t.speedName(t.Player.Speed), "speed-menu", h.Class("speed")),
		t.track(),
		h.Span(h.Class("clock"), widget.Flag("busy", t.Player.Seeking()), g.Text(t.clock(t.Player.Now()))),
	}
}

func (t *timeline) playButton() g.Node {
	action, icon := "play", widget.Play
	if t.Player.Running() {
		action, icon = "pause", widget.Pause
	}
	return widget.Button(action, "", h.Class("play"), widget.Primary(), h.Aria("label", t.say(action)), icon.Draw(), h.Span(g.Text(t.say(action))))
}

// ways are the ways back: to the present from the past, and to a path that was left.
func (t *timeline) ways() g.Node {
	way := func(action string, icon widget.Icon) g.Node {
		return widget.Button(action, "", h.ID("way-"+action), h.Class("way"), h.Title(t.say(action+"-about")), icon.Draw(), h.Span(g.Text(t.say(action))))
	}
	return g.Group{g.If(t.Player.InPast(), way("present", widget.Forward)), g.If(t.Player.CanUndo(), way("undo", widget.Undo))}
}

func (t *timeline) clock(at clock.Time) string {
	seconds := strconv.FormatFloat(at.Sub(clock.Start).Seconds(), 'f', 3, 64)
	return t.Words.Say("words.seconds", "n", strings.Replace(seconds, ".", t.Words.Say("words.point"), 1))
}

func (t *timeline) speedName(speed float64) string {
	switch {
	case speed == player.Auto:
		return t.say("auto")
	case speed < 1:
		return t.say("slower", "n", t.Words.Number(int(1/speed)))
	case speed > 1:
		return t.say("faster", "n", t.Words.Number(int(speed)))
	}
	return t.say("real")
}

func (t *timeline) openSpeeds(screen.Event) {
	var items []app.Item
	for _, speed := range speeds {
		arg := strconv.FormatFloat(speed, 'f', -1, 64)
		items = append(items, app.Item{Label: t.speedName(speed), Action: "speed", Arg: arg, Choice: true, Chosen: speed == t.Player.Speed})
	}
	t.OpenMenu(t.say("speed"), items)
}
