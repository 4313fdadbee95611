package lesson

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	g "maragu.dev/gomponents"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/scenario"
)

// sample is format 1, which every later release must read. Its fences are written with tildes.
const sample = `---
format: 1
author: anyone
---
# Title

Summary.

~~~setup
$ lab up
~~~

## First {#first}

Before.

~~~predict
Which?
- [ ] This
- [x] That
~~~

~~~run
$ redis-cli -p 7000 PING
## not a heading
PONG
~~~

~~~text
## nor this
~~~

## Second {#second}

~~~goal
- Healthy
  healthy
~~~

~~~hint
Look.
~~~

Done.

### Crash {#crash}

~~~setup
$ lab crash 7002
~~~

~~~solution
$ lab start 7002
~~~

It crashed.

### Pause {#pause}

~~~setup
$ lab pause 7002
~~~

~~~solution
$ lab resume 7002
~~~
`

func mustParse(t *testing.T, text string) *Lesson {
	t.Helper()
	l, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestShapes(t *testing.T) {
	l := mustParse(t, sample).Draw(0)
	if got := l.Steps[0].shape() + "; " + l.Steps[1].shape(); got != "prose predict(-x) run prose; goal hint prose" {
		t.Error(got)
	}
	if l.Title != "Title" || l.Summary != "Summary." || l.Steps[1].Debrief != "#### Crash\n\nIt crashed.\n\nDone." {
		t.Errorf("%+v", l)
	}
}

func TestOpeningHidesTheCauseThatTheSeedDraws(t *testing.T) {
	for seed, cause := range []string{"crash", "pause", "crash"} {
		var got []string
		for _, in := range mustParse(t, sample).Draw(uint64(seed)).Opening(1, uint64(seed)).Inputs {
			got = append(got, in.Terminal+":"+in.Line)
		}
		want := "setup:lab up|setup:|term1:redis-cli -p 7000 PING|term1:|setup:lab " + cause + " 7002|setup:|setup:"
		if strings.Join(got, "|") != want {
			t.Errorf("seed %d: %q", seed, got)
		}
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	want, _ := Template(sample)
	for name, text := range map[string]string{
		"BOM": "\uFEFF" + sample, "CRLF": strings.ReplaceAll(sample, "\n", "\r\n"), "CR": strings.ReplaceAll(sample, "\n", "\r"),
		"trailing spaces": strings.ReplaceAll(sample, "\n", "  \n"), "no last newline": strings.TrimSpace(sample),
		"no-break spaces":   strings.NewReplacer("## F", "##\u00a0F", "$ ", "$\u00a0", "- ", "-\u00a0").Replace(sample),
		"blank lines first": "\n\n" + sample, "no front matter": sample[strings.Index(sample, "# Title"):],
	} {
		if got, err := Template(text); got != want {
			t.Errorf("%s: %v\n%s", name, err, got)
		}
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"format: 1", "format: 2", "line 2: this slotlab reads lessons up to format 1"},
		{"# Title", "Title", "line 1: a lesson starts with its title"},
		{"Summary.", "Summ\xe9ry.", "line 7: this is not UTF-8"},
		{"Summary.", "~~~hint\n~~~", "line 7: this belongs in a step"},
		{"$ lab up", "lab up", "line 9: start each command with its prompt"},
		{"$ lab up", "@ 1.5\n$ lab up", "line 11: a lesson has no exact times"},
		{"$ lab up", "$ lab up\n@ ?", "line 11: after @ comes"},
		{" {#first}", "", "line 13: end the heading with an ID"},
		{"{#second}", "{#first}", "line 33: the ID first is used twice"},
		{"Before.", strings.Repeat("> ", MaxNesting+1), "line 15: quotes and lists may nest"},
		{"Before.", strings.Repeat("word\n", MaxProse), "line 15: prose may run for 8 kB"},
		{"Before.", strings.Repeat("x", MaxSize), "line 1: a lesson may be 256 kB"},
		{"[x]", "[ ]", "line 17: a prediction is"},
		{"~~~run", "~~~rnu", `line 23: "rnu" is no kind of block`},
		{"  healthy", "  happy", "line 37: a condition starts with one of"},
		{"  healthy", "  masters > 3", "line 37: write this condition as `masters =|>=|<= NUMBER`"},
		{"  healthy\n", "", "line 36: put a condition"},
		{"~~~solution", "~~~wrong", "line 33: a step with goals needs a solution"},
		{"resume 7002\n~~~", "resume 7002", "line 64: this block is never closed"},
	} {
		if _, err := Parse(strings.Replace(sample, c.old, c.new, 1)); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%.30q: got %v, want %s", c.new, err, c.want)
		}
	}
}

