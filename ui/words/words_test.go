package words

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

func TestSay(t *testing.T) {
	c, err := Parse("en", "\uFEFF# note\r\n\r\nhello = `{key}` has no {tag}, {who} = {who}\r\n")
	if err != nil {
		t.Fatal(err)
	}
	if got, want := c.Say("hello", "key", "{who}`", "who", "x"), "{who}` has no {tag}, x = x"; got != want {
		t.Errorf("Say = %q, want %q", got, want)
	}
	var rich strings.Builder
	_ = c.Rich("hello", "key", "<b>`", "who", "&").Render(&rich)
	if want := "<code>&lt;b&gt;`</code> has no {tag}, &amp; = &amp;"; rich.String() != want {
		t.Errorf("Rich = %q, want %q", rich.String(), want)
	}
}

func TestPlurals(t *testing.T) {
	for language, want := range map[string]string{
		"en":    "other one other other other other other other other other",
		"ru":    "many one few many many many many one few one",
		"ro":    "few one few few few few other other other few",
		"zh-CN": "other other other other other other other other other other",
	} {
		c, _ := Parse(language, "k.one = one\nk.few = few\nk.many = many\nk.other = other")
		var got []string
		for _, n := range []int{0, 1, 2, 5, 11, 12, 20, 21, 22, 101} {
			got = append(got, c.Count("k", n))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: %v, want %s", language, got, want)
		}
	}
}

func TestEnglishStandsIn(t *testing.T) {
	ru, err := Load(fstest.MapFS{"ru/words.txt": {Data: []byte("words.thousands = {space}\nwords.point = ,")}}, "ru")
	if err != nil {
		t.Fatal(err)
	}
	var en *Catalog
	for _, c := range [][2]string{
		{ru.Count("words.more", 1005), "1\u00a0005 more"},
		{ru.Duration(1500 * time.Millisecond), "1,5 s"},
		{ru.Say("no.such"), "no.such"},
		{en.Number(-123456), "-123,456"},
		{en.Duration(200 * time.Microsecond), "0.2 ms"},
		{en.Names([]string{"127.0.0.1:7000", "10.0.0.1:7000", "term2", "app1"}), ":7000, 10.0.0.1:7000, Terminal 2 and app 1"},
		{en.List(strings.Fields("a b c d e f")), "a, b, c and 3 more"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{"a = 1\nb": "line 2: want key = text", "a = 1\n\na = 2": "line 3: a is given twice"} {
		if _, err := Parse("en", text); err == nil || err.Error() != want {
			t.Errorf("%q: %v, want %s", text, err, want)
		}
	}
}

func TestEveryKeyInTheSourceHasAMessage(t *testing.T) {
	literal := regexp.MustCompile(`(?:Say|Count|Rich)\("([a-z.-]*[a-z])"[,)]`)
	names, _ := filepath.Glob("../*/*.go")
	for _, name := range names {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, use := range literal.FindAllStringSubmatch(string(source), -1) {
			if !strings.HasSuffix(name, "_test.go") && !English().Has(use[1]) {
				t.Errorf("%s: there is no message %s", name, use[1])
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("a = {n} `x` {{a}\n# c\nb.one = }{")
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := Parse("ru", text); err == nil {
			for _, key := range c.Keys() {
				if got := c.Say(key, "n", "1"); strings.Contains(got, "`") {
					t.Errorf("%s = %q", key, got)
				}
			}
		}
	})
}
