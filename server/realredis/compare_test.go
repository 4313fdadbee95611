package realredis

import (
	"testing"

	"github.com/slotlab/slotlab/core/scenario"
)

func TestOnlyChanceIsForgiven(t *testing.T) {
	for _, c := range []struct {
		want, got string
		same      bool
	}{
		{"$ redis-cli KEYS '*'\n1) a\n2) b", "$ redis-cli KEYS '*'\n1) b\n2) a", true},
		{"$ redis-cli KEYS '*'\n1) a\n2) b", "$ redis-cli KEYS '*'\n1) a\n2) a", false},
		{"$ redis-cli KEYS '*'\n1) a", "$ redis-cli KEYS '*'\n1) a\n2) b", false},
		{"$ redis-cli KEYS '*'\n1) [..]\n2) b", "$ redis-cli KEYS '*'\n1) b\n2) a", true},
		{"$ redis-cli LRANGE l 0 1\n1) a\n2) b", "$ redis-cli LRANGE l 0 1\n1) b\n2) a", false},
		{"$ redis-cli --cluster create x\n[..]\nM: a\nM: b", "$ redis-cli --cluster create x\n\nM: b\nM: a", true},
		{"$ a\nSource node #1: all\nM: a\nM: b", "$ a\nSource node #1: all\nM: b\nM: a", true},
		{"$ redis-cli WAIT 1 900\n0\n(0.90s)", "$ redis-cli WAIT 1 900\n0\n(0.93s)", true},
		{"$ a\n@ two\n$ b\nB\n@ term1\nA", "$ a\n@ two\n$ b\n@ term1\nA\n@ two\nB", true},
		{"$ a\n@ two\n$ b\nB\n@ term1\nA", "$ a\n@ two\n$ b\nA\n@ term1\nB", false},
	} {
		want, _ := scenario.Parse(c.want)
		got, _ := scenario.Parse(c.got)
		if differences := Differences(want, got); (differences == nil) != c.same {
			t.Errorf("%q against %q: %q", c.got, c.want, differences)
		}
	}
}
