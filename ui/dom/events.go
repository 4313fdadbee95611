//go:build js

package dom

import (
	"slices"
	"syscall/js"
	"unicode/utf16"

	"github.com/slotlab/slotlab/ui/screen"
)

// listen delegates: one listener of each type serves every element, present or future.
func (w *Window) listen() {
	for name, handler := range map[string]func(js.Value){
		"click": w.click, "input": w.input, "keydown": w.keyDown, "keypress": w.keyPress, "paste": w.paste, "submit": w.submit,
		"cancel": w.cancel, "pointerdown": w.grab, "pointerup": w.drop, "pointercancel": w.drop,
	} {
		document.Call("addEventListener", name, callback(handler), true)
	}
}

// bound finds the nearest element, from target outwards, that names an action in this attribute.
func bound(target js.Value, attribute string) (js.Value, screen.Event) {
	element := target.Call("closest", "["+attribute+"]")
	if !element.Truthy() {
		return element, screen.Event{}
	}
	return element, screen.Event{Action: attr(element, attribute), Arg: attr(element, "data-arg")}
}

func attr(element js.Value, name string) string {
	if value := element.Call("getAttribute", name); value.Truthy() {
		return value.String()
	}
	return ""
}

// send hands e to the page, and paints at once so that a field is up to date before the next key.
func (w *Window) send(native js.Value, e screen.Event) bool {
	if e.Action == "" {
		return false
	}
	used := w.page.Handle(e)
	if used && native.Truthy() {
		native.Call("preventDefault")
	}
	w.Refresh()
	return used
}

func (w *Window) click(native js.Value) {
	element, e := bound(native.Get("target"), "data-click")
	if e.Action == "" {
		return
	}
	if !element.Call("closest", "dialog,[data-popup]").Truthy() {
		w.opener, w.clicked = element, boxOf(element)
	}
	e.Selecting = selecting()
	w.send(native, e)
}

func selecting() bool { return document.Call("getSelection").Get("type").String() == "Range" }

func (w *Window) input(native js.Value) {
	field, e := bound(native.Get("target"), "data-input")
	if e.Action != "" && field.Get("nodeName").String() == "FORM" {
		e.Form = fields(field)
	}
	w.send(js.Null(), withText(e, field))
}

// adopt reports the sizes that the pre-rendered page has, and what was typed in it before it could listen.
func (w *Window) adopt() {
	each(document.Call("querySelectorAll", "[data-size]"), func(element js.Value) {
		w.resize(element, element.Get("clientWidth").Int(), element.Get("clientHeight").Int())
	})
	each(document.Call("querySelectorAll", "textarea[data-input]"), func(field js.Value) {
		_, e := bound(field, "data-input")
		w.page.Handle(withText(e, field))
	})
}

func withText(e screen.Event, field js.Value) screen.Event {
	if field.Truthy() && field.Get("value").Type() == js.TypeString {
		e.Value = field.Get("value").String()
		e.Caret = len(e.Value)
		if start := field.Get("selectionStart"); start.Type() == js.TypeNumber {
			units := utf16.Encode([]rune(e.Value))
			e.Caret = len(string(utf16.Decode(units[:min(start.Int(), len(units))])))
			e.Selecting = !start.Equal(field.Get("selectionEnd"))
		}
	}
	return e
}

func edit(e screen.Edit) {
	if field := document.Call("getElementById", e.ID); field.Truthy() {
		caret := len(utf16.Encode([]rune(e.Text[:e.Caret])))
		field.Set("value", e.Text)
		field.Call("setSelectionRange", caret, caret)
		if scroller := field.Call("closest", "[data-follows]"); scroller.Truthy() {
			scroller.Set("scrollTop", 0) // only at the very end does it follow new lines
		} else {
			reveal(field)
		}
	}
}

func (w *Window) keyDown(native js.Value) {
	w.key(native)
	w.keyUsed = native.Get("defaultPrevented").Bool()
}

// keyPress holds back the character of a key that was used, which automation sends all the same.
func (w *Window) keyPress(native js.Value) {
	if w.keyUsed {
		native.Call("preventDefault")
	}
}

func (w *Window) key(native js.Value) {
	// Safari reports the key that ends a composition by this code alone.
	const inputMethodKey = 229
	if !native.Get("key").Truthy() || native.Get("isComposing").Bool() || native.Get("keyCode").Int() == inputMethodKey {
		return
	}
	target, key := native.Get("target"), keyName(native)
	if press(target, key) || moveFocus(target, key) {
		native.Call("preventDefault")
		return
	}
	for element, e := bound(target, "data-key"); e.Action != ""; {
		outer := element.Get("parentElement")
		e = withText(e, target)
		e.Key, e.Selecting = key, e.Selecting || selecting()
		if w.send(native, e) {
			return
		}
		element, e = bound(outer, "data-key")
	}
}

func keyName(native js.Value) string {
	name := native.Get("key").String()
	for _, held := range [][2]string{{"shiftKey", "Shift+"}, {"metaKey", "Meta+"}, {"altKey", "Alt+"}, {"ctrlKey", "Ctrl+"}} {
		if native.Get(held[0]).Bool() {
			name = held[1] + name
		}
	}
	return name
}

// press makes a drawn button answer to the keys that a real one does.
func press(target js.Value, key string) bool {
	if key != "Enter" && key != " " || attr(target, "role") != "button" {
		return false
	}
	target.Call("dispatchEvent", window.Get("MouseEvent").New("click", map[string]any{"bubbles": true}))
	return true
}

func moveFocus(target js.Value, key string) bool {
	step := map[string]int{"ArrowDown": 1, "ArrowRight": 1, "ArrowUp": -1, "ArrowLeft": -1}[key]
	group := target.Call("closest", "[data-arrows]")
	if step == 0 || !group.Truthy() {
		return false
	}
	var buttons []js.Value
	each(group.Call("querySelectorAll", "button:enabled"), func(b js.Value) {
		if b.Call("checkVisibility").Bool() {
			buttons = append(buttons, b)
		}
	})
	if n := len(buttons); n > 0 {
		buttons[(slices.IndexFunc(buttons, target.Equal)+step+n)%n].Call("focus")
	}
	return true
}

func (w *Window) paste(native js.Value) {
	if _, e := bound(native.Get("target"), "data-paste"); e.Action != "" {
		e.Value = native.Get("clipboardData").Call("getData", "text/plain").String()
		w.send(native, e)
	}
}

func (w *Window) submit(native js.Value) {
	if form, e := bound(native.Get("target"), "data-submit"); e.Action != "" {
		e.Form = fields(form)
		w.send(native, e)
	}
}

func fields(form js.Value) map[string]string {
	values := map[string]string{}
	each(window.Get("Array").Call("from", window.Get("FormData").New(form)), func(field js.Value) {
		values[field.Index(0).String()] = field.Index(1).String()
	})
	return values
}

func (w *Window) cancel(native js.Value) {
	if target := native.Get("target"); target.Get("nodeName").String() == "DIALOG" {
		_, e := bound(target, "data-cancel")
		w.send(native, e)
	}
}

func (w *Window) resize(element js.Value, width, height int) {
	if _, e := bound(element, "data-size"); width > 0 && height > 0 {
		e.Width, e.Height = width, height
		w.page.Handle(e)
	}
}

func (w *Window) resized(entries js.Value) {
	each(entries, func(entry js.Value) {
		w.resize(entry.Get("target"), entry.Get("contentRect").Get("width").Int(), entry.Get("contentRect").Get("height").Int())
	})
	w.requestFrame() // painting from inside the observer could resize what it observes
}
