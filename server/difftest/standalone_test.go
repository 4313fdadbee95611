package difftest

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/node"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/server/testenv"
)

// pair is one standalone server of each kind.
type pair struct {
	ourAddr, theirAddr string
	ours, theirs       *conn
}

func TestStandalone(t *testing.T) {
	t.Parallel()
	theirs := testenv.StartRedis(t, append([]string{"--databases", "1"}, commonFlags...)...)
	ours := testenv.StartSlotlab(t, commonFlags...)
	for _, test := range []struct {
		name string
		run  func(*testing.T, pair)
	}{{"Table", testTable}, {"Lua", testLua}, {"Doubles", testDoubles}, {"Alone", testAlone}, {"Events", testEvents}, {"Scans", testScans}, {"Payloads", testPayloads}, {"Blocking", testBlocking}} {
		t.Run(test.name, func(t *testing.T) {
			p := pair{ours.Addr, theirs.Addr, dial(t, ours.Addr), dial(t, theirs.Addr)}
			p.do("FLUSHALL")
			test.run(t, p)
		})
	}
}

func (p pair) do(words ...string) (ours, theirs resp.Value) {
	return p.ours.do(words...), p.theirs.do(words...)
}

func (p pair) another(t *testing.T) pair {
	return pair{p.ourAddr, p.theirAddr, dial(t, p.ourAddr), dial(t, p.theirAddr)}
}

func (p pair) compare(s *score, steps []step) {
	ours, theirs := p.ours.play(steps), p.theirs.play(steps)
	for i, st := range steps {
		s.add(st, ours[i], theirs[i])
	}
}

// testTable checks every row against COMMAND INFO, and that no command of Redis is unknown to slotlab.
func testTable(t *testing.T, p pair) {
	for _, row := range allRows() {
		if strings.HasPrefix(row.Name, "debug|") { // Redis does not list these
			continue
		}
		ours, theirs := p.do("COMMAND", "INFO", row.Name)
		if len(theirs.Elems[0].Elems) == 0 {
			t.Errorf("Redis has no %s", row.Name)
		} else if a, b := fmt.Sprint(ours.Elems[0].Elems[:6]), fmt.Sprint(theirs.Elems[0].Elems[:6]); a != b {
			t.Errorf("name, arity, flags and keys:\n slotlab: %s\n   redis: %s", a, b)
		}
	}
	for _, name := range p.theirs.do("COMMAND", "LIST").Elems {
		var args [][]byte
		for word := range strings.SplitSeq(name.Text, "|") {
			args = append(args, []byte(word))
		}
		if row, _ := node.Commands().Find(args); row == nil {
			t.Errorf("%s is neither implemented nor refused as lacking", name.Text)
		}
	}
}

func testLua(t *testing.T, p pair) {
	var steps []step
	for _, program := range programs {
		steps = append(steps, step{program, [][]string{{"EVAL", program, "0"}}})
	}
	s := newScore(t)
	for _, protocol := range []string{"2", "3"} {
		p.do("HELLO", protocol)
		p.compare(s, steps)
	}
	t.Log(s)
}

// testDoubles has both sides print doubles of every size, and add them as long doubles.
func testDoubles(t *testing.T, p pair) {
	r := newGenerator(*seed).rand
	var steps []step
	for range *commands / 40 {
		add, scores := []string{"ZADD", "z"}, []string{"ZMSCORE", "z"}
		for i, f := range []float64{math.Float64frombits(r.Uint64N(0x7ff << 52)), r.Float64(), float64(r.IntN(1e6)) / 1000, -float64(r.IntN(1e4)) * math.Pow10(r.IntN(60)-30)} {
			add, scores = append(add, fmt.Sprint(f), fmt.Sprint(i)), append(scores, fmt.Sprint(i))
		}
		steps = append(steps, step{"doubles", [][]string{add, scores, {"SET", "f", add[4]}, {"INCRBYFLOAT", "f", add[6]}}})
	}
	p.compare(newScore(t), steps)
}

// testAlone sends the commands that Redis answers differently in a pipeline, or that end a connection.
func testAlone(t *testing.T, p pair) {
	for _, line := range []string{"AUTH nobody x", "HELLO 3 AUTH nobody x", "SCRIPT DEBUG NO", "SCRIPT DEBUG x", "PSYNC ? x", "MONITOR", "QUIT"} {
		p := p.another(t)
		p.ours.send(strings.Fields(line))
		p.theirs.send(strings.Fields(line))
		newScore(t).add(step{line, [][]string{{line}}}, []string{p.ours.reply()}, []string{p.theirs.reply()})
	}
}