func TestTranslation(t *testing.T) {
	l := mustParse(t, sample)
	template, _ := Template(sample)
	translated, err := l.Translate(strings.NewReplacer("Before.", "Înainte.", "Healthy", "Sănătos", "It crashed.", "A căzut.").Replace(template))
	if err != nil {
		t.Fatal(err)
	}
	got := translated.Draw(0)
	if got.Steps[0].Body[0].Prose != "Înainte." || got.Steps[1].Goals[0].Label != "Sănătos" || !strings.Contains(string(got.Steps[1].Debrief), "A căzut.") {
		t.Errorf("the prose is not the translation's: %+v", got)
	}
	if !reflect.DeepEqual(got.Opening(1, 0), l.Draw(0).Opening(1, 0)) || len(got.Steps[1].Goals[0].conditions) != 1 {
		t.Error("the commands and goals are not the original's")
	}
	for _, c := range []struct{ old, new, want string }{
		{"{#first}", "{#other}", "{#first} is missing"},
		{"{#pause}", "{#other}", "{#pause} is missing"},
		{"- [ ] This\n- [x] That", "- [x] That\n- [ ] This", "but the original has [prose predict(-x) run prose]"},
		{"```hint\nLook.\n```", "", "but the original has [goal hint prose]"},
		{"```run\n", "```run\n$ ls\n", "holds no commands"},
		{"- Healthy\n", "- Healthy\nhealthy\n", "holds no conditions"},
	} {
		if _, err := l.Translate(strings.Replace(template, c.old, c.new, 1)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %s", c.new, err, c.want)
		}
	}
}

func render(n g.Node) string {
	var html strings.Builder
	_ = n.Render(&html)
	return html.String()
}

func TestProse(t *testing.T) {
	term := func(id string, label g.Node) g.Node { return g.El("dfn", g.Attr("id", id), label) }
	for text, want := range map[Prose]string{
		"a *b* **c** `<d>` \\* &lt;":      "<p>a <em>b</em> <strong>c</strong> <code>&lt;d&gt;</code> * &lt;</p>",
		"[slots](term:slot)":              `<p><dfn id="slot">slots</dfn></p>`,
		"[a](https://example.com/\"x)":    `<p><a href="https://example.com/&#34;x" target="_blank" rel="noopener noreferrer">a</a></p>`,
		"| a |\n|---|\n| b |":             "<table><tr><th>a</th></tr><tr><td>b</td></tr></table>",
		"2. a\n3. b":                      `<ol start="2"><li>a</li><li>b</li></ol>`,
		"```\n<b>\n```":                   "<pre><code>&lt;b&gt;\n</code></pre>",
		"<script>alert(1)</script>":       "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>",
		"[a](javascript:alert(1))":        "<p>a</p>",
		"[a](data:text/html,x) [b](//x)":  "<p>a b</p>",
		"![a](https://example.com/a.png)": "<p>a</p>",
	} {
		if got := render(text.HTML(term)); got != want {
			t.Errorf("%q gives %s", text, got)
		}
	}
	if got := render(Prose("`a` b").Inline(nil)); got != "<code>a</code> b" {
		t.Error(got)
	}
}

func TestSkeleton(t *testing.T) {
	at := func(seconds time.Duration) clock.Time { return clock.Start.Add(seconds * time.Second) }
	run := scenario.Run{Title: "A crash"}
	for _, in := range []scenario.Input{{At: at(1), Line: "lab up"}, {At: at(9), Line: "lab crash 7002"},
		{At: at(21), Line: "echo '```'", Caption: "Afterwards"}} {
		in.Terminal = scenario.DefaultTerminal
		run.Inputs = append(run.Inputs, in)
	}
	l := mustParse(t, Skeleton(run))
	if len(l.Steps) != 2 || l.Title != "A crash" || l.Steps[1].Title != "Afterwards" || len(l.Steps[0].Setup) != 1 {
		t.Fatalf("%+v", l)
	}
	if got := l.Steps[0].Runs()[0].Text(); got != "$ lab crash 7002\n$ sleep 12\n" {
		t.Error(got)
	}
	mustParse(t, Skeleton(scenario.Run{}))
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add("# a\n## b {#b}\n[x](term:y) ![z](w) <i>\n\n| a |\n|-|\n```goal\n- c\nreply * then no event d or keys 1 <= 2\n```\n```run\n$ e\n```")
	f.Fuzz(func(t *testing.T, text string) {
		if html := render(Prose(text[:min(len(text), MaxProse)]).HTML(nil)); strings.Contains(html, "<script") || strings.Contains(html, "<img") {
			t.Fatal(html)
		}
		l, err := Parse(text)
		if err != nil {
			if mistakes, _ := errors.AsType[Mistakes](err); len(mistakes) == 0 || mistakes[0].Line < 1 {
				t.Fatalf("%v names no line", err)
			}
			return
		}
		l.Draw(1).Opening(len(l.Steps)-1, 1)
		template, _ := Template(text)
		_, _ = l.Translate(template)
	})
}
