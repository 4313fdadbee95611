package data

import (
	"math"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/store"
)

var expiryCommands = []row{
	{"expire", -3, writes | fast, oneKey, expire(inSeconds), "key seconds [NX|XX|GT|LT]", "Makes a key expire after some seconds."},
	{"expireat", -3, writes | fast, oneKey, expire(atSecond), "key unix-time-seconds [NX|XX|GT|LT]", "Makes a key expire at a Unix second."},
	{"expiretime", 2, reads | fast, oneKey, ttl(atSecond), "key", "Gives the Unix second at which a key expires."},
	{"persist", 2, writes | fast, oneKey, func(c *call) { c.Reply.Flag(persistKey(c, c.Args[1])) }, "key", "Stops a key from expiring."},
	{"pexpire", -3, writes | fast, oneKey, expire(inMillis), "key milliseconds [NX|XX|GT|LT]", "Makes a key expire after some milliseconds."},
	{"pexpireat", -3, writes | fast, oneKey, expire(atMilli), "key unix-time-milliseconds [NX|XX|GT|LT]", "Makes a key expire at a Unix millisecond."},
	{"pexpiretime", 2, reads | fast, oneKey, ttl(atMilli), "key", "Gives the Unix millisecond at which a key expires."},
	{"pttl", 2, reads | fast, oneKey, ttl(inMillis), "key", "Gives the milliseconds that a key has left."},
	{"ttl", 2, reads | fast, oneKey, ttl(inSeconds), "key", "Gives the seconds that a key has left."},
}

// timeUnit is a way to name a moment.
type timeUnit struct {
	millis   int64
	relative bool
}

var (
	inSeconds = timeUnit{1000, true}
	inMillis  = timeUnit{1, true}
	atSecond  = timeUnit{1000, false}
	atMilli   = timeUnit{1, false}

	timeUnits = map[string]timeUnit{"ex": inSeconds, "px": inMillis, "exat": atSecond, "pxat": atMilli}
)

func (u timeUnit) origin(c *call) int64 {
	if u.relative {
		return c.Now().Milli()
	}
	return 0
}

// moment returns the Unix millisecond that an amount names.
func (u timeUnit) moment(c *call, amount int64) int64 {
	if amount > (math.MaxInt64-u.origin(c))/u.millis || amount < math.MinInt64/u.millis {
		c.Fail(errExpireTime(c))
	}
	return u.origin(c) + amount*u.millis
}

func errExpireTime(c *call) command.Error {
	return command.Errorf("ERR invalid expire time in '%s' command", c.Command.Name)
}

// elapsed reports whether a key given this expiry is deleted at once. A replica waits for its master's DEL.
func elapsed(c *call, expires int64) bool {
	return expires <= c.Now().Milli() && c.Store.Env.Expiry == store.DeleteExpired
}

func expire(unit timeUnit) handler {
	return func(c *call) {
		condition := parseExpireCondition(c)
		expires := unit.moment(c, c.Int(2))
		if c.Failed() {
			return
		}
		e := c.Store.Read(c.Args[1])
		allowed := e != nil && condition.allows(e.Expires(), expires)
		if allowed {
			expireAt(c, c.Args[1], expires)
		}
		c.Reply.Flag(allowed)
	}
}

// expireAt sets the expiry of a key that exists.
func expireAt(c *call, key []byte, expires int64) {
	if elapsed(c, expires) {
		remove(c, key)
		c.ReplicateAs("DEL", key)
		return
	}
	c.Store.SetExpiry(key, max(1, expires))
	c.Changed(key, 1, store.GenericEvent, "expire")
	c.ReplicateAs("PEXPIREAT", key, command.Digits(expires))
}

type expireCondition struct{ nx, xx, gt, lt bool }

func parseExpireCondition(c *call) (o expireCondition) {
	for i := 3; i < len(c.Args); i++ {
		if !c.Switch(i, "nx xx gt lt", &o.nx, &o.xx, &o.gt, &o.lt) {
			c.Failf("ERR Unsupported option %s", command.Excerpt(c.Args[i], math.MaxInt))
		}
	}
	c.Require(!o.nx || !o.xx && !o.gt && !o.lt, "ERR NX and XX, GT or LT options at the same time are not compatible")
	c.Require(!o.gt || !o.lt, "ERR GT and LT options at the same time are not compatible")
	return o
}

// allows counts a key without an expiry as one that lives for ever.
func (o expireCondition) allows(old, next int64) bool {
	if old == 0 {
		return !o.xx && !o.gt
	}
	return !o.nx && (!o.gt || next > old) && (!o.lt || next < old)
}

func persistKey(c *call, key []byte) bool {
	if e := c.Store.Read(key); e == nil || e.Expires() == 0 {
		return false
	}
	c.Store.SetExpiry(key, 0)
	c.Changed(key, 1, store.GenericEvent, "persist")
	return true
}

func ttl(unit timeUnit) handler {
	return func(c *call) {
		switch e := inspect(c, c.Args[1]); {
		case e == nil:
			c.Reply.Int(-2)
		case e.Expires() == 0:
			c.Reply.Int(-1)
		default:
			c.Reply.Int((max(0, e.Expires()-unit.origin(c)) + unit.millis/2) / unit.millis)
		}
	}
}
