package panel_test

import (
	"encoding/xml"
	"fmt"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/panel"
	"github.com/slotlab/slotlab/ui/stage"
	"github.com/slotlab/slotlab/ui/stage/svg"
	"github.com/slotlab/slotlab/ui/why"
)

var tags = regexp.MustCompile(`<[^>]*>`)

// read returns a panel's text.
func read(tab panel.Tab, c panel.Context) string {
	return strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(svg.Markup(panel.Render(tab, c)), " "))), " ")
}

func TestAReplyIsExplained(t *testing.T) {
	r := play(t, "lab up", "redis-cli -c -p 7000 SET foo bar")
	c := r.about(r.events.Find(r.last(trace.Reply, trace.Moved).Cause))
	inOrder(t, read("why", c), "MOVED 12182 :7002", "CRC16(foo) = 44950", "44950 mod 16384 = 12182", ":7000 believes that :7002 owns it (epoch 3)", "Nodes never forward")
	inOrder(t, read("sequence", c), "Terminal 1 :7000 :7002 :7005", "SET foo bar", "MOVED 12182 :7002", "SET foo bar", "OK", "SET foo bar")
	if err := xml.Unmarshal([]byte(panel.ExportSequence(c, false)), new(struct{})); err != nil {
		t.Error(err)
	}
}

func TestEachFixGetsPastItsError(t *testing.T) {
	open := []string{
		"redis-cli -p 7002 MSET {foo}a 1 {foo}b 2",
		"redis-cli -p 7001 CLUSTER SETSLOT 12182 IMPORTING $(lab id 7002)", "redis-cli -p 7002 CLUSTER SETSLOT 12182 MIGRATING $(lab id 7001)",
		"redis-cli -p 7002 MIGRATE 127.0.0.1 7001 {foo}a 0 5000",
	}
	for _, c := range []struct {
		reason    trace.Reason
		before    []string
		line      string
		sendAgain bool
	}{
		{trace.Moved, nil, `redis-cli -p 7000 SET foo 'it'\''s $(a) 用户'`, false},
		{trace.CrossSlot, nil, "redis-cli -p 7000 MSET a 1 b 2 x{y}z 3", false},
		{trace.CrossSlot, nil, "redis-cli -p 7000 MGET } b", false},
		{trace.Ask, open, "redis-cli -p 7002 GET {foo}a", false},
		{trace.TryAgain, open, "redis-cli -c -p 7002 MGET {foo}a {foo}b", true},
		{trace.ClusterDown, []string{"lab partition 7002 7005", "sleep 10"}, "redis-cli -p 7000 GET b", true},
		{trace.ClusterDown, []string{"lab crash 7002", "lab crash 7005", "sleep 10"}, "redis-cli -p 7000 GET b", true},
	} {
		r := play(t, "lab up").enter(c.before...).enter(c.line)
		fix := why.FixFor(nil, r.View(), r.last(trace.Reply, c.reason))
		if r.enter(fix.Line); c.sendAgain {
			r.enter("sleep 15", c.line)
		}
		if reply := r.last(trace.Reply, ""); reply.Command.Failed {
			t.Errorf("after %q, then %q: %s", c.line, fix.Line, reply.Text)
		}
	}
}

func TestACommandThatWasCutShortIsNotOfferedAgain(t *testing.T) {
	r := play(t, "lab up", "redis-cli -p 7000 SET foo "+strings.Repeat("x", 5000))
	if fix := why.FixFor(nil, r.View(), r.last(trace.Reply, trace.Moved)); fix.Line != "" {
		t.Error(fix.Line)
	}
}

