//go:build js

// Package dom shows a screen.Page in a browser. It is the only part of the UI that uses syscall/js.
package dom

import (
	"syscall/js"
	"time"

	"github.com/slotlab/slotlab/ui/screen"
)

// longestFrame caps the time that one frame stands for, so that a stall does not skip an animation.
const longestFrame = 100 * time.Millisecond

var (
	window   = js.Global()
	document = window.Get("document")
	// morph is in morph.js.
	morph = window.Get("slotlabMorph")
)

// Window runs a page in this browser window.
type Window struct {
	page    screen.Page
	regions map[string]region
	sizes   js.Value
	// clicked is where a popup opens, and opener gets the focus back when that closes.
	clicked box
	opener  js.Value
	drag    *drag
	keyUsed bool

	onFrame   js.Func
	requested bool
	// collected says that the last frame went to the garbage collector.
	collected bool
	// lastFrame is zero while the page rests.
	lastFrame time.Duration
}

// region is what an element was last made to show.
type region struct {
	element js.Value
	html    string
}

// Show takes over the HTML that the page was pre-rendered as.
func Show(page screen.Page) *Window {
	w := &Window{page: page}
	w.onFrame = callback(w.frame)
	w.sizes = window.Get("ResizeObserver").New(callback(w.resized))
	w.listen()
	w.adopt()
	w.Refresh()
	document.Get("body").Call("toggleAttribute", "data-running", true)
	return w
}

// PrefersStill reports whether the user has asked the system for reduced motion.
func PrefersStill() bool {
	return window.Call("matchMedia", "(prefers-reduced-motion: reduce)").Get("matches").Bool()
}

// Refresh paints the page now and wakes it. Call it after changing the page from a goroutine.
func (w *Window) Refresh() {
	w.paint()
	w.requestFrame()
}

// requestFrame leaves it to the browser to withhold frames from a hidden page.
func (w *Window) requestFrame() {
	if !w.requested {
		w.requested = true
		window.Call("requestAnimationFrame", w.onFrame)
	}
}

func (w *Window) frame(stamp js.Value) {
	if w.collected = !w.collected && collectEarly(); w.collected { // never twice running, however full the heap
		window.Call("requestAnimationFrame", w.onFrame)
		return
	}
	now := time.Duration(stamp.Float() * float64(time.Millisecond))
	var elapsed time.Duration
	if w.lastFrame != 0 {
		elapsed = min(now-w.lastFrame, longestFrame)
	}
	w.requested, w.lastFrame = false, 0
	if w.page.Advance(elapsed) {
		w.lastFrame = now
		w.requestFrame()
	}
	w.paint()
}

func (w *Window) paint() {
	frame := w.page.Paint()
	shown := make(map[string]region, len(frame.Patches))
	for _, patch := range frame.Patches {
		shown[patch.ID] = w.patch(patch)
	}
	w.regions = shown
	for _, e := range frame.Edits {
		edit(e)
	}
	if frame.Focus != "" {
		w.focus(frame.Focus)
	}
	if frame.ScrollTo != "" {
		reveal(document.Call("querySelector", frame.ScrollTo))
	}
}

func (w *Window) patch(p screen.Patch) region {
	r, known := w.regions[p.ID]
	if !known || !r.element.Get("isConnected").Bool() {
		r.element = document.Call("getElementById", p.ID)
	} else if r.html == p.HTML {
		return r
	}
	r.html = p.HTML
	morph.Invoke(r.element, p.HTML)
	each(r.element.Call("querySelectorAll", "dialog:not([open]),[data-size],[data-popup]:not([style])"), w.activate)
	return r
}

// activate does for a new element what HTML alone cannot.
func (w *Window) activate(element js.Value) {
	switch {
	case element.Call("hasAttribute", "data-size").Bool():
		w.sizes.Call("observe", element)
	case element.Call("hasAttribute", "data-popup").Bool():
		w.place(element)
	default:
		element.Call("showModal")
	}
}

// place puts a popup below what was clicked, or as near as fits in the window.
func (w *Window) place(popup js.Value) {
	const gap = 6
	size := boxOf(popup)
	left, top := w.clicked.left, w.clicked.top+w.clicked.height+gap
	if left > window.Get("innerWidth").Float()/2 {
		left += w.clicked.width - size.width
	}
	left = min(left, window.Get("innerWidth").Float()-size.width-gap)
	top = min(top, window.Get("innerHeight").Float()-size.height-gap)
	popup.Get("style").Call("setProperty", "--left", max(left, gap))
	popup.Get("style").Call("setProperty", "--top", max(top, gap))
}

func (w *Window) focus(selector string) {
	target := w.opener
	if selector != screen.Opener {
		target = document.Call("querySelector", selector)
	}
	if target.Truthy() {
		target.Call("focus", map[string]any{"preventScroll": true})
	}
}

// reveal scrolls the element's own panel, and not a page that this one is embedded in.
func reveal(element js.Value) {
	if element.Truthy() {
		element.Call("scrollIntoView", map[string]any{"block": "nearest", "container": "nearest"})
	}
}

type box struct{ left, top, width, height float64 }

func boxOf(element js.Value) box {
	r := element.Call("getBoundingClientRect")
	return box{r.Get("left").Float(), r.Get("top").Float(), r.Get("width").Float(), r.Get("height").Float()}
}

func callback(f func(js.Value)) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		f(args[0])
		return nil
	})
}

func each(list js.Value, f func(js.Value)) {
	for i := range list.Length() {
		f(list.Index(i))
	}
}
