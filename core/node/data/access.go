package data

import (
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/store"
)

// collection is *store.List, *store.Set, *store.ZSet or *store.Hash. A missing key gives a nil one.
type collection[T any] interface {
	*T
	store.Collection
}

// read looks a key up for a reading command. After a failure it finds nothing.
func read(c *call, key []byte) *store.Entry {
	if c.Failed() {
		return nil
	}
	return tally(c, key, c.Store.Read(key))
}

// inspect is read that does not count as a use of the key.
func inspect(c *call, key []byte) *store.Entry { return tally(c, key, c.Store.Peek(key)) }

func tally(c *call, key []byte, e *store.Entry) *store.Entry {
	if e == nil {
		c.Store.Env.Misses++
		c.Node.Notify(store.MissEvent, "keymiss", key)
	} else {
		c.Store.Env.Hits++
	}
	return e
}

// edit looks a key up for a writing command. After a failure it finds nothing.
func edit(c *call, key []byte) *store.Entry {
	if c.Failed() {
		return nil
	}
	return c.Store.Edit(key)
}

// asString returns e if it is a string, and fails if it is anything else.
func asString(c *call, e *store.Entry) *store.Entry {
	if e != nil && !c.Require(e.Collection() == nil, command.ErrWrongType) {
		return nil
	}
	return e
}

func as[T any, P collection[T]](c *call, e *store.Entry) P {
	if e == nil {
		return nil
	}
	value, ok := e.Collection().(P)
	c.Require(ok, command.ErrWrongType)
	return value
}

// editAs returns the collection to be changed, or nil if the key is missing or the call has failed.
func editAs[T any, P collection[T]](c *call, key []byte) P { return as[T, P](c, edit(c, key)) }

// readAs returns the collection to be read. A missing key gives an empty one, and a failed call nil.
func readAs[T any, P collection[T]](c *call, key []byte) P {
	value := as[T, P](c, read(c, key))
	if value == nil && !c.Failed() {
		return new(T)
	}
	return value
}

// ensure is editAs that creates a missing key, which the caller must not leave empty.
func ensure[T any, P collection[T]](c *call, key []byte) P {
	value := editAs[T, P](c, key)
	if value == nil && !c.Failed() {
		value = create[T, P](c, key)
	}
	return value
}

func create[T any, P collection[T]](c *call, key []byte) P {
	value := P(new(T))
	c.Store.SetCollection(key, value)
	c.Node.Notify(store.NewEvent, "new", key)
	return value
}

// changed records n changes to a collection, and deletes it if they have emptied it.
func changed(c *call, key []byte, value store.Collection, n int, event string) {
	if n > 0 {
		c.Changed(key, n, eventClasses[value.Type()], event)
		dropIfEmpty(c, key, value)
	}
}

func dropIfEmpty(c *call, key []byte, value store.Collection) {
	if value.Len() == 0 && c.Store.Delete(key) {
		c.Node.Notify(store.GenericEvent, "del", key)
	}
}

// remove deletes a key, and reports whether there was one.
func remove(c *call, key []byte) bool {
	deleted := c.Store.Delete(key)
	if deleted {
		c.Changed(key, 1, store.GenericEvent, "del")
	}
	return deleted
}

// replaced announces that a key of one type, or none, was given a whole new value.
func replaced(c *call, key []byte, was, now store.Type) {
	if was == store.TypeNone {
		c.Node.Notify(store.NewEvent, "new", key)
		return
	}
	c.Node.Notify(store.OverwrittenEvent, "overwritten", key)
	if was != now {
		c.Node.Notify(store.TypeChangedEvent, "type_changed", key)
	}
}

// storeResult ends a STORE command: an empty result deletes the destination.
func storeResult(c *call, key []byte, result store.Collection, event string) {
	if work(c, result.Len()); result.Len() == 0 {
		remove(c, key)
	} else {
		replaced(c, key, c.Store.SetCollection(key, result), result.Type())
		changed(c, key, result, 1, event)
	}
	c.Reply.Count(result.Len())
}

// length is LLEN, SCARD, ZCARD or HLEN.
func length[T any, P collection[T]](c *call) {
	if value := readAs[T, P](c, c.Args[1]); value != nil {
		c.Reply.Count(value.Len())
	}
}

type keyed[T any] interface {
	collection[T]
	Remove(name []byte) bool
}

// removeMembers is SREM, ZREM or HDEL.
func removeMembers[T any, P keyed[T]](c *call) {
	removed := 0
	if value := editAs[T, P](c, c.Args[1]); value != nil {
		for _, name := range c.Args[2:] {
			if value.Remove(name) {
				removed++
			}
		}
		changed(c, c.Args[1], value, removed, c.Command.Name)
	}
	replyCount(c, removed)
}

// work notes that a command goes through n members or keys, so that a script can be charged for it.
func work(c *call, n int) { c.Store.Env.Work += n }

func replyCount(c *call, n int) {
	if !c.Failed() {
		c.Reply.Count(n)
	}
}

func replyNull(c *call) {
	if !c.Failed() {
		c.Reply.Null()
	}
}

// span turns an inclusive range, whose negative ends count from the back, into a half-open one within n.
func span(start, stop int64, n int) (from, to int) {
	size := int64(n)
	if start < 0 {
		start = max(0, start+size)
	}
	if stop < 0 {
		stop += size
	}
	if start > stop || start >= size {
		return 0, 0
	}
	return int(start), int(min(stop, size-1) + 1)
}

// startPairs begins a reply of n members, each with a second value if paired. RESP3 nests the pairs.
func startPairs(c *call, n int, paired bool) {
	if paired && !c.Reply.RESP3 {
		n *= 2
	}
	c.Reply.Array(n)
}

func startPair(c *call) {
	if c.Reply.RESP3 {
		c.Reply.Array(2)
	}
}
