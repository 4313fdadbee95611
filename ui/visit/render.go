package visit

import (
	"cmp"
	"slices"
	"sort"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/why"
	"github.com/slotlab/slotlab/ui/widget"
)

const (
	// maxSteps is how many of a run's steps are listed, and maxWords how many characters of a title or
	// caption are shown.
	maxSteps = 200
	maxWords = 400
)

func captioned(in scenario.Input) bool { return in.Caption != "" }

func annotated(run scenario.Run) bool {
	return run.Title != "" || slices.ContainsFunc(run.Inputs, captioned)
}

func (v *visit) render() g.Node {
	return h.Div(h.Class("above"), v.Calm("visit", func() g.Node {
		return g.Group{h.Div(h.Role("alert"), v.banner()), v.narration()}
	}))
}

func (v *visit) banner() g.Node {
	dismiss := widget.IconButton(widget.Close, v.Words.Say("app.dismiss"), "visit-dismiss", "")
	switch {
	case v.phase == working:
		return h.Div(h.ID("visit-working"), h.Class("banner"), h.Span(g.Text(v.Words.Say("visit.working"))), v.progress(),
			widget.Button("visit-stop", "", g.Text(v.Words.Say("visit.stop"))))
	case v.phase == stopped:
		return h.Div(h.Class("banner"), h.Span(g.Text(v.Words.Say("visit.stopped"))),
			widget.Button("visit-resume", "", g.Text(v.Words.Say("visit.resume"))), dismiss)
	case v.warning != "":
		return h.Div(h.Class("banner warning"), h.Span(g.Text(v.warning)), dismiss)
	}
	return nil
}

func (v *visit) progress() g.Node {
	milliseconds := func(t clock.Time) string { return strconv.FormatInt(t.Sub(clock.Start).Milliseconds(), 10) }
	return h.Progress(h.Aria("hidden", "true"), g.If(v.rehearsal == nil, g.Group{h.Max(milliseconds(v.run.Playhead)), h.Value(milliseconds(v.Player.Now()))}))
}

// played returns the inputs up to the playhead.
func (v *visit) played() []scenario.Input {
	inputs, now := v.Player.Script().Inputs, v.Player.Now()
	return inputs[:sort.Search(len(inputs), func(i int) bool { return inputs[i].At > now })]
}

// latest returns the index of the last input up to the playhead that is wanted, or -1.
func (v *visit) latest(wanted func(scenario.Input) bool) int {
	for i, in := range slices.Backward(v.played()) {
		if wanted(in) {
			return i
		}
	}
	return -1
}

// narration is the author's latest caption. It keeps its room throughout a run that has any.
func (v *visit) narration() g.Node {
	run := v.Player.Script()
	if !slices.ContainsFunc(run.Inputs, captioned) {
		return nil
	}
	text := run.Title
	if i := v.latest(captioned); i >= 0 {
		text = run.Inputs[i].Caption
	}
	return h.P(h.Class("narration"), h.Aria("live", "polite"), g.Text(why.Brief(text, maxWords)))
}

func (v *visit) guide() g.Node {
	guest := v.linked() && !v.InMode(app.Embed)
	return g.Group{
		h.H2(h.Class("run-title"), g.Text(why.Brief(cmp.Or(v.Player.Script().Title, v.Words.Say("visit.untitled")), maxWords))),
		g.If(guest, h.P(h.Class("aside"), g.Text(v.Words.Say("visit.about")))),
		h.Div(h.Class("run-buttons"),
			widget.Button("replay", "", widget.Undo.Draw(), g.Text(v.Words.Say("visit.replay"))),
			g.If(guest, widget.Button("own-work", "", g.Text(v.Words.Say("visit.own-work"))))),
		v.steps(),
	}
}

// steps lists the captions or, in a run without any, the commands.
func (v *visit) steps() g.Node {
	inputs, listed := v.Player.Script().Inputs, captioned
	if !slices.ContainsFunc(inputs, captioned) {
		listed = func(in scenario.Input) bool { return in.Line != "" }
	}
	current := v.latest(listed)
	var items g.Group
	for i, in := range inputs {
		if listed(in) && len(items) < maxSteps {
			items = append(items, h.Li(widget.Button("visit-step", strconv.Itoa(i), g.If(i == current, h.Aria("current", "step")),
				g.If(captioned(in), h.Span(g.Text(why.Brief(in.Caption, maxWords)))), h.Code(g.Text(why.Brief(in.Line, maxWords/4))))))
		}
	}
	return h.Ol(h.Class("run-steps"), items)
}

// goToStep plays on from an input.
func (v *visit) goToStep(e screen.Event) {
	inputs := v.Player.Script().Inputs
	if i, err := strconv.Atoi(e.Arg); err == nil && i < len(inputs) {
		v.Terminal = inputs[i].Terminal
		v.Player.Seek(inputs[i].At)
		v.Do("play", "")
	}
}
