package panel

import (
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/stage"
	"github.com/slotlab/slotlab/ui/stage/svg"
	"github.com/slotlab/slotlab/ui/why"
)

// secondsShown is how far back a chart goes.
const secondsShown = 60

// series is one kind of outcome. Each has a chart of its own, so that none is told by colour alone.
type series struct {
	name string
	tone stage.Tone
	of   func(view.Outcomes) int
}

var outcomes = []series{
	{"ok", stage.Success, func(o view.Outcomes) int { return o.OK }},
	{"redirects", stage.Redirect, func(o view.Outcomes) int { return o.Redirects }},
	{"errors", stage.Failure, func(o view.Outcomes) int { return o.Errors }},
}

func (c Context) apps() g.Node {
	if len(c.World.Apps) == 0 {
		return g.Group{c.hint("apps.empty"), fix(why.Fix{Label: c.say("apps.start"), Line: "lab app start"})}
	}
	return g.Map(c.World.Apps, c.app)
}

func (c Context) app(a view.App) g.Node {
	shares := make([]share, len(a.Load))
	for i, load := range a.Load {
		shares[i] = share{load.Node, load.Requests}
	}
	state := c.Words.Count("stage.rate", a.Rate)
	if !a.Running {
		state = c.say("apps.stopped")
	}
	return h.Div(h.Class("app-chart"), h.Data("app", a.Name), h.H3(g.Text(c.Words.Name(a.Name)+" · "+state)),
		c.hint("apps.settings", "writes", strconv.Itoa(a.Writes), "client", a.Client, "spread", a.Spread),
		h.Div(h.Class("charts"), g.Map(outcomes, func(s series) g.Node { return c.chart(a, s) })), c.shares("requests", shares))
}

// chart has a column for each second, on a scale that the app's charts share.
func (c Context) chart(a view.App, s series) g.Node {
	const height = 20
	seconds, most := a.Seconds[max(0, len(a.Seconds)-secondsShown):], 1
	for _, second := range seconds {
		most = max(most, second.OK, second.Redirects, second.Errors)
	}
	var d strings.Builder
	for i, second := range seconds {
		if n := s.of(second.Outcomes); n > 0 {
			d.WriteString("M" + strconv.Itoa(secondsShown-len(seconds)+i) + " 20v-" + svg.Number(max(2, height*float64(n)/float64(most))) + "h0.8V20z")
		}
	}
	return h.Div(h.Data("series", s.name), h.B(toned(s.tone, c.number(s.of(a.Total)))), g.Text(" "+c.say("apps."+s.name)),
		svg.Root("chart tone-"+string(s.tone), secondsShown, height, g.Attr("preserveAspectRatio", "none"), h.Role("img"),
			h.Aria("label", c.say("apps.chart", "what", c.say("apps."+s.name))), svg.Path("", d.String())))
}
