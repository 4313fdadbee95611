package data

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/store"
)

const sortSyntax = "key [BY pattern] [LIMIT offset count] [GET pattern [GET pattern ...]] [ASC|DESC] [ALPHA]"

var sortCommands = []row{
	{"sort", -2, grows, &command.Keys{First: 1, Last: 1, Step: 1, Find: findSortKeys}, sortKey, sortSyntax + " [STORE destination]",
		"Sorts the elements of a list, set or sorted set, and may store them."},
	{"sort_ro", -2, reads, &command.Keys{First: 1, Last: 1, Step: 1, Find: func(positions []int, _ [][]byte) []int { return append(positions, 1) }},
		sortKey, sortSyntax, "SORT without STORE, which a replica can run."},
}

// findSortKeys finds the sorted key and the last destination.
func findSortKeys(positions []int, args [][]byte) []int {
	destination := 0
	for i := 2; i < len(args); i++ {
		switch {
		case command.Equal(args[i], "limit"):
			i += 2
		case command.Equal(args[i], "get"), command.Equal(args[i], "by"):
			i++
		case command.Equal(args[i], "store") && i+1 < len(args):
			destination = i + 1
		}
	}
	if positions = append(positions, 1); destination != 0 {
		return append(positions, destination)
	}
	return positions
}

type sorting struct {
	by                    []byte
	gets                  [][]byte
	offset, limit         int64
	unsorted, desc, alpha bool
	breakTies             bool
	// destination is the position of the key to store in, or zero.
	destination int
	// followed counts the bytes that BY and GET have read.
	followed int
}

func parseSorting(c *call) *sorting {
	s := &sorting{limit: -1}
	for i := 2; i < len(c.Args); i++ {
		switch {
		case c.Is(i, "asc"), c.Is(i, "desc"):
			s.desc = c.Is(i, "desc")
		case c.Is(i, "alpha"):
			s.alpha = true
		case c.Option(i, "limit", 2):
			s.offset, s.limit = c.Int(i+1), c.Int(i+2)
			i += 2
		case c.Option(i, "store", 1) && c.Command.Is(writes):
			i++
			s.destination = i
		case c.Option(i, "by", 1):
			i++
			if s.by = c.Args[i]; bytes.IndexByte(s.by, '*') < 0 {
				s.unsorted = true
			} else {
				requireSameSlot(c, "BY", s.by)
			}
		case c.Option(i, "get", 1):
			i++
			if s.gets = append(s.gets, c.Args[i]); string(c.Args[i]) != "#" {
				requireSameSlot(c, "GET", c.Args[i])
			}
		default:
			c.Fail(command.ErrSyntax)
		}
	}
	return s
}

