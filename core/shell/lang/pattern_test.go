package lang

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSlowMatchingFindsWhatQuickMatchingDoes(t *testing.T) {
	atoms := []string{"a", "b*", "(a|é)", "(b)?", "^", "$", `\b`, ".*", "[ b]+", "|", "(?i)A"}
	rapid.Check(t, func(t *rapid.T) {
		expr := strings.Join(rapid.SliceOfN(rapid.SampledFrom(atoms), 0, 5).Draw(t, "expr"), "")
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{"a", "b", " ", "é", "\xff"})).Draw(t, "text"), "")
		reports := 0
		p, err := Compile(expr, func(int) { reports++ })
		if err != nil {
			t.Fatal(err)
		}
		p.size = quickTries + 1
		want := p.FindAllStringSubmatchIndex(text, -1)
		if got := slices.Collect(p.All(text)); !reflect.DeepEqual(got, want) || p.Matches(text) != (want != nil) || reports == 0 {
			t.Errorf("got %v, want %v, with %d reports", got, want, reports)
		}
	})
}
