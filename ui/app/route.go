package app

import (
	"slices"
	"strings"

	"github.com/slotlab/slotlab/ui/screen"
)

// A URL's fragment is parts joined by "&", such as "lesson=moved/2&embed=stage&present". A part is
// named by its leading letters. One part says what to open, and the others how to show it.

// Fragment is a URL's fragment, without the "#".
type Fragment string

// Part returns what follows a part's name and its "=", if it has one.
func (f Fragment) Part(name string) (value string, ok bool) {
	for part := range strings.SplitSeq(string(f), "&") {
		if rest := strings.TrimLeft(part, "abcdefghijklmnopqrstuvwxyz"); part[:len(part)-len(rest)] == name {
			return strings.TrimPrefix(rest, "="), true
		}
	}
	return "", false
}

type route struct {
	name string
	open func(value string)
}

// Route says how to open what a part of this name stands for.
func (a *App) Route(name string, open func(value string)) {
	a.routes = append(a.routes, route{name, open})
}

// Fragment returns the fragment of the page's URL.
func (a *App) Fragment() Fragment {
	_, fragment, _ := strings.Cut(a.Browser.Address(), "#")
	return Fragment(fragment)
}

// Visit opens what the URL says, at first and whenever the user changes it. The action "visit" comes
// first, for the parts that say how to show it. If there is nothing to open, "home" follows.
func (a *App) Visit() {
	if a.first == nil {
		first := a.Player.Run()
		a.first = &first
	}
	a.Do("visit", "")
	for _, r := range a.routes {
		if value, ok := a.Fragment().Part(r.name); ok {
			r.open(value)
			return
		}
	}
	a.Do("home", "")
}

// Fresh reports whether the run is the one that the page started with, and so not worth keeping.
func (a *App) Fresh() bool { return a.first != nil && a.Player.Script().SameActions(*a.first) }

// Routed reports whether the URL names something to open. If so, that is what a reload shows, and the
// run is not the visitor's own work.
func (a *App) Routed() bool { return a.isRoute(a.Fragment()) }

func (a *App) isRoute(f Fragment) bool {
	return slices.ContainsFunc(a.routes, func(r route) bool { _, ok := f.Part(r.name); return ok })
}

// SetRoute makes the URL name what is open now, such as "lesson=moved/2", or with "" nothing. It keeps
// the parts that say how to show it.
func (a *App) SetRoute(part string) {
	a.setParts(append([]string{part}, a.partsBut(a.isRoute)...))
}

// SetOption adds a part that has no value, such as "present", or removes it.
func (a *App) SetOption(name string, on bool) {
	parts := a.partsBut(func(part Fragment) bool { _, ok := part.Part(name); return ok })
	if on {
		parts = append(parts, name)
	}
	a.setParts(parts)
}

func (a *App) partsBut(unwanted func(Fragment) bool) []string {
	return slices.DeleteFunc(strings.Split(string(a.Fragment()), "&"), func(part string) bool { return unwanted(Fragment(part)) })
}

func (a *App) setParts(parts []string) {
	a.Browser.SetFragment(strings.Trim(strings.Join(parts, "&"), "&"))
}

// OpenFile hands a file to the action "file", with its name as Arg and its text as Value. If no
// component takes it, it goes to "scenario-file".
func (a *App) OpenFile(name, text string) {
	if !a.dispatch(screen.Event{Action: "file", Arg: name, Value: text}) {
		a.dispatch(screen.Event{Action: "scenario-file", Arg: name, Value: text})
	}
}

// Try runs an action, and reports whether any component took it.
func (a *App) Try(action, arg string) bool { return a.dispatch(screen.Event{Action: action, Arg: arg}) }
