package main

import (
	"os"
	"path/filepath"

	"github.com/slotlab/slotlab/lessons"
	"github.com/slotlab/slotlab/ui/course"
	"github.com/slotlab/slotlab/ui/language"
)

// onDemand returns the files that the page fetches when it needs them, by the names that it gives to
// Browser.Fetch. A name has an extension and no folder.
func onDemand() (site, error) {
	s := site{}
	for _, tag := range lessons.Languages() {
		s[course.File(tag)] = lessons.Served(tag)
	}
	catalogs, _ := filepath.Glob("ui/words/*/*.txt") // only a malformed pattern fails
	for _, path := range catalogs {
		if tag := filepath.Base(filepath.Dir(path)); tag != lessons.English {
			messages, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			s[language.File(tag)] = append(append(s[language.File(tag)], messages...), '\n')
		}
	}
	return s, nil
}
