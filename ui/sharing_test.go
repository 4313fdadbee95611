package ui_test

import (
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/ui/browser"
	"github.com/slotlab/slotlab/ui/saves"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/visit"
)

const markup = `<img src=x onerror="alert(1)"></script>&amp;`

// window is a page, and the browser that it is in.
type window struct {
	page
	*browser.Fake
}

func openIn(t testing.TB, b *browser.Fake) window {
	w := window{load(t, b), b}
	w.arrive()
	return w
}

// follow opens a URL in a fresh profile.
func follow(t *testing.T, url string) window {
	_, fragment, _ := strings.Cut(url, "#")
	return openIn(t, browser.NewFake(fragment))
}

// beside opens another tab of the same profile or, given the same ID, reloads this one.
func (w window) beside(id, fragment string) window {
	b := browser.NewFake(fragment)
	b.Stored, b.Clock, b.TabID = w.Stored, w.Clock, id
	return openIn(w.TB, b)
}

func runLink(t *testing.T, text string) string {
	packed, err := scenario.Pack(text)
	if err != nil {
		t.Fatal(err)
	}
	return "#run1." + packed
}

// arrive runs frames until nothing is being opened.
func (w window) arrive() {
	for w.Advance(0); w.Player.Seeking() || w.InMode(visit.Opening); {
		w.Advance(0)
	}
}

// await runs frames until the page shows something.
func (w window) await(text string) {
	w.Helper()
	for limit := time.Now().Add(time.Minute); !strings.Contains(w.html(), html.EscapeString(text)); time.Sleep(5 * time.Millisecond) {
		if w.Advance(0); time.Now().After(limit) {
			w.Fatalf("%q never showed in\n%s", text, w.html())
		}
	}
}

func (w window) input(action, arg, value string) {
	w.Handle(screen.Event{Action: action, Arg: arg, Value: value})
}

func (w window) copyLink() string {
	w.await("with digest")
	w.Do("share-copy", "link")
	return w.Clipboard
}

func (w window) share() string {
	w.Do("share", "")
	defer w.Do("close", "")
	return w.copyLink()
}

func (w window) shows(text string) bool { return strings.Contains(w.html(), html.EscapeString(text)) }

// frame is the stage, the caption, the terminal and the inspector.
func (w window) frame() string {
	return fmt.Sprint(w.all(`(?s)(<div class="stage".*?</p>)`), w.all(`(?s)(<section class="terminal".*)<div class="notices"`))
}

func TestALinkOpensAtTheSameFrame(t *testing.T) {
	w := follow(t, "")
	w.Do("story", "crash")
	w.finish()
	for range 4 { // into the failover, with an input still to come
		w.Do("previous", "")
		w.arrive()
	}
	w.Do("view-as", "127.0.0.1:7001")
	w.Do("zoom", "100-900")
	w.Do("inspect", "sequence")
	link := w.share()
	other := follow(t, link)
	if w.frame() != other.frame() || other.share() != link || other.shows("outcome differs") || len(other.Stored) > 0 {
		t.Errorf("the link shows\n%s\nin place of\n%s", other.frame(), w.frame())
	}
}

func TestTheFrozenLinkStillOpensWhole(t *testing.T) {
	link, err := os.ReadFile("../core/scenario/testdata/links/run1.link")
	if err != nil {
		t.Fatal(err)
	}
	w := follow(t, strings.TrimSpace(string(link)))
	if !w.shows(`"survivor"`) || !w.shows("A failover") || w.Node != "127.0.0.1:7005" || w.Inspectors.Shown().Name != "node" {
		t.Error(w.html())
	}
}

func TestALinkSaysIfItsOutcomeDiffers(t *testing.T) {
	for _, time := range []string{"@ 0\n", ""} {
		if w := follow(t, runLink(t, "@ playhead 1\n@ digest 1234\n"+time+"$ lab up")); !w.shows("outcome differs") || len(w.Nodes()) != 6 {
			t.Errorf("%q: %s", time, w.html())
		}
	}
}

