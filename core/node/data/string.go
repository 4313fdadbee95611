package data

import (
	"math"
	"strconv"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/store"
)

var pairKeys = &command.Keys{First: 1, Last: -1, Step: 2}

var stringCommands = []row{
	{"append", 3, grows | fast, oneKey, appendString, "key value", "Adds text to the end of a string."},
	{"decr", 2, grows | fast, oneKey, func(c *call) { increment(c, -1) }, "key", "Subtracts one from an integer."},
	{"decrby", 3, grows | fast, oneKey, decrBy, "key decrement", "Subtracts a number from an integer."},
	{"get", 2, reads | fast, oneKey, get, "key", "Reads a string."},
	{"getdel", 2, writes | fast, oneKey, getDel, "key", "Reads a string and deletes its key."},
	{"getex", -2, writes | fast, oneKey, getEx,
		"key [EX seconds|PX milliseconds|EXAT unix-time-seconds|PXAT unix-time-milliseconds|PERSIST]", "Reads a string and changes when it expires."},
	{"getrange", 4, reads, oneKey, getRange, "key start end", "Reads part of a string."},
	{"getset", 3, grows | fast, oneKey, getSet, "key value", "Writes a string and gives back the old one."},
	{"incr", 2, grows | fast, oneKey, func(c *call) { increment(c, 1) }, "key", "Adds one to an integer."},
	{"incrby", 3, grows | fast, oneKey, func(c *call) { increment(c, c.Int(2)) }, "key increment", "Adds a number to an integer."},
	{"incrbyfloat", 3, grows | fast, oneKey, incrByFloat, "key increment", "Adds to a number that may have a fraction."},
	{"lcs", -3, reads, twoKeys, lcs, "key1 key2 [LEN] [IDX] [MINMATCHLEN min-match-len] [WITHMATCHLEN]",
		"Finds the longest sequence of bytes that two strings share."},
	{"mget", -2, reads | fast, allKeys, mget, "key [key ...]", "Reads several strings."},
	{"mset", -3, grows, pairKeys, mset, "key value [key value ...]", "Writes several strings at once."},
	{"msetnx", -3, grows, pairKeys, msetNX, "key value [key value ...]", "Writes several strings, if none of the keys exists."},
	{"psetex", 4, grows, oneKey, setEx(inMillis), "key milliseconds value", "Writes a string that lasts some milliseconds."},
	{"set", -3, grows, oneKey, set,
		"key value [NX|XX] [GET] [EX seconds|PX milliseconds|EXAT unix-time-seconds|PXAT unix-time-milliseconds|KEEPTTL]",
		"Writes a string, whatever the key held before."},
	{"setex", 4, grows, oneKey, setEx(inSeconds), "key seconds value", "Writes a string that lasts some seconds."},
	{"setnx", 3, grows | fast, oneKey, setNX, "key value", "Writes a string, if the key does not exist."},
	{"setrange", 4, grows, oneKey, setRange, "key offset value", "Overwrites part of a string."},
	{"strlen", 2, reads | fast, oneKey, strlen, "key", "Counts a string's bytes."},
	{"substr", 4, reads, oneKey, getRange, "key start end", "The old name of GETRANGE."},
}

func get(c *call) { replyString(c, asString(c, read(c, c.Args[1]))) }

// replyString replies with a string or null, and reports whether there was a string.
func replyString(c *call, e *store.Entry) bool {
	if e == nil {
		replyNull(c)
	} else {
		c.Reply.Bulk(e.Text())
	}
	return e != nil
}

// text returns the bytes of a string, and none for a missing key.
func text(c *call, e *store.Entry) []byte {
	if asString(c, e) == nil {
		return nil
	}
	return e.Text()
}

func mget(c *call) {
	c.Reply.Array(len(c.Args) - 1)
	for _, key := range c.Args[1:] {
		if e := read(c, key); e != nil && e.Collection() == nil {
			c.Reply.Bulk(e.Text())
		} else {
			c.Reply.Null()
		}
	}
}

func strlen(c *call) { replyCount(c, len(text(c, read(c, c.Args[1])))) }

