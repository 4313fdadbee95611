package data

import (
	"errors"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/rdb"
	"github.com/slotlab/slotlab/core/store"
)

const restoreSyntax = "key ttl serialized-value [REPLACE] [ABSTTL] [IDLETIME seconds] [FREQ frequency]"

var secondKey = &command.Keys{First: 2, Last: 2, Step: 1}

var objectCommands = []row{
	{"dump", 2, reads, oneKey, dump, "key", "Packs a value into the bytes that RESTORE takes."},
	{"restore", -4, grows, oneKey, restore, restoreSyntax, "Creates a key from the bytes of DUMP."},
	{"object", -2, 0, noKeys, nil, "", "Shows how a key is stored and used."},
	{"object|encoding", 3, reads, secondKey, object(objectEncoding), "key", "Names the form in which Redis would hold the value."},
	{"object|freq", 3, reads, secondKey, object(objectFreq), "key", "Gives the key's use counter, under an LFU policy."},
	{"object|idletime", 3, reads, secondKey, object(objectIdleTime), "key", "Gives the seconds since the key was last used."},
	{"object|refcount", 3, reads, secondKey, object(objectRefCount), "key", "Counts the holders of the value, which is always one."},
}

var serverCommands = []row{
	{"dbsize", 1, reads | fast, noKeys, dbsize, "", "Counts this node's keys."},
	{"restore-asking", -4, grows | command.Asking, oneKey, restore, restoreSyntax, "RESTORE for a slot that is being imported. MIGRATE sends it."},
}

func object(describe func(*call, *store.Entry)) handler {
	return func(c *call) {
		if e := c.Store.Peek(c.Args[2]); e != nil {
			describe(c, e)
		} else {
			c.Reply.Null()
		}
	}
}

func objectEncoding(c *call, e *store.Entry) { c.Reply.String(e.Encoding()) }

func objectRefCount(c *call, _ *store.Entry) { c.Reply.Int(1) }

const policyNote = " Please note that when switching between policies at runtime LRU and LFU data will take some time to adjust."

func objectFreq(c *call, e *store.Entry) {
	c.Require(c.Store.Env.LFU, "ERR An LFU maxmemory policy is not selected, access frequency not tracked."+policyNote)
	replyCount(c, c.Store.Frequency(e))
}

func objectIdleTime(c *call, e *store.Entry) {
	c.Require(!c.Store.Env.LFU, "ERR An LFU maxmemory policy is selected, idle time not tracked."+policyNote)
	replyCount(c, int(c.Store.Idle(e)))
}

func dump(c *call) {
	if e := read(c, c.Args[1]); e != nil {
		c.Reply.Bulk(rdb.Dump(e.Value()))
	} else {
		c.Reply.Null()
	}
}

type restoreOptions struct {
	replace bool
	unit    timeUnit
	// idle and frequency are negative unless given.
	idle, frequency int64
}

func parseRestoreOptions(c *call) restoreOptions {
	o := restoreOptions{unit: inMillis, idle: -1, frequency: -1}
	for i := 4; i < len(c.Args); i++ {
		switch {
		case c.Is(i, "replace"):
			o.replace = true
		case c.Is(i, "absttl"):
			o.unit = atMilli
		case c.Option(i, "idletime", 1) && o.frequency < 0:
			i++
			o.idle = c.Int(i)
			c.Require(o.idle >= 0, "ERR Invalid IDLETIME value, must be >= 0")
		case c.Option(i, "freq", 1) && o.idle < 0:
			i++
			o.frequency = c.Int(i)
			c.Require(o.frequency >= 0 && o.frequency <= 255, "ERR Invalid FREQ value, must be >= 0 and <= 255")
		default:
			c.Fail(command.ErrSyntax)
		}
	}
	return o
}

func restore(c *call) {
	key, o := c.Args[1], parseRestoreOptions(c)
	c.Require(o.replace || c.Failed() || c.Store.Read(key) == nil, "BUSYKEY Target key name already exists.")
	expires := c.Int(2)
	c.Require(expires >= 0, "ERR Invalid TTL value, must be >= 0")
	value := decodePayload(c, c.Args[3])
	if expires != 0 {
		expires = o.unit.moment(c, expires)
	}
	if c.Failed() {
		return
	}
	c.Reply.OK()
	if expires != 0 && elapsed(c, expires) {
		remove(c, key)
		c.ReplicateAs("DEL", key)
		return
	}
	arrive(c, key, c.Store.Put(key, value, expires), value.Type(), func() { c.Changed(key, 1, store.GenericEvent, "restore") })
	o.backdate(c.Store, key)
	if expires != 0 && o.unit.relative {
		args := append([][]byte{key, command.Digits(expires)}, c.Args[3:]...)
		c.ReplicateAs("RESTORE", append(args, []byte("ABSTTL"))...)
	}
}

func decodePayload(c *call, payload []byte) store.Value {
	if c.Failed() {
		return store.Value{}
	}
	value, err := rdb.Restore(payload)
	if lacked, ok := errors.AsType[rdb.Unsupported](err); ok {
		c.Fail(command.Lacks(string(lacked)))
	}
	c.Require(err != rdb.ErrPayload, command.Error("ERR "+rdb.ErrPayload.Error()))
	c.Require(err == nil, "ERR Bad data format")
	return value
}

func (o *restoreOptions) backdate(s *store.Store, key []byte) {
	switch e := s.Peek(key); {
	case e == nil: // a writable replica hides a key that arrives expired
	case s.Env.LFU && o.frequency >= 0:
		s.SetFrequency(e, int(o.frequency))
	case !s.Env.LFU && o.idle >= 0:
		s.SetIdle(e, o.idle)
	}
}