func TestEditingWhatIsShared(t *testing.T) {
	w := follow(t, "")
	w.enter("AUTH s3cret")
	w.Do("share", "")
	w.await("may hold a password")
	script := w.all(`(?s)data-input="share-script">\n(.*?)</textarea>`)[0][0]
	w.input("share-script", "", script+"@ nonsense here")
	w.await("The script has a mistake: line")
	w.input("share-script", "", strings.Replace(script, "AUTH s3cret", "ECHO edited", 1))
	w.input("share-title", "", "Title "+markup)
	w.input("share-caption", "2", "Caption "+markup)
	other := follow(t, w.copyLink())
	if text := other.finish(); !strings.Contains(text, `"edited"`) || w.shows("may hold") || other.shows("outcome differs") {
		t.Error(text)
	}
	if !other.shows("Title "+markup) || !other.shows("Caption "+markup) || strings.Contains(other.html()+w.html(), "<img") {
		t.Error(other.html())
	}
	if run := w.Player.Run(); run.Inputs[2].Line != "AUTH s3cret" {
		t.Errorf("editing the link changed the run to\n%s", run.Text())
	}
}

func TestBadLinksAreRefusedAndLeaveOwnWork(t *testing.T) {
	w := follow(t, "")
	w.enter("SET bar mine")
	good := runLink(t, "$ lab up\n$ echo some more words")[1:]
	for fragment, want := range map[string]string{
		good[:len(good)-9]: "cut short", good[:len(good)-5] + "AAAAA": "damaged", "run2.abc": "newer",
		"run1." + strings.Repeat("A", scenario.MaxLink+1): "too large",
	} {
		if other := w.beside("other", fragment); !other.shows(want) || !other.shows("SET bar mine") {
			t.Errorf("%.30s: %s", fragment, other.html())
		}
	}
}

func TestAViewThatMakesNoSenseIsPassedOver(t *testing.T) {
	w := follow(t, runLink(t, "@ view zoom=9-99999 speed=NaN as=x node=y terminal=<b> tab=z heat=q step=7 event=-1 new=1\n$ lab up"))
	if plain := follow(t, runLink(t, "$ lab up")); w.frame() != plain.frame() || w.Player.Speed != 0 {
		t.Error(w.frame())
	}
}

func TestEndlessWorkCanBeStopped(t *testing.T) {
	for _, text := range []string{"@ playhead 600000\n@ 0\n$ lab up", "$ lab up\n$ sleep 80000\n$ sleep 80000"} {
		w := follow(t, "")
		w.Fragment = runLink(t, text)[1:]
		w.Visit()
		for range 2 {
			w.Advance(0)
			w.Do("visit-stop", "")
			w.Advance(0)
			if w.Advance(0) || !w.shows("Stopped before") {
				t.Fatalf("%s: still at work", text)
			}
			w.Do("visit-resume", "")
		}
		w.Do("own-work", "")
		if w.arrive(); !w.Fresh() {
			t.Error(w.Player.Run().Text())
		}
	}
}

func TestALinkNeverOverwritesOwnWork(t *testing.T) {
	w := follow(t, "")
	w.enter("SET bar mine")
	before := maps.Clone(w.Stored)
	visitor := w.beside(w.TabID, runLink(t, "$ lab up\n$ echo theirs")[1:])
	if visitor.finish(); !maps.Equal(before, w.Stored) {
		t.Error("looking at a link changed what is stored")
	}
	visitor.enter("echo further")
	if reloaded := visitor.beside(w.TabID, visitor.Fragment); !reloaded.shows("further") {
		t.Error("a reload lost what was done in the link")
	}
	visitor.Do("saves", "")
	if !visitor.shows("SET bar mine") {
		t.Error("the earlier run is not listed")
	}
}

