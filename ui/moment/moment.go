// Package moment writes down what the page shows, as a run's playhead and view, and shows it again.
package moment

import (
	"slices"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/player"
	"github.com/slotlab/slotlab/ui/stage"
)

// A view is settings such as "tab=keys node=127.0.0.1:7002". It may come from a stranger or from
// another release, so a setting that is unknown or makes no sense is passed over.
type setting struct {
	name, usual string
	get         func(a *app.App) string
	set         func(a *app.App, value string)
}

var settings = []setting{
	{"step", "0", stepped, stepTo},
	{"event", "0", func(a *app.App) string { return id(a.Event) }, func(a *app.App, v string) { a.Event = parseID(v) }},
	{"node", "", func(a *app.App) string { return a.Node }, func(a *app.App, v string) { a.Node = among(a.Nodes(), v, "") }},
	{"as", "", func(a *app.App) string { return a.ViewAs }, func(a *app.App, v string) { a.ViewAs = among(a.Members(), v, "") }},
	{"terminal", scenario.DefaultTerminal, func(a *app.App) string { return a.Terminal }, turnTo},
	{"tab", "why", func(a *app.App) string { return a.Inspectors.Shown().Name }, func(a *app.App, v string) { a.Inspectors.Show(v) }},
	{"zoom", "0-0", zoom, zoomTo},
	{"heat", "", func(a *app.App) string { return string(a.Heat) }, heatOf},
	{"speed", "0", func(a *app.App) string { return strconv.FormatFloat(a.Player.Speed, 'f', -1, 64) }, speedOf},
}

// Playing is the word in a view that says that the clock runs.
const Playing = "playing"

// Capture returns the player's run with the playhead and view of this moment, and no digest.
func Capture(a *app.App) scenario.Run {
	var view []string
	for _, s := range settings {
		if value := s.get(a); value != s.usual {
			view = append(view, s.name+"="+value)
		}
	}
	run := a.Player.Run()
	run.Playhead, run.View, run.Digest = a.Player.Now(), strings.Join(view, " "), 0
	return run
}

// Show sets the page to a view. The player has to be at its playhead.
func Show(a *app.App, view string) {
	words := strings.Fields(view)
	for _, s := range settings {
		value := s.usual
		if i := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, s.name+"=") }); i >= 0 {
			value = words[i][len(s.name)+1:]
		}
		s.set(a, value)
	}
	if slices.Contains(words, Playing) {
		a.Player.Play()
	}
	a.Changed()
}

func id(event trace.ID) string { return strconv.FormatUint(uint64(event), 10) }

func parseID(text string) trace.ID {
	n, _ := strconv.ParseUint(text, 10, 64)
	return trace.ID(n)
}

func among(known []string, name, otherwise string) string {
	if slices.Contains(known, name) {
		return name
	}
	return otherwise
}

func stepped(a *app.App) string {
	if e := a.Player.Stepped(); e != nil {
		return id(e.ID)
	}
	return "0"
}

func stepTo(a *app.App, value string) {
	for _, b := range a.Player.Beats() {
		if b.Event.ID == parseID(value) && b.Event.At == a.Player.Now() {
			a.Player.SeekEvent(b.Event)
		}
	}
}

func turnTo(a *app.App, name string) {
	a.Terminal = scenario.DefaultTerminal
	if slices.ContainsFunc(a.Player.Screens(), func(s player.Screen) bool { return s.Terminal == name }) {
		a.Terminal = name
	}
}

func zoom(a *app.App) string {
	return strconv.Itoa(int(a.Zoom.First)) + "-" + strconv.Itoa(int(a.Zoom.Last))
}

func zoomTo(a *app.App, value string) {
	if a.Zoom = app.Slots(value); a.Zoom.First >= a.Zoom.Last || a.Zoom.Last >= slot.Count {
		a.Zoom = slot.Range{}
	}
}

func heatOf(a *app.App, value string) {
	a.Heat = stage.Heat(among([]string{string(stage.KeyHeat), string(stage.TrafficHeat)}, value, ""))
}

func speedOf(a *app.App, value string) {
	const slowest, fastest = 0.001, 10_000
	if a.Player.Speed, _ = strconv.ParseFloat(value, 64); !(a.Player.Speed >= slowest && a.Player.Speed <= fastest) {
		a.Player.Speed = player.Auto
	}
}
