package command

import (
	"bytes"
	"slices"
	"strings"
	"testing"
)

func words(line string) [][]byte { return bytes.Fields([]byte(line)) }

func TestFind(t *testing.T) {
	table := NewTable(Lacking("streams", "xadd get"), []*Command{
		{Name: "get", Arity: 2},
		{Name: "object", Arity: -2, Subcommands: []*Command{{Name: "object|freq", Arity: 3}}},
	})
	for line, want := range map[string]Error{
		"GeT k":         "",
		"object FREQ k": "",
		"get":           "ERR wrong number of arguments for 'get' command",
		"object":        "ERR wrong number of arguments for 'object' command",
		"object freq":   "ERR wrong number of arguments for 'object|freq' command",
		"object x":      "ERR unknown subcommand 'x'. Try OBJECT HELP.",
		"object|help":   "ERR unknown command 'object|help'",
		"nope a b":      "ERR unknown command 'nope', with args beginning with: 'a' 'b' ",
		"xadd s * a 1":  "ERR slotlab lacks XADD (streams)",
	} {
		if _, err := table.Find(words(line)); err != want || err.IsLack() != strings.HasPrefix(line, "xadd") {
			t.Errorf("%s: got %q, want %q", line, err, want)
		}
	}
}

func TestKeyPositions(t *testing.T) {
	for _, test := range []struct {
		keys Keys
		line string
		want []int
	}{
		{Keys{}, "ping", nil},
		{Keys{First: 1, Last: -1, Step: 2}, "mset a 1 b 2", []int{1, 3}},
		{Keys{First: 1, Last: -2, Step: 1}, "blpop a b 0", []int{1, 2}},
		{Keys{Count: 2}, "eval s 1 a b", []int{3}},
		{Keys{Count: 2}, "eval s 3 a b", nil},
		{Keys{Count: 2}, "eval s 99999999999999999999999 a", nil},
	} {
		if got := test.keys.Positions(nil, words(test.line)); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", test.line, got, test.want)
		}
	}
}

func TestMatch(t *testing.T) {
	for pattern, texts := range map[string][2]string{ // what fits, and what does not
		"h?llo": {"hallo", "hllo"}, "h*o": {"ho", "hop"}, "[a-c]x": {"bx", "dx"}, "[^a]": {"b", "a"}, "[z-a]": {"m", "A"},
		`\*`: {"*", "a"}, `[\]]`: {"]", `\`}, "[ab": {"a", "["}, "*a*b": {"xaxab", "xba"},
		strings.Repeat("a*", 60) + "b": {strings.Repeat("a", 90) + "b", strings.Repeat("a", 90)},
	} {
		if !Match(pattern, texts[0]) || Match(pattern, texts[1]) {
			t.Errorf("%s must fit %s and not %s", pattern, texts[0], texts[1])
		}
	}
}

func FuzzMatch(f *testing.F) {
	f.Add(`[^a-`, "user:1")
	f.Add(`*\`, "a[b]*")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		Match(pattern, text)
		var escaped []byte
		for _, c := range []byte(text) {
			escaped = append(escaped, '\\', c)
		}
		if !Match(escaped, text) {
			t.Errorf("%q does not fit its own escaped form", text)
		}
	})
}