// requireSameSlot fails unless every key that a pattern can form has the sorted key's slot: nothing
// that could be a wildcard may come before the end of its hash tag.
func requireSameSlot(c *call, option string, pattern []byte) {
	_, end := slot.Hashed(pattern)
	if c.Node.Clustered() && (bytes.ContainsAny(pattern[:end], `*?[\`) || slot.Of(pattern) != slot.Of(c.Args[1])) {
		c.Failf("ERR %s option of SORT denied in Cluster mode when keys formed by the pattern may be in different slots.", option)
	}
}

// sortItem is an element with what it is sorted by.
type sortItem struct {
	element, text string
	hasText       bool
	score         float64
	// place is where it came from, which settles what nothing else does.
	place int
}

func sortKey(c *call) {
	s := parseSorting(c)
	size, element := s.source(c, read(c, c.Args[1]))
	from, to := atMost(max(0, s.offset), size), size
	if s.limit >= 0 {
		to = from + atMost(s.limit, size-from)
	}
	if s.unsorted {
		size = to - from
	}
	if !c.Afford(size * (8 + len(s.gets))) {
		return
	}
	var items []sortItem
	if s.unsorted {
		for i := from; i < to; i++ {
			items = append(items, sortItem{element: element(i)})
		}
	} else {
		items = s.lowest(c, size, element, to)[from:]
	}
	if !c.Failed() {
		s.output(c, items)
	}
}

// source returns the number of a key's elements, and the way to each.
func (s *sorting) source(c *call, e *store.Entry) (size int, element func(i int) string) {
	if e == nil {
		return 0, nil
	}
	switch value := e.Collection().(type) {
	case *store.List:
		element = value.At
	case *store.ZSet:
		value.Unpack() // as in Redis, where ZSCAN and OBJECT ENCODING show it
		element = func(i int) string { return value.Ranked(i).Name }
	case *store.Set:
		element = value.At
		// A set has no order that a replica would share, so what is stored is always sorted.
		if s.unsorted && s.destination != 0 {
			s.unsorted, s.alpha, s.by = false, true, nil
		}
		s.desc = s.desc && !s.unsorted
		s.breakTies = s.destination != 0
	default:
		c.Fail(command.ErrWrongType)
		return 0, nil
	}
	size = e.Collection().Len()
	if forward := element; s.unsorted && s.desc {
		element = func(i int) string { return forward(size - 1 - i) }
	}
	return size, element
}

// lowest returns the first n elements in order. It holds twice as many at most, so a LIMIT saves work.
func (s *sorting) lowest(c *call, size int, element func(int) string, n int) []sortItem {
	items, trimmed := make([]sortItem, 0, min(size, 2*n)), false
	order := func(a, b sortItem) int { c.Store.Env.Trace.Work(1); return s.order(a, b) }
	for i := range size {
		item := s.weigh(c, sortItem{element: element(i), place: i})
		if n == 0 || trimmed && s.order(item, items[n-1]) > 0 {
			continue
		}
		if items = append(items, item); len(items) == 2*n {
			slices.SortFunc(items, order)
			items, trimmed = items[:n], true
		}
	}
	slices.SortFunc(items, order)
	return items[:n]
}

// weigh finds what an item is sorted by.
func (s *sorting) weigh(c *call, item sortItem) sortItem {
	if item.text, item.hasText = item.element, true; s.by != nil {
		item.text, item.hasText = s.follow(c, s.by, item.element)
	}
	if !s.alpha && item.hasText {
		var ok bool
		item.score, ok = command.ParseFloat([]byte(item.text))
		c.Require(ok, "ERR One or more scores can't be converted into double")
	}
	return item
}

func (s *sorting) order(a, b sortItem) int {
	if s.desc {
		return cmp.Or(s.compare(&b, &a), a.place-b.place)
	}
	return cmp.Or(s.compare(&a, &b), a.place-b.place)
}

// compare breaks a tie of numbers by the elements. Equal texts stay as they came, unless
// they came from a set and are stored.
func (s *sorting) compare(a, b *sortItem) int {
	switch {
	case !s.alpha && a.score != b.score:
		return cmp.Compare(a.score, b.score)
	case !s.alpha:
	case a.hasText && !b.hasText:
		return 1
	case !a.hasText && b.hasText:
		return -1
	case a.text != b.text || !s.breakTies:
		return strings.Compare(a.text, b.text)
	}
	return strings.Compare(a.element, b.element)
}

const errSortTooLarge command.Error = "ERR Insufficient memory, transient memory for SORT exceeds proto-max-bulk-len"

// follow is lookUp within a bound: a short list can lead to one large value again and again.
func (s *sorting) follow(c *call, pattern []byte, element string) (string, bool) {
	if c.Failed() {
		return "", false
	}
	text, found := lookUp(c, pattern, element)
	s.followed += len(text)
	return text, c.Require(s.followed <= c.Node.MaxBulk(), errSortTooLarge) && found
}

// lookUp reads the string or hash field that a pattern such as "user:*->name" gives for an element.
func lookUp(c *call, pattern []byte, element string) (string, bool) {
	if string(pattern) == "#" {
		return element, true
	}
	prefix, suffix, found := bytes.Cut(pattern, []byte("*"))
	if !found {
		return "", false
	}
	keyEnd, field, _ := bytes.Cut(suffix, []byte("->"))
	if len(field) == 0 {
		keyEnd = suffix
	}
	e := read(c, slices.Concat(prefix, []byte(element), keyEnd))
	if e == nil {
		return "", false
	}
	if h, ok := e.Collection().(*store.Hash); ok && len(field) > 0 {
		return h.Get(field)
	}
	return string(e.Text()), len(field) == 0 && e.Collection() == nil
}

func (s *sorting) output(c *call, items []sortItem) {
	if s.gets == nil {
		s.gets = [][]byte{[]byte("#")}
	}
	result, start := new(store.List), len(c.Reply.Buf)
	if s.destination == 0 {
		c.Reply.Array(len(items) * len(s.gets))
	}
	for _, item := range items {
		for _, pattern := range s.gets {
			if value, ok := s.follow(c, pattern, item.element); s.destination == 0 {
				replyField(c, value, ok)
			} else {
				result.Push(store.Right, value)
			}
		}
	}
	if c.Failed() {
		c.Retract(start, c.Err)
	} else if s.destination != 0 {
		storeResult(c, c.Args[s.destination], result, "sortstore")
	}
}
