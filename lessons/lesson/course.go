package lesson

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// glossaryID names the file whose steps are the glossary's terms.
const glossaryID = "glossary"

// Folder is the text of one language's files, by their names.
type Folder map[string]string

// ReadFolder reads a Folder as the site serves it, which is JSON.
func ReadFolder(served []byte) (folder Folder, err error) {
	err = json.Unmarshal(served, &folder)
	return folder, err
}

// Course is the lessons and then the drills, in the order of their files' names.
type Course struct {
	Lessons []*Lesson
	// Glossary has a step for each term.
	Glossary *Lesson
}

// NewCourse reads the English files and puts a translation's prose in them. A file that the
// translation lacks stays in English, and so all do if it is nil.
func NewCourse(english, translation Folder) (*Course, error) {
	c := &Course{Glossary: new(Lesson)}
	for _, name := range slices.Sorted(maps.Keys(english)) {
		l, err := Parse(english[name])
		if text, ok := translation[name]; ok && err == nil {
			l, err = l.Translate(text)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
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
