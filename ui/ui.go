// Package ui is the playground's page: state and events in, HTML out, actions back.
package ui

import (
	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/faults"
	"github.com/slotlab/slotlab/ui/header"
	"github.com/slotlab/slotlab/ui/inspector"
	"github.com/slotlab/slotlab/ui/player"
	"github.com/slotlab/slotlab/ui/rescue"
	"github.com/slotlab/slotlab/ui/scene"
	"github.com/slotlab/slotlab/ui/stories"
	"github.com/slotlab/slotlab/ui/terminal"
	"github.com/slotlab/slotlab/ui/timeline"
)

// components are plugged in in this order, which is also that of their buttons and tabs.
var components = []func(*app.App){
	scene.Mount,
	timeline.Mount,
	terminal.Mount,
	inspector.Mount,
	faults.Mount,
	stories.Mount,
	header.Mount,
	rescue.Mount,
}

// New returns the page as a first visit finds it.
func New(start player.Start, store app.Store) *app.App {
	a := app.New(player.New(start), store)
	for _, mount := range components {
		mount(a)
	}
	a.Do("start-over", "")
	return a
}
