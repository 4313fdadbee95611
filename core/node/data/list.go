package data

import (
	"math"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/store"
)

var afterTimeout = &command.Keys{Count: 2}

var listCommands = []row{
	{"blmove", 6, grows | blocking, twoKeys, lmove, "source destination <LEFT|RIGHT> <LEFT|RIGHT> timeout", "LMOVE that waits for an element."},
	{"blmpop", -5, writes | blocking, afterTimeout, popMany("left", "right", popItems), "timeout numkeys key [key ...] <LEFT|RIGHT> [COUNT count]", "LMPOP that waits for an element."},
	{"blpop", -3, writes | blocking, beforeTimeout, blockingPop(store.Left, 1, popItems), "key [key ...] timeout", "Takes the first element of one of these lists, waiting if need be."},
	{"brpop", -3, writes | blocking, beforeTimeout, blockingPop(store.Right, 1, popItems), "key [key ...] timeout", "Takes the last element of one of these lists, waiting if need be."},
	{"brpoplpush", 4, grows | blocking, twoKeys, rpopLpush, "source destination timeout", "RPOPLPUSH that waits for an element."},
	{"lindex", 3, reads, oneKey, lindex, "key index", "Reads the element at a position."},
	{"linsert", 5, grows, oneKey, linsert, "key <BEFORE|AFTER> pivot element", "Puts an element next to another."},
	{"llen", 2, reads | fast, oneKey, length[store.List], "key", "Counts the elements of a list."},
	{"lmove", 5, grows, twoKeys, lmove, "source destination <LEFT|RIGHT> <LEFT|RIGHT>", "Moves an element from an end of one list to an end of another."},
	{"lmpop", -4, writes, countedKeys, popMany("left", "right", popItems), "numkeys key [key ...] <LEFT|RIGHT> [COUNT count]", "Takes elements from the first of these lists that has any."},
	{"lpop", -2, writes | fast, oneKey, pop(store.Left), "key [count]", "Takes elements from the start of a list."},
	{"lpos", -3, reads, oneKey, lpos, "key element [RANK rank] [COUNT num-matches] [MAXLEN len]", "Finds the positions of an element."},
	{"lpush", -3, grows | fast, oneKey, push(store.Left, ensure), "key element [element ...]", "Adds elements at the start of a list."},
	{"lpushx", -3, grows | fast, oneKey, push(store.Left, editAs), "key element [element ...]", "LPUSH, if the list exists."},
	{"lrange", 4, reads, oneKey, lrange, "key start stop", "Reads the elements between two positions."},
	{"lrem", 4, writes, oneKey, lrem, "key count element", "Deletes elements that equal this one."},
	{"lset", 4, grows, oneKey, lset, "key index element", "Replaces the element at a position."},
	{"ltrim", 4, writes, oneKey, ltrim, "key start stop", "Keeps only the elements between two positions."},
	{"rpop", -2, writes | fast, oneKey, pop(store.Right), "key [count]", "Takes elements from the end of a list."},
	{"rpoplpush", 3, grows, twoKeys, rpopLpush, "source destination", "Moves the last element of one list to the start of another."},
	{"rpush", -3, grows | fast, oneKey, push(store.Right, ensure), "key element [element ...]", "Adds elements at the end of a list."},
	{"rpushx", -3, grows | fast, oneKey, push(store.Right, editAs), "key element [element ...]", "RPUSH, if the list exists."},
}

func pushEvent(end store.End) string { return choose(end, "lpush", "rpush") }

func push(end store.End, lookup func(*call, []byte) *store.List) handler {
	return func(c *call) {
		list := lookup(c, c.Args[1])
		if list == nil {
			replyCount(c, 0)
			return
		}
		for _, item := range c.Args[2:] {
			list.Push(end, string(item))
		}
		changed(c, c.Args[1], list, len(c.Args)-2, pushEvent(end))
		c.Reply.Count(list.Len())
	}
}

func pop(end store.End) handler {
	return func(c *call) {
		key := c.Args[1]
		switch len(c.Args) {
		case 2:
			if list := editAs[store.List](c, key); list != nil {
				popItems(c, key, list, end, 1)
			} else {
				replyNull(c)
			}
		case 3:
			count := c.AtLeast(2, 0, command.ErrNotPositive)
			if _, list := firstFilled[store.List](c, c.Args[1:2], noWait); list != nil {
				c.Reply.Array(atMost(count, list.Len()))
				popItems(c, key, list, end, atMost(count, list.Len()))
			}
		default:
			c.Fail(command.WrongArity(c.Command.Name))
		}
	}
}

func popItems(c *call, key []byte, list *store.List, end store.End, n int) {
	for range n {
		c.Reply.String(list.Pop(end))
	}
	changed(c, key, list, n, popName(list, end))
}

func lmove(c *call) { moveItem(c, parseEnd(c, 3, "left", "right"), parseEnd(c, 4, "left", "right")) }

func rpopLpush(c *call) { moveItem(c, store.Right, store.Left) }

