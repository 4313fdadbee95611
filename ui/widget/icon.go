package widget

import g "maragu.dev/gomponents"

// Icon is an outline on a grid of 16 by 16.
type Icon string

// The icons.
const (
	Play     Icon = "M5 3.5v9l7.5-4.5zM6.5 6v4l3.5-2z"
	Pause    Icon = "M4.5 3.5h1v9h-1zM10.5 3.5h1v9h-1z"
	Previous Icon = "M3.5 3.5v9M12 4v8L6 8zM10.5 6.5v3L8 8z"
	Next     Icon = "M12.5 3.5v9M4 4v8l6-4zM5.5 6.5v3L8 8z"
	Forward  Icon = "M3 4l4 4-4 4M8.5 4l4 4-4 4"
	Undo     Icon = "M5.5 3L2.5 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7"
	Plus     Icon = "M8 3v10M3 8h10"
	Close    Icon = "M4 4l8 8M12 4l-8 8"
	Down     Icon = "M4.5 6.5L8 10l3.5-3.5"
	Check    Icon = "M3.5 8.5l3 3 6-7"
	Bars     Icon = "M2.5 4h11M2.5 8h11M2.5 12h11"
	Dots     Icon = "M3 7.7v.6M8 7.7v.6M13 7.7v.6"
	Grow     Icon = "M9.5 2.5h4v4M13.5 2.5L9 7M6.5 13.5h-4v-4M2.5 13.5L7 9"
	Shrink   Icon = "M13 7H9V3M9 7l4.5-4.5M3 9h4v4M7 9l-4.5 4.5"
)

// Draw returns the icon in the colour of the text around it. A screen reader skips it.
func (i Icon) Draw() g.Node {
	return g.El("svg", g.Attr("class", "icon"), g.Attr("viewBox", "0 0 16 16"), g.Attr("aria-hidden", "true"), g.El("path", g.Attr("d", string(i))))
}
