package difftest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/resp"
)

// tolerance is a way in which the replies to some commands may differ. Errors are never covered.
type tolerance struct {
	name     string
	commands string
	same     func(ours, theirs resp.Value) bool
}

var tolerances = []*tolerance{
	{"order of a hash table", "smembers sunion sinter sdiff keys hgetall hkeys hvals config|get pubsub|channels pubsub|shardchannels", sameInAnyOrder},
	{"scan order and cursors", "scan sscan hscan zscan", sameScan},
	{"random choice", "spop srandmember hrandfield zrandmember randomkey cluster|getkeysinslot", sameShape},
	{"clock", "ttl expiretime object|idletime time lastsave", within(120)},
	{"clock", "pttl pexpiretime", within(120_000)},
	{"encoding and memory", "dump function|dump object|encoding object|refcount memory|usage", sameKind},
	{"a node's account of itself", `info role hello reset command|count command|list command|info command|docs client|id client|info client|list
		cluster|myid cluster|myshardid cluster|info cluster|nodes cluster|slots cluster|shards cluster|links slowlog|get slowlog|len`, sameKind},
	{"help texts", "", sameKind},
}

var toleranceOf = func() map[string]*tolerance {
	byCommand := map[string]*tolerance{}
	for _, t := range tolerances {
		for name := range strings.FieldsSeq(t.commands) {
			byCommand[name] = t
		}
	}
	for _, row := range allRows() {
		if strings.HasSuffix(row.Name, "|help") {
			byCommand[row.Name] = tolerances[len(tolerances)-1]
		}
	}
	return byCommand
}()

// luaError matches an error that Lua itself words. Its place in the script still has to agree.
var luaError = regexp.MustCompile(`(?:user_script:\d+: |attempt to |Attempt to ).*?( script: \w+, on @user_script:\d+\.|\r\n)`)

// compare returns whether two replies agree, and the name of the tolerance that it took.
func compare(name, ours, theirs string) (tolerated string, ok bool) {
	if ours == theirs {
		return "", true
	}
	if luaError.ReplaceAllString(ours, "$1") == luaError.ReplaceAllString(theirs, "$1") {
		return "Lua error text", true
	}
	t, a, b := toleranceOf[name], decode(ours), decode(theirs)
	if t == nil || a.Kind != b.Kind || a.Kind == resp.Error {
		return "", false
	}
	return t.name, t.same(a, b)
}

func sameKind(_, _ resp.Value) bool { return true }

func sameShape(a, b resp.Value) bool {
	return a.Kind == b.Kind && slices.EqualFunc(a.Elems, b.Elems, sameShape)
}

func sameInAnyOrder(a, b resp.Value) bool {
	return a.Int == b.Int && slices.Equal(sorted(a), sorted(b))
}

func sorted(v resp.Value) (elems []string) {
	for _, elem := range v.Elems {
		elems = append(elems, fmt.Sprint(elem))
	}
	slices.Sort(elems)
	return elems
}

// sameScan can compare only scans that end in one step. TestScans follows the others to their end.
func sameScan(a, b resp.Value) bool {
	return a.Elems[0].Text != "0" || b.Elems[0].Text != "0" || sameInAnyOrder(a.Elems[1], b.Elems[1])
}

// within compares times. Generated lifetimes lie further apart than it allows.
func within(limit int64) func(a, b resp.Value) bool {
	return func(a, b resp.Value) bool {
		return a.Int >= 0 && b.Int >= 0 && max(a.Int-b.Int, b.Int-a.Int) <= limit && sameShape(a, b)
	}
}
