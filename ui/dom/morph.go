//go:build js

package dom

import "syscall/js"

const elementNode = 1

var (
	parser = document.Call("createElement", "template")

	noID, styleName, openName, valueName = js.ValueOf(""), js.ValueOf("style"), js.ValueOf("open"), js.ValueOf("value")
)

func parse(html string) js.Value {
	parser.Set("innerHTML", html)
	return parser.Get("content")
}

// morphChildren makes the children of shown like those of wanted, which it takes apart. Nodes stay
// in place where they can, and with them the focus, the selection and the scroll position.
func morphChildren(shown, wanted js.Value) {
	have := shown.Get("firstChild")
	for want := wanted.Get("firstChild"); want.Truthy(); {
		following := want.Get("nextSibling")
		if want.Call("isEqualNode", have).Bool() {
			have = have.Get("nextSibling")
		} else if match := counterpart(have, want); match.Truthy() {
			removeUntil(have, match)
			have = match.Get("nextSibling")
			morph(match, want)
		} else {
			shown.Call("insertBefore", want, have)
		}
		want = following
	}
	removeUntil(have, js.Null())
}

// counterpart finds the node that is to become want, from have on: the one with its ID or, if it
// has none, the first of its kind that comes before any node with an ID.
//
// Strings are compared as values, since copying one into Go takes three calls to JavaScript.
func counterpart(have, want js.Value) js.Value {
	id, name := idOf(want), want.Get("nodeName")
	for ; have.Truthy(); have = have.Get("nextSibling") {
		other := idOf(have)
		if other.Equal(id) && have.Get("nodeName").Equal(name) {
			return have
		}
		if id.Equal(noID) && !other.Equal(noID) {
			break
		}
	}
	return js.Null()
}

func idOf(node js.Value) js.Value {
	if id := node.Get("id"); !id.IsUndefined() {
		return id
	}
	return noID
}

func removeUntil(node, end js.Value) {
	for !node.Equal(end) {
		next := node.Get("nextSibling")
		node.Call("remove")
		node = next
	}
}

func morph(shown, wanted js.Value) {
	switch {
	case shown.Call("isEqualNode", wanted).Bool():
	case shown.Get("nodeType").Int() != elementNode:
		shown.Set("nodeValue", wanted.Get("nodeValue"))
	default:
		if !shown.Call("cloneNode").Call("isEqualNode", wanted.Call("cloneNode")).Bool() {
			morphAttributes(shown, wanted)
		}
		if !shown.Call("hasAttribute", "data-region").Bool() {
			morphChildren(shown, wanted)
		}
	}
}

// browsersOwn reports whether an attribute holds state that the page does not know of.
func browsersOwn(name js.Value) bool { return name.Equal(styleName) || name.Equal(openName) }

func morphAttributes(shown, wanted js.Value) {
	each(shown.Call("getAttributeNames"), func(name js.Value) {
		if !wanted.Call("hasAttribute", name).Bool() && !browsersOwn(name) {
			shown.Call("removeAttribute", name)
		}
	})
	each(wanted.Call("getAttributeNames"), func(name js.Value) {
		value := wanted.Call("getAttribute", name)
		if shown.Call("getAttribute", name).Equal(value) || browsersOwn(name) {
			return
		}
		shown.Call("setAttribute", name, value)
		// Once it has been touched, a field no longer follows its attribute.
		if name.Equal(valueName) && !shown.Get("value").Equal(value) {
			shown.Set("value", value)
		}
	})
}
