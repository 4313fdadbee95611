// Package screen is the contract between the page and whatever shows it: HTML goes out in regions,
// and the user's actions come back by name. It knows neither Redis nor the DOM.
package screen

import "time"

// Page is a user interface. Its methods are called one at a time.
type Page interface {
	// Handle carries out an action and reports whether it took the place of the browser's default.
	Handle(Event) bool
	// Advance lets wall-clock time pass, and reports whether the page wants another frame.
	Advance(elapsed time.Duration) bool
	// Paint returns what is to be shown now.
	Paint() Frame
}

// Frame is one picture of the page.
type Frame struct {
	// Patches hold every region, each before those nested in it.
	Patches []Patch
	// Edits are applied after the patches.
	Edits []Edit
	// Focus, if set, is a CSS selector for the element that takes the keyboard.
	Focus string
	// ScrollTo, if set, is one for the element that is brought into view.
	ScrollTo string
}

// Opener, as a Focus, is the element whose click opened the last popup or dialog.
const Opener = "opener"

// Patch is the content of the element with this ID.
type Patch struct{ ID, HTML string }

// Edit replaces the text of a field, which otherwise belongs to the browser. Caret counts bytes.
type Edit struct {
	ID, Text string
	Caret    int
}

// Event is one action of the user's. Which fields are set depends on the attribute that named it.
type Event struct {
	Action, Arg string
	// Value is the text of a field, what was pasted, or the place where a drag ended.
	Value string
	// Caret is the cursor's place in a field, in bytes.
	Caret int
	// Key is named as in the DOM, after "Ctrl+", "Alt+", "Meta+" or "Shift+" where these are held.
	Key string
	// Selecting says that some text is selected, which the user may be about to copy.
	Selecting bool
	// From and To bound what a drag swept over, from 0 at its element's left edge to 1 at its right.
	From, To      float64
	Width, Height int
	Form          map[string]string
}
