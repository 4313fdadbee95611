//go:build js

package main

import (
	"errors"
	"strings"
	"syscall/js"
	"time"

	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/ui/app"
)

var (
	window   = js.Global()
	location = window.Get("location")
	// address is kept here because it is asked for in every frame, and a link makes it long.
	address = location.Get("href").String()
	// facilities are the functions of browser.js.
	facilities = window.Get("slotlabBrowser")
)

// realBrowser is a browser.Browser.
type realBrowser struct{ *store }

func newBrowser() realBrowser { return realBrowser{newStore()} }

// listen tells the page what the user does to the window as a whole.
func (b realBrowser) listen(page *app.App) {
	window.Call("addEventListener", "hashchange", b.callback(func([]js.Value) { address = location.Get("href").String(); page.Visit() }))
	window.Call("addEventListener", "visibilitychange", b.callback(func([]js.Value) { page.Do("save-now", "") }))
	facilities.Call("onFile", scenario.MaxSize+1, b.callback(func(args []js.Value) {
		// The browser puts U+FFFD for bytes that are not UTF-8. Made invalid again, they are refused by line.
		page.OpenFile(args[0].String(), strings.ReplaceAll(args[1].String(), "\uFFFD", "\xff"))
	}))
}

func (b realBrowser) callback(f func(args []js.Value)) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		f(args)
		b.changed()
		return nil
	})
}

// await calls done with the outcome of a promise.
func (b realBrowser) await(promise js.Value, done func(js.Value, error)) {
	var kept, broken js.Func
	settle := func(value js.Value, err error) {
		kept.Release()
		broken.Release()
		done(value, err)
	}
	kept = b.callback(func(args []js.Value) { settle(args[0], nil) })
	broken = b.callback(func(args []js.Value) { settle(js.ValueOf(""), errors.New(args[0].Call("toString").String())) })
	promise.Call("then", kept, broken)
}

func (realBrowser) Address() string { return address }

func (realBrowser) SetFragment(fragment string) {
	facilities.Call("setFragment", fragment)
	address = location.Get("href").String()
}

func (realBrowser) Tab() string { return facilities.Call("tab").String() }

func (realBrowser) Languages() []string {
	list := window.Get("navigator").Get("languages")
	tags := make([]string, list.Length())
	for i := range tags {
		tags[i] = list.Index(i).String()
	}
	return tags
}

func (realBrowser) SetLanguage(tag, title string) {
	window.Get("document").Set("title", title)
	window.Get("document").Get("documentElement").Set("lang", tag)
}

func (realBrowser) PrefersDark() bool {
	return window.Call("matchMedia", "(prefers-color-scheme: dark)").Get("matches").Bool()
}

func (realBrowser) Now() time.Time { return time.Now() }

func (b realBrowser) Fetch(name string, done func(string, error)) {
	b.await(facilities.Call("fetchText", name), func(text js.Value, err error) { done(text.String(), err) })
}

func (b realBrowser) Copy(text string, done func(bool)) {
	b.await(facilities.Call("copy", text), func(_ js.Value, err error) { done(err == nil) })
}

func (realBrowser) Download(name, text string) { facilities.Call("download", name, text) }

func (realBrowser) DownloadPNG(name, svg string) { facilities.Call("downloadPNG", name, svg) }

func (realBrowser) ChooseFile() { facilities.Call("chooseFile") }

func (realBrowser) FullScreen(on bool) { facilities.Call("fullScreen", on) }
