// Package order sorts where speed does not matter. Package slices is compiled anew for each type of
// element, which adds 6 kB to the playground's download every time.
package order

import "sort"

// Stable is slices.SortStableFunc.
func Stable[E any](items []E, compare func(a, b E) int) {
	sort.SliceStable(items, func(i, j int) bool { return compare(items[i], items[j]) < 0 })
}
