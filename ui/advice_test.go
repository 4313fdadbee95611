package ui_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/ui/screen"
)

func TestABeginnersMistakesAreExplained(t *testing.T) {
	for line, want := range map[string]struct{ note, mended string }{
		"sett bar 1":                {"SET bar 1", "OK"},
		"redis-cli -p 7000 gte bar": {"redis-cli -p 7000 GET bar", "(nil)"},
		"$ redis-cli -p 7001 PING":  {"Did you mean", "PONG"},
		"127.0.0.1:7000> GET bar":   {"Did you mean", "(nil)"},
		"crash 7002":                {"lab crash 7002", "lab crash 7002"},
		"ls":                        {"Quit redis-cli", "7005"},
		"what is a slot?":           {"Tab completes", ""},
		"set foo":                   {"Write it as SET key value", ""},
		"SET name John Smith":       {"Write it as SET key value", ""},
		"cluster keyslot":           {"Write it as CLUSTER KEYSLOT key", ""},
		`set foo "bar`:              {"A quote is not closed", ""},
	} {
		l := attend(t, newSite(""))
		l.enter(line)
		l.shows(want.note, "!terminal.advice")
		buttons := l.all(`data-click="terminal-advice" data-arg="([^"]*)"`)
		if (len(buttons) == 0) != (want.mended == "") {
			t.Fatalf("%s: buttons %q", line, buttons)
		} else if want.mended != "" {
			l.Do("terminal-advice", buttons[0][0])
			if text := l.finish(); !strings.HasSuffix(text, want.mended+"\n") || strings.Contains(l.html(), `id="terminal-advice"`) {
				t.Errorf("%s:\n%s", line, text)
			}
		}
	}
}

const listing = `292f8b365bb7edb5e285caf0b7e6ddc7265d2f4f 10.0.1.3:6379@16379 master,fail - 0 1 2 disconnected 8000-16383
e7d1eecce10fd6bb5eb35b9f99a514335d9ba9ca 10.0.1.1:6379@16379 myself,master - 0 0 1 connected 0-7999
`

func TestAListingIsOfferedForImport(t *testing.T) {
	for way, give := range map[string]func(learner){
		"paste": func(l learner) { l.Handle(screen.Event{Action: "terminal-paste", Value: listing}) },
		"menu": func(l learner) {
			l.Do("cluster-menu", "")
			l.press("Import my own")
			l.Handle(screen.Event{Action: "import-text", Value: "nonsense"})
			l.shows("found no line of CLUSTER NODES")
			l.Handle(screen.Event{Action: "import-text", Value: listing})
		},
	} {
		l := attend(t, newSite(""))
		l.enter("SET bar 1")
		give(l)
		l.shows("Its nodes replace these")
		l.Do("import-submit", "")
		if text := l.finish(); !slices.Equal(l.Nodes(), []string{"10.0.1.1:6379", "10.0.1.3:6379"}) || l.Player.Client(l.Terminal).Prompt != "10.0.1.1:6379> " {
			t.Errorf("by %s:\n%s", way, text)
		}
	}
}

func TestNotesOnAPasteStayWithTheirRun(t *testing.T) {
	l := attend(t, newSite(""))
	l.Handle(screen.Event{Action: "terminal-paste", Value: "PING # hello\nPING\n"})
	l.shows("Pasted line 1")
	l.press("Start the course")
	l.press("MOVED")
	l.shows("!Pasted line 1")
}

func TestSharingALessonGivesItsAddressAndKeepsADrillsCause(t *testing.T) {
	l := attend(t, newSite("lesson=no-failover/incident/42&lang=en"))
	for _, open := range []string{"lesson-look", "course-map", "more-menu", "share"} {
		l.Do(open, "")
		l.rest()
		l.shows("!lab crash", "!my commands", "!Saved work", "!Export", "!Turn my run")
	}
	l.press("Copy link")
	if !strings.HasSuffix(l.browser.Clipboard, "#lesson=no-failover/incident/42") {
		t.Error(l.browser.Clipboard)
	}

	l = attend(t, newSite("lesson=moved"))
	l.Do("share", "")
	l.shows("embed.html#lesson=moved/wrong-node&amp;amp;embed=stage,timeline,terminal,guide")
	l.press("Share my commands")
	l.shows("Share this moment", "$ lab up")
}
