package course

import (
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/lessons/lesson"
	"github.com/slotlab/slotlab/ui/language"
	"github.com/slotlab/slotlab/ui/widget"
)

// parts of the course begin with the lessons of these numbers.
var parts = []struct {
	name  string
	first int
}{{"routing", 1}, {"cluster", 8}, {"resharding", 11}, {"failure", 15}, {"operations", 19}}

func (c *course) part(l *lesson.Lesson) string {
	number, name := c.shelf.number(l), "drills"
	if number == 0 {
		return c.say("part.guest") + " " + l.ID
	}
	for _, part := range parts {
		if number >= part.first && !l.Drill() {
			name = part.name
		}
	}
	return c.say("part." + name)
}

func (c *course) finished(l *lesson.Lesson) bool { return len(c.progress.Left(l)) == 0 }

func (c *course) courseMap() g.Node {
	all := c.shelf.course.Lessons
	left := slices.DeleteFunc(slices.Clone(all), c.finished)
	body := g.Group{h.P(h.Class("aside"), c.text("about")), g.Iff(len(left) > 0, func() g.Node { return c.resume(left[0]) })}
	for rest := all; len(rest) > 0; {
		part, n := c.part(rest[0]), 1
		for n < len(rest) && c.part(rest[n]) == part {
			n++
		}
		body, rest = append(body, h.H3(g.Text(part)), h.Ul(h.Class("lessons"), g.Map(rest[:n], c.entry))), rest[n:]
	}
	body = append(body, language.Note(c.Words), c.authoring())
	return sheet(c.say("finished", "done", strconv.Itoa(len(all)-len(left)), "total", strconv.Itoa(len(all))), c.say("title"), body,
		c.press("playground", "course-leave", ""), g.If(c.open != nil, c.press("to-lesson", "course-map", "", h.Class("onward"))))
}

func (c *course) resume(l *lesson.Lesson) g.Node {
	key := "begin"
	if len(c.progress.Left(l)) < len(l.Steps) {
		key = "resume"
	}
	return widget.Button("lesson", l.ID, h.Class("broad"), widget.Primary(), c.text(key, "title", l.Title))
}

func (c *course) entry(l *lesson.Lesson) g.Node {
	done, badge := len(l.Steps)-len(c.progress.Left(l)), g.Text(strconv.Itoa(c.shelf.number(l)))
	if c.finished(l) {
		badge = widget.Check.Draw()
	} else if l.Drill() {
		badge = g.Text("?")
	}
	steps := c.say("steps", "done", strconv.Itoa(done), "total", strconv.Itoa(len(l.Steps)))
	return h.Li(widget.Button("lesson", l.ID, h.Title(string(l.Summary)), g.If(c.finished(l), h.Class("done")), g.If(c.open != nil && c.open.lesson.ID == l.ID, h.Aria("current", "true")),
		h.Span(h.Class("badge"), h.Aria("hidden", "true"), badge), h.Span(h.Class("name"), g.Text(l.Title)),
		g.If(done > 0, h.Progress(h.Max(strconv.Itoa(len(l.Steps))), h.Value(strconv.Itoa(done)), h.Aria("label", steps), h.Title(steps)))))
}

// end follows a lesson's last step.
func (c *course) end() g.Node {
	r := c.open
	title, body := "complete", g.Group{c.sequel(r), c.handIn(r)}
	if left := c.progress.Left(r.lesson); len(left) > 0 {
		title, body = "incomplete", g.Group{h.P(c.text("left")), g.Map(left, func(i int) g.Node {
			return widget.Button("lesson-step", strconv.Itoa(i), h.Class("broad"), c.text("step", "n", strconv.Itoa(i+1), "title", r.lesson.Steps[i].Title))
		}), c.sequel(r)}
	}
	return sheet(c.name(r.whole), c.say(title), body,
		c.press("back", "lesson-step", strconv.Itoa(r.index)), c.press("all", "course-map", "", h.Class("onward")))
}

func (c *course) sequel(r *reading) g.Node {
	all, n := c.shelf.course.Lessons, c.shelf.number(r.lesson)
	return g.Group{
		g.Iff(n > 0 && n < len(all), func() g.Node {
			return widget.Button("lesson", all[n].ID, h.Class("broad"), widget.Primary(), c.text("next-lesson", "title", all[n].Title))
		}),
		g.If(r.drill, c.press("another", "lesson-redraw", "", h.Class("broad"))),
	}
}
