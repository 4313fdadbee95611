package lua

// Engine holds a node's scripts. The zero value is ready, and starts Lua only when a script comes.
type Engine struct{}
