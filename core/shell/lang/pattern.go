package lang

import (
	"fmt"
	"iter"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"

	"github.com/slotlab/slotlab/core/lazy"
)

const (
	// MaxPatternBytes bounds a regular expression, whose length multiplies the time of every match.
	MaxPatternBytes = 64 << 10
	// maxRepeat is how many copies of itself a count such as {40} can make of an expression.
	maxRepeat = 1000
	// quickTries is as much matching as may be done at one go, and triesPerStep its price as work.
	quickTries   = 1 << 20
	triesPerStep = 8
)

// Pattern is a user's regular expression. Where matching could take long, it goes rune by rune and
// reports its work, so that the page is not held.
type Pattern struct {
	*regexp.Regexp
	size int
	work func(steps int)
	// resumed looks for the pattern after one rune, which ^ and \b need to see.
	resumed func() *regexp.Regexp
}

// Compile reads an expression in Go's syntax.
func Compile(expr string, work func(steps int)) (*Pattern, error) {
	if len(expr) > MaxPatternBytes {
		return nil, fmt.Errorf("the pattern is longer than %d KB", MaxPatternBytes>>10)
	}
	re, err := regexp.Compile(expr)
	if err != nil {
		return nil, err
	}
	p, resumed := &Pattern{Regexp: re, size: len(expr) + 1, work: work}, `\A(?s:.)(?s:.*?)(`+expr+`)`
	if _, err := syntax.Parse(resumed, syntax.Perl); err != nil { // too deep by a level, or an open \Q
		return nil, err
	}
	p.resumed = lazy.Regexp(resumed)
	if strings.Contains(expr, "{") {
		p.size *= maxRepeat
	}
	return p, nil
}

// Matches reports whether the pattern occurs in text.
func (p *Pattern) Matches(text string) bool {
	if p.quick(len(text)) {
		return p.MatchString(text)
	}
	return p.MatchReader(p.reader(text))
}

// All yields where each match and its groups lie.
func (p *Pattern) All(text string) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		if p.quick(min(len(text), quickTries) * len(text)) { // each search may read to the end
			for _, match := range p.FindAllStringSubmatchIndex(text, -1) {
				if !yield(match) {
					return
				}
			}
			return
		}
		for from, lastEnd := 0, -1; from <= len(text); {
			match := p.find(text, from)
			if match == nil || match[1] > lastEnd && !yield(match) { // an empty match that touches the last is none
				return
			}
			if from, lastEnd = match[1], match[1]; match[0] == from {
				_, width := utf8.DecodeRuneInString(text[from:])
				from += max(1, width)
			}
		}
	}
}

func (p *Pattern) find(text string, from int) []int {
	if from == 0 {
		return p.FindReaderSubmatchIndex(p.reader(text))
	}
	_, width := utf8.DecodeLastRuneInString(text[:from])
	match := p.resumed().FindReaderSubmatchIndex(p.reader(text[from-width:]))
	if match == nil {
		return nil
	}
	for i := range match {
		if match[i] >= 0 {
			match[i] += from - width
		}
	}
	return match[2:]
}

// quick reports whether matching so many bytes can be done at one go, and if so reports the work.
func (p *Pattern) quick(bytes int) bool {
	if bytes > quickTries/p.size {
		return false
	}
	p.work(bytes * p.size / triesPerStep)
	return true
}

func (p *Pattern) reader(text string) *workReader { return &workReader{strings.NewReader(text), p} }

type workReader struct {
	text    *strings.Reader
	pattern *Pattern
}

func (r *workReader) ReadRune() (rune, int, error) {
	r.pattern.work(1 + min(r.pattern.size, MaxPatternBytes)/triesPerStep)
	return r.text.ReadRune()
}
