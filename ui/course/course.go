// Package course is the guide beside the terminal: the map of the course, a lesson's steps, its end
// and hand-in, and the authors' editor. Package study plays and judges what this one shows.
package course

import (
	"fmt"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/lessons/lesson"
	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/compare"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/study"
	"github.com/slotlab/slotlab/ui/widget"
)

// page is what the guide shows.
type page int

const (
	closed page = iota
	loadingPage
	mapPage
	stepPage
	endPage
	reportPage
	editorPage
)

type course struct {
	*app.App
	page       page
	shelf      shelf
	progress   *study.Progress
	comparison *compare.Comparison
	// open is the lesson whose world is in the player, if any. With a report, that is someone else's work.
	open   *reading
	report *report
	draft  draft
	// written is the last text that the visitor typed in the editor, and learner the name that they gave.
	written, learner string
	// changes counts what may alter the guide, whose Markdown is too costly to parse for each new view.
	changes int
}

// Mount plugs in the course.
func Mount(a *app.App) {
	c := &course{App: a, progress: study.NewProgress(a.Store), comparison: compare.New(a)}
	a.Guides.Add(app.Card{Name: "course", Label: "course.label", Render: c.render})
	a.Put(app.Title, c.button)
	a.Put(app.Welcome, c.invitation)
	a.Put(app.Chips, c.chip)
	a.Put(app.Stage, c.veil)
	a.EachFrame(c.advance)
	c.mountRoutes()
	c.mountSteps()
	c.mountHandIn()
	c.mountEditor()
	c.on("course-map", func(string) { c.toggleMap() })
	c.on("course-retry", func(string) { c.fetch() })
	c.on("course-leave", func(string) { c.leave() })
	for _, action := range []string{"compare-before", "compare-after"} {
		c.on(action, func(string) {})
	}
}

func (c *course) on(action string, handle func(arg string)) {
	c.On(action, func(e screen.Event) { handle(e.Arg); c.changed() })
}

func (c *course) changed() {
	c.changes++
	c.arrange()
	c.Changed()
}

// arrange sets the modes that course.css lays the page out by.
func (c *course) arrange() {
	r := c.open
	c.SetMode("course", c.page != closed)
	c.SetMode("wide-guide", c.page == editorPage || c.page == stepPage && r.compares())
	c.SetMode(app.Secret, c.unsolved())
	if c.SetMode("veiled", c.veiled()); r != nil {
		r.sitting.Veil(c.veiled())
	}
	c.SetMode("preparing", r != nil && r.sitting.Opening())
	c.SetMode("typing", r != nil && r.sitting.Typing())
}

func (c *course) say(key string, pairs ...string) string { return c.Words.Say("course."+key, pairs...) }

func (c *course) text(key string, pairs ...string) g.Node { return g.Text(c.say(key, pairs...)) }

func (c *course) show(p page) {
	c.page = p
	c.Guides.Show("course")
	c.SetMode("tall-inspector", false)
	c.Reveal(app.GuidePane)
	c.changed()
}

// turn is show for a click, after which the keyboard would be left on a button that has gone.
func (c *course) turn(p page) {
	c.show(p)
	c.Focus("#course-title")
}

func (c *course) toggleMap() {
	switch {
	case c.page != mapPage:
		c.progress.Refresh()
		c.whenLoaded(func() { c.turn(mapPage) })
	case c.report != nil:
		c.turn(reportPage)
	case c.open != nil:
		c.turn(stepPage)
	default:
		c.leave()
	}
}

// leave returns to the visitor's own run.
func (c *course) leave() {
	if c.close(); c.Routed() {
		c.SetRoute("")
		c.Do("home", "")
		c.Player.Forget()
	}
}

func (c *course) close() {
	c.drop()
	c.page, c.shelf.then = closed, nil
	c.Guides.Show("stories")
	c.changed()
}

// drop lets go of the lesson in the player.
func (c *course) drop() {
	if c.open != nil {
		c.open.sitting.Close()
		c.Player.Lens = nil
	}
	c.open, c.report = nil, nil
}

func (c *course) advance() {
	if c.followLanguage(); c.page != closed {
		c.Guides.Show("course") // a saved run that is restored behind the map asks for the stories
	}
	if c.open == nil {
		return
	}
	if terminal := c.open.sitting.Advance(); terminal != "" {
		c.Do("terminal", terminal)
	}
	if c.report != nil {
		c.check()
	} else {
		c.mark()
	}
	if c.open.sitting.Opening() {
		c.KeepAwake()
	}
	if state := c.open.state(); state != c.open.shown {
		c.open.shown = state
		c.changed()
	}
}

func (c *course) render() g.Node {
	id, content := "course-", c.content()
	if c.page == stepPage {
		id += c.open.lesson.ID + "-" + c.open.step().ID
	}
	// Another ID makes another element, which is scrolled to its top.
	return h.Div(h.Class("sheet"), screen.Memo(fmt.Sprint(id, c.page), fmt.Sprint(c.changes, c.Words.Language(), c.progress.Version()), content))
}

func (c *course) content() func() g.Node {
	return [...]func() g.Node{loadingPage: c.loading, mapPage: c.courseMap, stepPage: c.step, endPage: c.end,
		reportPage: c.verdicts, editorPage: c.editor}[c.page]
}

// sheet lays out a page of the guide: what scrolls, and below it the buttons that stay.
func sheet(kicker, title string, body g.Group, buttons ...g.Node) g.Node {
	return g.Group{
		h.Div(h.Class("reading"), h.P(h.Class("kicker"), g.Text(kicker)), h.H2(h.ID("course-title"), h.TabIndex("-1"), g.Text(title)), body),
		h.Div(h.Class("foot"), g.Group(buttons)),
	}
}

func card(id, title string, children ...g.Node) g.Node {
	return h.Section(h.ID(id), h.Class("card"), h.H3(g.Text(title)), g.Group(children))
}

func (c *course) press(key, action, arg string, children ...g.Node) g.Node {
	return widget.Button(action, arg, c.text(key), g.Group(children))
}

// button names the open lesson in the header, and leads to the map.
func (c *course) button() g.Node {
	label := c.say("button")
	if c.open != nil {
		label = c.name(c.open.whole)
	}
	return widget.Button("course-map", "", h.Class("course-button"), widget.Flag("expanded", c.page == mapPage),
		book.Draw(), h.Span(g.Text(label)), widget.Down.Draw())
}

const book widget.Icon = "M8 4.5C6.5 3.3 4.5 3 2 3v9c2.5 0 4.5.3 6 1.5 1.5-1.2 3.5-1.5 6-1.5V3c-2.5 0-4.5.3-6 1.5v9"

func (c *course) name(l *lesson.Lesson) string {
	if n := c.shelf.number(l); n > 0 && !l.Drill() {
		return c.say("lesson", "n", fmt.Sprint(n), "title", l.Title)
	}
	return l.Title
}

func (c *course) invitation() g.Node {
	key := "start"
	if c.progress.Started() {
		key = "continue"
	}
	return h.Div(h.Class("invitation"), h.P(c.text("invite")), c.press(key, "course-map", "", widget.Primary()))
}

// chip leads back from the terminal on a phone, and says so louder once there is news.
func (c *course) chip() g.Node {
	return g.Iff(c.page == stepPage, func() g.Node {
		r := c.open
		return widget.Button("pane", string(app.GuidePane), h.Class("lesson-chip"), g.If(!r.sitting.Typing(), widget.Primary()),
			g.If(r.done, widget.Check.Draw()), c.text("to-lesson"))
	})
}
