//go:build js

package main

import "runtime/debug"

// Wasm memory never shrinks, so a large heap must not be left to double before it is collected.
func init() { debug.SetMemoryLimit(1 << 30) }