func TestTabsKeepTheirOwnRuns(t *testing.T) {
	first := follow(t, "")
	first.enter("SET bar 1")
	second := first.beside("second", "")
	second.enter("APPEND bar 2")
	first.enter("APPEND bar 3")
	for id, want := range map[string]string{first.TabID: `"13"`, "second": `"12"`, "new": `"13"`} {
		b := browser.NewFake("")
		b.Stored, b.Clock, b.TabID = maps.Clone(first.Stored), first.Clock, id
		if w := openIn(t, b); !strings.Contains(w.enter("GET bar"), want) || w.Player.CanUndo() {
			t.Errorf("tab %s shows\n%s", id, w.finish())
		}
	}
}

func TestASaveOfTheFirstFormatOpens(t *testing.T) {
	b := browser.NewFake("")
	b.Stored["run-1/gone/1798900000000000"] = "## saved 1798900000000000\n@ playhead 2\n@ view playing\n@ 0\n$ lab up\n@ 1\n$ redis-cli -p 7000 SET bar old\n"
	if w := openIn(t, b); !w.Player.Playing() || !strings.Contains(w.enter("redis-cli -p 7000 GET bar"), `"old"`) {
		t.Error(w.finish())
	}
}

func TestRecentRunsAreBounded(t *testing.T) {
	w := follow(t, "")
	for i := range saves.MaxRecent + 3 {
		w.Do("open", fmt.Sprintf("@ playhead 1\n@ 0\n$ echo %d", i))
		w.arrive()
	}
	if w.Do("saves", ""); len(w.Stored) != saves.MaxRecent || w.shows(">echo 2<") {
		t.Errorf("%d are stored", len(w.Stored))
	}
}

func TestNamedScenarios(t *testing.T) {
	const stored = "scenario-1/" + markup
	w := follow(t, "")
	other := w.beside("other", "")
	w.enter("SET bar named")
	for _, tab := range []window{other, w} {
		tab.Do("saves", "")
		tab.input("saves-name", "", markup)
	}
	w.Do("saves-save", "")
	if other.Do("saves-save", ""); !other.shows("Another tab") || strings.Contains(other.html(), "<img") {
		t.Error(other.html())
	}
	other.Do("saves-delete", stored)
	other.Do("saves-undelete", "")
	other.Do("saves-download", stored)
	other.Do("saves-open", stored)
	other.arrive()
	opener := follow(t, "")
	opener.OpenFile("x.txt", "\uFEFF"+strings.ReplaceAll(other.Downloads["img-src-x-onerror-alert-1-script-amp.txt"], "\n", "\r\n"))
	if opener.arrive(); !other.shows("SET bar named") || !opener.shows("SET bar named") {
		t.Errorf("%s\n%v", other.finish(), other.Downloads)
	}
	if opener.OpenFile("x.png", "\x89PNG\x00"); !opener.shows("line 1: this is not UTF-8") || !opener.shows("SET bar named") {
		t.Error(opener.html())
	}
}

func TestADroppedListingOrConfigReachesTheVirtualDisk(t *testing.T) {
	w := follow(t, "")
	w.OpenFile("my nodes; ls.txt", "\uFEFF"+strings.Repeat("a", 40)+" 10.0.0.9:6379@16379 myself,master - 0 0 1 connected 0-16383 \r\n")
	if text := w.finish(); !slices.Equal(w.Nodes(), []string{"10.0.0.9:6379"}) {
		t.Errorf("the nodes are %v after\n%s", w.Nodes(), text)
	}
	w.OpenFile("Redis.conf", "# A comment\r\n\r\nport\t7100\r\nmasterauth \"$(a) b\"")
	w.enter("redis-server Redis.conf --daemonize yes; sleep 1")
	if text := w.enter("redis-cli -p 7100 CONFIG GET masterauth"); !strings.HasSuffix(text, "\"$(a) b\"\n") {
		t.Error(text)
	}
	w.OpenFile("odd.conf", "EOF\n^D\necho ran")
	if text := w.finish(); strings.Contains(text, "\nran") {
		t.Error(text)
	}
	if w.OpenFile("latin.conf", "masterauth caf\xe9"); !w.shows("not UTF-8") {
		t.Error(w.finish())
	}
}

