package paste

import (
	"slices"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/cluster"
	"github.com/slotlab/slotlab/core/view"
)

// spell writes out the IDs that the cases abbreviate.
var spell = strings.NewReplacer(
	"@A", strings.Repeat("a1", 20), "@B", strings.Repeat("b2", 20), "@C", strings.Repeat("c3", 20), "@D", strings.Repeat("d4", 20)).Replace

const (
	nodeA = "@A 10.0.0.1:6379@16379 myself,master - 0 0 1 connected 0-99 866 9000-16383"
	nodeB = "@B 10.0.0.2:6379@16379 master - 0 1700000000107 2 connected 100-865 867-8999"
	nodeC = "@C 10.0.0.3:6379@16379 slave @A 0 1700000000214 1 connected"
	three = nodeA + "\n" + nodeB + "\n" + nodeC
)

func wrapAt(width int, text string) string {
	var pieces []string
	for line := range strings.SplitSeq(spell(text), "\n") {
		for piece := range slices.Chunk([]byte(line), width) {
			pieces = append(pieces, string(piece))
		}
	}
	return strings.Join(pieces, "\n")
}

var listings = []struct{ name, text, want, notes string }{
	{"clean", three, three, ""},
	{"among prompts", "[root@h ~]# redis-cli -a secret\nWarning: Using a password\n[::1]:6379> cluster nodes\n" + three + "\n10.0.0.1:6379> ", three, ""},
	{"quoted by redis-cli", `"` + strings.ReplaceAll(three, "\n", `\n`) + `\n"`, three, ""},
	{"as a list of strings", `1) "` + strings.ReplaceAll(three, "\n", "\"\n2) \"") + `"`, three, ""},
	{"line ends lost", strings.ReplaceAll(three, "\n", " "), three, ""},
	{"capitals", strings.ToUpper(spell(three)), three, ""},
	{"wrapped inside numbers", "I see:\n> ```\n> " + strings.ReplaceAll(wrapAt(80, three), "\n", "\n> ") + "\n> ```\nWhy?", three, "rejoined"},
	{"wrapped inside a slot", wrapAt(98, three), three, "rejoined"},
	{"wrapped at spaces", strings.NewReplacer(" 866 ", "\n866 ", " 2 connected", "\n2 connected").Replace(three), three, "rejoined"},
	{"two views", strings.ReplaceAll(three, "107 2", "107 1") + "\n$ redis-cli cluster nodes\n" + three, three, "several-views"},
	{"no bus port and no IP of its own",
		"@A :7000 myself,master - 0 0 1 connected 0-16383\n@B 10.0.0.9:7001 slave @A 0 0 4 connected",
		"@A 10.0.0.9:7000@17000 myself,master - 0 0 1 connected 0-16383\n@B 10.0.0.9:7001@17001 slave @A 0 0 4 connected", "invented-address"},
	{"a fresh node", "@A :7000@17000 myself,master - 0 0 0 connected", "@A 127.0.0.1:7000@17000 myself,master - 0 0 0 connected", "unowned invented-address"},
	{"TLS only", "@A 10.0.0.1:0@16379,,extra=1,tls-port=6380 master - 0 0 1 connected 0-16383", "@A 10.0.0.1:6380@16379 master - 0 0 1 connected 0-16383", "tls-only"},
	{"strays",
		"@A 10.0.0.1:6379@16379 master,fail - 0 0 1 disconnected\n@B 10.0.0.1:6379@16379 master - 0 0 2 connected 0-16383 [5-&gt;-@A]\n" +
			"@C 10.0.0.3:6379@16379 handshake - 0 0 0 disconnected\n@D 10.0.0.4:6379@16379 slave @C 0 0 0 connected",
		"@A :0@0 master,fail,noaddr - 0 0 1 disconnected\n@B 10.0.0.1:6379@16379 master - 0 0 2 connected 0-16383 [5->-@A]\n@D 10.0.0.4:6379@16379 slave - 0 0 0 connected",
		"no-address one-sided handshake unknown-master"},
	{"masked addresses",
		"@A x.x.x.x:6379@16379  master - 0 0 1 connected 0-99\n@B x.x.x.x:6379@16379  slave  a1a1a1… 0 0 1 connected\n@C <host>  master - 0 0 2 connected\n...",
		"@A 10.99.0.1:6379@16379 master - 0 0 1 connected 0-99\n@B 10.99.0.2:6379@16379 slave @A 0 0 1 connected\n@C 10.99.0.3:6379@16379 master - 0 0 2 connected",
		"unowned invented-address invented-address invented-address cut-short"},
}

