package embed

import (
	"cmp"
	"html"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/core/scenario"
)

// maxOutputLines is how much of one command's output an article gets.
const maxOutputLines = 20

// Snippet is an embed as its author wants it.
type Snippet struct {
	// Site is where the playground is, and Title names the frame for screen readers.
	Site, Title string
	Panels      []string
	Autoplay    bool
}

// Frame returns an iframe that plays a link.
func (s Snippet) Frame(link string) string {
	_, fragment, _ := strings.Cut(link, "#")
	address := s.Site + "embed.html#" + fragment + "&embed=" + strings.Join(s.Panels, ",")
	if s.Autoplay {
		address += "&autoplay"
	}
	return g.Group{h.IFrame(h.Src(address), h.Title(s.title()), h.Width("100%"), h.Height("600"), h.Loading("lazy"), g.Attr("frameborder", "0"))}.String()
}

// Element returns the script and the custom element around a transcript. Lines that only the player
// needs, such as exact times, are hidden from a reader of the plain text.
func (s Snippet) Element(transcript *scenario.Script) string {
	var text strings.Builder
	for line := range strings.Lines(shortened(transcript).Text()) {
		if strings.HasPrefix(line, "@ ") {
			text.WriteString("<span hidden>" + html.EscapeString(line) + "</span>")
		} else {
			text.WriteString(html.EscapeString(line))
		}
	}
	return g.Group{
		h.Script(h.Src(s.Site+"embed.js"), h.Async()), g.Text("\n"),
		g.El("slotlab-cluster", g.Attr("panels", strings.Join(s.Panels, " ")), g.Attr("label", s.title()), g.If(s.Autoplay, g.Attr("autoplay")),
			h.Pre(g.Raw("\n"+strings.ReplaceAll(text.String(), "</span><span hidden>", "")))),
	}.String()
}

func (s Snippet) title() string { return cmp.Or(s.Title, "Redis Cluster") }

func shortened(transcript *scenario.Script) *scenario.Script {
	short := *transcript
	short.Steps = slices.Clone(short.Steps)
	for i, step := range short.Steps {
		if len(step.Output) > maxOutputLines {
			more := scenario.Output{Terminal: step.Output[maxOutputLines].Terminal, Text: "[...]"}
			short.Steps[i].Output = append(step.Output[:maxOutputLines:maxOutputLines], more)
		}
	}
	return &short
}
