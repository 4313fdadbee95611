package data

import (
	"bytes"
	"math"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/store"
)

var keyCommands = []row{
	{"copy", -3, grows, twoKeys, copyKey, "source destination [DB destination-db] [REPLACE]", "Copies a key's value and expiry to another key."},
	{"del", -2, writes, allKeys, del, "key [key ...]", "Deletes keys."},
	{"exists", -2, reads | fast, allKeys, countKeys(inspect), "key [key ...]", "Counts how many of these keys exist."},
	{"keys", 2, reads, noKeys, keys, "pattern", "Lists this node's keys that fit a pattern."},
	{"move", 3, writes | fast, oneKey, move, "key db", "Always fails, since there is only database 0."},
	{"randomkey", 1, reads, noKeys, randomKey, "", "Names any one of this node's keys."},
	{"rename", 3, writes, twoKeys, rename, "key newkey", "Gives a key another name, replacing what had it."},
	{"renamenx", 3, writes | fast, twoKeys, renameNX, "key newkey", "Gives a key another name, if that is free."},
	{"scan", -2, reads, noKeys, scan, "cursor [MATCH pattern] [COUNT count] [TYPE type]", "Lists this node's keys, a few at a time."},
	{"touch", -2, reads | fast, allKeys, countKeys(read), "key [key ...]", "Marks keys as just used."},
	{"type", 2, reads | fast, oneKey, keyType, "key", "Names the type of a key's value."},
	{"unlink", -2, writes | fast, allKeys, del, "key [key ...]", "Deletes keys, as DEL does."},
}

const errSameKey command.Error = "ERR source and destination objects are the same"

func del(c *call) {
	for _, key := range c.Args[1:] {
		remove(c, key)
	}
	c.Reply.Count(c.Dirty)
}

func countKeys(lookup func(*call, []byte) *store.Entry) handler {
	return func(c *call) {
		n := 0
		for _, key := range c.Args[1:] {
			if lookup(c, key) != nil {
				n++
			}
		}
		c.Reply.Count(n)
	}
}

func keyType(c *call) {
	kind := store.TypeNone
	if e := inspect(c, c.Args[1]); e != nil {
		kind = e.Type()
	}
	c.Reply.Status(kind.String())
}

// dbsize follows Redis: a master counts even the keys that it does not show, and a replica does not.
func dbsize(c *call) {
	count := c.Store.Len()
	if c.Node.Clustered() && c.Node.IsReplica() {
		for s := range slot.Slot(slot.Count) {
			if held := c.Store.SlotLen(s); held > 0 && !c.Node.Shows(s) {
				count -= held
			}
		}
	}
	c.Reply.Count(count)
}

func keys(c *call) {
	var found [][]byte
	work(c, c.Store.Len())
	for e := range c.Store.All() {
		if command.Matches(c, c.Args[1], e.Key()) && listed(c, e) {
			found = append(found, e.Key())
		}
	}
	if !c.Failed() {
		replyKeys(c, found)
	}
}

func listed(c *call, e *store.Entry) bool { return !c.Store.Gone(e) && c.Node.Shows(e.Slot()) }

func replyKeys(c *call, keys [][]byte) {
	c.Reply.Array(len(keys))
	for _, key := range keys {
		c.Reply.Bulk(key)
	}
}

func randomKey(c *call) {
	const tries = 100
	for range min(tries, tries*c.Store.Len()) {
		if e := c.Store.Random(); listed(c, e) {
			c.Reply.Bulk(e.Key())
			return
		}
	}
	work(c, c.Store.Len())
	for e := range c.Store.All() {
		if listed(c, e) {
			c.Reply.Bulk(e.Key())
			return
		}
	}
	c.Reply.Null()
}

func rename(c *call) {
	if renameKey(c, true); !c.Failed() {
		c.Reply.OK()
	}
}

func renameNX(c *call) {
	if renameKey(c, false); !c.Failed() {
		c.Reply.Flag(c.Dirty > 0)
	}
}

func renameKey(c *call, replace bool) {
	from, to := c.Args[1], c.Args[2]
	source := c.Store.Read(from)
	if !c.Require(source != nil, command.ErrNoSuchKey) || bytes.Equal(from, to) {
		return
	}
	kind := source.Type()
	if c.Store.Read(to) != nil && !replace {
		return
	}
	arrive(c, to, c.Store.Rename(from, to), kind, func() {
		c.Changed(from, 0, store.GenericEvent, "rename_from")
		c.Changed(to, 1, store.GenericEvent, "rename_to")
	})
}

// arrive announces a value that came from elsewhere, with the command's own events in their place.
func arrive(c *call, key []byte, was, now store.Type, events func()) {
	replaced(c, key, store.TypeNone, now)
	if events(); was != store.TypeNone {
		replaced(c, key, was, now)
	}
}

func copyKey(c *call) {
	from, to, replace := c.Args[1], c.Args[2], false
	for i := 3; i < len(c.Args); i++ {
		switch {
		case c.Is(i, "replace"):
			replace = true
		case c.Option(i, "db", 1):
			i++
			requireDatabaseZero(c, i)
		default:
			c.Fail(command.ErrSyntax)
		}
	}
	c.Require(!bytes.Equal(from, to), errSameKey)
	if source := read(c, from); source != nil {
		if value, expires := source.Value(), source.Expires(); c.Store.Read(to) == nil || replace {
			if work(c, value.Len()); value.Collection != nil {
				value.Collection = value.Collection.Clone()
			}
			arrive(c, to, c.Store.Put(to, value, expires), value.Type(), func() { c.Changed(to, 1, store.GenericEvent, "copy_to") })
		}
	}
	replyCount(c, c.Dirty)
}

func requireDatabaseZero(c *call, i int) {
	c.Require(c.Between(i, math.MinInt32, math.MaxInt32) == 0, command.ErrDBIndex)
}

func move(c *call) {
	c.Require(!c.Node.Clustered(), "ERR MOVE is not allowed in cluster mode")
	requireDatabaseZero(c, 2)
	c.Fail(errSameKey)
}