func getRange(c *call) {
	start, end := c.Int(2), c.Int(3)
	value := text(c, read(c, c.Args[1]))
	if c.Failed() {
		return
	}
	if end < 0 && (start >= 0 || start <= end) {
		end = max(0, end+int64(len(value))) // unlike a list's range, this one stops at the first byte
	} else if end < 0 {
		value = nil
	}
	from, to := span(start, end, len(value))
	c.Reply.Bulk(value[from:to])
}

func getDel(c *call) {
	if replyString(c, asString(c, read(c, c.Args[1]))) {
		remove(c, c.Args[1])
		c.ReplicateAs("DEL", c.Args[1])
	}
}

func getEx(c *call) {
	key, options := c.Args[1], parseSetOptions(c, 2)
	e := asString(c, read(c, key))
	var expires int64
	if e != nil {
		expires = options.expires(c)
	}
	switch {
	case c.Failed() || !replyString(c, e):
	case expires != 0:
		expireAt(c, key, expires)
	case options.lifetime == "persist":
		persistKey(c, key)
		c.ReplicateAs("PERSIST", key)
	}
}

// setOptions are those of SET and GETEX.
type setOptions struct {
	condition string
	get       bool
	// lifetime is the keyword that says how long the key lasts, and amount the position of its number.
	lifetime string
	amount   int
	unit     timeUnit
}

func parseSetOptions(c *call, first int) (o setOptions) {
	isSet := first == 3
	pick := func(chosen *string, keyword string) {
		c.Require(*chosen == "" || *chosen == keyword, command.ErrSyntax)
		*chosen = keyword
	}
	for i := first; i < len(c.Args) && !c.Failed(); i++ {
		switch word := keyword(c, i, "ex", "nx", "px", "xx", "get", "exat", "pxat", "keepttl", "persist", "ifeq", "ifne", "ifdeq", "ifdne"); {
		case isSet && (word == "nx" || word == "xx"):
			pick(&o.condition, word)
		case isSet && word == "get":
			o.get = true
		case isSet && word == "keepttl", !isSet && word == "persist":
			pick(&o.lifetime, word)
		case timeUnits[word] != timeUnit{} && i+1 < len(c.Args):
			pick(&o.lifetime, word)
			i++
			o.amount, o.unit = i, timeUnits[word]
		case isSet && len(word) > 2 && word[:2] == "if":
			c.Fail(command.Lacks("the IFEQ, IFNE, IFDEQ and IFDNE options of SET"))
		default:
			c.Fail(command.ErrSyntax)
		}
	}
	return o
}

// keyword returns the one of these that word i is, or "".
func keyword(c *call, i int, keywords ...string) string {
	for _, k := range keywords {
		if c.Is(i, k) {
			return k
		}
	}
	return ""
}

// expires returns the moment that the options name, or zero.
func (o *setOptions) expires(c *call) int64 {
	if o.amount == 0 {
		return 0
	}
	amount := c.Int(o.amount)
	if amount <= 0 {
		c.Fail(errExpireTime(c))
	}
	return o.unit.moment(c, amount)
}

func set(c *call) { setWith(c, c.Args[2], parseSetOptions(c, 3)) }

func setEx(unit timeUnit) handler {
	return func(c *call) { setWith(c, c.Args[3], setOptions{amount: 2, unit: unit}) }
}

func getSet(c *call) {
	setWith(c, c.Args[2], setOptions{get: true})
	c.ReplicateAs("SET", c.Args[1:]...)
}

func setWith(c *call, value []byte, o setOptions) {
	key, expires := c.Args[1], o.expires(c)
	if o.get {
		get(c)
	}
	if c.Failed() {
		return
	}
	allowed := o.condition == "" || (c.Store.Read(key) != nil) == (o.condition == "xx")
	switch {
	case o.get:
	case allowed:
		c.Reply.OK()
	default:
		c.Reply.Null()
	}
	switch {
	case !allowed:
	case expires == 0:
		setString(c, key, value, o.lifetime == "keepttl")
	case elapsed(c, expires):
		remove(c, key)
		c.ReplicateAs("DEL", key)
	default:
		setString(c, key, value, true)
		c.Store.SetExpiry(key, expires)
		c.Node.Notify(store.GenericEvent, "expire", key)
		c.ReplicateAs("SET", key, value, []byte("PXAT"), command.Digits(expires))
	}
}