func TestReadListing(t *testing.T) {
	for _, c := range listings {
		texts := map[string]string{"as it is": spell(c.text)}
		for how, save := range savedAs {
			texts[how] = save(spell(c.text))
		}
		for how, text := range texts {
			l, notes, err := ReadListing(text)
			if err != nil || l.String() != spell(c.want)+"\n" || kinds(notes) != c.notes {
				t.Errorf("%s, %s: %v\n%v%q", c.name, how, err, l, notes)
			}
		}
	}
}

func TestAListingWrappedAnywhereIsRightOrRefused(t *testing.T) {
	for width := 30; width < 130; width++ {
		l, _, err := ReadListing(wrapAt(width, three))
		if err == nil && l.String() != spell(three)+"\n" || err != nil && width >= 60 {
			t.Errorf("at column %d: %v\n%v", width, err, l)
		}
	}
}

func TestShortIDsAreInventedConsistently(t *testing.T) {
	l, _, err := ReadListing("ab12... 10.0.0.1:1@2 master - 0 0 1 connected 0-16383\n<id2> 10.0.0.2:1@2 slave ab12... 0 0 1 connected\nvars currentEpoch 9 lastVoteEpoch 8")
	if err != nil || !strings.HasPrefix(l.Nodes[0].ID, "ab12") || l.Nodes[1].Master != l.Nodes[0].ID || l.CurrentEpoch != 9 || l.LastVoteEpoch != 8 {
		t.Errorf("%v\n%v", err, l)
	}
}

func TestListingErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"hello": "found no line",
		nodeA + "\n@B 10.0.0.2:6379@16379 master - 0 17\n" + nodeC: "line 2: a node's line has at least 8 fields",
		"\n" + nodeA + " 99999":                                "line 2: \"99999\" is not a slot",
		nodeA + "\n" + nodeB + " 866":                          "line 2: slot 866 is listed under two nodes",
		nodeA + "\n10.0.0.2:6379 master - 0 0 2 connected 100": "line 2: this looks like a node's line",
	} {
		if _, _, err := ReadListing(spell(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s\ngot %v, want %s", text, err, want)
		}
	}
}

func FuzzReadListing(f *testing.F) {
	for _, c := range listings {
		f.Add(spell(c.text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if l, _, err := ReadListing(text); err == nil {
			if _, err := cluster.ParseListing(string(l.Conf())); err != nil {
				t.Errorf("the result does not load: %v", err)
			}
		}
	})
}

func TestAdvise(t *testing.T) {
	formed := &view.World{Nodes: []view.Node{
		{Name: "127.0.0.1:7000", Process: view.Down, Known: 2}, {Name: "127.0.0.1:7001", Process: view.Running, Known: 2},
		{Name: "127.0.0.1:7002", Process: view.Running, Known: 1},
	}}
	refused := func(address string) string {
		return "Could not connect to Redis at " + address + ": Connection refused\n"
	}
	for _, c := range []struct {
		command, output string
		world           *view.World
		kind            Kind
		lines           string
	}{
		{"echo yes | redis-cli --cluster create \\\n10.0.0.1:{7000..7001} 127.0.0.1:7002", refused("10.0.0.1:7000"), formed,
			StartNodes, "lab start 10.0.0.1:7000 10.0.0.1:7001\n*"},
		{"redis-cli --cluster create localhost:7001 127.0.0.1:7002 127.0.0.1:7003", "[ERR] Node 127.0.0.1:7001 is not empty. Either", formed,
			FreshNodes, "lab remove 127.0.0.1:7001\nlab start 127.0.0.1:7001 127.0.0.1:7003\n*"},
		{"redis-cli --cluster add-node 127.0.0.1:7006 127.0.0.1:7001", refused("127.0.0.1:7006"), formed, StartNodes, "lab start 127.0.0.1:7006\n*"},
		{"redis-cli -c MGET a b", refused("127.0.0.1:6379"), formed, AddPort, "redis-cli -p 7001 -c MGET a b"},
		{"redis-cli -c", refused("127.0.0.1:6379"), &view.World{}, AddPort, "lab up\nredis-cli -p 7000 -c"},
		{"redis-cli -p 6379 ping", refused("127.0.0.1:6379"), formed, "", ""},
		{"redis-cli -p 7000 ping", refused("127.0.0.1:7000"), formed, "", ""},
		{"cat log", refused("127.0.0.1:6379"), formed, "", ""},
		{"redis-cli --cluster create 10.0.0.1:7000", "[OK]", formed, "", ""},
	} {
		advice, ok := Advise(c.command, c.output, c.world)
		if ok != (c.kind != "") || advice.Kind != c.kind || strings.Join(advice.Lines, "\n") != strings.Replace(c.lines, "*", c.command, 1) {
			t.Errorf("%s: got %q", c.command, advice)
		}
	}
}
