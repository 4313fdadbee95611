package checker

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/lessons/lesson"
)

const sound = `# Title
~~~setup
$ lab up
~~~
## Step {#step}
~~~run
$ redis-cli -p 7000 GET foo
(error) MOVED 12182 127.0.0.1:7002
~~~
~~~goal
- Store foo
  key foo
~~~
~~~solution
$ redis-cli -p 7002 SET foo 1
~~~
~~~wrong
$ redis-cli -p 7001 SET foo 1
~~~
`

func play(text string) error {
	l, err := lesson.Parse(text)
	if err != nil {
		return err
	}
	return Play(l, 1, io.Discard)
}

func TestFaultsAreFound(t *testing.T) {
	if err := play(sound); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ old, new, want string }{
		{"12182", "12183", "line 7: expected"},
		{"$ lab up", "$ lab up; lab crash 9", "line 3: lab crash: "},
		{"key foo", "healthy", "line 5: this step is done as soon as it begins"},
		{"key foo", "reply get* reason=moved", "line 11: this goal is met before the solution"},
		{"-p 7002 SET", "-p 7000 SET", "line 11: this goal is not met after the solution: no-key, foo"},
		{"-p 7001 SET foo 1", "-p 7002 SET foo 1; sleep 1; redis-cli -p 7002 DEL foo", "line 18: this wrong answer meets every goal"},
		{"-p 7001 SET foo 1", "-p 7001 MONITOR", "line 18: a block's last command must end"},
	} {
		if err := play(strings.Replace(sound, c.old, c.new, 1)); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.new, err, c.want)
		}
	}
}

func TestTranslationsAreRead(t *testing.T) {
	template, _ := lesson.Template(sound)
	files := map[string]string{"en/a.md": sound, "ro/a.md": template, "ru/a.md": strings.Replace(template, "#step", "#other", 1)}
	shelf := Shelf{Languages: []string{"en", "ko", "ro", "ru"}, Read: func(path string) (string, error) {
		if text, ok := files[filepath.ToSlash(path)]; ok {
			return text, nil
		}
		return "", fs.ErrNotExist
	}}
	got := filepath.ToSlash(shelf.Check("en/a.md").Error())
	if !strings.Contains(got, "ko/a.md:\nfile does not exist") || !strings.Contains(got, "ru/a.md:\nline 1: {#step} is missing") || strings.Contains(got, "ro/") {
		t.Error(got)
	}
}

func TestTheManualsExamplePlays(t *testing.T) {
	manual, err := os.ReadFile("../../docs/writing-lessons.md")
	if err != nil {
		t.Fatal(err)
	}
	if err := play(string(regexp.MustCompile("(?s)````markdown\n(.*?)````").FindSubmatch(manual)[1])); err != nil {
		t.Error(err)
	}
}
