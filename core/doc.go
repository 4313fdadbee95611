// Package core is the engine: the packages below it run unchanged in the browser and natively. They do
// no IO and have no goroutines, wall clock or global randomness, so that a seed and a script always
// give the same bytes. The test in this package enforces that.
package core
