package words

import (
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// marks are what a translation must keep: placeholders, and the presence of code.
var marks = regexp.MustCompile("\\{[a-z-]+\\}|`")

func marksOf(message string) []string {
	found := slices.DeleteFunc(marks.FindAllString(message, -1), func(m string) bool { return m == "{space}" })
	return slices.Compact(slices.Sorted(slices.Values(found)))
}

// wanted returns the English message for each key that a language must have.
func wanted(language string) map[string]string {
	english, want := English().messages, map[string]string{}
	for key, message := range english {
		stem := strings.TrimSuffix(key, path.Ext(key))
		if english[stem+".one"] == "" || english[stem+".other"] == "" || key != stem+".one" && key != stem+".other" {
			want[key] = message
			continue
		}
		for n := range 30 {
			want[stem+"."+pluralForm(language, n)] = english[stem+".other"]
		}
	}
	return want
}

func faultsOf(c *Catalog) (faults []string) {
	want := wanted(c.language)
	for _, key := range slices.Sorted(maps.Keys(want)) {
		switch message, have := c.messages[key], marksOf(c.messages[key]); {
		case message == "":
			faults = append(faults, key+" is missing")
		case path.Ext(key) == ".one" && pluralForm(c.language, 21) != "one" && slices.Equal(have, marksOf(English().messages[key])):
			// A form that is for 1 alone may do without the number, as the English does.
		case !slices.Equal(have, marksOf(want[key])):
			faults = append(faults, key+" has "+strings.Join(have, " ")+" but needs "+strings.Join(marksOf(want[key]), " "))
		case strings.Count(message, "`")%2 == 1:
			faults = append(faults, key+" has a backquote that is not closed")
		}
	}
	for _, key := range c.Keys() {
		if want[key] == "" && English().messages[key] == "" {
			faults = append(faults, key+" is not an English message")
		}
	}
	return faults
}

func TestEveryLanguageHasEveryMessage(t *testing.T) {
	entries, err := os.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range slices.DeleteFunc(entries, func(e os.DirEntry) bool { return !e.IsDir() || e.Name() == "testdata" }) {
		t.Run(folder.Name(), func(t *testing.T) {
			c, err := Load(os.DirFS("."), folder.Name())
			if err != nil {
				t.Fatal(err)
			}
			for _, fault := range faultsOf(c) {
				t.Error(fault)
			}
		})
	}
}

func TestFaultsInATranslationAreFound(t *testing.T) {
	c, _ := Parse("ru", "words.and = {first} и {lats}\nwords.more.one = ещё {n}\nwords.gone = x\nstories.intro = `redis-cli")
	faults := faultsOf(c)
	for _, want := range []string{"words.and has {first} {lats} but needs {first} {last}", "words.more.few is missing",
		"words.gone is not an English message", "stories.intro has a backquote that is not closed"} {
		if !slices.Contains(faults, want) {
			t.Errorf("not found: %s", want)
		}
	}
}
