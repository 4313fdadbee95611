package swarm

import (
	"slices"
	"strings"
)

// playground is where `make` serves the page.
const playground = "http://127.0.0.1:8080/"

// Shrink drops every input of a failed trial's story without which the same rule is still broken.
// The others keep their times.
func Shrink(failed Outcome) Outcome {
	for again := true; again; {
		again = false
		for i := len(failed.Story.Inputs) - 1; i > 0; i = min(i, len(failed.Story.Inputs)) - 1 { // the first forms the cluster
			story := failed.Story
			story.Inputs = slices.Delete(slices.Clone(story.Inputs), i, i+1)
			if o := Replay(story); o.Violation != nil && o.Violation.Rule == failed.Violation.Rule {
				failed, again = o, true
			}
		}
	}
	return failed
}

// Report gives a failed trial as a scenario, which stops at the violation, and as a link that plays it.
func (o Outcome) Report() string {
	run := o.Run
	run.Title, run.Digest = string(o.Violation.Rule), 0 // it stopped within a microsecond
	link, err := run.Link(playground)
	if err != nil {
		link = err.Error()
	}
	return "## " + strings.ReplaceAll(o.Violation.Error(), "\n", "\n## ") + "\n" + run.Text() + "## " + link + "\n"
}
