package ui_test

import (
	"html"
	"regexp"
	"strings"
	"testing"
	"time"

	g "maragu.dev/gomponents"

	"github.com/slotlab/slotlab/core/paste"
	"github.com/slotlab/slotlab/ui"
	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/browser"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/wasm/engine"
)

// page is the playground without a browser.
type page struct {
	testing.TB
	*app.App
}

func open(t testing.TB) page { return load(t, browser.NewFake("")) }

func load(t testing.TB, b *browser.Fake) page {
	p := page{t, ui.New(engine.Start, b)}
	p.Handle(screen.Event{Action: "stage-size", Width: 1100, Height: 480})
	t.Cleanup(func() { p.Player.Engine().Close() })
	return p
}

// missingWords finds a message key where its message should be.
var missingWords = regexp.MustCompile(`[">] ?(app|faults|header|rescue|scene|stories|terminal|timeline)\.[a-z.-]+`)

func (p page) html() string {
	p.Helper()
	text := g.Group{p.Render()}.String()
	if key := missingWords.FindString(text); key != "" {
		p.Errorf("no message for %s", key)
	}
	return text
}

// finish plays until no terminal has anything to do, and returns what they all show.
func (p page) finish() string {
	p.Helper()
	var text strings.Builder
	for frames, busy := 0, true; busy; frames++ {
		p.Advance(100 * time.Millisecond)
		text.Reset()
		// A terminal has no screen until it has read a line, which may take more than a frame.
		busy = !p.Player.Idle(p.Terminal) || !p.Player.Idle(app.ClickTerminal+"1")
		for _, s := range p.Player.Screens() {
			busy = busy || !p.Player.Idle(s.Terminal)
			for _, l := range s.Lines[max(0, len(s.Lines)-60):] {
				text.WriteString(l.Prompt + l.Text + "\n")
			}
		}
		if frames > 20_000 || p.Player.Failure() != "" {
			p.Fatalf("stuck at\n%s%s", text.String(), p.Player.Failure())
		}
	}
	return text.String()
}

func (p page) enter(line string) string {
	p.Handle(screen.Event{Action: "terminal-key", Key: "Enter", Value: line})
	return p.finish()
}

// all returns what the groups of a pattern match in the page.
func (p page) all(pattern string) (found [][]string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(p.html(), -1) {
		for i := range match {
			match[i] = html.UnescapeString(match[i])
		}
		found = append(found, match[1:])
	}
	return found
}

func TestStoriesInAnyOrder(t *testing.T) {
	endings := map[string][2]string{
		"wrong-node": {"-> Redirected", `"hello"`}, "two-slots": {"CROSSSLOT", "OK"},
		"move-slot": {`"1"`, `2) "2"`}, "crash": {`"survivor"`, ""},
	}
	p := open(t)
	for name := range strings.FieldsSeq("wrong-node two-slots move-slot crash crash move-slot move-slot wrong-node") {
		p.Do("story", name)
		_, story, _ := strings.Cut(p.finish(), "\n")
		if !strings.Contains(story, endings[name][0]) || strings.Count(story, "(error)") != strings.Count(story, "CROSSSLOT") || p.Player.CanUndo() {
			t.Fatalf("%s:\n%s", name, story)
		}
		p.Do("run", p.all(`data-click="run" data-arg="([^"]*)" class="command"`)[0][0])
		if sequel := p.finish(); !strings.HasSuffix(sequel, endings[name][1]+"\n") {
			t.Fatalf("after %s:\n%s", name, sequel)
		}
		p.enter("lab wait settled; lab wait synced; clear")
	}
}

func TestAStoryStartsOverOnABrokenCluster(t *testing.T) {
	p := open(t)
	p.enter("lab down")
	p.Do("story", "wrong-node")
	if text := p.finish(); !strings.Contains(text, "Redirected") || !p.Player.CanUndo() {
		t.Error(text)
	}
}

var complaint = regexp.MustCompile(`(?m)^(lab[ a-z]*: |Usage|\[ERR\]|\(error\)|\*\*\* ERROR|.*not found|Unrecognized).*`)

