package interop

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/resp"
)

// fill writes keys of every type, sized so that Redis uses each of its encodings. They all share a tag.
func (s *server) fill(tag string) {
	s.t.Helper()
	s.pipeline([]string{"CONFIG", "SET", "list-compress-depth", "1"}, []string{"DEBUG", "QUICKLIST-PACKED-THRESHOLD", "16kb"})
	var commands [][]string
	add := func(command, key string, args ...string) {
		commands = append(commands, append([]string{command, tag + key}, args...))
	}
	// Each width of integer, and each length of string, has a form of its own in an RDB file and in a listpack.
	integers := strings.Fields("0 127 128 -1 4095 -4096 4096 32767 -32768 32768 8388607 -8388609 2147483647 2147483648 9223372036854775807 -9223372036854775808")
	short := append([]string{"", "007", "1.5", "\x00\r\n\xff", "ключ", strings.Repeat("x", 63)}, integers...)
	long := append([]string{strings.Repeat("ab", 40), strings.Repeat("y", 5000), strings.Join(numbered("", 6000), ",")}, short...)
	for i, value := range long {
		add("SET", "string"+strconv.Itoa(i), value)
	}
	add("SET", "expiring", "v", "EX", "100000")
	for name, members := range map[string][]string{
		"16-bit": integers[:9], "32-bit": integers[:13], "64-bit": integers, "short": short, "long": long, "many": numbered("member", 5000),
	} {
		add("RPUSH", "list-"+name, members...)
		add("SADD", "set-"+name, members...)
		add("HSET", "hash-"+name, paired(members, short)...)
		scored := paired(members, strings.Fields("0 -1 2.5 1e100 inf -inf 0.1 4503599627370497"))
		slices.Reverse(scored)
		add("ZADD", "zset-"+name, scored...)
	}
	add("EXPIRE", "hash-short", "100000")
	s.doAll(commands...)
}

func numbered(prefix string, n int) (words []string) {
	for i := range n {
		words = append(words, prefix+strconv.Itoa(i))
	}
	return words
}

func paired(names, values []string) (pairs []string) {
	for i, name := range names {
		pairs = append(pairs, name, values[i%len(values)])
	}
	return pairs
}

// churn runs the commands that a master rewrites for its stream, because they depend on time or chance.
func (s *server) churn(tag string) {
	s.t.Helper()
	var commands [][]string
	for line := range strings.Lines(`SET @a 1 EX 100000
		SETEX @b 100000 v
		GETEX @b PERSIST
		GETSET @b w
		EXPIRE @b 100000
		INCRBYFLOAT @a 0.5
		HINCRBYFLOAT @h f 1.25
		HINCRBY @h n 3
		SADD @s 1 2 3 4 5 6 7 8 9 a b c
		SPOP @s
		SPOP @s 3
		SUNIONSTORE @u @s @set-short
		RPUSH @l 1 2 3 4 5 6 7
		BLPOP @l 0
		BLMOVE @l @m LEFT RIGHT 0
		BLMPOP 0 1 @l RIGHT COUNT 2
		SORT @l DESC STORE @sorted
		ZADD @z 1 a 2 b 3 c 4 d
		BZPOPMIN @z 0
		ZMPOP 1 @z MAX
		COPY @hash-short @copy REPLACE
		RENAME @copy @renamed
		SET @gone v
		GETDEL @gone
		SET @past v
		PEXPIREAT @past 1
		MULTI
		INCR @n
		APPEND @t x
		EXEC
		EVAL redis.call('INCR',KEYS[1]);redis.call('PEXPIRE',KEYS[1],1e8) 1 @n`) {
		commands = append(commands, strings.Fields(strings.ReplaceAll(line, "@", tag)))
	}
	s.doAll(commands...)
	s.do("RESTORE", tag+"restored", "100000000", s.do("DUMP", tag+"zset-short").Text, "REPLACE")
}

// contents describes every key in a form that does not depend on the server.
func (s *server) contents() map[string]string {
	s.t.Helper()
	keys, all := texts(s.do("KEYS", "*")), map[string]string{}
	var types, reads [][]string
	readOnly := []string{"PING"}
	if s.field("cluster_state") != "" {
		readOnly = []string{"READONLY"}
	}
	for _, key := range keys {
		types = append(types, []string{"TYPE", key}, []string{"PTTL", key})
	}
	facts := s.doAll(append([][]string{readOnly}, types...)...)[1:]
	for i, key := range keys {
		reads = append(reads, map[string][]string{
			"string": {"MGET", key}, "list": {"LRANGE", key, "0", "-1"}, "set": {"SMEMBERS", key},
			"hash": {"HGETALL", key}, "zset": {"ZRANGE", key, "0", "-1", "WITHSCORES"},
		}[facts[2*i].Text])
	}
	for i, value := range s.doAll(append([][]string{readOnly}, reads...)...)[1:] {
		kind := facts[2*i].Text
		all[keys[i]] = fmt.Sprintf("%s expiring=%t %q", kind, facts[2*i+1].Int > 0, canonical(kind, texts(value)))
	}
	return all
}

func texts(array resp.Value) (words []string) {
	for _, element := range array.Elems {
		words = append(words, element.Text)
	}
	return words
}

func canonical(kind string, words []string) []string {
	for i := 1; i < len(words) && (kind == "hash" || kind == "zset"); i += 2 {
		if score, err := strconv.ParseFloat(words[i], 64); kind == "zset" && err == nil {
			words[i] = fmt.Sprint(score) // Redis 7.0 prints more digits
		}
		words[i] = words[i-1] + "=" + words[i]
	}
	if kind == "set" || kind == "hash" {
		slices.Sort(words)
	}
	return words
}

func (s *server) expectContents(want map[string]string) {
	s.t.Helper()
	got := s.contents()
	if len(got) != len(want) || len(want) == 0 {
		s.t.Fatalf("%s has %d keys, want %d", s.name, len(got), len(want))
	}
	for _, key := range slices.Sorted(maps.Keys(want)) {
		if got[key] != want[key] {
			s.t.Fatalf("%s has in %s\n%.300s\nwant\n%.300s", s.name, key, got[key], want[key])
		}
	}
}

// expectCopyOf waits for a replica to catch up, and compares its keys with its master's.
func (s *server) expectCopyOf(master *server) {
	s.t.Helper()
	s.awaitSync(master)
	s.expectContents(master.contents())
}

// expectEveryEncoding makes sure that fill still reaches what it is meant to.
func (s *server) expectEveryEncoding(p peer) {
	s.t.Helper()
	seen := map[string]bool{}
	for _, key := range texts(s.do("KEYS", "*")) {
		facts := s.doAll([]string{"TYPE", key}, []string{"OBJECT", "ENCODING", key})
		seen[facts[0].Text+":"+facts[1].Text] = true
	}
	want := "string:int string:embstr string:raw list:quicklist set:intset set:hashtable hash:listpack hash:hashtable zset:listpack zset:skiplist"
	if p != redis70 {
		want += " list:listpack set:listpack"
	}
	for encoding := range strings.FieldsSeq(want) {
		if !seen[encoding] {
			s.t.Errorf("%s holds no %s", s.name, encoding)
		}
	}
}
