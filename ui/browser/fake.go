package browser

import (
	"cmp"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"
)

// Fake is a Browser for a page that is rendered natively. It calls back at once.
type Fake struct {
	// Stored may be shared with another Fake, as between tabs.
	Stored map[string]string
	// Clock may be shared too.
	Clock *Clock
	// Files can be fetched, and Downloads have been offered.
	Files, Downloads map[string]string

	Fragment, TabID, Clipboard string
	Language, Title            string
	Dark, Full                 bool
}

// NewFake returns a browser with a fresh profile, whose address ends in this fragment.
func NewFake(fragment string) *Fake {
	return &Fake{
		Stored: map[string]string{}, Files: map[string]string{}, Downloads: map[string]string{},
		Clock: &Clock{Tick: 20 * time.Microsecond}, Fragment: fragment, TabID: "tab",
	}
}

// Clock moves on only when it is read, so that a frame holds the same work on any machine, however busy.
type Clock struct {
	Tick    time.Duration
	elapsed time.Duration
}

// Now is one Tick later than it was the last time.
func (c *Clock) Now() time.Time {
	c.elapsed += c.Tick
	return time.Unix(0, 0).Add(c.elapsed)
}

// Now reads Clock.
func (f *Fake) Now() time.Time { return f.Clock.Now() }

// Address is on a host that is reserved for examples.
func (f *Fake) Address() string { return "https://example.org/slotlab/#" + f.Fragment }

// SetFragment sets Fragment.
func (f *Fake) SetFragment(fragment string) { f.Fragment = fragment }

// Tab returns TabID.
func (f *Fake) Tab() string { return f.TabID }

// Languages returns Language, or English.
func (f *Fake) Languages() []string { return []string{cmp.Or(f.Language, "en")} }

// SetLanguage sets Title.
func (f *Fake) SetLanguage(_, title string) { f.Title = title }

// PrefersDark returns Dark.
func (f *Fake) PrefersDark() bool { return f.Dark }

// Fetch reads from Files.
func (f *Fake) Fetch(name string, done func(string, error)) {
	if text, ok := f.Files[name]; ok {
		done(text, nil)
	} else {
		done("", fs.ErrNotExist)
	}
}

// Copy sets Clipboard.
func (f *Fake) Copy(text string, done func(bool)) {
	f.Clipboard = text
	done(true)
}

// Download adds to Downloads.
func (f *Fake) Download(name, text string) { f.Downloads[name] = text }

// DownloadPNG adds the drawing to Downloads as it is.
func (f *Fake) DownloadPNG(name, svg string) { f.Download(name, svg) }

// ChooseFile does nothing, as if the user had cancelled.
func (f *Fake) ChooseFile() {}

// FullScreen sets Full.
func (f *Fake) FullScreen(on bool) { f.Full = on }

// Load reads from Stored.
func (f *Fake) Load(name string, found func(string)) {
	if text, ok := f.Stored[name]; ok {
		found(text)
	}
}

// List reads from Stored.
func (f *Fake) List(prefix string, done func([]Text)) {
	var texts []Text
	for _, name := range slices.Sorted(maps.Keys(f.Stored)) {
		if strings.HasPrefix(name, prefix) {
			texts = append(texts, Text{name, f.Stored[name]})
		}
	}
	done(texts)
}

// Update changes Stored.
func (f *Fake) Update(name string, change func(string) string) {
	if f.Stored[name] = change(f.Stored[name]); f.Stored[name] == "" {
		delete(f.Stored, name)
	}
}
