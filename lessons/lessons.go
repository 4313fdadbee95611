// Package lessons holds the course: a folder of Markdown for each language. Only native programs
// import it. The page fetches a language when it is wanted, so that the text adds nothing to the wasm.
package lessons

import (
	"embed"
	"io/fs"
	"path"

	"github.com/slotlab/slotlab/lessons/lesson"
)

// English is the language whose files hold the commands and goals.
const English = "en"

// Files has each lesson at LANGUAGE/NAME.md.
//
//go:embed */*.md
var Files embed.FS

// Languages lists the folders.
func Languages() (languages []string) {
	entries, _ := Files.ReadDir(".") // what is embedded can be read
	for _, entry := range entries {
		languages = append(languages, entry.Name())
	}
	return languages
}

// Folder returns the files of a language.
func Folder(language string) lesson.Folder {
	folder := lesson.Folder{}
	names, _ := fs.Glob(Files, language+"/*.md")
	for _, name := range names {
		text, _ := Files.ReadFile(name)
		folder[path.Base(name)] = string(text)
	}
	return folder
}

// Served returns the static file of a language, for lesson.ReadFolder.
func Served(language string) []byte { return []byte(Folder(language).Text()) }
