package scenario

import (
	"strings"

	"github.com/slotlab/slotlab/core/lazy"
)

const (
	shellPrompt = "$ "
	morePrompt  = "> "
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

// misplacesPrompt reports whether a line that is not input would be, but for an indentation or a tab.
func misplacesPrompt(line string) bool {
	shown, typed, ok := CutPrompt(strings.Join(strings.Fields(line), " "))
	return ok && shown != morePrompt && typed != ""
}

const noBreakSpace = "\u00a0"

var quotedOrNoBreak = lazy.Regexp(`"(?:\\.|[^"\\])*"|'[^']*'|` + noBreakSpace)

// tidy undoes what a writer cannot see: blanks at the end of a line, which would hide the end of a
// here-document or a backslash, and a web page's no-break spaces outside quotes.
func tidy(line string) string {
	if strings.Contains(line, noBreakSpace) {
		line = quotedOrNoBreak().ReplaceAllStringFunc(line, func(found string) string {
			if found == noBreakSpace {
				return " "
			}
			return found
		})
	}
	return strings.TrimRight(line, " \t")
}

// needsEscape reports whether a line of output would be read back as something else. Such a line is
// written with a backslash in front.
func needsEscape(line string) bool {
	line = tidy(strings.TrimLeft(line, `\`))
	_, _, isInput := CutPrompt(line)
	return isInput || misplacesPrompt(line) || strings.TrimSpace(line) == interrupt || strings.HasPrefix(line, "##") || strings.HasPrefix(line+" ", "@ ")
}