func setString(c *call, key, value []byte, keepTTL bool) {
	replaced(c, key, c.Store.SetString(key, value, keepTTL), store.TypeString)
	c.Changed(key, 1, store.StringEvent, "set")
}

func setNX(c *call) { c.Reply.Flag(setAllIfNew(c)) }

func mset(c *call) {
	if hasPairs(c, 1) {
		setAll(c)
		c.Reply.OK()
	}
}

func msetNX(c *call) {
	if hasPairs(c, 1) {
		setNX(c)
	}
}

// hasPairs fails unless the words from this position on come in pairs.
func hasPairs(c *call, first int) bool {
	if (len(c.Args)-first)%2 != 0 {
		c.Fail(command.WrongArity(c.Command.Name))
	}
	return !c.Failed()
}

func setAll(c *call) {
	for i := 1; i < len(c.Args); i += 2 {
		setString(c, c.Args[i], c.Args[i+1], false)
	}
}

func setAllIfNew(c *call) bool {
	for i := 1; i < len(c.Args); i += 2 {
		if c.Store.Read(c.Args[i]) != nil {
			return false
		}
	}
	setAll(c)
	return true
}

// rewrite gives the first key a string that was computed from its old one.
func rewrite(c *call, value []byte, event string) {
	if c.Store.SetString(c.Args[1], value, true) == store.TypeNone {
		c.Node.Notify(store.NewEvent, "new", c.Args[1])
	}
	c.Changed(c.Args[1], 1, store.StringEvent, event)
}

func appendString(c *call) {
	e := edit(c, c.Args[1])
	if size := len(text(c, e)); !c.Failed() {
		writeAt(c, e, int64(size), c.Args[2])
	}
}

func setRange(c *call) {
	offset := c.Int(2)
	c.Require(offset >= 0, "ERR offset is out of range")
	e := edit(c, c.Args[1])
	if size := len(text(c, e)); c.Failed() || len(c.Args[3]) == 0 {
		replyCount(c, size)
		return
	}
	writeAt(c, e, offset, c.Args[3])
}

func writeAt(c *call, e *store.Entry, offset int64, part []byte) {
	if !c.Require(offset <= int64(c.Node.MaxBulk()-len(part)), "ERR string exceeds maximum allowed size (proto-max-bulk-len)") {
		return
	}
	key := c.Args[1]
	if e == nil {
		replaced(c, key, c.Store.SetString(key, nil, false), store.TypeString)
		e = c.Store.Peek(key)
	}
	value := c.Store.Resize(e, int(offset)+len(part))
	copy(value[offset:], part)
	c.Changed(key, 1, store.StringEvent, c.Command.Name)
	c.Reply.Count(len(value))
}

func decrBy(c *call) {
	by := c.Int(2)
	c.Require(by != math.MinInt64, "ERR decrement would overflow")
	increment(c, -by)
}

func increment(c *call, by int64) {
	e := asString(c, edit(c, c.Args[1]))
	if e != nil {
		by = addInts(c, e.Text(), by, command.ErrNotInteger)
	}
	if !c.Failed() {
		rewrite(c, strconv.AppendInt(make([]byte, 0, 20), by, 10), "incrby")
		c.Reply.Int(by)
	}
}

func incrByFloat(c *call) {
	old := "0"
	if e := asString(c, edit(c, c.Args[1])); e != nil {
		old = string(e.Text())
	}
	if sum := addFloats(c, longDouble(c, old, command.ErrNotFloat), longDouble(c, string(c.Args[2]), command.ErrNotFloat)); sum != nil {
		rewrite(c, sum, "incrbyfloat")
		c.ReplicateAs("SET", c.Args[1], sum, []byte("KEEPTTL"))
		c.Reply.Bulk(sum)
	}
}
