package introspect

import (
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/resp"
)

// trait gives the same words to a list of commands.
type trait struct{ words, commands string }

func lookUp(traits []trait, row *command.Command) (words []string) {
	for _, t := range traits {
		if among(t.commands, row) {
			words = append(words, strings.Fields(t.words)...)
		}
	}
	return words
}

func among(names string, row *command.Command) bool {
	return strings.Contains(names, row.Name) && strings.Contains(" "+names+" ", " "+row.Name+" ")
}

// tips tell a cluster client which nodes to send a command to, and how to join their replies.
var tips = []trait{
	{"nondeterministic_output", "cluster|bumpepoch cluster|count-failure-reports cluster|getkeysinslot cluster|info cluster|links " +
		"cluster|myshardid cluster|nodes cluster|replicas cluster|shards cluster|slaves cluster|slots cluster|slot-stats client|info client|list " +
		"dump function|stats hrandfield hscan info lastsave migrate object|encoding object|freq object|idletime object|refcount pttl scan spop " +
		"srandmember sscan time ttl zrandmember zscan"},
	{"request_policy:all_nodes", "client|setinfo client|setname config|resetstat config|rewrite config|set script|flush script|load " +
		"slowlog|get slowlog|len slowlog|reset"},
	{"request_policy:all_shards", "cluster|slot-stats dbsize flushall flushdb function|delete function|flush function|kill function|load " +
		"function|restore function|stats info keys ping randomkey script|exists script|kill wait waitaof"},
	{"request_policy:multi_shard", "del exists mget mset touch unlink"},
	{"request_policy:special", "scan"},
	{"response_policy:all_succeeded", "client|setinfo client|setname config|resetstat config|rewrite config|set flushall flushdb " +
		"function|delete function|flush function|load function|restore mset ping script|flush script|load slowlog|reset"},
	{"response_policy:one_succeeded", "function|kill script|kill"},
	{"response_policy:agg_sum", "dbsize del exists slowlog|len touch unlink"},
	{"response_policy:agg_min", "wait waitaof"},
	{"response_policy:agg_logical_and", "script|exists"},
	{"response_policy:special", "function|stats info randomkey scan"},
	{"nondeterministic_output", "randomkey slowlog|get slowlog|len"},
	{"nondeterministic_output_order", "command command|docs command|info command|list function|list hgetall hkeys hvals keys sdiff sinter smembers sunion"},
}

// keyUses say what a command does with its first key and, after a slash, with the others. A command that
// is not listed reads its keys, or updates them if it may write.
var keyUses = []trait{
	{"RO", "exists hexists hlen hstrlen llen memory|usage object|encoding object|freq object|idletime object|refcount scard sismember " +
		"strlen touch type watch zcard"},
	{"RO access / OW update", "copy sort"},
	{"RM delete", "del unlink"},
	{"RW insert", "append hsetnx linsert lpush lpushx rpush rpushx sadd"},
	{"RW update", "expire expireat hmset hset hsetex lset persist pexpire pexpireat setrange zadd"},
	{"RW delete", "hdel lrem ltrim srem zrem zremrangebylex zremrangebyrank zremrangebyscore"},
	{"RW access delete", "blmpop blpop brpop bzmpop bzpopmax bzpopmin getdel lmpop lpop migrate rpop spop zmpop zpopmax zpopmin"},
	{"RW access delete / RW insert", "blmove brpoplpush lmove rpoplpush smove"},
	{"RW access delete / OW update", "rename"},
	{"RW access delete / OW insert", "renamenx"},
	{"OW insert", "msetnx setnx"},
	{"OW update", "mset psetex restore restore-asking setex"},
	{"OW update / RO access", "sdiffstore sinterstore sunionstore zdiffstore zinterstore zrangestore zunionstore"},
	{"not_key", "spublish ssubscribe sunsubscribe"},
}

// keyUse returns the flags of a command's i-th key.
func keyUse(row *command.Command, i int) []string {
	words := lookUp(keyUses, row)
	switch slash := slices.Index(words, "/"); {
	case slash >= 0 && i == 0:
		return words[:slash]
	case words != nil:
		return words[slash+1:]
	case row.Is(command.Write | command.MayReplicate):
		return []string{"RW", "access", "update"}
	}
	return []string{"RO", "access"}
}

// categories returns a command's ACL categories, in Redis's order.
func categories(row *command.Command) (names []string) {
	add := func(name string, applies bool) {
		if applies {
			names = append(names, "@"+name)
		}
	}
	sorts := among("sort sort_ro", row)
	add("keyspace", row.Group == command.Generic && row.Subcommands == nil && !sorts && !among("wait waitaof", row) || among("dbsize flushall flushdb restore-asking swapdb trimslots", row))
	add("read", row.Is(command.ReadOnly) && row.Group != command.Scripting)
	add("write", row.Is(command.Write))
	add("set", row.Group == command.Set || sorts)
	add("sortedset", row.Group == command.SortedSet || sorts)
	add("list", row.Group == command.List || sorts)
	add("hash", row.Group == command.Hash)
	add("string", row.Group == command.String)
	add("pubsub", row.Is(command.PubSub))
	add("admin", row.Is(command.Admin) || among("lastsave role", row))
	add("fast", row.Is(command.Fast))
	add("slow", !row.Is(command.Fast))
	add("blocking", row.Is(command.Blocking))
	add("dangerous", row.Is(command.Admin) || sorts || among("flushall flushdb info keys lastsave migrate restore restore-asking role swapdb trimslots", row))
	add("connection", row.Group == command.Connection && row.Subcommands == nil || strings.HasPrefix(row.Name, "command") ||
		among("asking readonly readwrite wait waitaof", row))
	add("transaction", row.Group == command.Transactions)
	add("scripting", row.Group == command.Scripting && row.Subcommands == nil)
	return names
}

// keySpec is a recipe for finding some of a command's keys.
type keySpec struct {
	flags       []string
	begin, find field
}

func (s keySpec) write(w *resp.Writer) { writeMap(w, flagSet(s.flags), s.begin, s.find) }

func keySpecs(row *command.Command) (specs []keySpec) {
	step := func(name, kind string, spec ...field) field {
		return nested(name, text("type", kind), nested("spec", spec...))
	}
	add := func(index int, find field) {
		specs = append(specs, keySpec{keyUse(row, len(specs)), step("begin_search", "index", number("index", index)), find})
	}
	span := func(last, keyStep int) field {
		return step("find_keys", "range", number("lastkey", last), number("keystep", keyStep), number("limit", 0))
	}
	k := row.Keys
	switch {
	case k.First == 0:
	case k.Last != k.First && !slices.Equal(keyUse(row, 0), keyUse(row, 1)):
		add(k.First, span(0, 1))
		add(k.First+1, span(min(k.Last, 0), 1))
	case k.Last < 0:
		add(k.First, span(k.Last, k.Step))
	default:
		add(k.First, span(k.Last-k.First, k.Step))
	}
	if k.Count != 0 {
		add(k.Count, step("find_keys", "keynum", number("keynumidx", 0), number("firstkey", 1), number("keystep", 1)))
	}
	if k.Find != nil {
		specs = append(specs, keySpec{keyUse(row, 1), step("begin_search", "unknown"), step("find_keys", "unknown")})
	}
	return specs
}
