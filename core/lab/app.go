package lab

import (
	"github.com/slotlab/slotlab/core/lab/verb"
	"github.com/slotlab/slotlab/core/view"
)

// apps is the world's background clients.
type apps struct{}

func (w *World) appVerbs() []verb.Verb { return nil }

// viewApps adds the apps to a view's Clients and Apps.
func (w *World) viewApps(*view.World) {}

// appTable returns the slot map of the app with this name, or nil.
func (w *World) appTable(string) []view.Peer { return nil }
