package course

import (
	"crypto/sha1"
	"fmt"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/lessons/lesson"
	"github.com/slotlab/slotlab/ui/language"
	"github.com/slotlab/slotlab/ui/widget"
)

// File names the lessons of a language among the site's files.
func File(tag string) string { return "lessons-" + tag + ".txt" }

// shelf holds the course, which is fetched when it is first wanted.
type shelf struct {
	course  *lesson.Course
	english lesson.Folder
	// language is that of the course, or of the one that is on its way.
	language string
	failed   bool
	// then waits for the course.
	then func()
}

// number returns a lesson's place in the course, from 1, or 0 for a guest.
func (s *shelf) number(l *lesson.Lesson) int {
	return 1 + slices.IndexFunc(s.course.Lessons, func(other *lesson.Lesson) bool { return other.ID == l.ID })
}

// guest reads a lesson that is not in the course. Its text gives it its ID, so that work on another
// version does not count for it.
func guest(source string) (*lesson.Lesson, error) {
	l, err := lesson.Parse(source)
	if err == nil {
		sum := sha1.Sum([]byte(source))
		l.ID = fmt.Sprintf("%x", sum[:4])
	}
	return l, err
}

func (c *course) whenLoaded(then func()) {
	if c.shelf.course != nil {
		then()
		return
	}
	c.shelf.then = then
	c.show(loadingPage)
	c.fetch()
}

func (c *course) followLanguage() {
	if c.shelf.language != "" && c.shelf.language != c.Words.Language() {
		c.fetch()
	}
}

func (c *course) fetch() {
	s, tag := &c.shelf, c.Words.Language()
	s.language, s.failed = tag, false
	c.fetchFolder(language.English, func(english lesson.Folder) {
		s.english = english
		c.fetchFolder(tag, func(translation lesson.Folder) {
			if tag == language.English {
				translation = nil
			}
			if s.language == tag {
				c.shelve(translation)
			}
		})
	})
}

// fetchFolder gives nil for a language that cannot be had.
func (c *course) fetchFolder(tag string, done func(lesson.Folder)) {
	if tag == language.English && c.shelf.english != nil {
		done(c.shelf.english)
		return
	}
	c.Browser.Fetch(File(tag), func(text string, _ error) {
		folder, _ := lesson.ReadFolder(text)
		done(folder)
	})
}

func (c *course) shelve(translation lesson.Folder) {
	defer c.changed()
	s := &c.shelf
	loaded, err := lesson.NewCourse(s.english, translation)
	if s.failed = err != nil || s.english == nil; s.failed {
		return
	}
	if s.course = loaded; c.open != nil && c.open.source == "" {
		c.open.translate(loaded.Lesson(c.open.lesson.ID))
	}
	if then := s.then; then != nil {
		s.then = nil
		then()
	}
}

func (c *course) loading() g.Node {
	body := g.Group{h.P(h.Role("status"), c.text("loading"))}
	if c.shelf.failed {
		body = g.Group{h.P(h.Role("alert"), c.text("unavailable")), c.press("retry", "course-retry", "", widget.Primary())}
	}
	return sheet("", c.say("title"), body, c.press("playground", "course-leave", ""))
}
