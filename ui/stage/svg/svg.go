// Package svg is the geometry and the few elements that the stage and the diagrams are drawn with.
package svg

import (
	"math"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
)

// Point is a position in pixels.
type Point struct{ X, Y float64 }

// Toward returns the point that lies the given share of the way to q.
func (p Point) Toward(q Point, share float64) Point {
	return Point{p.X + (q.X-p.X)*share, p.Y + (q.Y-p.Y)*share}
}

// Distance returns how far q is.
func (p Point) Distance(q Point) float64 { return math.Hypot(q.X-p.X, q.Y-p.Y) }

func (p Point) String() string { return Number(p.X) + " " + Number(p.Y) }

// Box is a rectangle.
type Box struct{ X, Y, W, H float64 }

// Around returns the box of this size whose centre is p.
func Around(p Point, w, h float64) Box { return Box{p.X - w/2, p.Y - h/2, w, h} }

// Right returns the right edge.
func (b Box) Right() float64 { return b.X + b.W }

// Bottom returns the lower edge.
func (b Box) Bottom() float64 { return b.Y + b.H }

// Centre returns the middle.
func (b Box) Centre() Point { return Point{b.X + b.W/2, b.Y + b.H/2} }

// Grow moves every edge outwards.
func (b Box) Grow(by float64) Box { return Box{b.X - by, b.Y - by, b.W + 2*by, b.H + 2*by} }

// Overlaps reports whether the boxes share any area.
func (b Box) Overlaps(o Box) bool {
	return b.X < o.Right() && o.X < b.Right() && b.Y < o.Bottom() && o.Y < b.Bottom()
}

// Holds reports whether o lies wholly inside.
func (b Box) Holds(o Box) bool {
	return b.X <= o.X && b.Y <= o.Y && o.Right() <= b.Right() && o.Bottom() <= b.Bottom()
}

// Union returns the smallest box that holds both.
func (b Box) Union(o Box) Box {
	x, y := min(b.X, o.X), min(b.Y, o.Y)
	return Box{x, y, max(b.Right(), o.Right()) - x, max(b.Bottom(), o.Bottom()) - y}
}

// Number writes a coordinate to a tenth of a pixel.
func Number(v float64) string {
	tenths := int(math.Round(v * 10))
	if tenths%10 == 0 {
		return strconv.Itoa(tenths / 10)
	}
	return strconv.FormatFloat(v, 'f', 1, 64)
}

// Attr is a numeric attribute.
func Attr(name string, v float64) g.Node { return g.Attr(name, Number(v)) }

// Class is the class attribute.
func Class(names ...string) g.Node {
	return g.Attr("class", strings.TrimSpace(strings.Join(names, " ")))
}

// Root is an svg element that shows this area.
func Root(class string, w, h float64, children ...g.Node) g.Node {
	return g.El("svg", g.Attr("xmlns", "http://www.w3.org/2000/svg"), Class(class),
		g.Attr("viewBox", "0 0 "+Point{w, h}.String()), g.Group(children))
}

// Group is a g element.
func Group(class string, children ...g.Node) g.Node {
	return g.El("g", Class(class), g.Group(children))
}

// Rect is a rectangle with rounded corners.
func Rect(class string, b Box, radius float64, more ...g.Node) g.Node {
	return g.El("rect", Class(class), Attr("x", b.X), Attr("y", b.Y), Attr("width", max(b.W, 0)), Attr("height", max(b.H, 0)),
		Attr("rx", radius), g.Group(more))
}

// Circle is a circle.
func Circle(class string, centre Point, radius float64, more ...g.Node) g.Node {
	return g.El("circle", Class(class), Attr("cx", centre.X), Attr("cy", centre.Y), Attr("r", radius), g.Group(more))
}

// Path is a path with the outline d.
func Path(class, d string, more ...g.Node) g.Node {
	return g.El("path", Class(class), g.Attr("d", d), g.Group(more))
}

// Title is a tooltip.
func Title(text string) g.Node { return g.El("title", g.Text(text)) }

// Click marks an element that the page acts on when it is clicked.
func Click(action, arg string) g.Node {
	return g.Group{g.Attr("data-click", action), g.Attr("data-arg", arg)}
}

// Button is Click for the keyboard and screen readers too, with a tooltip.
func Button(action, arg, title string) g.Node {
	return g.Group{Click(action, arg), g.Attr("role", "button"), g.Attr("tabindex", "0"), Title(title)}
}

// IconButton is a Button that shows no text, and so needs a name.
func IconButton(action, arg, name string) g.Node {
	return g.Group{g.Attr("aria-label", name), Button(action, arg, name)}
}

// Markup renders a node.
func Markup(n g.Node) string {
	var out strings.Builder
	_ = n.Render(&out) // a Builder takes everything
	return out.String()
}
