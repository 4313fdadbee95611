// Package widget holds the small controls that the page's components share.
package widget

import (
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/ui/screen"
)

// Button runs an action.
func Button(action, arg string, children ...g.Node) g.Node {
	return h.Button(h.Type("button"), screen.OnClick(action, arg), g.Group(children))
}

// IconButton is a Button that shows only an icon, and is called label.
func IconButton(icon Icon, label, action, arg string, children ...g.Node) g.Node {
	return Button(action, arg, h.Aria("label", label), h.Title(label), h.Data("icon", ""), icon.Draw(), g.Group(children))
}

// Primary marks the button that most people want.
func Primary() g.Node { return h.Data("primary", "") }

// Flag sets an ARIA state.
func Flag(name string, on bool) g.Node { return h.Aria(name, strconv.FormatBool(on)) }

// Tabs is a strip of Tab buttons.
func Tabs(label string, tabs g.Group) g.Node {
	return h.Div(h.Class("tabs"), h.Role("tablist"), h.Aria("label", label), screen.Arrows(), tabs)
}

// Tab is a button in Tabs.
func Tab(label string, selected bool, action, arg string, children ...g.Node) g.Node {
	return Button(action, arg, h.Role("tab"), Flag("selected", selected), g.If(!selected, h.TabIndex("-1")), g.Text(label), g.Group(children))
}

// Command shows lines as they would be typed, and runs an action on a click.
func Command(lines, verb, action string) g.Node {
	return Button(action, lines, h.Class("command"), h.Code(g.Text(lines)), h.Span(g.Text(verb), Play.Draw()))
}
