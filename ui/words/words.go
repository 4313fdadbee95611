// Package words holds every sentence that the page shows.
//
// A language is a folder of text files, one for each UI package, with one message a line:
//
//	# A comment.
//	stage.talking = now talking to {node}
//	stage.keys.one = {n} key
//	stage.keys.other = {n} keys
//
// Names in braces are filled in, and text in backquotes is code. A counted message has one line for
// each plural form of its language. English is built in, and stands in for what a language lacks.
package words

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/slotlab/slotlab/core/textfile"
)

// Catalog is the messages of one language. The nil Catalog is English.
type Catalog struct {
	language string
	messages map[string]string
}

//go:embed en
var builtIn embed.FS

// English returns the built-in catalog.
var English = sync.OnceValue(func() *Catalog {
	c, err := Load(builtIn, "en")
	if err != nil {
		panic(err)
	}
	return c
})

// Load reads the files in the folder named after the language.
func Load(fsys fs.FS, language string) (*Catalog, error) {
	c := &Catalog{language, map[string]string{}}
	names, _ := fs.Glob(fsys, language+"/*.txt")
	if len(names) == 0 {
		return nil, fmt.Errorf("no messages in %q", language)
	}
	for _, name := range names {
		text, err := fs.ReadFile(fsys, name)
		if err == nil {
			err = c.add(string(text))
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return c, nil
}

// Parse reads a language's files, joined into one text.
func Parse(language, text string) (*Catalog, error) {
	c := &Catalog{language, map[string]string{}}
	return c, c.add(text)
}

func (c *Catalog) add(text string) error {
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(textfile.WithoutMark(line))
		if line == "" || line[0] == '#' {
			continue
		}
		key, message, ok := strings.Cut(line, "=")
		key = strings.TrimSpace(key)
		if !ok || key == "" {
			return fmt.Errorf("line %d: want key = text", i+1)
		}
		if _, taken := c.messages[key]; taken {
			return fmt.Errorf("line %d: %s is given twice", i+1, key)
		}
		c.messages[key] = strings.TrimSpace(message)
	}
	return nil
}

func (c *Catalog) orEnglish() *Catalog {
	if c == nil {
		return English()
	}
	return c
}

// Language returns the language's tag, such as "en".
func (c *Catalog) Language() string { return c.orEnglish().language }

// Keys lists the catalog's own messages.
func (c *Catalog) Keys() []string { return slices.Sorted(maps.Keys(c.orEnglish().messages)) }

// Has reports whether there is a message for key, counted or not.
func (c *Catalog) Has(key string) bool {
	return c.find(key) != key || c.find(key+".other") != key+".other"
}

// find returns the key itself for an unknown message, so that the gap shows.
func (c *Catalog) find(key string) string {
	if message, ok := c.orEnglish().messages[key]; ok {
		return message
	}
	if message, ok := English().messages[key]; ok {
		return message
	}
	return key
}
