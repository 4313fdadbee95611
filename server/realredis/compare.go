package realredis

import (
	"regexp"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/scenario"
)

var (
	// unordered matches the commands whose lines come in the order of a hash table, which Redis seeds anew
	// at each start.
	unordered = regexp.MustCompile(`(?i)\b(cluster (nodes|replicas|shards|getkeysinslot)|commandstats|keys|scan|smembers|sunion|sinter|sdiff)\b|--cluster |nodes\.conf|^(yes|all|done)$`)
	number    = regexp.MustCompile(`^( *\d+\) +)+`)
	// elapsed is what redis-cli adds to a reply that took over half a second.
	elapsed = regexp.MustCompile(`^\(\d+\.\d\ds\)$`)
)

// Differences is Script.Differences less what real servers do differently each time: the order in which
// they list nodes and keys, how long a reply takes, and how the output of several terminals interleaves.
func Differences(script, played *scenario.Script) []string {
	if script.Differences(played) == nil {
		return nil
	}
	want, got := byTerminal(script), byTerminal(played)
	for i := range got.Steps {
		expected, output := &want.Steps[i].Output, &got.Steps[i].Output
		if unordered.MatchString(got.Inputs[i].Line) && sameInAnyOrder(unnumbered(*expected), unnumbered(*output)) {
			*expected, *output = nil, nil
		}
	}
	return want.Differences(got)
}

// byTerminal returns a script in which each line of output stands under its own terminal's latest input.
func byTerminal(s *scenario.Script) *scenario.Script {
	moved, latest := *s, map[string]int{}
	moved.Steps = slices.Clone(s.Steps)
	for i, step := range s.Steps {
		latest[s.Inputs[i].Terminal], moved.Steps[i].Output = i, nil
		for _, line := range step.Output {
			if under := &moved.Steps[latest[line.Terminal]]; !elapsed.MatchString(line.Text) {
				under.Output = append(under.Output, line)
			}
		}
	}
	return &moved
}

func unnumbered(lines []scenario.Output) (plain []scenario.Output) {
	for _, line := range lines {
		if line.Text = number.ReplaceAllString(line.Text, ""); line.Text != "" {
			plain = append(plain, line)
		}
	}
	return plain
}

func sameInAnyOrder(expected, lines []scenario.Output) bool {
	// A wildcard must not take a line that only one expectation can match.
	slices.SortStableFunc(expected, func(a, b scenario.Output) int { return strings.Count(a.Text, "[..]") - strings.Count(b.Text, "[..]") })
	open := false
	for _, want := range expected {
		if want.Text == "[...]" {
			open = true
			continue
		}
		i := slices.IndexFunc(lines, func(line scenario.Output) bool {
			return scenario.Matches([]scenario.Output{want}, []scenario.Output{line})
		})
		if i >= 0 {
			lines = slices.Delete(lines, i, i+1)
		} else if want.Text != "[..]" { // which may stand for an empty line, and those have been dropped
			return false
		}
	}
	return open || len(lines) == 0
}
