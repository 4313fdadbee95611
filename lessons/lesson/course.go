package lesson

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// glossaryID names the file whose steps are the glossary's terms.
const glossaryID = "glossary"

// Folder is the text of one language's files, by their names.
type Folder map[string]string

// Text joins the files into the one that the site serves: each name and a newline, its text, and a NUL.
func (f Folder) Text() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(f)) {
		text.WriteString(name + "\n" + f[name] + "\x00")
	}
	return text.String()
}

// ReadFolder undoes Text.
func ReadFolder(served string) (Folder, error) {
	files, whole := strings.CutSuffix(served, "\x00")
	if !whole {
		return nil, errors.New("the lessons did not arrive whole")
	}
	folder := Folder{}
	for file := range strings.SplitSeq(files, "\x00") {
		name, text, _ := strings.Cut(file, "\n")
		folder[name] = text
	}
	return folder, nil
}

// Course is the lessons and then the drills, in the order of their files' names.
type Course struct {
	Lessons []*Lesson
	// Glossary has a step for each term.
	Glossary *Lesson
}

// NewCourse reads the English files and puts a translation's prose in them. A file that the
// translation lacks, or has a mistake in, stays in English.
func NewCourse(english, translation Folder) (*Course, error) {
	c := &Course{Glossary: new(Lesson)}
	for _, name := range slices.Sorted(maps.Keys(english)) {
		l, err := Parse(english[name])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if translated, err := l.Translate(translation[name]); err == nil {
			l = translated
		}
		if l.ID = strings.TrimLeft(strings.TrimSuffix(name, ".md"), "0123456789-"); l.ID == glossaryID {
			c.Glossary = l
		} else {
			c.Lessons = append(c.Lessons, l)
		}
	}
	return c, nil
}

// Lesson returns the lesson with this ID, or nil.
func (c *Course) Lesson(id string) *Lesson {
	if i := slices.IndexFunc(c.Lessons, func(l *Lesson) bool { return l.ID == id }); i >= 0 {
		return c.Lessons[i]
	}
	return nil
}

// Term returns the name and meaning of a glossary term. Both are empty if there is none with this ID.
func (c *Course) Term(id string) (name string, meaning Prose) {
	if i := c.Glossary.Index(id); i >= 0 && len(c.Glossary.Steps[i].Body) > 0 {
		return c.Glossary.Steps[i].Title, c.Glossary.Steps[i].Body[0].Prose
	}
	return "", ""
}
