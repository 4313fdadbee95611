package lesson

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/slotlab/slotlab/core/scenario"
)

// Skeleton turns a run into a lesson that plays as it stands, for its author to add the words. The
// `lab` lines at its start become the setup, and each caption starts a step.
func Skeleton(run scenario.Run) string {
	inputs := untimed(run.Inputs)
	parts := []string{fmt.Sprintf("---\nformat: %d\n---", Format), "# " + oneLine(run.Title, "My lesson"),
		"Say in one sentence what the reader will learn."}
	if n := lengthOfSetup(inputs); n > 0 {
		parts, inputs = append(parts, commands("setup", inputs[:n])), inputs[n:]
	}
	for step := 1; step == 1 || len(inputs) > 0; step++ {
		n, title := lengthOfStep(inputs), fmt.Sprint("Step ", step)
		if n > 0 {
			title = oneLine(inputs[0].Caption, title)
		}
		parts = append(parts, fmt.Sprintf("## %s {#step-%d}", title, step), "Say what to look for. Paste a reply below its command to have it checked.")
		if n > 0 {
			parts, inputs = append(parts, commands("run", inputs[:n])), inputs[n:]
		}
	}
	return strings.Join(parts, "\n\n") + "\n"
}

func oneLine(text, otherwise string) string {
	return cmp.Or(strings.Join(strings.Fields(text), " "), otherwise)
}

// untimed keeps of the times only the pauses after `lab` lines, in which a fault took its course.
func untimed(timed []scenario.Input) (inputs []scenario.Input) {
	setup := lengthOfSetup(timed)
	for i, in := range timed {
		if i > setup && strings.HasPrefix(timed[i-1].Line, "lab ") && timed[i-1].At != 0 {
			inputs = append(inputs, pauseBefore(in, in.At.Sub(timed[i-1].At))...)
		}
		in.At = 0
		inputs = append(inputs, in)
	}
	return inputs
}

// pauseBefore sleeps in another terminal if the input's own is not at the shell prompt.
func pauseBefore(in scenario.Input, pause time.Duration) []scenario.Input {
	sleep := scenario.Input{Terminal: in.Terminal, Line: fmt.Sprint("sleep ", int(pause/time.Second))}
	switch {
	case pause < 2*time.Second:
		return nil
	case in.Prompt == "" || in.Prompt == "$ ":
		return []scenario.Input{sleep}
	}
	sleep.Terminal = "clock"
	return settled([]scenario.Input{sleep})
}

func lengthOfSetup(inputs []scenario.Input) (n int) {
	builds := func(line string) bool {
		return strings.HasPrefix(line, "lab up") || strings.HasPrefix(line, "lab fill")
	}
	for n < len(inputs) && builds(inputs[n].Line) && inputs[n].Caption == "" {
		n++
	}
	return n
}

func lengthOfStep(inputs []scenario.Input) int {
	n := min(1, len(inputs))
	for n < len(inputs) && inputs[n].Caption == "" {
		n++
	}
	return n
}

func commands(kind string, inputs []scenario.Input) string {
	run := scenario.Run{Seed: scenario.DefaultSeed, Inputs: slices.Clone(inputs)}
	run.Inputs[0].Caption = ""
	return fenced(kind, run.Text())
}
