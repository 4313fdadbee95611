package study

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/scenario"
)

// Work is how a learner finished a step.
type Work struct {
	Lesson, Step string
	Seed         uint64
	Help         Help
	// Inputs are timed as if the step had begun at clock.Start, so they outlive a change to its opening.
	Inputs []scenario.Input
	Took   time.Duration
}

// Help is what a learner asked for in a step.
type Help struct {
	Hints            int
	Solution, Looked bool
}

const helpFormat = "hints %d solution %t looked %t"

// Name tells the work from that on other steps.
func (w Work) Name() string { return w.Lesson + "/" + w.Step }

// Text writes the work as a scenario.
func (w Work) Text() string {
	return scenario.Run{Seed: w.Seed, Title: w.Name(), Inputs: w.Inputs, Playhead: clock.Start.Add(w.Took),
		View: fmt.Sprintf(helpFormat, w.Help.Hints, w.Help.Solution, w.Help.Looked)}.Text()
}

// ParseWork undoes Text.
func ParseWork(text string) (Work, error) {
	script, err := scenario.Parse(text)
	if err != nil {
		return Work{}, err
	}
	w := Work{Seed: script.Seed, Inputs: script.Inputs, Took: script.Playhead.Sub(clock.Start)}
	w.Lesson, w.Step, _ = strings.Cut(script.Title, "/")
	_, err = fmt.Sscanf(script.View, helpFormat, &w.Help.Hints, &w.Help.Solution, &w.Help.Looked)
	if outside := func(in scenario.Input) bool { return in.At == 0 || in.At > script.Playhead }; script.Playhead == 0 || slices.ContainsFunc(w.Inputs, outside) {
		err = errors.New("an input lies outside the step")
	}
	return w, err
}

// HandIn is a learner's work on one lesson, for someone else to check.
type HandIn struct {
	Learner, Lesson string
	// Source is the text of a lesson that is not in the course.
	Source string
	Works  []Work
}

// separator is in no lesson and no typed line.
const separator = "\x00"

// Pack returns the hand-in as it stands in a link.
func (h HandIn) Pack() (string, error) {
	parts := []string{h.Learner, h.Lesson, h.Source}
	for _, w := range h.Works {
		parts = append(parts, w.Text())
	}
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(part, separator, "")
	}
	return scenario.Pack(strings.Join(parts, separator))
}

// UnpackHandIn undoes Pack. Its errors are those of a scenario's link.
func UnpackHandIn(packed string) (HandIn, error) {
	text, err := scenario.Unpack(packed)
	if err != nil {
		return HandIn{}, err
	}
	parts := strings.Split(text, separator)
	if len(parts) < 3 {
		return HandIn{}, scenario.ErrLinkDamaged
	}
	h := HandIn{Learner: parts[0], Lesson: parts[1], Source: parts[2]}
	for _, part := range parts[3:] {
		w, err := ParseWork(part)
		if err != nil {
			return HandIn{}, scenario.ErrLinkDamaged
		}
		h.Works = append(h.Works, w)
	}
	return h, nil
}
