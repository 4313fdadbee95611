package course

import (
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/core/textfile"
	"github.com/slotlab/slotlab/lessons/lesson"
	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/why"
	"github.com/slotlab/slotlab/ui/widget"
)

const (
	sourceField = "lesson-source"
	storedDraft = "lesson-draft-1"
	// mistakesShown bounds the list, for a file that is no lesson at all.
	mistakesShown = 50
)

// draft is the lesson in the editor.
type draft struct {
	source   string
	lesson   *lesson.Lesson
	mistakes lesson.Mistakes
}

func newDraft(source string) draft {
	l, err := guest(source)
	d := draft{source: source, lesson: l}
	errors.As(err, &d.mistakes)
	return d
}

func (c *course) mountEditor() {
	c.Offer("file", c.openFile)
	c.PutInMore(func() app.Item { return app.Item{Label: c.say("skeleton"), Action: "lesson-skeleton"} })
	c.Store.Load(storedDraft, func(source string) { c.written = source })
	c.On("lesson-source", func(e screen.Event) {
		c.draft, c.written = newDraft(e.Value), e.Value
		c.Store.Update(storedDraft, func(string) string { return e.Value })
		c.changed()
	})
	c.on("lesson-skeleton", func(string) { c.edit(lesson.Skeleton(c.Player.Run())) })
	c.on("lesson-written", func(string) { c.edit(c.written) })
	c.onStep("lesson-edit", func(r *reading, _ int) { c.edit(r.source) })
	c.on("lesson-choose", func(string) { c.Browser.ChooseFile() })
	c.on("lesson-download", func(string) { c.Browser.Download("lesson.md", c.draft.source) })
	c.on("lesson-try", func(string) { c.try(c.draft) })
	c.on("lesson-line", func(arg string) { n, _ := strconv.Atoi(arg); c.goToLine(n) })
}

// openFile plays a Markdown file at once, or else shows its mistakes.
func (c *course) openFile(e screen.Event) bool {
	if !slices.Contains([]string{".md", ".markdown"}, strings.ToLower(path.Ext(strings.TrimSuffix(e.Arg, ".txt")))) {
		return false
	}
	c.whenLoaded(func() {
		if d := newDraft(e.Value); d.lesson != nil {
			c.try(d)
		} else {
			c.edit(e.Value)
		}
	})
	return true
}

// try stays at the step that the author was looking at.
func (c *course) try(d draft) {
	step := 0
	if c.open != nil && c.open.source != "" {
		step = max(0, d.lesson.Index(c.open.step().ID))
	}
	c.read(newReading(d.lesson, d.source, step, scenario.DefaultSeed))
}

// edit gives the source the line ends of a text field, so that places in the two agree.
func (c *course) edit(source string) {
	c.whenLoaded(func() {
		c.draft = newDraft(textfile.Clean(source))
		c.Edit(sourceField, c.draft.source, 0)
		c.turn(editorPage)
	})
}

func (c *course) goToLine(n int) {
	lines := strings.SplitAfter(c.draft.source, "\n")
	c.Edit(sourceField, c.draft.source, len(strings.Join(lines[:min(max(n-1, 0), len(lines))], "")))
	c.Focus("#" + sourceField)
}

func (c *course) authoring() g.Node {
	return card("lesson-authoring", c.say("write"), h.P(c.text("write-about")),
		g.If(c.written != "", c.press("edit-draft", "lesson-written", "", h.Class("broad"))),
		g.If(!c.unsolved(), c.press("skeleton", "lesson-skeleton", "", h.Class("broad"))), c.press("open-file", "lesson-choose", "", h.Class("broad")))
}

func (c *course) editor() g.Node {
	d := c.draft
	body := g.Group{
		h.Textarea(h.ID(sourceField), h.Aria("label", c.say("source")), g.Attr("spellcheck", "false"), screen.OnInput("lesson-source")),
		h.Div(h.Class("review"), c.review(d)),
	}
	return sheet("", c.say("write"), body, c.press("back", "course-map", ""), c.press("download", "lesson-download", ""),
		c.press("try", "lesson-try", "", h.Class("onward"), g.If(d.lesson != nil, widget.Primary()), g.If(d.lesson == nil, h.Disabled())))
}

func (c *course) review(d draft) g.Node {
	if d.lesson != nil {
		name, err := lessonName("", d.source)
		return g.Group{h.P(h.Class("solved"), widget.Check.Draw(), g.Text(c.Words.Count("course.sound", len(d.lesson.Steps)))),
			c.link("lesson="+name, err), h.P(h.Class("aside"), c.Words.Rich("course.check"))}
	}
	lines := strings.Split(d.source+"\n", "\n")
	return g.Group{h.H3(g.Text(c.Words.Count("course.mistakes", len(d.mistakes)))),
		h.Ul(h.Class("mistakes"), g.Map(d.mistakes[:min(len(d.mistakes), mistakesShown)], func(m lesson.Mistake) g.Node {
			line := strconv.Itoa(m.Line)
			return h.Li(widget.Button("lesson-line", line, c.text("line", "n", line)),
				h.Span(h.Lang("en"), h.Samp(g.Text(why.Brief(lines[min(m.Line, len(lines))-1], quoted))), lesson.Prose(m.Text).Inline(nil)))
		}))}
}
