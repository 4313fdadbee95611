package checker

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/slotlab/slotlab/lessons"
	"github.com/slotlab/slotlab/lessons/lesson"
)

// Shelf is where lessons are read from. It is laid out as LANGUAGE/NAME.md, or not at all.
type Shelf struct {
	Read func(path string) (string, error)
	// Languages are those into which every English lesson must have been translated.
	Languages []string
}

// BuiltIn returns the course's shelf, and the paths of its lessons and drills.
func BuiltIn() (Shelf, []string) {
	paths, _ := fs.Glob(lessons.Files, lessons.English+"/[0-9]*.md") // the pattern is well formed
	return Shelf{Languages: lessons.Languages(), Read: func(path string) (string, error) {
		text, err := lessons.Files.ReadFile(filepath.ToSlash(path))
		return string(text), err
	}}, paths
}

func inLanguage(language, path string) string {
	return filepath.Join(filepath.Dir(path), "..", language, filepath.Base(path))
}

// Load reads a lesson. A file that has a namesake in ../en is read as the translation of that.
func (s Shelf) Load(path string) (l *lesson.Lesson, translated bool, err error) {
	text, err := s.Read(path)
	if err != nil {
		return nil, false, err
	}
	english, err := s.Read(inLanguage(lessons.English, path))
	if err != nil || english == text {
		l, err = lesson.Parse(text)
		return l, false, err
	}
	if l, err = lesson.Parse(english); err != nil {
		return nil, true, fmt.Errorf("in the English original:\n%w", err)
	}
	l, err = l.Translate(text)
	return l, true, err
}

// Check plays a lesson and reads its translations. A translation, which has no commands, is only read.
func (s Shelf) Check(path string) error {
	l, translated, err := s.Load(path)
	if err != nil || translated {
		return err
	}
	faults := []error{Check(l)}
	for _, language := range s.Languages {
		if _, _, err := s.Load(inLanguage(language, path)); err != nil {
			faults = append(faults, fmt.Errorf("%s:\n%w", inLanguage(language, path), err))
		}
	}
	return errors.Join(faults...)
}
