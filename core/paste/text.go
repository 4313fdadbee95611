package paste

import (
	"fmt"
	"slices"

	"github.com/slotlab/slotlab/core/lazy"
	"github.com/slotlab/slotlab/core/textfile"
)

// MaxBytes and MaxLines bound a paste.
const (
	MaxBytes = 1 << 20
	MaxLines = 10_000
)

// line is a line of the paste, with its number there.
type line struct {
	number int
	text   string
}

// colourCode is left in the text by a terminal's log.
var colourCode = lazy.Regexp("\x1b\\[[\\d;?]*[A-Za-z]")

// splitLines returns the lines of text, or the note that refuses it.
func splitLines(text string) ([]line, *Note) {
	if len(text) > MaxBytes {
		return nil, &Note{Kind: TooBig, Now: fmt.Sprintf("%d MB", MaxBytes>>20)}
	}
	if !textfile.Valid(text) {
		return nil, &Note{Kind: NotText}
	}
	texts := textfile.Lines(colourCode().ReplaceAllString(text, ""))
	if len(texts) > MaxLines {
		return nil, &Note{Kind: TooBig, Now: fmt.Sprintf("%d lines", MaxLines)}
	}
	lines := make([]line, len(texts))
	for i, text := range texts {
		lines[i] = line{i + 1, text}
	}
	return lines, nil
}

var fence = lazy.Regexp("^([ \t>]*)(?:```+|~~~+)[^`]*$")

// codeBlocks returns what is inside Markdown's fences, less the indentation or > marks of the fence.
// Text that has none is one block.
func codeBlocks(lines []line) [][]line {
	var blocks [][]line
	var block []line
	inside, margin := false, ""
	for _, l := range lines {
		mark := fence().FindStringSubmatch(l.text)
		if mark == nil {
			block = append(block, line{l.number, withoutMargin(l.text, margin)})
			continue
		}
		// Prose between fences is dropped, unless it has prompts: a copy may begin inside a block.
		if inside || slices.ContainsFunc(block, func(l line) bool { return cutPrompt(l.text).definite() }) {
			blocks = append(blocks, block)
		}
		if block, inside, margin = nil, !inside, mark[1]; !inside {
			margin = ""
		}
	}
	if inside || blocks == nil {
		blocks = append(blocks, block)
	}
	return blocks
}

// withoutMargin removes as much of margin as the line starts with.
func withoutMargin(text, margin string) string {
	n := 0
	for n < len(text) && n < len(margin) && text[n] == margin[n] {
		n++
	}
	return text[n:]
}