// testEvents runs data commands without the cluster's rules, on a connection that also hears the
// keyspace events, so that these are compared as part of each step.
func testEvents(t *testing.T, p pair) {
	g, s := newGenerator(*seed+1), newScore(t)
	p.do("HELLO", "3")
	p.do("PSUBSCRIBE", "__keyevent@0__:*")
	for s.commands < *commands/8 && !t.Failed() {
		steps := []step{{"flushall", [][]string{{"FLUSHALL"}}}}
		for _, st := range g.fill()[:18] {
			steps = append(steps, step{"fill", st.commands[1:]})
		}
		for len(steps) < roundSteps {
			g.tag = ownTag
			if row := g.row(); !scripted(row) && row.Group != command.Scripting && row.Name != "spop" && !strings.HasPrefix(row.Name, "sort") {
				steps = append(steps, step{row.Name, [][]string{g.command(row)}})
				if last := &steps[len(steps)-1]; row.Is(command.Blocking) {
					last.commands = [][]string{{"MULTI"}, last.commands[0], {"EXEC"}}
				}
			}
		}
		p.compare(s, steps)
	}
	t.Log(s)
}

// bigValues fills keys with every encoding that Redis has for the five types.
func bigValues(c *conn) (keys []string) {
	items := []string{"", "7", "-100", "4000", "-32768", "8000000", "2147483647", "-9223372036854775808", "007", "text", strings.Repeat("compressible ", 400), strings.Repeat("x", 16378)}
	for _, size := range []int{1, 8, 10, 12, 700} {
		for _, add := range []string{"SET", "RPUSH", "SADD", "HSET", "ZADD"} {
			words := []string{add, add + strconv.Itoa(size)}
			for i := range size {
				item := strconv.Itoa(i)
				if i < len(items) {
					item = items[(i+1)%len(items)]
				}
				switch add {
				case "SET":
					words = append(words[:2], item)
				case "HSET", "ZADD":
					words = append(words, fmt.Sprint(float64(i)/4), item)
				default:
					words = append(words, item)
				}
			}
			c.do(words...)
			keys = append(keys, words[1])
		}
	}
	return keys
}

// testPayloads moves values both ways, and has each side judge that they arrived unchanged.
func testPayloads(t *testing.T, p pair) {
	bigValues(p.ours)
	for _, key := range bigValues(p.theirs) {
		ours, theirs := p.do("DUMP", key)
		p.ours.do("RESTORE", "copy", "0", theirs.Text, "REPLACE")
		p.theirs.do("RESTORE", "copy", "0", ours.Text, "REPLACE")
		if ours, theirs = p.do("DEBUG", "DIGEST-VALUE", key, "copy"); ours.Elems[0].Text != ours.Elems[1].Text || theirs.Elems[0].Text != theirs.Elems[1].Text {
			t.Errorf("%s changed on its way: %v, %v", key, ours, theirs)
		}
	}
}

func testScans(t *testing.T, p pair) {
	bigValues(p.ours)
	bigValues(p.theirs)
	for _, prefix := range [][]string{{"SCAN"}, {"SSCAN", "SADD700"}, {"HSCAN", "HSET700"}, {"ZSCAN", "ZADD700"}} {
		if ours, theirs := scanAll(p.ours, prefix), scanAll(p.theirs, prefix); !slices.Equal(ours, theirs) {
			t.Errorf("%v:\n slotlab: %.300q\n   redis: %.300q", prefix, ours, theirs)
		}
	}
}

func scanAll(c *conn, prefix []string) (found []string) {
	for cursor := "0"; ; {
		reply := c.do(append(prefix, cursor, "MATCH", "*1*", "COUNT", "7")...)
		found = append(found, sorted(reply.Elems[1])...)
		if cursor = reply.Elems[0].Text; cursor == "0" {
			slices.Sort(found)
			return slices.Compact(found)
		}
	}
}

// testBlocking parks a client with the first line, and wakes it with the second.
func testBlocking(t *testing.T, p pair) {
	for _, lines := range [][2]string{
		{"BLPOP a b 0", "RPUSH b 1 2 3 4"}, {"BRPOP a 0", "RENAME b a"}, {"BLMOVE c d LEFT RIGHT 0", "SORT a STORE c"}, {"BRPOPLPUSH e e 0", "COPY d e"},
		{"BLMPOP 0 2 f g RIGHT COUNT 5", "LPUSH g 1 2 3"}, {"BZPOPMIN z 0", "ZADD z 2 a 1 b"}, {"BZPOPMAX y 0", "ZUNIONSTORE y 1 z"},
		{"BZMPOP 0 1 x MAX COUNT 2", "ZINCRBY x 1.5 m"}, {"BLMOVE h z LEFT LEFT 0", "LPUSH h 1"},
	} {
		waiter := p.another(t)
		var replies [2]string
		for i, side := range [][2]*conn{{waiter.ours, p.ours}, {waiter.theirs, p.theirs}} {
			side[0].send(strings.Fields(lines[0]))
			testenv.Eventually(t, "the client blocks", func() bool { return field(side[1].do("INFO", "clients"), "blocked_clients") == "1" })
			side[1].do(strings.Fields(lines[1])...)
			replies[i] = side[0].reply()
		}
		if replies[0] != replies[1] {
			t.Errorf("%q:\n slotlab: %q\n   redis: %q", lines, replies[0], replies[1])
		}
	}
}
