package utils

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/lazy"
)

// sortKey is the fields first to last of a line, counted from 1. The zero last is the end of the line.
type sortKey struct {
	first, last       int
	numeric, reversed bool
}

var keySyntax = lazy.Regexp(`^([1-9]\d{0,3})([nr]*)(?:,([1-9]\d{0,3})([nr]*))?$`)

func (r *run) sortKeys() (keys []sortKey, ok bool) {
	if !r.Has('k') {
		return []sortKey{{1, 0, r.Has('n'), r.Has('r')}}, true
	}
	for _, spec := range r.Options['k'] {
		parts := keySyntax().FindStringSubmatch(spec)
		if parts == nil {
			r.fail("the key %s is not like 2, 2,2 or 2,2n", spec)
			return nil, false
		}
		key := sortKey{numeric: r.Has('n'), reversed: r.Has('r')}
		key.first, _ = numberOr(parts[1], 1)
		key.last, _ = numberOr(parts[3], 0)
		if flags := parts[2] + parts[4]; flags != "" {
			key.numeric, key.reversed = strings.Contains(flags, "n"), strings.Contains(flags, "r")
		}
		keys = append(keys, key)
	}
	return keys, true
}

// sortLines compares bytes, as sort does in the C locale.
func sortLines(r *run) {
	keys, ok := r.sortKeys()
	if !ok {
		return
	}
	separator := r.Value('t')
	byKeys := func(a, b string) int {
		r.Work(1 + len(keys)*(len(a)+len(b))/16)
		for _, key := range keys {
			if order := key.compare(key.of(a, separator), key.of(b, separator)); order != 0 {
				return order
			}
		}
		return 0
	}
	lines := r.collect(r.lines(r.operands...))
	if r.Has('u') {
		slices.SortStableFunc(lines, byKeys)
		lines = slices.CompactFunc(lines, func(a, b string) bool { return byKeys(a, b) == 0 })
	} else {
		lastResort := sortKey{reversed: r.Has('r')}
		slices.SortFunc(lines, func(a, b string) int { return cmp.Or(byKeys(a, b), lastResort.compare(a, b)) })
	}
	for _, line := range lines {
		r.println(line)
	}
}

func (k sortKey) compare(a, b string) int {
	if k.reversed {
		a, b = b, a
	}
	if k.numeric {
		return cmp.Compare(leadingNumber(a), leadingNumber(b))
	}
	return strings.Compare(a, b)
}

func (k sortKey) of(line, separator string) string {
	start, end := fieldEnd(line, separator, k.first-1), len(line)
	if k.first > 1 {
		start = min(start+len(separator), end)
	}
	if k.last > 0 {
		end = fieldEnd(line, separator, k.last)
	}
	return line[start:max(start, end)]
}

// fieldEnd returns where the nth field ends. With no separator, a field is blanks and then a word.
func fieldEnd(line, separator string, n int) int {
	rest := line
	for i := 0; i < n && rest != ""; i++ {
		if separator == "" {
			rest = strings.TrimLeft(rest, " \t")
		} else if i > 0 {
			rest = rest[1:]
		}
		end := strings.IndexAny(rest, cmp.Or(separator, " \t"))
		if end < 0 {
			return len(line)
		}
		rest = rest[end:]
	}
	return len(line) - len(rest)
}

// leadingNumber reads the number at the front of s, or 0.
func leadingNumber(s string) float64 {
	const digits = "0123456789"
	s = strings.TrimLeft(s, " \t")
	rest := strings.TrimLeft(strings.TrimPrefix(s, "-"), digits)
	rest = strings.TrimLeft(strings.TrimPrefix(rest, "."), digits)
	n, _ := strconv.ParseFloat(s[:len(s)-len(rest)], 64)
	return n
}
