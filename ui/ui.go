// Package ui is the playground's page: state and events in, HTML out, actions back.
package ui

import (
	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/browser"
	"github.com/slotlab/slotlab/ui/course"
	"github.com/slotlab/slotlab/ui/download"
	"github.com/slotlab/slotlab/ui/embed"
	"github.com/slotlab/slotlab/ui/export"
	"github.com/slotlab/slotlab/ui/faults"
	"github.com/slotlab/slotlab/ui/header"
	"github.com/slotlab/slotlab/ui/inspector"
	"github.com/slotlab/slotlab/ui/language"
	"github.com/slotlab/slotlab/ui/player"
	"github.com/slotlab/slotlab/ui/presenter"
	"github.com/slotlab/slotlab/ui/rescue"
	"github.com/slotlab/slotlab/ui/saves"
	"github.com/slotlab/slotlab/ui/scene"
	"github.com/slotlab/slotlab/ui/share"
	"github.com/slotlab/slotlab/ui/stories"
	"github.com/slotlab/slotlab/ui/terminal"
	"github.com/slotlab/slotlab/ui/timeline"
	"github.com/slotlab/slotlab/ui/visit"
)

// components are plugged in in this order, which is also that of their buttons and tabs.
var components = []func(*app.App){
	scene.Mount,
	timeline.Mount,
	terminal.Mount,
	inspector.Mount,
	faults.Mount,
	stories.Mount,
	visit.Mount,
	course.Mount,
	language.Mount,
	saves.Mount,
	download.Mount,
	export.Mount,
	presenter.Mount,
	share.Mount,
	embed.Mount,
	header.Mount,
	rescue.Mount,
}

// New returns the page on what the browser's address names.
func New(start player.Start, b browser.Browser) *app.App {
	a := app.New(player.New(start, b.Now), b)
	for _, mount := range components {
		mount(a)
	}
	a.Do("start-over", "")
	a.Visit()
	return a
}
