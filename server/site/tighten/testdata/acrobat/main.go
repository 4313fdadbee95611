// Command acrobat enters its functions in every way that the runtime has, and prints what it computes.
package main

import (
	"cmp"
	"iter"
	"runtime"
	"slices"
)

// descend grows the stack, and has the collector walk it.
func descend(n int, kept *int) int {
	if n == 0 {
		runtime.GC()
		return *kept
	}
	return descend(n-1, new(*kept+n%7)) + *kept%3
}

func recoverOnce(items []int, i int) (value int) {
	defer func() {
		if recover() != nil {
			value = -1
		}
	}()
	return items[i]
}

// recoverInLoop has deferred calls that cannot be compiled inline.
func recoverInLoop(p *int) (calls int) {
	for range 3 {
		defer func() { _, calls = recover(), calls+1 }()
	}
	return *p
}

type number int

func (n number) double() number { return 2 * n }

var doubler interface{ double() number } = (*number)(nil)

// nilReceiver makes the runtime word a panic from the name of a function.
func nilReceiver() (recovered bool) {
	defer func() { recovered = recover() != nil }()
	return doubler.double() > 0
}

func collatz(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; n != 1 && yield(n); runtime.Gosched() {
			if n%2 == 0 {
				n /= 2
			} else {
				n = 3*n + 1
			}
		}
	}
}

func main() {
	println(descend(3000, new(1)), recoverOnce([]int{5}, 0), recoverOnce(nil, 1), recoverInLoop(nil), nilReceiver())
	next, _ := iter.Pull(collatz(27))
	numbers := make(chan int)
	go func() {
		defer close(numbers)
		for n, ok := next(); ok; n, ok = next() {
			numbers <- n
		}
	}()
	var all []int
	for n := range numbers {
		all = append(all, n)
	}
	slices.SortFunc(all, cmp.Compare)
	println(len(all), all[0], all[len(all)/2], all[len(all)-1])
	panic("the end")
}
