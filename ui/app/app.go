// Package app is the frame of the page. Components plug into it: each puts its HTML in a Place,
// names the actions that it handles, and keeps its own state. What several of them share is here.
package app

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	g "maragu.dev/gomponents"

	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/ui/browser"
	"github.com/slotlab/slotlab/ui/player"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/stage"
	"github.com/slotlab/slotlab/ui/words"
)

// The modes that components look for.
const (
	// Live shows a cluster on TCP, which has no virtual hosts or apps, and cannot start over.
	Live = "live"
	// Embed is a guest in another page.
	Embed = "embed"
	// Secret says that the run's script would give a drill away.
	Secret = "secret"
)

// App is a screen.Page.
type App struct {
	Player *player.Player
	Words  *words.Catalog
	// Store is the Browser's.
	Browser browser.Browser
	Store   browser.Store

	// Event and Node are selected, Terminal is the one being typed in, and ViewAs names the node or
	// client whose beliefs the stage shows.
	Event                  trace.ID
	Node, Terminal, ViewAs string
	// Still says that the user prefers reduced motion.
	Still bool
	// Zoom is the part of the slot bar that shows, and Heat what the bar measures.
	Zoom slot.Range
	Heat stage.Heat
	// Scale enlarges the stage. Zero leaves it as it is.
	Scale float64
	// Narrow says that the panes take turns, as on a phone.
	Narrow bool
	// Modes become classes of the page, for style sheets to rearrange it by.
	Modes []string

	Guides, Inspectors Deck

	places   [placeCount][]func() g.Node
	handlers map[string][]func(screen.Event) bool
	frames   []func()
	more     []func() Item
	routes   []route
	// first is the run that the page started with.
	first *scenario.Run
	overlays
	pane    Pane
	actions int
	awake   bool
	// advanced says that a frame has come.
	advanced bool
	age      time.Duration
	painter  screen.Painter
	frame    screen.Frame
}

// New returns a page with no components.
func New(p *player.Player, b browser.Browser) *App {
	a := &App{Player: p, Browser: b, Store: b, Terminal: scenario.DefaultTerminal, pane: TerminalPane}
	a.handlers = map[string][]func(screen.Event) bool{}
	a.mountLayout()
	a.mountOverlays()
	a.On("select", func(e screen.Event) {
		if id, err := strconv.ParseUint(e.Arg, 10, 64); err == nil && !e.Selecting {
			a.Event = trace.ID(id)
		}
	})
	return a
}

// On adds a handler of an action. Several components may handle the same one.
func (a *App) On(action string, handle func(screen.Event)) {
	a.Offer(action, func(e screen.Event) bool { handle(e); return true })
}

// Offer adds a handler that may decline, and so leave a key or a paste to the browser.
func (a *App) Offer(action string, handle func(screen.Event) bool) {
	a.handlers[action] = append(a.handlers[action], handle)
}

// EachFrame adds work to be done whenever the player has moved on.
func (a *App) EachFrame(work func()) { a.frames = append(a.frames, work) }

// Do runs an action as if it had been clicked. It is how one component calls on another.
func (a *App) Do(action, arg string) { a.dispatch(screen.Event{Action: action, Arg: arg}) }

func (a *App) dispatch(e screen.Event) (used bool) {
	for _, handle := range a.handlers[e.Action] {
		used = handle(e) || used
	}
	if used {
		a.Changed()
	}
	return used
}

// Handle carries out an action of the user's.
func (a *App) Handle(e screen.Event) bool {
	if e.Key == "" && e.Width == 0 {
		a.closeMenu()
	}
	return a.dispatch(e)
}

// Advance lets time pass.
func (a *App) Advance(elapsed time.Duration) bool {
	a.age, a.advanced = a.age+elapsed, true
	a.awake = false
	a.Player.Advance(elapsed)
	for _, work := range a.frames {
		work()
	}
	return a.ageNotice(elapsed) || a.awake || a.Player.Busy() // which the work may have changed
}

// Starting reports whether the first frame is yet to come.
func (a *App) Starting() bool { return !a.advanced }

// KeepAwake asks for another frame, for work that goes on while the player rests.
func (a *App) KeepAwake() { a.awake = true }

// Paint returns the page in regions, within the element whose ID is "page".
func (a *App) Paint() screen.Frame {
	frame, key := a.frame, ""
	if a.Player.Racing() { // the engine needs the time more than the moving dots do
		key = a.calmKey()
	}
	frame.Patches, a.frame = a.painter.Paint("page", key, a.Render), screen.Frame{}
	return frame
}

// StageOptions returns how the stage is to be drawn, but for its size.
func (a *App) StageOptions() stage.Options {
	return stage.Options{
		Words: a.Words, Scale: a.Scale, Still: a.Still, Zoom: a.Zoom, Heat: a.Heat,
		Event: a.Event, Node: a.Node, Terminal: a.Terminal, ViewAs: a.ViewAs,
	}
}

// Explained returns the selected event or, while there is none, the one that the caption is about.
func (a *App) Explained() trace.ID {
	if latest := a.Player.Scene().Latest; latest != nil && a.Player.Events().Find(a.Event) == nil {
		return latest.ID
	}
	return a.Event
}

// Deselect drops what was picked in the run before. The action "deselect" has components do so too.
func (a *App) Deselect() {
	a.Event, a.Node, a.ViewAs, a.Terminal = 0, "", "", scenario.DefaultTerminal
	a.Do("deselect", "")
}

// Overlaid reports whether a menu or a dialog is open.
func (a *App) Overlaid() bool { return a.menu != nil || a.dialog != nil }

// Changed tells the page that some state has changed outside an action.
func (a *App) Changed() { a.actions++ }

// Calm is a region that is rendered after each action and each new view, rather than in every frame.
func (a *App) Calm(id string, content func() g.Node) g.Node {
	return screen.Memo(id, a.calmKey(), content)
}

func (a *App) calmKey() string { return strconv.Itoa(a.actions + a.Player.Version()) }

// Slow is a Calm region that is costly to render. While the clock runs, it follows only notable
// events at once.
func (a *App) Slow(id string, content func() g.Node) g.Node {
	const period = 500 * time.Millisecond
	if latest := a.Player.Scene().Latest; a.Player.Playing() && latest != nil {
		return screen.Memo(id, fmt.Sprint(a.actions, latest.ID, int64(a.age/period)), content)
	}
	return a.Calm(id, content)
}

// Edit replaces the text of a field.
func (a *App) Edit(id, text string, caret int) {
	a.frame.Edits = append(a.frame.Edits, screen.Edit{ID: id, Text: text, Caret: caret})
}

// Focus gives the keyboard to the element that a CSS selector finds.
func (a *App) Focus(selector string) { a.frame.Focus = selector }

// ScrollTo brings the element that a CSS selector finds into view.
func (a *App) ScrollTo(selector string) { a.frame.ScrollTo = selector }

// InMode reports whether the page is in a mode.
func (a *App) InMode(mode string) bool { return slices.Contains(a.Modes, mode) }

// SetMode enters or leaves a mode.
func (a *App) SetMode(mode string, on bool) {
	if a.Modes = slices.DeleteFunc(a.Modes, func(m string) bool { return m == mode }); on {
		a.Modes = append(a.Modes, mode)
	}
}
