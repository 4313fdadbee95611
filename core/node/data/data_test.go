package data_test

import (
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/node/data"
	"github.com/slotlab/slotlab/core/rdb"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/rng"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/store"
)

// Replies are compared with Redis's in server/difftest. These tests are about what that cannot see.

var table = command.NewTable(data.Commands)

// node owns every slot but that of foo.
type node struct{ store *store.Store }

func newNode() node {
	return node{store.New(&store.Env{Now: clock.Start, Rand: rng.Stream(1, "test")})}
}

func (node) Modified([]byte)                             {}
func (node) Notify(store.Class, string, []byte)          {}
func (node) Block([][]byte, store.Type, clock.Time) bool { return false }
func (node) Clustered() bool                             { return true }
func (node) IsReplica() bool                             { return false }
func (node) Shows(s slot.Slot) bool                      { return s != slot.Of("foo") }
func (node) MaxBulk() int                                { return 1000 }

// run returns the reply and the effect of the last command, with spaces between their words.
func (n node) run(lines string) (reply, effect string) {
	for line := range strings.SplitSeq(lines, ";") {
		c := command.Call{Reply: new(resp.Writer), Store: n.store, Node: n}
		words, _ := resp.SplitArgs(line)
		for _, word := range words {
			c.Args = append(c.Args, []byte(word))
		}
		row, err := table.Find(c.Args)
		if c.Command = row; c.Require(err == "", err) {
			row.Run(&c)
		}
		reply, effect = strings.Join(strings.Fields(string(c.Reply.Buf)), " "), ""
		for _, word := range c.Effect() {
			effect += " " + string(word)
		}
	}
	return reply, strings.TrimSpace(effect)
}

func TestEffectsDependOnNeitherTimeNorChance(t *testing.T) {
	payload := string(rdb.Dump(store.Value{Text: []byte("v")}))
	for lines, want := range map[string]string{
		"SET k v EX 10 NX GET":                     "SET k v PXAT 1798761610000",
		"SET k v;EXPIRE k 5":                       "PEXPIREAT k 1798761605000",
		"SET k v;EXPIRE k -1":                      "DEL k",
		"SET k v PX 9;GETEX k PERSIST":             "PERSIST k",
		"SET k v;SET k w NX":                       "",
		"SET k 0.1;INCRBYFLOAT k 0.2":              "SET k 0.3 KEEPTTL",
		"HINCRBYFLOAT h f 1.5":                     "HSET h f 1.5",
		"HSETEX h KEEPTTL FIELDS 1 f v":            "HSET h f v",
		"SADD s a;SPOP s":                          "SREM s a",
		"SADD s a b;SPOP s 2":                      "DEL s",
		"RPUSH b 1 2;BLMPOP 0 2 a b RIGHT COUNT 9": "RPOP b 2",
		"RPUSH a 1;BLMOVE a b LEFT RIGHT 0":        "LMOVE a b LEFT RIGHT",
		"ZADD z 1 a;BZPOPMIN z 0":                  "ZPOPMIN z",
		"RESTORE k 7 " + resp.Quote(payload):       "RESTORE k 1798761600007 " + payload + " ABSTTL",
	} {
		if reply, effect := newNode().run(lines); effect != want {
			t.Errorf("%s: replied %q and replicates as %q, want %q", lines, reply, effect, want)
		}
	}
}

func TestRefusalsAndHiddenKeys(t *testing.T) {
	for lines, want := range map[string]string{
		"SET k v IFEQ w":             "-ERR slotlab lacks the IFEQ",
		"HSETEX h EX 5 FIELDS 1 f v": "-ERR slotlab lacks hash-field expiry",
		"PFADD k a":                  "-ERR slotlab lacks PFADD (HyperLogLog)",
		"RESTORE k 0 " + resp.Quote(rdb.Seal([]byte{21, 0, 0})): "-ERR slotlab lacks streams",
		"SADD s a;SRANDMEMBER s -9223372036854775807":           "-ERR the reply would be too large",
		"SADD s a;SRANDMEMBER s -1000":                          "-ERR the reply would be too large",
		"SETRANGE k 1000 x":                                     "-ERR string exceeds",
		"SETRANGE k 100 x;LCS k k":                              "-ERR Insufficient memory",
		"RPUSH l a;LSET l 4294967296 b":                         "-ERR index out of range",
		"MSET foo 1 bar 2;KEYS *":                               "*1 $3 bar",
		"SET foo 1;SCAN 0":                                      "*2 $1 0 *0",
		"SET foo 1;RANDOMKEY":                                   "$-1",
	} {
		if reply, _ := newNode().run(lines); !strings.HasPrefix(reply, want) {
			t.Errorf("%s: got %q, want %q", lines, reply, want)
		}
	}
}

func TestAReplicaLeavesExpiryToItsMaster(t *testing.T) {
	n := newNode()
	n.store.Env.Expiry = store.KeepExpired
	if reply, _ := n.run("SET k 1 PXAT 5;INCR k"); reply != ":2" {
		t.Errorf("the master's stream got %q", reply)
	}
	n.store.Env.Expiry = store.HideExpired
	for line, want := range map[string]string{"GET k": "$-1", "TTL k": ":-2", "KEYS *": "*0", "DBSIZE": ":1"} {
		if reply, _ := n.run(line); reply != want {
			t.Errorf("%s: got %q, want %q", line, reply, want)
		}
	}
}

func TestRandomMembersAreDistinctAndReachAll(t *testing.T) {
	n, seen := newNode(), map[string]bool{}
	n.run("SADD s a b c d e")
	for range 200 {
		reply, _ := n.run("SRANDMEMBER s 3")
		if w := strings.Fields(reply); w[2] == w[4] || w[2] == w[6] || w[4] == w[6] {
			t.Fatalf("repeated member in %q", reply)
		}
		seen[reply] = true
	}
	if len(seen) < 50 {
		t.Errorf("only %d of 60 possible replies", len(seen))
	}
}
