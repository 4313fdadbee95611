// Package lesson reads lessons: Markdown with fenced blocks of commands, predictions and goals. It
// holds no engine, so the page and the checker share it. docs/writing-lessons.md describes the format.
package lesson

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/order"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/lessons/goal"
)

// Format is the latest version of the format. A file that names none is version 1.
const Format = 1

// Limits on a lesson, which may be a stranger's input.
const (
	MaxSize = 256 << 10
	// MaxProse is in bytes between two blocks, and MaxNesting in quotes and lists within each other.
	MaxProse   = 8 << 10
	MaxNesting = 16
	MaxSteps   = 100
	// MaxConditions is for all the goals of one step.
	MaxConditions = 50
)

// Lesson is one file.
type Lesson struct {
	// ID is the file's name without its number and extension. It is empty outside a Course.
	ID    string
	Title string
	// Summary is the prose before the first step.
	Summary Prose
	Steps   []Step
}

// Step is what the learner sees at one time. It is done when all its goals hold at once.
type Step struct {
	// ID is stable, and the same in every language.
	ID, Title string
	Line      int
	// Setup is played in SetupTerminal before the step begins.
	Setup []*scenario.Script
	Body  []Block
	Goals []Goal
	// Hints go from a nudge to nearly the answer.
	Hints []Prose
	// Solution meets the goals after the Body's commands have run. Each of Wrong looks as if it might.
	Solution *scenario.Script
	Wrong    []*scenario.Script
	// Debrief is for when the step is done.
	Debrief Prose

	// causes are a drill's alternatives, of which Draw picks one.
	causes []Step
}

// Block is a part of a step's body. Exactly one of its fields, Line aside, is set.
type Block struct {
	Line  int
	Prose Prose
	// Run is commands to click. The output that it quotes is what the learner is about to predict or see.
	Run        *scenario.Script
	Prediction *Prediction
	// Placement asks for the interactive comparison of package placement.
	Placement bool
}

// Prediction is a question to answer before the commands below it are run.
type Prediction struct {
	Question Prose
	Options  []Prose
	// Right is an index of Options.
	Right int
}

// Goal is one line of a step's checklist.
type Goal struct {
	Label Prose
	Line  int

	conditions []goal.Condition
}

// Missing says what keeps the goal from being met, or returns nil.
func (g Goal) Missing(s *goal.State) *goal.Missing { return goal.All(g.conditions...)(s) }

// Index returns the position of the step with this ID, or -1.
func (l *Lesson) Index(stepID string) int {
	return slices.IndexFunc(l.Steps, func(s Step) bool { return s.ID == stepID })
}

// Mistake is something wrong at a line of a lesson's file, counted from 1.
type Mistake struct {
	Line int
	Text string
}

// Mistakes is the error of a lesson that cannot be used. It has all that were found, in order.
type Mistakes []Mistake

func (list Mistakes) Error() string {
	lines := make([]string, len(list))
	for i, m := range list {
		lines[i] = fmt.Sprintf("line %d: %s", m.Line, m.Text)
	}
	return strings.Join(lines, "\n")
}

func (list *Mistakes) add(line int, format string, args ...any) {
	*list = append(*list, Mistake{line, fmt.Sprintf(format, args...)})
}

func (list Mistakes) orNil() error {
	if len(list) == 0 {
		return nil
	}
	order.Stable(list, func(a, b Mistake) int { return a.Line - b.Line })
	return list
}
