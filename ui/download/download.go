// Package download offers what is on the page as files: pictures, the terminal's text and the script.
package download

import (
	"cmp"
	"strings"
	"unicode"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/moment"
	"github.com/slotlab/slotlab/ui/panel"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/stage"
	"github.com/slotlab/slotlab/ui/widget"
	"github.com/slotlab/slotlab/ui/words"
)

// Icon marks a button that offers a file.
const Icon widget.Icon = "M8 2.5v8M4.5 7L8 10.5 11.5 7M3 13.5h10"

// subject is something that can be exported, in these formats.
type subject struct {
	name    string
	formats []string
	write   func(*app.App) string
}

var subjects = []subject{
	{"stage", []string{"svg", "png"}, drawStage},
	{"sequence", []string{"svg", "png"}, drawSequence},
	{"terminal", []string{"txt"}, terminalText},
	{"script", []string{"txt"}, func(a *app.App) string { return moment.Capture(a).Text() }},
}

// Mount plugs in the action "download", whose Arg is a subject and perhaps a format, as in "stage.png".
func Mount(a *app.App) {
	a.PutInMore(func() app.Item { return app.Item{Label: a.Words.Say("download.menu"), Action: "download-dialog"} })
	a.On("download-dialog", func(screen.Event) {
		a.OpenDialog(a.Words.Say("download.title"), func() g.Node { return Choices(a.Words) })
	})
	a.On("download", func(e screen.Event) {
		name, format, _ := strings.Cut(e.Arg, ".")
		for _, s := range subjects {
			if s.name == name {
				s.offer(a, cmp.Or(format, s.formats[0]))
			}
		}
	})
}

func (s subject) offer(a *app.App, format string) {
	name := FileName(cmp.Or(a.Player.Script().Title, "slotlab")+" "+s.name, format)
	if format == "png" {
		a.Browser.DownloadPNG(name, s.write(a))
	} else {
		a.Browser.Download(name, s.write(a))
	}
}

// FileName makes a name that is harmless on any system from the user's words.
func FileName(title, extension string) string {
	const mostWords = 8
	parts := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return cmp.Or(strings.Join(parts[:min(len(parts), mostWords)], "-"), "slotlab") + "." + extension
}

// Choices lists the subjects, with a button for each format.
func Choices(w *words.Catalog) g.Node {
	return h.Ul(h.Class("exports"), g.Map(subjects, func(s subject) g.Node {
		label := w.Say("download." + s.name)
		return h.Li(h.Span(g.Text(label), h.Small(g.Text(w.Say("download."+s.name+".about")))), g.Map(s.formats, func(format string) g.Node {
			shown := strings.ToUpper(format)
			return widget.Button("download", s.name+"."+format, h.Aria("label", label+": "+shown), Icon.Draw(), g.Text(shown))
		}))
	}))
}

func dark(a *app.App) bool { return a.InMode("dark") || !a.InMode("light") && a.Browser.PrefersDark() }

// drawStage draws at one size, so that a phone exports the same picture as a laptop.
func drawStage(a *app.App) string {
	o := a.StageOptions()
	o.Width, o.Height, o.Scale = 1100, 520, 1
	return wellFormed(stage.Export(a.Player.View(), a.Player.Engine(), a.Player.Scene(), o, dark(a)))
}

func drawSequence(a *app.App) string {
	c := panel.Context{Words: a.Words, World: a.Player.View(), Inspector: a.Player.Engine(), Events: a.Player.Events(), Event: a.Explained()}
	return wellFormed(panel.ExportSequence(c, dark(a)))
}

// wellFormed replaces the characters that HTML lets pass and XML does not.
func wellFormed(svg string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' && r != '\n' && r != '\t' || r == 0xFFFE || r == 0xFFFF {
			return unicode.ReplacementChar
		}
		return r
	}, svg)
}

func terminalText(a *app.App) string {
	var text strings.Builder
	for _, s := range a.Player.Screens() {
		for _, l := range s.Lines {
			if s.Terminal == a.Terminal && !l.Clears {
				text.WriteString(l.Prompt + l.Text + "\n")
			}
		}
	}
	return text.String()
}