func TestExportsKeepTextAsText(t *testing.T) {
	w := follow(t, "")
	w.enter(`SET '` + markup + `' "\x01\xff<script>"`)
	for _, subject := range []string{"stage.svg", "sequence.svg", "terminal"} {
		w.Do("download", subject)
	}
	for _, name := range []string{"slotlab-stage.svg", "slotlab-sequence.svg"} {
		svg := w.Downloads[name]
		var err error
		for decoder := xml.NewDecoder(strings.NewReader(svg)); err == nil; {
			_, err = decoder.Token()
		}
		if !errors.Is(err, io.EOF) || !strings.Contains(svg, "&lt;img") || strings.Contains(svg, "<img") || strings.Contains(svg, "<script") {
			t.Errorf("%s: %v\n%s", name, err, svg)
		}
	}
	if text := w.Downloads["slotlab-terminal.txt"]; !strings.HasPrefix(text, "$ lab up\n") || !strings.Contains(text, markup) {
		t.Error(text)
	}
}

func TestSnippetsAndEmbeds(t *testing.T) {
	w := follow(t, "")
	w.enter("ECHO '" + markup + "'")
	w.Do("share", "")
	w.copyLink()
	w.Do("share-tab", "embed")
	w.Handle(screen.Event{Action: "share-panels", Form: map[string]string{"stage": "on", "terminal": "on"}})
	w.await("<slotlab-cluster")
	if w.Do("share-copy", "element"); strings.Contains(w.Clipboard, "<img") || strings.Count(w.Clipboard, "&lt;img") != 2 {
		t.Error(w.Clipboard)
	}
	w.Do("share-copy", "frame")
	embedded := follow(t, html.UnescapeString(strings.Split(w.Clipboard, `"`)[1]))
	embedded.enter("SET bar 1")
	delete(embedded.Stored, "history-1")
	if !embedded.InMode("no-timeline") || embedded.InMode("no-terminal") || !embedded.shows(markup) || len(embedded.Stored) > 0 {
		t.Error(embedded.Modes, embedded.Stored)
	}
}

// click presses a clicker's key, and returns what is said.
func (w window) click(key string) string {
	w.Handle(screen.Event{Action: "key", Key: key})
	w.arrive()
	return fmt.Sprint(w.all(`class="narration"[^>]*>([^<]*)`), w.Player.Scene().Caption(w.Words))
}

func TestAClickerStepsThroughAStoryAndBack(t *testing.T) {
	w := follow(t, runLink(t, "$ lab up\n@ caption Quiet.\n$ echo\n@ caption Loud.\n$ redis-cli -c -p 7000 GET foo")+"&present")
	w.arrive()
	told := []string{w.click("Home")}
	for !w.shows("(nil)") && len(told) < 20 {
		told = append(told, w.click("PageDown"))
	}
	if story := strings.Join(told, "\n"); !strings.Contains(story, "Quiet.") || !strings.Contains(story, "does not own") || !w.shows("(nil)") {
		t.Fatal(story)
	}
	for i := len(told) - 2; i >= 0; i-- {
		if got := w.click("PageUp"); got != told[i] {
			t.Errorf("step %d was %q, and on the way back %q", i, told[i], got)
		}
	}
	story := w.Player.Run()
	w.enter("echo a question")
	if w.click("Home"); !w.Player.Run().SameActions(story) || w.Player.Now() > clock.Start.Add(time.Millisecond) || len(w.Nodes()) != 6 {
		t.Errorf("reset to\n%s", w.Player.Run().Text())
	}
}

func TestPresentingABuiltInStory(t *testing.T) {
	w := follow(t, "#present")
	w.Do("story", "crash")
	for w.Advance(100 * time.Millisecond) {
	}
	for steps := 0; !w.shows(`"survivor"`); steps++ {
		if w.click("PageDown"); steps > 40 {
			t.Fatal(w.html())
		}
	}
	if w.click("Home"); w.shows("lab crash") || w.Player.Speed != 0 {
		t.Error(w.html())
	}
	if w.click("Escape"); w.InMode("presenter") || w.Fragment != "" {
		t.Error(w.Modes, w.Fragment)
	}
}
