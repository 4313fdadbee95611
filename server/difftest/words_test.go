package difftest

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/rdb"
	"github.com/slotlab/slotlab/core/store"
)

var (
	members  = []string{"a", "b", "c", "d", "e", "1", "2", "3", "10", "-5", "", "caf\xc3\xa9\r\n"}
	integers = strings.Fields("0 0 1 1 2 3 5 -1 -1 -2 -3 -7 12 100")
	floats   = strings.Fields("0 1 1 2 3 -1 1.5 -0.25 0.1 2.5e3 1e-7 1e17 3.14159 inf -inf +inf 007 .5")
	texts    = []string{"", "a", "hello world", "ohmytext", "mynewtext", "0", "10", "-3", "1.5", "9223372036854775806", "\x00\xff\r\n", strings.Repeat("long ", 20)}
	// junk has no small positive number, which as a lifetime would make replies depend on timing.
	junk = []string{
		"", "x", "0", "-1", "-0", "01", "+1", " 1", "1 ", "nan", "inf", "1e400", "0x10", "1_0", "(", "[", "9223372036854775807", "-9223372036854775808",
		"9223372036854775808", "NX", "xx", "GET", "LIMIT", "COUNT", "WITHSCORES", "left", "MAX", "REV", "KEEPTTL", "STORE",
	}
	patterns = []string{"*", "*1", "?", "[a-c]*", "*[^1-2]", "{b}?[12]", "\\a", "[", "*{c}*", "a**", ""}
)

// keyLetters start the names of keys that usually hold a group's type.
var keyLetters = map[command.Group]string{command.String: "t", command.List: "l", command.Set: "s", command.SortedSet: "z", command.Hash: "h"}

func (g *generator) key() string {
	tag, letter := g.tag, keyLetters[g.group]
	if g.chance(2) {
		tag = g.pick(otherOwnTag, foreignTag)
	}
	if letter == "" || g.chance(6) {
		letter = g.pick("t", "l", "s", "z", "h")
	}
	return tag + letter + g.pick("1", "2", "3", "4")
}

// word returns a value for one of the placeholders of a command's syntax.
func (g *generator) word(placeholder string) string {
	switch placeholder {
	case "key", "key1", "key2", "newkey", "source", "destination", "src", "dst":
		return g.key()
	case "member", "element", "pivot", "field":
		return g.pick(members...)
	case "value", "arg", "message":
		return g.pick(texts...)
	case "score", "weight":
		return g.pick(floats...)
	case "increment":
		return g.pick(g.pick(floats...), g.pick(integers...))
	case "min", "max", "start", "stop":
		return g.bound()
	case "pattern":
		return g.pattern()
	case "seconds", "milliseconds", "unix-time-seconds", "unix-time-milliseconds", "ttl":
		return g.lifetime(placeholder)
	case "timeout":
		return "0.001"
	case "cursor":
		return "0"
	case "type":
		return g.pick("string", "LIST", "set", "zset", "hash", "stream")
	case "db", "destination-db":
		return g.pick("0", "0", "0", "16", "-1")
	case "serialized-value":
		return g.payload()
	case "script":
		return g.pick(scripts...)
	case "sha1":
		return g.pick(sha(g.pick(scripts...)), strings.ToUpper(sha(scripts[0])), "abc")
	case "channel", "shardchannel":
		return g.tag + g.pick("news", "sport")
	case "function", "library-name", "library-name-pattern":
		return "name"
	case "count", "index", "offset", "end", "decrement", "limit", "rank", "num-matches", "len", "min-match-len", "frequency":
		return g.pick(integers...)
	}
	panic("no values for the placeholder " + placeholder + " of " + g.name)
}

// bound is an end of a range, mostly of the kind that the command takes.
func (g *generator) bound() string {
	kind := g.boundKind
	if strings.Contains(g.name, "lex") {
		kind = 0
	} else if strings.Contains(g.name, "score") || g.name == "zcount" {
		kind = 1
	} else if g.name != "zrange" && g.name != "zrangestore" {
		kind = 2
	}
	return [...]string{g.pick("-", "+", g.pick("(", "[")+g.pick(members...)), g.pick("", "", "(") + g.pick(floats...), g.pick(integers...)}[kind]
}

func (g *generator) pattern() string {
	if strings.HasPrefix(g.name, "sort") {
		return g.pick("#", "nosort", g.tag+"t*", g.tag+"h*->a", g.tag+"h*->", g.tag+"t*", "t*", "*"+g.tag)
	}
	return g.pick(patterns...)
}

// lifetime returns a moment in the past, or one that is far off and minutes away from any other, so
// that no reply depends on when it is computed.
func (g *generator) lifetime(unit string) string {
	if g.chance(15) {
		return g.pick("0", "-1")
	}
	g.moments++
	seconds := 1_000_000 + 300*(g.moments*7919%100_003)
	if strings.HasPrefix(unit, "unix") {
		seconds += 4_000_000_000
	}
	if !strings.HasSuffix(unit, "-seconds") && unit != "seconds" {
		seconds *= 1000
	}
	return strconv.Itoa(seconds)
}

func (g *generator) payload() string {
	list, set, zset, hash := new(store.List), new(store.Set), new(store.ZSet), new(store.Hash)
	for i := range 1 + g.rand.IntN(4) {
		member := g.pick(members...)
		list.Push(store.Right, member)
		set.Add([]byte(member))
		zset.Set([]byte(member), float64(i))
		hash.Set([]byte(member), fmt.Append(nil, i))
	}
	values := []store.Value{{Text: []byte(g.pick(texts...))}, {Collection: list}, {Collection: set}, {Collection: zset}, {Collection: hash}}
	if g.name == "function|restore" {
		return string(rdb.Seal(nil))
	}
	return string(rdb.Dump(values[g.rand.IntN(len(values))]))
}

// fill returns steps that give every tag keys of every type, some too large to be packed.
func (g *generator) fill() (steps []step) {
	for _, tag := range []string{ownTag, otherOwnTag, migratingTag, importingTag} {
		for i, size := range []int{3, 8, 140} {
			key := func(letter string) string { return tag + letter + strconv.Itoa(i+1) }
			list, set, zset, hash := []string{"RPUSH", key("l")}, []string{"SADD", key("s")}, []string{"ZADD", key("z")}, []string{"HSET", key("h")}
			names := []string{"ZADD", key("x")}
			for n := range size {
				member := g.pick(members...)
				if n >= 8 || i == 0 {
					member = strconv.Itoa(n)
				}
				names = append(names, strconv.Itoa(g.rand.IntN(1+i%2*3)), member)
				list, set = append(list, member), append(set, member)
				zset, hash = append(zset, g.pick(floats...), member), append(hash, member, g.pick(integers...))
			}
			for _, words := range [][]string{{"SET", key("t"), g.pick(texts...)}, list, set, zset, names, hash} {
				steps = append(steps, step{commands: [][]string{{"ASKING"}, words}})
			}
		}
	}
	return steps
}