func moveItem(c *call, from, to store.End) {
	var deadline clock.Time
	if c.Command.Is(blocking) {
		deadline = parseTimeout(c, len(c.Args)-1)
		c.ReplicateAs(c.Command.Title()[1:], c.Args[1:len(c.Args)-1]...)
	}
	source := editAs[store.List](c, c.Args[1])
	if source == nil {
		if !c.Failed() && !wait(c, c.Args[1:2], store.TypeList, deadline) {
			c.Reply.Null()
		}
		return
	}
	if target := ensure[store.List](c, c.Args[2]); target != nil {
		item := source.Pop(from)
		target.Push(to, item)
		changed(c, c.Args[2], target, 1, pushEvent(to))
		changed(c, c.Args[1], source, 1, popName(source, from))
		c.Reply.String(item)
	}
}

// position reads the index in word 2, and reports whether the list has it.
func position(c *call, list *store.List) (int, bool) {
	i := c.Int(2)
	if i < 0 {
		i += int64(list.Len())
	}
	return int(i), !c.Failed() && i >= 0 && i < int64(list.Len())
}

func lindex(c *call) {
	if list := readAs[store.List](c, c.Args[1]); list != nil && list.Len() > 0 {
		if i, ok := position(c, list); ok {
			c.Reply.String(list.At(i))
			return
		}
	}
	replyNull(c)
}

func lset(c *call) {
	list := editAs[store.List](c, c.Args[1])
	if !c.Require(list != nil, command.ErrNoSuchKey) {
		return
	}
	if i, ok := position(c, list); c.Require(ok, "ERR index out of range") {
		list.Set(i, string(c.Args[3]))
		changed(c, c.Args[1], list, 1, "lset")
		c.Reply.OK()
	}
}

func lrange(c *call) {
	start, stop := c.Int(2), c.Int(3)
	if list := readAs[store.List](c, c.Args[1]); list != nil {
		from, to := span(start, stop, list.Len())
		c.Reply.Array(to - from)
		for i := from; i < to; i++ {
			c.Reply.String(list.At(i))
		}
	}
}

func ltrim(c *call) {
	start, stop := c.Int(2), c.Int(3)
	if list := editAs[store.List](c, c.Args[1]); list != nil {
		before := list.Len()
		from, to := span(start, stop, before)
		for list.Len() > to {
			list.Pop(store.Right)
		}
		for range from {
			list.Pop(store.Left)
		}
		c.Changed(c.Args[1], before-list.Len(), store.ListEvent, "ltrim")
		dropIfEmpty(c, c.Args[1], list)
	}
	if !c.Failed() {
		c.Reply.OK()
	}
}

func lrem(c *call) {
	count, removed := c.Between(2, -math.MaxInt64, math.MaxInt64), 0
	if list := editAs[store.List](c, c.Args[1]); list != nil {
		if count == 0 {
			count = math.MaxInt64
		}
		work(c, list.Len()/8)
		removed = list.Remove(count < 0, c.Args[3], int(max(count, -count)))
		changed(c, c.Args[1], list, removed, "lrem")
	}
	replyCount(c, removed)
}

func linsert(c *call) {
	side := parseEnd(c, 2, "before", "after")
	list := editAs[store.List](c, c.Args[1])
	if list == nil {
		replyCount(c, 0)
		return
	}
	work(c, list.Len()/8)
	for i := range list.Len() {
		if list.At(i) == string(c.Args[3]) {
			if side == store.Right {
				i++
			}
			list.Insert(i, string(c.Args[4]))
			changed(c, c.Args[1], list, 1, "linsert")
			c.Reply.Count(list.Len())
			return
		}
	}
	c.Reply.Int(-1)
}

// search holds the options of LPOS. A count of -1 means that none was given, and zero no limit.
type search struct{ rank, count, maxLen int64 }

func parseSearch(c *call) search {
	s := search{rank: 1, count: -1}
	for i := 3; i < len(c.Args); i += 2 {
		switch {
		case c.Option(i, "rank", 1):
			s.rank = c.Between(i+1, -math.MaxInt64, math.MaxInt64)
			c.Require(s.rank != 0, "ERR RANK can't be zero: use 1 to start from the first match, 2 from the second ... "+
				"or use negative to start from the end of the list")
		case c.Option(i, "count", 1):
			s.count = c.AtLeast(i+1, 0, "ERR COUNT can't be negative")
		case c.Option(i, "maxlen", 1):
			s.maxLen = c.AtLeast(i+1, 0, "ERR MAXLEN can't be negative")
		default:
			c.Fail(command.ErrSyntax)
		}
	}
	return s
}

func (s search) in(list *store.List, item []byte) (found []int) {
	skip, wanted := max(s.rank, -s.rank)-1, max(s.count, -s.count)
	for n := 0; n < list.Len() && (s.maxLen == 0 || int64(n) < s.maxLen) && (wanted == 0 || int64(len(found)) < wanted); n++ {
		i := n
		if s.rank < 0 {
			i = list.Len() - 1 - n
		}
		if list.At(i) == string(item) {
			if skip--; skip < 0 {
				found = append(found, i)
			}
		}
	}
	return found
}

func lpos(c *call) {
	s := parseSearch(c)
	list := readAs[store.List](c, c.Args[1])
	if list == nil {
		return
	}
	work(c, list.Len()/8)
	found := s.in(list, c.Args[2])
	if s.count >= 0 {
		c.Reply.Array(len(found))
	} else if found == nil {
		c.Reply.Null()
	}
	for _, i := range found {
		c.Reply.Count(i)
	}
}
