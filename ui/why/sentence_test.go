package why

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/ui/words"
)

// constants reads from the source of package trace all values of one of its types.
func constants(t *testing.T, typeName string) (values []string) {
	names, _ := filepath.Glob("../../core/trace/*.go")
	for _, name := range names {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for n := range ast.Preorder(file) {
			if spec, ok := n.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
				if ident, ok := spec.Type.(*ast.Ident); ok && ident.Name == typeName {
					value, _ := strconv.Unquote(spec.Values[0].(*ast.BasicLit).Value)
					values = append(values, value)
				}
			}
		}
	}
	if len(values) < 40 {
		t.Fatalf("found only %d values of trace.%s", len(values), typeName)
	}
	return values
}

func TestEveryReasonHasASentence(t *testing.T) {
	for _, reason := range constants(t, "Reason") {
		if rule := Rule(nil, trace.Reason(reason)); !strings.HasSuffix(rule, ".") || strings.Contains(rule, "{") {
			t.Errorf("ui/words/en/reasons.txt lacks reason.%s", reason)
		}
	}
}

func TestEveryKindHasASentence(t *testing.T) {
	reasons := constants(t, "Reason")
	for _, kind := range constants(t, "Kind") {
		if !words.English().Has("event." + kind) {
			t.Errorf("ui/words/en/events.txt lacks event.%s", kind)
		}
		for _, reason := range reasons {
			e := &trace.Event{
				Kind: trace.Kind(kind), Reason: trace.Reason(reason), Actor: "a", Peer: "b", Subject: "c", Message: &bus.Message{},
				Command: &trace.Command{Args: []string{"GET", "k"}, Keys: []trace.Key{{Name: "k"}}},
			}
			if sentence := Sentence(nil, e); strings.Contains(sentence, "{") {
				t.Fatalf("%s, %s: a placeholder is left in %q", kind, reason, sentence)
			}
		}
	}
}

func TestWord(t *testing.T) {
	for arg, want := range map[string]string{"用户:1": "用户:1", "": `""`, "a b": `"a b"`, "\xff\n": `"\xff\n"`} {
		if got := Word(arg); got != want {
			t.Errorf("Word(%q) = %s, want %s", arg, got, want)
		}
	}
}
