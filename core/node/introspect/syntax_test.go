package introspect

import (
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/resp"
)

// outline writes an argument tree with ? for optional, + for multiple and ++ if the token repeats too.
func outline(arguments []argument, separator string) string {
	var parts []string
	for _, a := range arguments {
		part := map[string]string{
			"string": a.name, "oneof": "(" + outline(a.children, "|") + ")", "block": "(" + outline(a.children, " ") + ")",
		}[a.kind]
		part = strings.Trim(a.token+":"+part, ":")
		for _, flag := range a.flags() {
			part += map[string]string{"optional": "?", "multiple": "+", "multiple_token": "+"}[flag]
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, separator)
}

var syntaxes = [][2]string{
	{"key value [NX|XX] [GET] [EX seconds|KEEPTTL]", "key value (NX|XX)? GET? (EX:seconds|KEEPTTL)?"},
	{"key score member [score member ...]", "key (score member)+"},
	{"numkeys [key [key ...]]", "numkeys key?+"},
	{"[LIMIT offset count] [GET pattern [GET pattern ...]]", "(LIMIT:offset count)? GET:pattern?++"},
	{"[WEIGHTS weight [weight ...]] [AGGREGATE SUM|MIN|MAX]", "WEIGHTS:weight?+ AGGREGATE:(SUM|MIN|MAX)?"},
	{"source LEFT|RIGHT LEFT|RIGHT timeout", "source (LEFT|RIGHT) (LEFT|RIGHT) timeout"},
	{"<LIB-NAME name|LIB-VER version>", "(LIB-NAME:name|LIB-VER:version)"},
}

func TestParseSyntax(t *testing.T) {
	for _, c := range syntaxes {
		if got := outline(parseSyntax(c[0]), " "); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func FuzzParseSyntax(f *testing.F) {
	for _, c := range syntaxes {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, syntax string) {
		var w resp.Writer
		if writeArguments(&w, parseSyntax(syntax)); w.Buf[0] != '*' {
			t.Errorf("wrote %q", w.Buf)
		}
	})
}
