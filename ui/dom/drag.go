//go:build js

package dom

import (
	"math"
	"syscall/js"

	"github.com/slotlab/slotlab/ui/screen"
)

// slip is how many pixels the pointer may move in what is still a click.
const slip = 4

// drag sweeps along an element with data-drag, and may go on to one with data-drop.
type drag struct {
	screen.Event
	along box
	// start and end are where the pointer went down, and where it was last level with the element.
	start, end float64
	follow     js.Func
}

func (w *Window) grab(native js.Value) {
	if element, e := bound(native.Get("target"), "data-drag"); e.Action != "" && w.drag == nil && native.Get("button").Int() == 0 {
		d := &drag{Event: e, along: boxOf(element), start: native.Get("clientX").Float()}
		w.drag, d.end, d.follow = d, d.start, callback(d.sweep)
		document.Call("addEventListener", "pointermove", d.follow)
	}
}

func (d *drag) sweep(native js.Value) {
	b := d.along
	if math.Abs(native.Get("clientY").Float()-b.top-b.height/2) <= b.height {
		d.end = min(max(native.Get("clientX").Float(), b.left), b.left+b.width)
	}
	body := document.Get("body")
	body.Call("toggleAttribute", "data-dragging", true)
	for name, pixels := range map[string]float64{"--left": min(d.start, d.end), "--width": math.Abs(d.end - d.start), "--top": b.top, "--height": b.height} {
		body.Get("style").Call("setProperty", name, pixels)
	}
}

func (w *Window) drop(native js.Value) {
	d := w.drag
	if w.drag = nil; d == nil {
		return
	}
	document.Call("removeEventListener", "pointermove", d.follow)
	d.follow.Release()
	document.Get("body").Call("toggleAttribute", "data-dragging", false)
	// A touch goes on reporting to the element where it began, so the target is found by position.
	if under := document.Call("elementFromPoint", native.Get("clientX"), native.Get("clientY")); under.Truthy() {
		_, place := bound(under, "data-drop")
		d.Value = place.Action
	}
	if native.Get("type").String() == "pointerup" && (d.Value != "" || math.Abs(d.end-d.start) > slip) {
		d.From, d.To = (min(d.start, d.end)-d.along.left)/d.along.width, (max(d.start, d.end)-d.along.left)/d.along.width
		w.send(native, d.Event)
	}
}
