package app

// Store keeps texts by name from one visit to the next. It may keep nothing.
type Store interface {
	// Load calls found, now or later, if there is a text of this name.
	Load(name string, found func(text string))
	// Update replaces a text by what change makes of it. Another tab may have written it last.
	Update(name string, change func(text string) string)
}

// MemoryStore is a Store for a page that is rendered outside a browser.
type MemoryStore map[string]string

// Load calls found at once.
func (m MemoryStore) Load(name string, found func(text string)) {
	if text, ok := m[name]; ok {
		found(text)
	}
}

// Update changes a text at once.
func (m MemoryStore) Update(name string, change func(text string) string) { m[name] = change(m[name]) }
