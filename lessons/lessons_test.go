package lessons_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/lessons"
	"github.com/slotlab/slotlab/lessons/checker"
	"github.com/slotlab/slotlab/lessons/lesson"
)

func TestEveryLessonPlays(t *testing.T) {
	shelf, paths := checker.BuiltIn()
	for _, path := range paths {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			if err := shelf.Check(path); err != nil {
				t.Error(err)
			}
		})
	}
}

func course(t *testing.T) *lesson.Course {
	english, err := lesson.ReadFolder(string(lessons.Served(lessons.English)))
	if err != nil {
		t.Fatal(err)
	}
	c, err := lesson.NewCourse(english, nil)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestEveryLessonEndsInAChallenge(t *testing.T) {
	all := course(t).Lessons
	if len(all) != 25 || slices.IndexFunc(all, (*lesson.Lesson).Drill) != 21 {
		t.Fatalf("want 21 lessons and then 4 drills, have %d files", len(all))
	}
	for _, l := range all {
		for seed := range uint64(max(1, l.Causes())) {
			last := l.Draw(seed).Steps[len(l.Steps)-1]
			if len(last.Goals) == 0 || len(last.Hints) < 2 || last.Solution == nil || len(last.Wrong) == 0 || last.Debrief == "" {
				t.Errorf("%s, seed %d: the last step needs goals, two hints, a solution, a wrong answer and a debrief", l.ID, seed)
			}
		}
	}
}

var (
	termUse = regexp.MustCompile(`\]\(term:([^)]*)\)`)
	// figure is a slot or a port. Other large numbers are written with a comma.
	figure = regexp.MustCompile(`\b\d{4,5}\b`)
)

func TestTermsAreInTheGlossary(t *testing.T) {
	c, used := course(t), map[string]bool{}
	for _, language := range lessons.Languages() {
		for name, text := range lessons.Folder(language) {
			for _, use := range termUse.FindAllStringSubmatch(text, -1) {
				if _, meaning := c.Term(use[1]); meaning == "" {
					t.Errorf("%s/%s: the glossary has no %q", language, name, use[1])
				}
				used[use[1]] = true
			}
		}
	}
	for _, term := range c.Glossary.Steps {
		if !used[term.ID] {
			t.Errorf("no lesson uses the term %q", term.ID)
		}
	}
}

// A figure in the prose must be one that the engine was given or printed in that lesson.
func TestFiguresComeFromTheEngine(t *testing.T) {
	for name, text := range lessons.Folder(lessons.English) {
		prose, _ := lesson.Template(text)
		played := figure.FindAllString(text, -1)
		for _, number := range figure.FindAllString(prose, -1) {
			i := slices.Index(played, number)
			played = slices.Delete(played, i, i+1)
		}
		for _, number := range figure.FindAllString(prose, -1) {
			if ofLabUp := number >= "7000" && number <= "7005"; !ofLabUp && !slices.Contains(played, number) {
				t.Errorf("%s: no command or checked reply has %s", name, number)
			}
		}
	}
	if slot.CRC16("foo") != 44950 {
		t.Error("the second lesson has the wrong CRC16")
	}
}

// A translation may write a round number its own way, but slots and ports stay as they are.
func TestTranslationsKeepTheFigures(t *testing.T) {
	english := lessons.Folder(lessons.English)
	for _, language := range lessons.Languages() {
		folder := lessons.Folder(language)
		if !slices.Equal(slices.Sorted(maps.Keys(folder)), slices.Sorted(maps.Keys(english))) {
			t.Errorf("%s does not have the same files as English", language)
		}
		for name, text := range folder {
			for _, number := range figure.FindAllString(text, -1) {
				if !strings.Contains(english[name]+strings.ReplaceAll(english[name], ",", ""), number) {
					t.Errorf("%s/%s: the original has no %s", language, name, number)
				}
			}
		}
	}
}
