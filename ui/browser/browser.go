// Package browser is what the page asks of the browser around it, apart from showing it.
package browser

import (
	"strings"
	"time"
)

// Browser is implemented by package wasm, and by Fake. A callback may run at once or later, but
// never while the page is doing something else, and the page is painted after it.
type Browser interface {
	Store

	// Address returns the page's URL, with its fragment.
	Address() string
	// SetFragment changes the URL without a visit, and without a step for the Back button.
	SetFragment(fragment string)
	// Tab returns an ID that a reload keeps, and that no other tab has.
	Tab() string
	// Languages lists the user's languages, best first, as tags such as "ro-RO".
	Languages() []string
	// SetLanguage sets the document's language and title.
	SetLanguage(tag, title string)
	// PrefersDark reports whether the system asks for dark colours.
	PrefersDark() bool
	// Now returns the time of day, which also measures the work done in a frame.
	Now() time.Time

	// Fetch gets one of the site's files that are loaded on demand, such as "words-ru.txt".
	Fetch(name string, done func(text string, err error))
	// Copy puts text on the clipboard.
	Copy(text string, done func(ok bool))
	// Download offers text as a file, of the type that its name says.
	Download(name, text string)
	// DownloadPNG offers an SVG drawing as a PNG file.
	DownloadPNG(name, svg string)
	// ChooseFile lets the user pick a file, which reaches the page as a dropped one does.
	ChooseFile()
	// FullScreen enters or leaves the full screen, if the browser lets it.
	FullScreen(on bool)
}

// Store keeps texts by name from one visit to the next. It may keep nothing. The name of a text with
// a format of its own carries that format's version, as in "history-1".
type Store interface {
	// Load calls found if there is a text of this name.
	Load(name string, found func(text string))
	// List gives the texts whose names start with prefix, in the order of their names.
	List(prefix string, done func([]Text))
	// Update replaces a text by what change makes of it, with no other tab writing in between. The
	// empty text stands for none.
	Update(name string, change func(text string) string)
}

// Text is a stored text.
type Text struct{ Name, Text string }

// Site returns the URL of the folder that the page at this address is in.
func Site(address string) string {
	address, _, _ = strings.Cut(address, "#")
	address, _, _ = strings.Cut(address, "?")
	return address[:strings.LastIndexByte(address, '/')+1]
}
