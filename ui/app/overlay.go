package app

import (
	"strings"
	"time"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/widget"
)

// noticeTime is how long a notice stays.
const noticeTime = 7 * time.Second

// overlays are what lies over the page: at most one menu, one dialog and one notice.
type overlays struct {
	menu       *menu
	dialog     *dialog
	notice     g.Node
	noticeLeft time.Duration
}

type menu struct {
	label string
	items []Item
}

type dialog struct {
	title  string
	render func() g.Node
}

// Item is a line of a menu. Without an Action it is a heading.
type Item struct {
	Label string
	// Detail is shown beside the label, as code.
	Detail      string
	Action, Arg string
	// Choice makes it one of several, of which one is Chosen.
	Choice, Chosen bool
}

func (a *App) mountOverlays() {
	a.On("close", func(screen.Event) { a.CloseDialog() })
	a.On("dismiss", func(screen.Event) { a.notice = nil })
	a.On("close-menu", func(screen.Event) {}) // as every action does
	a.Offer("menu-key", func(e screen.Event) bool {
		leaves := e.Key == "Escape" || strings.HasSuffix(e.Key, "Tab")
		if leaves {
			a.closeMenu()
		}
		return leaves
	})
}

// PutInMore adds an item to the header's last menu. It is made anew each time that opens.
func (a *App) PutInMore(item func() Item) { a.more = append(a.more, item) }

// More returns the items that were put in the header's last menu.
func (a *App) More() []Item {
	var items []Item
	for _, item := range a.more {
		items = append(items, item())
	}
	return items
}

// MenuButton is a button whose action opens a menu.
func (a *App) MenuButton(label, action string, children ...g.Node) g.Node {
	return widget.Button(action, "", h.Aria("haspopup", "menu"), g.Group(children), h.Span(g.Text(label)), widget.Down.Draw())
}

// OpenMenu opens a menu beside what was clicked. Any action closes it.
func (a *App) OpenMenu(label string, items []Item) {
	a.menu = &menu{label, items}
	a.Focus(".menu button")
}

func (a *App) closeMenu() {
	if a.menu != nil {
		a.menu = nil
		a.SetMode(toolsOpen, false)
		a.Focus(screen.Opener)
	}
}

// OpenDialog opens a modal dialog. The action "close" closes it.
func (a *App) OpenDialog(title string, render func() g.Node) {
	a.dialog = &dialog{title, render}
	a.Focus("dialog :is(input, select, textarea)")
}

// CloseDialog closes the dialog.
func (a *App) CloseDialog() {
	a.dialog = nil
	a.Focus(screen.Opener)
}

// Notify shows a short message, and perhaps a button, for a few seconds.
func (a *App) Notify(content ...g.Node) { a.notice, a.noticeLeft = g.Group(content), noticeTime }

// ageNotice reports whether a notice is still showing.
func (a *App) ageNotice(elapsed time.Duration) bool {
	if a.noticeLeft -= elapsed; a.notice != nil && a.noticeLeft <= 0 {
		a.notice = nil
		a.Changed()
	}
	return a.notice != nil
}

func (a *App) renderNotice() g.Node {
	return g.If(a.notice != nil, h.Div(h.Class("notice"), a.notice, widget.IconButton(widget.Close, a.Words.Say("app.dismiss"), "dismiss", "")))
}

func (a *App) renderOverlays() g.Node {
	return g.Group{g.Iff(a.menu != nil, a.renderMenu), g.Iff(a.dialog != nil, a.renderDialog)}
}

func (a *App) renderMenu() g.Node {
	// The ID makes another menu another element, which is placed anew.
	return h.Div(h.ID("menu-"+strings.ReplaceAll(a.menu.label, " ", "-")),
		h.Div(h.Class("backdrop"), screen.OnClick("close-menu", "")),
		h.Div(h.Class("menu"), h.Role("menu"), h.Aria("label", a.menu.label), screen.Popup(), screen.Arrows(), screen.OnKey("menu-key"),
			g.Map(a.menu.items, Item.render)),
	)
}

func (i Item) render() g.Node {
	if i.Action == "" {
		return h.Div(h.Class("heading"), h.Role("presentation"), g.Text(i.Label))
	}
	role := h.Role("menuitem")
	if i.Choice {
		role = g.Group{h.Role("menuitemradio"), widget.Flag("checked", i.Chosen), widget.Check.Draw()}
	}
	return widget.Button(i.Action, i.Arg, role, h.Span(g.Text(i.Label)), g.If(i.Detail != "", h.Code(g.Text(i.Detail))))
}

func (a *App) renderDialog() g.Node {
	return h.Dialog(h.Aria("labelledby", "dialog-title"), screen.OnCancel("close"),
		h.Div(h.Class("title"), h.H2(h.ID("dialog-title"), g.Text(a.dialog.title)), widget.IconButton(widget.Close, a.Words.Say("app.close"), "close", "")),
		a.dialog.render(),
	)
}
