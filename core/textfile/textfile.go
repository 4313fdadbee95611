// Package textfile undoes what editors and systems add to text when they save it. Every reader of a
// file that people write starts here. UTF-16 is decoded earlier, where the file is opened.
package textfile

import (
	"errors"
	"strings"
	"unicode/utf8"
)

// ErrNotUTF8 is for text that is not Valid.
var ErrNotUTF8 = errors.New("this is not UTF-8 text: save the file as UTF-8")

// Valid reports whether text is UTF-8. It may hold no NUL, which gives away UTF-16 and binary data.
func Valid(text string) bool { return utf8.ValidString(text) && !strings.Contains(text, "\x00") }

// WithoutMark drops a byte-order mark.
func WithoutMark(text string) string { return strings.TrimPrefix(text, "\uFEFF") }

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Clean drops a byte-order mark, and ends lines with "\n" alone.
func Clean(text string) string { return lineEnds.Replace(WithoutMark(text)) }

// Lines returns the lines of the Clean text, without their ends.
func Lines(text string) []string {
	if text = Clean(text); text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}
