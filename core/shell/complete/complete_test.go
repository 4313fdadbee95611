package complete

import (
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/command"
)

func context(inRedisCLI bool) Context {
	return Context{
		InRedisCLI: inRedisCLI,
		Commands: []*command.Command{
			{Name: "get", Syntax: "key"},
			{Name: "getdel", Syntax: "key"},
			{Name: "set", Syntax: "key value [NX|XX] [GET] [EX seconds|KEEPTTL]"},
			{Name: "mset", Syntax: "key value [key value ...]"},
			{Name: "lmove", Syntax: "source destination <LEFT|RIGHT> LEFT|RIGHT"},
			{Name: "cluster", Subcommands: []*command.Command{
				{Name: "cluster|nodes"},
				{Name: "cluster|meet", Syntax: "ip port [cluster-bus-port]"},
				{Name: "cluster|migration", Flags: command.Missing},
				{Name: "cluster|setslot", Syntax: "slot <IMPORTING node-id|NODE node-id|STABLE>"},
			}},
		},
		Keys:      []string{"user:1", "user:2", "two words", "{a,b}", "ключ1", "клад"},
		Addresses: []string{"127.0.0.1:7000", "127.0.0.1:7001", "10.0.0.1:6379"},
		NodeIDs:   []string{"abc1", "abd2"},
		Files: func(dir string) []string {
			return map[string][]string{".": {"7000/", "notes"}, "7000/": {"redis.conf", "redis.log"}}[dir]
		},
		Lab: []string{"up [--masters 3] [--replicas 1]", "crash NODE...", "cut FROM TO [--both]", "wait ok", "wait master NODE", "import [FILE]"},
	}
}

// A line that starts with "> " is at the redis-cli prompt.
func typed(line string) (string, Context) {
	line, inRedisCLI := strings.CutPrefix(line, "> ")
	return line, context(inRedisCLI)
}

var completions = map[string]string{
	"redis-":                       "redis-cli redis-server",
	"ls | gr":                      "grep",
	"for i in 1; do la":            "lab",
	"cat 7":                        "7000/",
	"echo a >7000/redis.l":         "7000/redis.log",
	"redis-server --cluster-e":     "--cluster-enabled",
	"redis-cli --sc":               "--scan",
	"redis-cli -p ":                "6379 7000 7001",
	"x=$(valkey-cli -c -p 7000 GE": "GET GETDEL",
	"redis-cli -p 7000 get {":      "'{a,b}'",
	"redis-cli --cluster re":       "rebalance reshard",
	"redis-cli --cluster create 10.0.0.1:6379 12":   "127.0.0.1:7000 127.0.0.1:7001",
	"redis-cli --cluster del-node h:1 ab":           "abc1 abd2",
	"redis-cli --cluster reshard h:1 --cluster-f":   "--cluster-from",
	"redis-cli --cluster reshard h:1 --cluster-to ": "abc1 abd2",
	"lab c":                      "crash cut",
	"lab up --masters 4 ":        "--replicas",
	"lab wait ":                  "master ok",
	"lab wait master 7":          "7000 7001",
	"lab import n":               "notes",
	"> lab crash 7000 ":          "10.0.0.1:6379 7000 7001",
	"> ge":                       "get getdel",
	"> CLUSTER M":                "MEET",
	"> cluster meet 1":           "10.0.0.1 127.0.0.1",
	"> cluster setslot 5 ":       "IMPORTING NODE STABLE",
	"> cluster setslot 5 node a": "abc1 abd2",
	"> get us":                   "user:1 user:2",
	"> get \"tw":                 `"two words"`,
	"> get user:1 ":              "",
	"> mset a 1 b 2 us":          "user:1 user:2",
	"> mset a us":                "",
	"> set a 1 EX 5 NX ":         "GET",
	"> nosuch ":                  "",
}

func TestCandidates(t *testing.T) {
	for text, want := range completions {
		line, c := typed(text)
		if got := strings.Join(At(line, len(line), c).Candidates, " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestCommonPartReplacesTheWordBeforeTheCursor(t *testing.T) {
	for line, want := range map[string]string{"get u| NX": "get user: NX", "get к|": "get кл", "get x|": "get x", "clu|": "cluster"} {
		before, after, _ := strings.Cut(line, "|")
		r := At(before+after, len(before), context(true))
		if got := before[:r.Start] + r.Common + (before + after)[r.End:]; got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestHint(t *testing.T) {
	for text, want := range map[string]string{
		"> set":                            " key value [NX|XX] [GET] [EX seconds|KEEPTTL]",
		"> SET \"a b\" ":                   "value [NX|XX] [GET] [EX seconds|KEEPTTL]",
		"> set a 1 get ex ":                "seconds [NX|XX]",
		"> get a":                          "",
		"> mset a 1 b":                     " value [key value ...]",
		"> lmove a b left ":                "LEFT|RIGHT",
		"> cluster meet ":                  "ip port [cluster-bus-port]",
		"> lab cut 7000":                   " TO [--both]",
		"redis-cli -c -p 7000 get ":        "key",
		"redis-cli --cluster del-node h:1": " node-id",
		"get ":                             "",
		"":                                 "",
	} {
		if got := Hint(typed(text)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzAt(f *testing.F) {
	for text := range completions {
		f.Add(text, len(text))
	}
	f.Fuzz(func(t *testing.T, text string, cursor int) {
		line, c := typed(text)
		Hint(line, c)
		if r := At(line, cursor, c); r.Start < 0 || r.Start > r.End || r.End > len(line) {
			t.Errorf("%+v is outside the line", r)
		}
	})
}
