package player

import (
	"slices"
	"sort"
	"strings"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/shell/utils"
	"github.com/slotlab/slotlab/core/trace"
)

const (
	// Scrollback is how many lines a terminal keeps at least.
	Scrollback = 2000
	// MaxLineBytes is how much of one line is shown.
	MaxLineBytes = 10_000
)

// Screen is what one terminal has shown.
type Screen struct {
	Terminal string
	Lines    []Line
	// Dropped counts the lines that have scrolled away, before Lines.
	Dropped int
	// Take numbers the playing that it comes from. Within one, only the last line can change.
	Take int

	opened clock.Time
}

// Line is one line of a terminal.
type Line struct {
	At clock.Time
	// Typed says that Text was entered, at Prompt.
	Typed        bool
	Prompt, Text string
	// Event explains the line: the input itself, or what made it appear. Request is what that answered.
	Event, Request trace.ID
	// Open says that its line end has not been printed yet.
	Open bool
	// Clears says that it stands for the screen being cleared.
	Clears bool
}

func (s *Screen) print(e, cause *trace.Event) {
	switch e.Kind {
	case trace.Input:
		s.add(Line{At: e.At, Typed: true, Prompt: strings.Join(e.Names, ""), Text: clip(e.Text), Event: e.ID})
	case trace.Interrupt:
		s.add(Line{At: e.At, Text: "^C"})
	default:
		line := Line{At: e.At, Event: e.Cause}
		if cause != nil && cause.Kind == trace.Reply {
			line.Request = cause.Cause
		}
		for text := range strings.Lines(e.Text) {
			if _, after, clears := strings.Cut(text, utils.ClearScreen); clears {
				s.add(Line{At: e.At, Clears: true})
				if text = after; text == "" {
					continue
				}
			}
			line.Text, line.Open = strings.TrimRight(text, "\r\n"), !strings.HasSuffix(text, "\n")
			s.write(line)
		}
	}
}

// write continues an open line.
func (s *Screen) write(l Line) {
	if last := len(s.Lines) - 1; last >= 0 && s.Lines[last].Open {
		s.Lines[last].Text, s.Lines[last].Open = clip(s.Lines[last].Text+l.Text), l.Open
		return
	}
	l.Text = clip(l.Text)
	s.add(l)
}

func (s *Screen) add(l Line) {
	const batch = Scrollback / 4
	if len(s.Lines) == Scrollback+batch {
		s.Lines, s.Dropped = slices.Delete(s.Lines, 0, batch), s.Dropped+batch
	}
	s.Lines = append(s.Lines, l)
}

func clip(text string) string {
	if len(text) <= MaxLineBytes {
		return text
	}
	return strings.ToValidUTF8(text[:MaxLineBytes], "") + "…"
}

// until returns the screen as it was at an instant.
func (s Screen) until(at clock.Time) Screen {
	s.Lines = s.Lines[:sort.Search(len(s.Lines), func(i int) bool { return s.Lines[i].At > at })]
	return s
}
