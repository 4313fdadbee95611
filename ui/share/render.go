package share

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/download"
	"github.com/slotlab/slotlab/ui/embed"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/why"
	"github.com/slotlab/slotlab/ui/widget"
)

// maxCaptionFields is how many inputs the Captions tab lists. The script can caption the others.
const maxCaptionFields = 200

var tabs = []string{"script", "captions", "embed", "export"}

func (s *share) say(key string, pairs ...string) g.Node { return s.Words.Rich("share."+key, pairs...) }

func (s *share) label(key string) g.Node { return h.Aria("label", s.Words.Say("share."+key)) }

func (s *share) render() g.Node {
	if s.draft == nil {
		return nil
	}
	link, more := s.runLink, s.runTabs
	if s.draft.lesson {
		link, more = s.lessonLink, s.lessonMore
	}
	return h.Div(h.Class("share"), g.If(s.qr.large, h.Data("large", "")), h.Div(h.Class("link"), link()), s.qrButton(), h.Div(h.Class("more"), more()))
}

func (s *share) runLink() g.Node {
	run := s.draft.run
	return g.Group{
		h.Input(s.label("name"), h.Placeholder(s.Words.Say("share.name")), h.MaxLength("200"), h.Value(run.Title), screen.OnInput("share-title")),
		s.link(g.If(s.draft.link != "", s.say("facts", "time", s.Words.Duration(run.Playhead.Sub(clock.Start)), "digest", fmt.Sprintf("%016x", run.Digest)))),
	}
}

func (s *share) runTabs() g.Node {
	tab := func(name string) g.Node {
		return widget.Tab(s.Words.Say("share."+name), name == s.tab, "share-tab", name)
	}
	return g.Group{widget.Tabs(s.Words.Say("share.title"), g.Map(tabs, tab)), h.Div(h.ID("share-"+s.tab), h.Role("tabpanel"), s.label(s.tab), s.panel())}
}

func (s *share) lessonLink() g.Node {
	return g.Group{s.link(s.say("lesson-about")), g.If(!s.InMode(app.Secret), widget.Button("share-run", "", s.say("run")))}
}

func (s *share) lessonMore() g.Node {
	return g.Group{h.P(s.say("frame-about")), s.copyRow("frame", nil)}
}

func (s *share) link(about g.Node) g.Node {
	local := slices.ContainsFunc([]string{"://127.", "://localhost", "://[::1]"}, func(host string) bool { return strings.Contains(s.snippet.Site, host) })
	return g.Group{s.copyRow("link", widget.Primary()), h.Div(h.Aria("live", "polite"), s.warnings()), h.P(about, g.If(local, g.Group{g.Text(" "), s.say("local")}))}
}

func (s *share) copyRow(what string, look g.Node) g.Node {
	text, verb := s.content(what), "copy-"+what
	if s.copied == what && !s.copyFailed {
		verb = "copied"
	}
	common := g.Group{h.ReadOnly(), s.label(what), g.If(s.draft.mistake == nil && s.draft.linkErr == nil, h.Placeholder(s.Words.Say("share.checking")))}
	field := h.Textarea(common, h.Rows("3"), g.Text(text))
	if what == "link" {
		field = h.Input(common, h.Value(text))
	}
	return h.Div(h.Class("copy"), field,
		widget.Button("share-copy", what, look, g.If(text == "", h.Disabled()), s.say(verb)))
}

func (s *share) warnings() g.Node {
	d, secrets := s.draft, s.draft.secrets()
	warning := func(text g.Node) g.Node { return h.P(h.Class("warning"), text) }
	return g.Group{
		g.If(len(secrets) > 0, warning(g.Text(s.Words.Count("share.password", len(secrets), "lines", s.Words.List(secrets))))),
		g.Iff(d.mistake != nil, func() g.Node { return warning(s.say("mistake", "mistake", d.mistake.Error())) }),
		g.If(d.linkErr != nil, warning(s.say("too-large"))),
		g.If(s.copied != "" && s.copyFailed, warning(s.say("not-copied"))),
	}
}

func (s *share) qrButton() g.Node {
	if s.qr.path == "" {
		return h.P(h.Class("qr"), g.If(s.qr.link != "", s.say("no-qr")))
	}
	return widget.Button("share-qr", "", h.Class("qr"), s.label("qr"), h.Title(s.Words.Say("share.qr")), widget.Flag("pressed", s.qr.large),
		g.If(s.qr.link != s.draft.link, h.Disabled()), s.qr.render())
}

func (s *share) panel() g.Node {
	switch s.tab {
	case "captions":
		return s.captions()
	case "embed":
		return s.embed()
	case "export":
		return download.Choices(s.Words)
	}
	// HTML drops a text area's first line end.
	return g.Group{h.Textarea(s.label("script"), g.Attr("spellcheck", "false"), g.Attr("wrap", "off"), screen.OnInput("share-script"), g.Text("\n"+s.draft.text)),
		h.P(s.say("script-about"))}
}

func (s *share) captions() g.Node {
	var fields g.Group
	for i, in := range s.draft.run.Inputs {
		if in.Line != "" && len(fields) < maxCaptionFields {
			fields = append(fields, h.Label(h.Code(g.Text(why.Brief(in.Line, 80))),
				h.Input(h.Value(in.Caption), h.MaxLength("400"), g.If(s.draft.mistake != nil, h.Disabled()), screen.OnInput("share-caption"), screen.Arg(strconv.Itoa(i)))))
		}
	}
	return g.Group{h.P(s.say("captions-about")), fields}
}

func (s *share) embed() g.Node {
	tick := func(name string, on bool) g.Node {
		return h.Label(h.Class("tick"), h.Input(h.Type("checkbox"), h.Name(name), g.If(on, h.Checked())), g.Text(s.Words.Say("embed."+name)))
	}
	return g.Group{
		h.Form(screen.OnInput("share-panels"),
			g.Map(embed.Panels, func(panel string) g.Node { return tick(panel, slices.Contains(s.snippet.Panels, panel)) }),
			tick("autoplay", s.snippet.Autoplay)),
		h.P(s.say("frame-about")), s.copyRow("frame", nil),
		h.P(s.say("element-about")), s.copyRow("element", nil),
	}
}
