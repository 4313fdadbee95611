// Package scenario is a run in the forms that people keep and send: a list of inputs, a transcript
// and a link. It holds no engine: package lab plays what it describes.
package scenario

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/slotlab/slotlab/core/clock"
)

const (
	// DefaultTerminal takes input until a scenario names another.
	DefaultTerminal = "term1"
	// DefaultSeed is the seed of a run that states none.
	DefaultSeed = 1
)

// How inputs are paced when they have no exact time.
const (
	// ThinkTime follows every input, so that what it set off has arrived before the next one.
	ThinkTime = 2 * time.Millisecond
	// A terminal that is still busy gets SwitchAfter before another is used, or InterruptAfter before Ctrl-C.
	SwitchAfter    = 100 * time.Millisecond
	InterruptAfter = time.Second
)

// Run is all that it takes to play something again, byte for byte, and how to present it.
type Run struct {
	Seed   uint64
	Inputs []Input

	Title string
	// Playhead is the moment to show, and Digest the world's digest at that moment. View is the
	// page's own note of what was on screen. Each may be unset.
	Playhead clock.Time
	Digest   uint64
	View     string
}

// Input is a line entered, or Ctrl-C pressed, in a terminal.
type Input struct {
	// At is the exact time. If it is zero, the input waits until its terminal reads.
	At        clock.Time
	Terminal  string
	Line      string
	Interrupt bool

	// Prompt is the one that was showing. It is for the reader, and changes nothing.
	Prompt string
	// Caption is the author's words for this step.
	Caption string
}

// Extends reports whether r does all that an earlier run did, and perhaps more.
func (r Run) Extends(earlier Run) bool {
	n := len(earlier.Inputs)
	return r.Seed == earlier.Seed && n <= len(r.Inputs) && slices.EqualFunc(r.Inputs[:n], earlier.Inputs, func(a, b Input) bool {
		return a.At == b.At && a.Terminal == b.Terminal && a.Line == b.Line && a.Interrupt == b.Interrupt
	})
}

// SameActions reports whether two runs differ in their presentation at most.
func (r Run) SameActions(other Run) bool {
	return len(r.Inputs) == len(other.Inputs) && r.Extends(other)
}

// Timed reports whether every input has its exact time.
func (r Run) Timed() bool {
	return !slices.ContainsFunc(r.Inputs, func(in Input) bool { return in.At == 0 })
}

// Text writes the run as a scenario without output, which Parse reads back.
func (r Run) Text() string {
	var w writer
	w.setting("seed", r.Seed != DefaultSeed, fmt.Sprint(r.Seed))
	w.setting("title", r.Title != "", r.Title)
	w.setting("playhead", r.Playhead != 0, seconds(r.Playhead))
	w.setting("digest", r.Digest != 0, fmt.Sprintf("%016x", r.Digest))
	w.setting("view", r.View != "", r.View)
	for _, in := range r.Inputs {
		w.switchTo(in.Terminal)
		w.setting("caption", in.Caption != "", in.Caption)
		if in.At != 0 {
			w.line("@ " + seconds(in.At))
		}
		w.input(in)
	}
	return w.String()
}

// seconds writes a time as the seconds since the world began.
func seconds(t clock.Time) string {
	since := t - clock.Start
	return strings.TrimSuffix(strings.TrimRight(fmt.Sprintf("%d.%06d", since/1e6, since%1e6), "0"), ".")
}
