package data

import (
	"math"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/store"
)

var hashCommands = []row{
	{"hdel", -3, writes | fast, oneKey, removeMembers[store.Hash], "key field [field ...]", "Deletes fields of a hash."},
	{"hexists", 3, reads | fast, oneKey, withField(func(c *call, _ string, ok bool) { c.Reply.Flag(ok) }), "key field", "Tells whether a hash has a field."},
	{"hget", 3, reads | fast, oneKey, withField(replyField), "key field", "Reads a field of a hash."},
	{"hgetall", 2, reads, oneKey, listHash(true, true), "key", "Reads all fields and values of a hash."},
	{"hincrby", 4, grows | fast, oneKey, hincrBy, "key field increment", "Adds a number to a field that holds an integer."},
	{"hincrbyfloat", 4, grows | fast, oneKey, hincrByFloat, "key field increment", "Adds to a field whose number may have a fraction."},
	{"hkeys", 2, reads, oneKey, listHash(true, false), "key", "Lists the fields of a hash."},
	{"hlen", 2, reads | fast, oneKey, length[store.Hash], "key", "Counts the fields of a hash."},
	{"hmget", -3, reads | fast, oneKey, hmget, "key field [field ...]", "Reads several fields of a hash."},
	{"hmset", -4, grows | fast, oneKey, hmset, "key field value [field value ...]", "The old form of HSET, which replies OK."},
	{"hrandfield", -2, reads, oneKey, randomMembers("withvalues", func(c *call, h *store.Hash, i int) { c.Reply.String(hashValue(h, i)) }),
		"key [count [WITHVALUES]]", "Picks fields of a hash at random."},
	{"hscan", -3, reads, oneKey, scanMembers(hashValue), "key cursor [MATCH pattern] [COUNT count] [NOVALUES]", "Lists a hash, a few fields at a time."},
	{"hset", -4, grows | fast, oneKey, func(c *call) { replyCount(c, hset(c)) }, "key field value [field value ...]", "Writes fields of a hash."},
	{"hsetex", -6, grows | fast, oneKey, hsetEx, "key [FNX|FXX] [KEEPTTL] FIELDS numfields field value [field value ...]",
		"Writes fields of a hash, if all are new or all exist."},
	{"hsetnx", 4, grows | fast, oneKey, hsetNX, "key field value", "Writes a field, if the hash does not have it."},
	{"hstrlen", 3, reads | fast, oneKey, withField(func(c *call, value string, _ bool) { c.Reply.Count(len(value)) }), "key field", "Counts the bytes of a field's value."},
	{"hvals", 2, reads, oneKey, listHash(false, true), "key", "Lists the values of a hash."},
}

func withField(reply func(c *call, value string, ok bool)) handler {
	return func(c *call) {
		if h := readAs[store.Hash](c, c.Args[1]); h != nil {
			value, ok := h.Get(c.Args[2])
			reply(c, value, ok)
		}
	}
}

func replyField(c *call, value string, ok bool) {
	if ok {
		c.Reply.String(value)
	} else {
		c.Reply.Null()
	}
}

func hmget(c *call) {
	if h := readAs[store.Hash](c, c.Args[1]); h != nil {
		c.Reply.Array(len(c.Args) - 2)
		for _, field := range c.Args[2:] {
			value, ok := h.Get(field)
			replyField(c, value, ok)
		}
	}
}

func listHash(fields, values bool) handler {
	return func(c *call) {
		h := readAs[store.Hash](c, c.Args[1])
		if h == nil {
			return
		}
		if fields && values {
			c.Reply.Map(h.Len())
		} else {
			c.Reply.Array(h.Len())
		}
		for i := range h.Len() {
			field, value := h.At(i)
			if fields {
				c.Reply.String(field)
			}
			if values {
				c.Reply.String(value)
			}
		}
	}
}

func hset(c *call) (added int) {
	hasPairs(c, 2)
	return setFields(c, "hset", c.Args[2:]...)
}

func hmset(c *call) {
	if hset(c); !c.Failed() {
		c.Reply.OK()
	}
}

