package shell

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

var (
	errTooManyBraceWords = fmt.Errorf("braces would expand to more than %d words; for a long run of numbers, use: seq FIRST LAST | xargs", MaxBraceWords)
	errTooManyBraces     = fmt.Errorf("a word has more than %d braces; put it in quotes", MaxBraces)
)

// expandBraces measures before it expands. The library's own bound is too low for {1..100000}.
func expandBraces(word *syntax.Word) ([]*syntax.Word, error) {
	braces := 0
	for _, part := range word.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			braces += strings.Count(lit.Value, "{")
		}
	}
	if braces > MaxBraces {
		return nil, errTooManyBraces
	}
	split := *word
	if !syntax.SplitBraces(&split) {
		return []*syntax.Word{word}, nil
	}
	count := countWords(&split)
	if count > MaxBraceWords {
		return nil, errTooManyBraceWords
	}
	if count*float64(len(split.Parts)) > MaxWords {
		return nil, errExpansionTooBig
	}
	return expand.Braces(&split), nil //nolint:staticcheck // deprecated for its lack of a bound
}

func countWords(word *syntax.Word) float64 {
	count := 1.0
	for _, part := range word.Parts {
		if braces, ok := part.(*syntax.BraceExp); ok {
			count *= countAlternatives(braces)
		}
	}
	return count
}

func countAlternatives(braces *syntax.BraceExp) (count float64) {
	if !braces.Sequence {
		for _, elem := range braces.Elems {
			count += countWords(elem)
		}
		return count
	}
	bounds := [3]float64{2: 1}
	for i, elem := range braces.Elems {
		n, err := strconv.ParseInt(elem.Lit(), 10, 64)
		if err != nil {
			n = int64(elem.Lit()[0])
		}
		if bounds[i] = float64(n); math.Abs(bounds[i]) > 1<<53 {
			return math.Inf(1) // counting up to it could overflow
		}
	}
	return math.Floor(math.Abs(bounds[1]-bounds[0])/max(math.Abs(bounds[2]), 1)) + 1
}
