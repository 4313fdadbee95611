package screen

import g "maragu.dev/gomponents"

// Arg is handed to every action of its element.
func Arg(arg string) g.Node { return g.Attr("data-arg", arg) }

// OnClick runs an action on a click. Enter and Space click an element whose role is button. The
// empty action keeps a click from those of the elements around it.
func OnClick(action, arg string) g.Node { return g.Group{g.Attr("data-click", action), Arg(arg)} }

// OnInput runs an action with a field's Value and Caret whenever its text changes. On a form, it
// gives the whole Form.
func OnInput(action string) g.Node { return g.Attr("data-input", action) }

// OnKey runs an action with each Key pressed within the element, unless an input method is
// composing. A key that the action does not use goes on to the next such element further out.
func OnKey(action string) g.Node { return g.Attr("data-key", action) }

// OnPaste runs an action with the pasted text as its Value.
func OnPaste(action string) g.Node { return g.Attr("data-paste", action) }

// OnSubmit runs an action with the fields of a Form.
func OnSubmit(action string) g.Node { return g.Attr("data-submit", action) }

// OnSize runs an action with the element's Width and Height, at first and whenever they change.
func OnSize(action string) g.Node { return g.Attr("data-size", action) }

// OnCancel runs an action when the user closes a dialog with Escape. Every dialog is modal.
func OnCancel(action string) g.Node { return g.Attr("data-cancel", action) }

// Follows marks a scroller that is laid out from its end. An Edit of a field in it goes back there.
func Follows() g.Node { return g.Attr("data-follows") }

// Popup places the element beside the one that was last clicked.
func Popup() g.Node { return g.Attr("data-popup") }

// Arrows lets the arrow keys move the focus among the element's buttons, as in a menu or a tab list.
func Arrows() g.Node { return g.Attr("data-arrows") }
