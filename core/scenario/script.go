package scenario

import (
	"cmp"
	"strings"
)

// Script is a scenario as its author wrote it: a run, with the comments and output around each input.
type Script struct {
	Run
	// Steps has one entry for each input.
	Steps []Step
	// Tail is the comments after the last step.
	Tail []string
	// Plain says that it is a shell script, which states no output.
	Plain bool
	// Linked says that it came from a link, and so perhaps from a stranger.
	Linked bool
}

// Step is what surrounds one input.
type Step struct {
	// Line is where the input stands in the file, counted from 1.
	Line int
	// Before is the comments and @ settings above the input, as written.
	Before []string
	// Output is what any terminal printed from this input until the next.
	Output []Output
}

// Output is one line that a terminal printed.
type Output struct{ Terminal, Text string }

// OfLines returns the plain script that types these lines.
func OfLines(lines []string) *Script {
	s := &Script{Run: Run{Seed: DefaultSeed}, Plain: true}
	for i, line := range lines {
		s.Inputs = append(s.Inputs, Input{Terminal: DefaultTerminal, Line: line, Interrupt: line == interrupt})
		s.Steps = append(s.Steps, Step{Line: i + 1})
	}
	return s
}

// Text writes the script as a transcript.
func (s *Script) Text() string {
	var w writer
	for i, in := range s.Inputs {
		for _, line := range s.Steps[i].Before {
			w.line(line)
		}
		w.switchTo(in.Terminal)
		w.input(in)
		w.output(s.Steps[i].Output)
	}
	for _, line := range s.Tail {
		w.line(line)
	}
	return w.String()
}

// writer writes the lines of a transcript, and keeps track of the terminal that they belong to.
type writer struct {
	strings.Builder
	terminal string
}

func (w *writer) line(s string) {
	w.WriteString(s)
	w.WriteByte('\n')
}

func (w *writer) setting(name string, set bool, value string) {
	if set {
		w.line("@ " + name + " " + strings.Join(strings.Fields(value), " "))
	}
}

func (w *writer) switchTo(terminal string) {
	if terminal != cmp.Or(w.terminal, DefaultTerminal) {
		w.line("@ " + terminal)
	}
	w.terminal = terminal
}

func (w *writer) input(in Input) {
	if in.Interrupt {
		w.line(interrupt)
		return
	}
	shown, rest, ok := CutPrompt(in.Prompt)
	if !ok || rest != "" {
		shown = shellPrompt
	}
	w.line(shown + in.Line)
}

func (w *writer) output(lines []Output) {
	for _, out := range lines {
		w.switchTo(out.Terminal)
		if needsEscape(out.Text) {
			w.WriteByte('\\')
		}
		w.line(out.Text)
	}
}
