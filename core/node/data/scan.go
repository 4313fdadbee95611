package data

import (
	"math"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/store"
)

type scanOptions struct {
	count    int
	pattern  []byte
	kind     []byte
	noValues bool
}

func parseCursor(c *call, i int) uint64 {
	word := strings.TrimPrefix(strings.TrimLeft(string(c.Args[i]), " \t\r\n"), "+")
	cursor, err := strconv.ParseUint(word, 10, 64)
	c.Require(err == nil || word == "-0", "ERR invalid cursor")
	return cursor
}

func parseScanOptions(c *call, first int) scanOptions {
	o := scanOptions{count: 10, pattern: []byte("*")}
	for i := first; i < len(c.Args); i += 2 {
		switch {
		case c.Option(i, "count", 1):
			o.count = int(min(c.Int(i+1), math.MaxInt32))
			c.Require(o.count > 0, command.ErrSyntax)
		case c.Option(i, "match", 1):
			o.pattern = c.Args[i+1]
		case c.Option(i, "type", 1) && c.Command.Name == "scan":
			o.kind = append([]byte{}, c.Args[i+1]...)
		case c.Is(i, "novalues"):
			c.Require(c.Command.Name == "hscan", "ERR NOVALUES option can only be used in HSCAN")
			o.noValues = true
			i--
		default:
			c.Fail(command.ErrSyntax)
		}
	}
	return o
}

func scan(c *call) {
	cursor, o := parseCursor(c, 1), parseScanOptions(c, 2)
	if c.Failed() {
		return
	}
	var found [][]byte
	work(c, min(o.count, c.Store.Len()))
	cursor = c.Store.Scan(cursor, o.count, func(e *store.Entry) {
		if command.Matches(c, o.pattern, e.Key()) && (o.kind == nil || command.Equal(o.kind, e.Type().String())) && listed(c, e) {
			found = append(found, e.Key())
		}
	})
	if !c.Failed() {
		startScanReply(c, cursor)
		replyKeys(c, found)
	}
}

func startScanReply(c *call, cursor uint64) {
	c.Reply.Array(2)
	c.Reply.String(strconv.FormatUint(cursor, 10))
}

type scannable[T any] interface {
	collection[T]
	Packed() bool
	Name(i int) string
}

// scanMembers is SSCAN, or with the second value of each member HSCAN or ZSCAN.
func scanMembers[T any, P scannable[T]](second func(P, int) string) handler {
	return func(c *call) {
		cursor := parseCursor(c, 2)
		value := readAs[T, P](c, c.Args[1])
		var o scanOptions
		if value != nil && value.Len() > 0 {
			o = parseScanOptions(c, 3)
		}
		if c.Failed() {
			return
		}
		from, to := 0, value.Len()
		if !value.Packed() {
			from, to = store.Window(cursor, o.count, to)
		}
		var found []string
		work(c, to-from)
		for i := from; i < to; i++ {
			if !command.Matches(c, o.pattern, value.Name(i)) {
				continue
			}
			if found = append(found, value.Name(i)); second != nil && !o.noValues {
				found = append(found, second(value, i))
			}
		}
		if !c.Failed() {
			startScanReply(c, uint64(from))
			c.Reply.Strings(found)
		}
	}
}

func hashValue(h *store.Hash, i int) string {
	_, value := h.At(i)
	return value
}

// scoreText has all 17 digits in a large set, as in Redis.
func scoreText(z *store.ZSet, i int) string {
	score := z.At(i).Score
	if z.Packed() || math.IsInf(score, 0) {
		return string(resp.AppendFloat(nil, score))
	}
	return strconv.FormatFloat(score, 'g', 17, 64)
}
