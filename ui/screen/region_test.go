package screen

import (
	"slices"
	"testing"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

func TestRegionsAreCutOutOfTheirParents(t *testing.T) {
	page := func() g.Node { return h.P(Region("inner", func() g.Node { return g.Text("<b>") })) }
	want := []Patch{{"page", `<p id="inner" data-region></p>`}, {"inner", "&lt;b&gt;"}}
	if got := new(Painter).Paint("page", "", page); !slices.Equal(got, want) {
		t.Errorf("painted %v, want %v", got, want)
	}
	if got, want := (g.Group{page()}).String(), `<p id="inner" data-region>&lt;b&gt;</p>`; got != want {
		t.Errorf("rendered %s, want %s", got, want)
	}
}

func TestMemoRendersOncePerKey(t *testing.T) {
	var painter Painter
	renders := 0
	for _, key := range []string{"a", "a", "a", "b", "b"} {
		patches := painter.Paint("page", "", func() g.Node {
			return h.P(Memo("inner", key, func() g.Node { renders++; return g.Text(key) }))
		})
		if patches[1].HTML != key {
			t.Errorf("shows %q under the key %q", patches[1].HTML, key)
		}
	}
	if renders != 2 {
		t.Errorf("rendered %d times for 2 keys", renders)
	}
}
