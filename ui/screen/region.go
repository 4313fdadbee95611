package screen

import (
	"io"
	"strings"

	g "maragu.dev/gomponents"
)

// Region gives its element an ID and content that is patched by itself, so that a change inside
// does not touch what is around it. Outside a Painter it renders as ordinary HTML.
func Region(id string, content func() g.Node) g.Node { return Memo(id, "", content) }

// Memo is a Region whose content is rendered again only when its key has changed.
func Memo(id, key string, content func() g.Node) g.Node {
	return g.Group{g.Attr("id", id), g.Attr("data-region"), g.NodeFunc(func(w io.Writer) error {
		if outer, painting := w.(*canvas); painting {
			outer.nested = append(outer.nested, outer.painter.region(id, key, content)...)
			return nil
		}
		return g.Group{content()}.Render(w)
	})}
}

// Painter splits a page into its regions. It remembers those of the last frame alone.
type Painter struct{ last, next map[string]memo }

type memo struct {
	key     string
	patches []Patch
}

// canvas collects the HTML of one region, and apart from it the regions nested there.
type canvas struct {
	strings.Builder
	painter *Painter
	nested  []Patch
}

// Paint renders the content of the element with this ID. The key is as for a Memo.
func (p *Painter) Paint(id, key string, content func() g.Node) []Patch {
	p.last, p.next = p.next, map[string]memo{}
	return p.region(id, key, content)
}

func (p *Painter) region(id, key string, content func() g.Node) []Patch {
	m := p.last[id]
	if key == "" || key != m.key {
		c := &canvas{painter: p}
		_ = g.Group{content()}.Render(c) // a Builder never fails
		m = memo{key, append([]Patch{{id, c.String()}}, c.nested...)}
	}
	for _, inner := range m.patches[1:] {
		if _, fresh := p.next[inner.ID]; !fresh {
			p.next[inner.ID] = p.last[inner.ID]
		}
	}
	p.next[id] = m
	return m.patches
}
