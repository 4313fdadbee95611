package scenario

import (
	"fmt"
	"slices"
	"strings"
)

// In expected output, anyText stands for any part of a line, and anyLines for any number of lines.
const (
	anyText  = "[..]"
	anyLines = "[...]"
)

// Differences describes each step at which the played script departs from what s expects.
func (s *Script) Differences(played *Script) []string {
	var found []string
	for i := range played.Steps {
		if !s.matches(played, i) {
			found = append(found, fmt.Sprintf("line %d: expected\n%sbut got\n%s", s.Steps[i].Line, s.excerpt(i), played.excerpt(i)))
		}
	}
	return found
}

// Update takes over the played prompts and output. A line that still matches keeps its wildcards.
func (s *Script) Update(played *Script) {
	for i := range played.Steps {
		if s.matches(played, i) {
			continue
		}
		output := slices.Clone(played.Steps[i].Output)
		for j, old := range s.Steps[i].Output {
			if j < len(output) && old.matches(output[j]) {
				output[j] = old
			}
		}
		s.Inputs[i].Prompt, s.Steps[i].Output = played.Inputs[i].Prompt, output
	}
}

func (s *Script) matches(played *Script, i int) bool {
	in := s.Inputs[i]
	// An input with an exact time may be typed ahead, while no prompt shows.
	samePrompt := in.Prompt == played.Inputs[i].Prompt || in.At != 0 || in.Interrupt
	return samePrompt && Matches(s.Steps[i].Output, played.Steps[i].Output)
}

func (s *Script) excerpt(i int) string {
	w := writer{terminal: s.Inputs[i].Terminal}
	w.input(s.Inputs[i])
	w.output(s.Steps[i].Output)
	return "    " + strings.ReplaceAll(strings.TrimSuffix(w.String(), "\n"), "\n", "\n    ") + "\n"
}

// Matches reports whether got is the output that want describes. White space at the end of a line and
// blank lines at the end of the output do not count, because editors add and remove them. A no-break
// space is a space.
func Matches(want, got []Output) bool {
	want, got = withoutBlankEnd(want), withoutBlankEnd(got)
	return glob(len(want), len(got),
		func(w int) bool { return strings.TrimSpace(want[w].Text) == anyLines },
		func(w, g int) bool { return want[w].matches(got[g]) })
}

func (want Output) matches(got Output) bool {
	pattern := strings.ReplaceAll(visible(want.Text), anyText, "\n")
	text := visible(got.Text)
	return want.Terminal == got.Terminal && glob(len(pattern), len(text),
		func(w int) bool { return pattern[w] == '\n' },
		func(w, g int) bool { return pattern[w] == text[g] })
}

func visible(line string) string {
	return strings.TrimRight(strings.ReplaceAll(line, noBreakSpace, " "), " \t")
}

func withoutBlankEnd(lines []Output) []Output {
	for len(lines) > 0 && strings.TrimSpace(lines[len(lines)-1].Text) == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// glob matches a pattern against a sequence. On a mismatch only the latest wildcard takes one item
// more, which is enough and keeps the work quadratic at worst.
func glob(patternLen, textLen int, wild func(w int) bool, same func(w, g int) bool) bool {
	w, g, lastWild, taken := 0, 0, -1, 0
	for g < textLen {
		switch {
		case w < patternLen && wild(w):
			lastWild, taken = w, g
			w++
		case w < patternLen && same(w, g):
			w, g = w+1, g+1
		case lastWild >= 0:
			taken++
			w, g = lastWild+1, taken
		default:
			return false
		}
	}
	for w < patternLen && wild(w) {
		w++
	}
	return w == patternLen
}
