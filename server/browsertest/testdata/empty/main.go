//go:build js

// Command empty is the least that a Go program in a page can do: say that it runs.
package main

import "syscall/js"

func main() { js.Global().Call("replied") }
