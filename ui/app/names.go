package app

import (
	"fmt"
	"strings"

	"github.com/slotlab/slotlab/core/slot"
)

// ClickTerminal, with a number, names the terminals that menus type in.
const ClickTerminal = "click"

// Nodes names the nodes at the playhead.
func (a *App) Nodes() []string {
	var names []string
	for _, n := range a.Player.View().Nodes {
		names = append(names, n.Name)
	}
	return names
}

// Members names the nodes, the apps and the user's own terminals.
func (a *App) Members() []string {
	names := a.Nodes()
	for _, c := range a.Player.View().Clients {
		if !strings.HasPrefix(c.Name, ClickTerminal) {
			names = append(names, c.Name)
		}
	}
	return names
}

// Slots reads an action's argument of the form "5" or "0-5460". Anything else is the zero range.
func Slots(arg string) slot.Range {
	var r slot.Range
	if n, _ := fmt.Sscanf(arg, "%d-%d", &r.First, &r.Last); n == 1 {
		r.Last = r.First
	}
	return r
}