func TestAPromotionIsTracedBackToTheUser(t *testing.T) {
	r := play(t, "lab up", "lab crash 7002", "lab wait master 7005")
	c := r.about(r.last(trace.Promoted, ""))
	inOrder(t, read("why", c), ":7005 wins the vote", "votes for :7005", "asks the masters", "because a majority", "no PONG from :7002", "because :7002 crashed", "because you entered “lab crash 7002”")
	inOrder(t, read("sequence", c), "crashes", "PFAIL :7002", "FAIL :7002", "FAILOVER_AUTH_REQUEST", "FAILOVER_AUTH_ACK", "becomes master")
	inOrder(t, read("log", c), "wins the vote", ":7002 crashed")
	var marks []string
	for _, b := range r.director.Beats() {
		marks = append(marks, b.Landmark)
	}
	inOrder(t, fmt.Sprint(marks), "crash", "pfail", "mark.fail", "down", "election", "promotion")
}

func TestWhyNot(t *testing.T) {
	r := play(t, "lab up", "lab crash 7001", "lab crash 7002", "sleep 15")
	c := r.context()
	inOrder(t, read("why", c), "Why is the cluster down", "cannot reach a majority", "Why has :7004 not taken over from :7001?", "1 of the 3 masters", "FAILOVER TAKEOVER")
	c.Node = "127.0.0.1:7004"
	inOrder(t, read("node", c), "replica of :7001", "Refuses keys", ":7001 master, fail?", "failure reports from :7000", "cluster-node-timeout 5000")
}

func TestARefusedVoteIsExplained(t *testing.T) {
	r := play(t, "lab up")
	c := r.context()
	c.World.Nodes[0].Election = &view.Election{Epoch: 99, Blocked: trace.WaitingVotes}
	c.Events = append(c.Events, &trace.Event{ID: 1 << 40, Kind: trace.VoteRefused, Actor: "127.0.0.1:7002", Peer: "127.0.0.1:7000", Epoch: 99, Reason: trace.AlreadyVoted})
	inOrder(t, read("why", c), "short of votes", "Why did :7002 not vote for :7000?", "its one vote")
}

func TestAMessageOpens(t *testing.T) {
	r := play(t, "lab up", "sleep 3")
	ping := r.events.Latest(1, func(e *trace.Event) bool {
		return e.Kind == trace.Sent && e.Message.Type == bus.Ping && e.Actor == "127.0.0.1:7000"
	})[0]
	inOrder(t, read("why", r.about(ping)), "type PING", "configEpoch 1", "5,461 are set: 0–5460", "Gossip about other nodes")
}

func TestKeys(t *testing.T) {
	c := play(t, "lab up", "redis-cli -c -p 7000 SET foo bar", "redis-cli -c -p 7000 RPUSH b 1 2").context()
	inOrder(t, read("keys", c), "3300 b list (2) :7000", "12182 foo bar :7002")
	c.KeyText = "user:{42}:profile"
	inOrder(t, read("keys", c), "only 42 is hashed", "= 8000", "Owner :7001")
	for _, list := range []string{"foo\nb\n用户\n{b}", "\uFEFFfoo\r\n\r\n b \r\n用户\r\n{b}\r\n", "1) \"foo\"\n2) \"b\"\n3) \"\\xe7\\x94\\xa8\\xe6\\x88\\xb7\"\n4) \"{b}\""} {
		c.KeyText = list
		inOrder(t, read("keys", c), "4 keys in 3 slots", ":7000 3 75%", ":7001 0 0%", ":7002 1 25%")
	}
}

func FuzzKeyExplorer(f *testing.F) {
	f.Add("1) \"a\\x\"\n{}{\n\"<script>\"\n\xff{a}")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(svg.Markup(panel.Render("keys", panel.Context{World: &view.World{}, KeyText: text})), "<script") {
			t.Error("the text became markup")
		}
	})
}