// submit runs a dialog with its initial values, but with few slots and keys.
func (p page) submit() {
	form := map[string]string{}
	for _, f := range append(p.all(`<select name="([^"]*)">.*?<option value="([^"]*)" selected`), p.all(`type="number" name="([^"]*)" value="(\d\d?)`)...) {
		form[f[0]] = f[1]
	}
	for _, name := range []string{"node-timeout", "refresh", "local-cache"} {
		form[name] = "2000"
	}
	for _, box := range p.all(`type="checkbox" name="(127.0.0.1:7000|[a-z-]+)"`) {
		form[box[0]] = "on"
	}
	p.Handle(screen.Event{Action: "form-submit", Form: form})
}

func TestEveryMenuItemTypesLinesThatWork(t *testing.T) {
	const master, replica = "127.0.0.1:7000", "127.0.0.1:7003"
	tried := map[string]bool{}
	for _, menu := range [][2]string{
		{"cluster-menu"}, {"apps-menu"}, {"faults-menu"}, {"node", master}, {"node", replica}, {"node", "term1"},
		{"link", master + " " + replica}, {"host", "127.0.0.1"},
	} {
		p := open(t)
		p.Do(menu[0], menu[1])
		for _, item := range p.all(`data-click="(click|form)" data-arg="([^"]*)" role="menuitem"`) {
			// These take long, or need a fault first: other tests have them.
			if tried[item[1]] || strings.HasPrefix(item[1], "remove") || item[1] == "resume" {
				continue
			}
			tried[item[1]] = true
			p := open(t)
			p.Player.Speed = 100
			if p.Do(item[0], item[1]); item[0] == "form" {
				p.submit()
			}
			if text := p.finish(); complaint.MatchString(text) || len(p.Player.Screens()) != 2 {
				t.Errorf("%s:\n%s", item[1], text)
			}
		}
	}
	if len(tried) < 30 {
		t.Errorf("only %d items were found", len(tried))
	}
}

func TestRemovingNodes(t *testing.T) {
	p := open(t)
	p.Player.Speed = 100
	p.enter("SET bar kept")
	p.enter("lab crash 7004")
	for _, node := range []string{"127.0.0.1:7004", "127.0.0.1:7003", "127.0.0.1:7000"} {
		p.Do("form", "remove "+node)
		p.submit()
		if text := p.finish(); p.Player.View().Node(node) != nil {
			t.Fatalf("%s is still there:\n%s", node, text)
		}
	}
	if text := p.enter("redis-cli -c -p 7001 GET bar"); !strings.Contains(text, `"kept"`) {
		t.Error(text)
	}
}

func TestWhatIsTypedStaysText(t *testing.T) {
	p := open(t)
	p.enter(`SET "<img src=x>" "</div><script>"`)
	p.enter(`GET "<img src=x>"`)
	if text := p.html(); strings.Contains(text, "<img") || strings.Contains(text, "<script") || !strings.Contains(text, "&lt;script&gt;") {
		t.Error(text)
	}
}

func TestEveryRepairAndAdviceHasWords(t *testing.T) {
	p := open(t)
	for _, kind := range paste.Kinds {
		if !p.Words.Has("terminal.repair." + string(kind)) {
			t.Errorf("no message for the repair %s", kind)
		}
	}
	for line, want := range map[string]string{
		"redis-cli -c MGET {a}1 {a}2": "2) (nil)",
		"redis-cli --cluster create 127.0.0.1:7000 127.0.0.1:7001 127.0.0.1:7002 --cluster-yes": "All 16384 slots covered",
		"redis-cli --cluster create 10.0.0.1:7000 10.0.0.2:7000 10.0.0.3:7000 --cluster-yes":    "All 16384 slots covered",
	} {
		p := open(t)
		failed := p.enter(line)
		advice := p.all(`data-click="terminal-advice" data-arg="([^"]*)"`)
		if len(advice) != 1 {
			t.Fatalf("no advice on\n%s", failed)
		}
		p.Do("terminal-advice", advice[0][0])
		if text := p.finish(); !strings.Contains(text, want) {
			t.Errorf("after the advice:\n%s", text)
		}
	}
}

// BenchmarkFrame is one sixtieth of a second of a cluster with an app, without the DOM.
func BenchmarkFrame(b *testing.B) {
	for _, masters := range []string{"3", "50"} {
		b.Run(masters+" masters", func(b *testing.B) {
			p := open(b)
			p.enter("lab down; lab up --masters " + masters + "; lab app start --rate 50; seq 3000; sleep 5")
			for b.Loop() {
				p.Advance(time.Second / 60)
				p.Paint()
			}
		})
	}
}
