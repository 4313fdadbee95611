//go:build !unix

// Package realredis plays a scenario on real Redis servers, which need a Unix system.
package realredis

import (
	"errors"

	"github.com/slotlab/slotlab/core/desk"
)

// World is never made on this system.
type World struct{ *desk.Desk }

// New fails.
func New(string, uint64) (*World, error) {
	return nil, errors.New("real Redis runs on Linux and macOS only")
}

// Abort does nothing.
func (*World) Abort(func()) {}

// Close does nothing.
func (*World) Close() {}