// setFields writes pairs of field and value to the first key, and returns how many fields are new.
func setFields(c *call, event string, pairs ...[]byte) (added int) {
	h := ensure[store.Hash](c, c.Args[1])
	if h == nil {
		return 0
	}
	for i := 0; i < len(pairs); i += 2 {
		if h.Set(pairs[i], pairs[i+1]) {
			added++
		}
	}
	changed(c, c.Args[1], h, len(pairs)/2, event)
	return added
}

// oldField reads a field of the first key for a command that may then write it.
func oldField(c *call, field []byte) (value string, ok bool) {
	if h := editAs[store.Hash](c, c.Args[1]); h != nil {
		return h.Get(field)
	}
	return "", false
}

func hsetNX(c *call) {
	if _, exists := oldField(c, c.Args[2]); !exists {
		hset(c)
	}
	replyCount(c, c.Dirty)
}

func hincrBy(c *call) {
	sum := c.Int(3)
	if old, ok := oldField(c, c.Args[2]); ok {
		sum = addInts(c, old, sum, "ERR hash value is not an integer")
	}
	if setFields(c, "hincrby", c.Args[2], command.Digits(sum)); !c.Failed() {
		c.Reply.Int(sum)
	}
}

func hincrByFloat(c *call) {
	by := longDouble(c, string(c.Args[3]), command.ErrNotFloat)
	c.Require(!by.IsInf(), "ERR value is NaN or Infinity")
	old, ok := oldField(c, c.Args[2])
	if !ok {
		old = "0"
	}
	if sum := addFloats(c, longDouble(c, old, "ERR hash value is not a float"), by); sum != nil {
		setFields(c, "hincrbyfloat", c.Args[2], sum)
		// Redis 8.8 sends HSETEX, which a replica on Redis 7 would not know.
		c.ReplicateAs("HSET", c.Args[1], c.Args[2], sum)
		c.Reply.Bulk(sum)
	}
}

func hsetEx(c *call) {
	condition, pairs := parseHsetEx(c)
	for i := 0; i < len(pairs) && condition != ""; i += 2 {
		if _, exists := oldField(c, pairs[i]); exists != (condition == "fxx") {
			replyCount(c, 0)
			return
		}
	}
	if setFields(c, "hset", pairs...); !c.Failed() {
		c.ReplicateAs("HSET", append([][]byte{c.Args[1]}, pairs...)...)
		c.Reply.Int(1)
	}
}

func parseHsetEx(c *call) (condition string, pairs [][]byte) {
	keepTTL := false
	for i := 2; i < len(c.Args) && !c.Failed(); i++ {
		switch word := keyword(c, i, "fields", "fnx", "fxx", "keepttl", "ex", "px", "exat", "pxat"); word {
		case "fields":
			c.Require(pairs == nil, "ERR FIELDS keyword specified multiple times")
			pairs = parseFields(c, i+1)
			i += 1 + len(pairs)
		case "fnx", "fxx":
			c.Require(condition == "", "ERR Only one of FXX or FNX arguments can be specified")
			condition = word
		case "keepttl":
			c.Require(!keepTTL, "ERR Only one of EX, PX, EXAT, PXAT or KEEPTTL arguments can be specified")
			keepTTL = true
		case "":
			c.Failf("ERR unknown argument: %s", command.Excerpt(c.Args[i], math.MaxInt))
		default:
			c.Fail(command.Lacks("hash-field expiry"))
		}
	}
	c.Require(pairs != nil, "ERR missing FIELDS argument")
	return condition, pairs
}

// parseFields reads a number and as many pairs of words.
func parseFields(c *call, at int) [][]byte {
	const errCount, errWords = "ERR invalid number of fields", "ERR wrong number of arguments"
	if !c.Require(at < len(c.Args), errWords) {
		return nil
	}
	n, rest := c.AtLeast(at, 1, errCount), c.Args[at+1:]
	c.Require(n <= math.MaxInt32, errCount)
	if !c.Require(2*n <= int64(len(rest)), errWords) {
		return nil
	}
	return rest[:2*n]
}