func TestALostWriteIsTracedToThePartition(t *testing.T) {
	r := play(t, "lab up", "lab partition 7002 term1", "redis-cli -p 7002 SET foo bar")
	inOrder(t, read("writes", r.context()), "1 only on :7002", "0 lost")
	r.enter("lab wait master 7005", "lab heal", "sleep 10")
	inOrder(t, read("writes", r.context()), "1 lost", "because a partition cuts", "because you entered “lab partition 7002 term1”", "SET foo bar")
	c := r.context()
	c.Event = r.Writes(view.Lost, 1)[0].Reply
	inOrder(t, read("why", c), "later lost", ":7002 replaces its data", "because a partition cuts")
}

func TestUsersTextStaysText(t *testing.T) {
	r := play(t, "lab up", "redis-cli -c -p 7000 SET '<script>{<script>}' '<script>'")
	for _, e := range r.events {
		for _, tab := range panel.Tabs {
			if markup := svg.Markup(panel.Render(tab, r.about(e))); strings.Contains(markup, "<script") || strings.Contains(markup, "panel.") {
				t.Fatalf("%s of %s:\n%s", tab, e.Kind, markup)
			}
		}
	}
}

func TestLookingBackEqualsAReplay(t *testing.T) {
	r := play(t, "lab up", "for i in {1..40}; do redis-cli -c -p 7000 SET k$i v; done", "lab partition 7000", "sleep 10", "redis-cli -c -p 7001 GET b", "lab heal", "sleep 3")
	var replay stage.Director
	w, o := r.View(), stage.Options{Width: 1100, Height: 490}
	for i, e := range r.events {
		if replay.Feed(e); i%7 > 0 || i+1 == len(r.events) || r.events[i+1].At == e.At {
			continue
		}
		then, now := replay.SceneAt(r.events[i+1].At-1), r.director.SceneAt(r.events[i+1].At-1)
		if then.Caption(nil) != now.Caption(nil) || new(stage.Stage).Render(w, nil, then, o) != new(stage.Stage).Render(w, nil, now, o) {
			t.Fatalf("they differ after event %d: %q and %q", e.ID, then.Caption(nil), now.Caption(nil))
		}
	}
}

func TestAnAppIsCharted(t *testing.T) {
	c := play(t, "lab up", "lab app start --client follow", "sleep 5").context()
	total := c.World.Apps[0].Total
	inOrder(t, read("apps", c), "app 1 · 10 requests a second", fmt.Sprint(total.OK, " succeeded ", total.Redirects, " redirected 0 failed"), ":7000", ":7002")
}

func TestAKeyIsSeenToCross(t *testing.T) {
	r := play(t, "lab up", "redis-cli -p 7002 MSET {foo}a 1 {foo}b 2", "redis-cli -p 7001 CLUSTER SETSLOT 12182 IMPORTING $(lab id 7002)",
		"redis-cli -p 7002 CLUSTER SETSLOT 12182 MIGRATING $(lab id 7001)", "redis-cli -p 7002 MIGRATE 127.0.0.1 7001 {foo}a 0 5000")
	f := new(stage.Stage).Render(r.View(), r.World, r.director.SceneAt(r.Now()), stage.Options{Width: 1100, Height: 490})
	inOrder(t, f.Trail, `data-kind="keys-migrated" data-from="127.0.0.1:7002" data-to="127.0.0.1:7001"`)
	inOrder(t, f.Board, `data-node="127.0.0.1:7001"`, `data-key="{foo}a"`, `data-node="127.0.0.1:7002"`, `data-key="{foo}b"`)
}

func TestOneCrashIsNotBlamedOnAnother(t *testing.T) {
	r := play(t, "lab up", "lab crash 7001 7002")
	if chain := r.events.Chain(r.last(trace.Crashed, "")); len(chain) != 2 || chain[1].Kind != trace.Input {
		t.Errorf("a chain of %d, whose second link is %s", len(chain), chain[1].Kind)
	}
}

func TestTheManagerThatCannotConnectSaysSo(t *testing.T) {
	r := play(t, "redis-cli --cluster check 127.0.0.1:7000", "sleep 1")
	inOrder(t, r.director.SceneAt(r.Now()).Caption(nil), "cannot reach :7000")
}
