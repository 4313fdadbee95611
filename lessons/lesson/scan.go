package lesson

import (
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/lazy"
	"github.com/slotlab/slotlab/core/textfile"
)

// piece is a heading, one of our fenced blocks, or the prose between them.
type piece struct {
	// kind is the heading's "#", "##" or "###", the word after the fence, or "" for prose.
	kind string
	// line is that of the heading or the opening fence.
	line int
	text string
}

var (
	headingLine = lazy.Regexp(`^(#{1,3})[ \t]+(.*)$`)
	fenceLine   = lazy.Regexp("^ {0,3}(`{3,}|~{3,})[ \t]*([^`]*)$")
	tooNested   = lazy.Regexp(`^(?:\s*(?:>|[-*+]\s|\d+[.)]\s)){` + strconv.Itoa(MaxNesting+1) + `}`)

	blockKinds = map[string]bool{"setup": true, "run": true, "predict": true, "goal": true, "hint": true,
		"solution": true, "wrong": true, "placement": true}
	// shownKinds are fences that are only shown. Any other word is more likely a slip than a language.
	shownKinds = lazy.Regexp(`^(|text|conf|ini|sh|bash|shell|console|redis|lua|go|java|js|javascript|python|json|yaml)$`)
)

// scanner cuts a file into pieces. The Markdown within them is left for when it is shown.
type scanner struct {
	lines []string
	// at is the index of the next line, and so the number of the last.
	at       int
	pieces   []piece
	mistakes Mistakes
}

func scan(text string) ([]piece, Mistakes) {
	if len(text) > MaxSize {
		return nil, Mistakes{{1, "a lesson may be " + strconv.Itoa(MaxSize>>10) + " kB at most"}}
	}
	s := scanner{lines: textfile.Lines(text)}
	for i, line := range s.lines {
		if !textfile.Valid(line) {
			return nil, Mistakes{{i + 1, textfile.ErrNotUTF8.Error()}}
		}
		if s.lines[i] = strings.TrimRight(line, " \t\u00a0"); tooNested().MatchString(line) {
			s.mistakes.add(i+1, "quotes and lists may nest %d deep at most", MaxNesting)
		}
	}
	if s.frontMatter(); len(s.mistakes) > 0 {
		return nil, s.mistakes
	}
	for s.at < len(s.lines) {
		s.next()
	}
	return s.pieces, s.mistakes
}

// frontMatter passes over all but the format, so that a site generator may keep its own keys there.
func (s *scanner) frontMatter() {
	for s.at < len(s.lines) && s.lines[s.at] == "" {
		s.at++
	}
	if s.at == len(s.lines) || s.lines[s.at] != "---" {
		return
	}
	s.at++
	first := s.at
	for i, line := range s.until(func(line string) bool { return line == "---" }, "the front matter") {
		if value, ok := strings.CutPrefix(line, "format:"); ok {
			if version, _ := strconv.Atoi(strings.TrimSpace(value)); version < 1 || version > Format {
				s.mistakes.add(first+i+1, "this slotlab reads lessons up to format %d, not %.20q", Format, strings.TrimSpace(value))
			}
		}
	}
}

// until returns the lines before the one that closes what the last line opened, and passes that too.
func (s *scanner) until(closes func(string) bool, what string) []string {
	for first := s.at; ; s.at++ {
		if s.at == len(s.lines) {
			s.mistakes.add(first, "%s is never closed", what)
			return s.lines[first:]
		}
		if closes(s.lines[s.at]) {
			s.at++
			return s.lines[first : s.at-1]
		}
	}
}

func (s *scanner) next() {
	line := s.lines[s.at]
	s.at++
	if heading := headingLine().FindStringSubmatch(plainSpaces(line)); heading != nil {
		s.pieces = append(s.pieces, piece{heading[1], s.at, heading[2]})
	} else if fence := fenceLine().FindStringSubmatch(plainSpaces(line)); fence != nil {
		s.fenced(fence[1], strings.ToLower(fence[2]))
	} else {
		s.prose(s.at, line)
	}
}

// plainSpaces undoes the no-break spaces that come with text copied from a web page.
func plainSpaces(text string) string { return strings.ReplaceAll(text, "\u00a0", " ") }

func (s *scanner) fenced(fence, kind string) {
	opened := s.at
	inside := s.until(func(line string) bool {
		line = strings.TrimSpace(line)
		return strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == ""
	}, "this block")
	switch {
	case blockKinds[kind]:
		s.pieces = append(s.pieces, piece{kind, opened, plainSpaces(strings.Join(inside, "\n"))})
	case shownKinds().MatchString(kind):
		s.prose(opened, strings.Join(s.lines[opened-1:s.at], "\n"))
	default:
		s.mistakes.add(opened, "%.20q is no kind of block: use setup, run, predict, goal, hint, solution or wrong, or text to only show it", kind)
	}
}

func (s *scanner) prose(line int, text string) {
	if last := len(s.pieces) - 1; last >= 0 && s.pieces[last].kind == "" {
		if len(s.pieces[last].text) <= MaxProse { // what is longer is refused anyway
			s.pieces[last].text += "\n" + text
		}
	} else if text != "" {
		s.pieces = append(s.pieces, piece{"", line, text})
	}
}
