package scenario

import (
	"strings"

	"github.com/slotlab/slotlab/core/lazy"
)

const (
	shellPrompt = "$ "
	interrupt   = "^C"
)

// prompt matches what the shell and redis-cli print before they read, the cluster manager's questions
// included. An editor may have trimmed the space after a prompt that nothing follows.
var prompt = lazy.Regexp(`^(?:\$|>|not connected>` +
	`|[\w.:\[\]-]*:\d+(?:\[\d+\])?(?:\(TX\))?(?:\(subscribed mode\))?>` +
	`|[A-Z].*? \(type 'yes' to accept\):` +
	`|How many slots do you want to move \(from 1 to 16384\)\?` +
	`|What is the receiving node ID\?` +
	`|Source node #\d+:` +
	`|Do you want to proceed with the proposed reshard plan \(yes/no\)\?` +
	`)(?: |$)`)

// CutPrompt splits a line of a transcript that holds input into its prompt and what was typed.
func CutPrompt(line string) (shown, typed string, ok bool) {
	shown = prompt().FindString(line)
	if shown == "" {
		return "", "", false
	}
	return strings.TrimSuffix(shown, " ") + " ", line[len(shown):], true
}

// needsEscape reports whether a line of output would be read back as something else. Such a line is
// written with a backslash in front.
func needsEscape(line string) bool {
	line = strings.TrimLeft(line, `\`)
	_, _, isInput := CutPrompt(line)
	return isInput || strings.TrimSpace(line) == interrupt || strings.HasPrefix(line, "##") || strings.HasPrefix(line, "@ ")
}
