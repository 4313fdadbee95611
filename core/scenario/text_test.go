package scenario

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/rng"
)

const transcript = `@ seed 7
## A comment.
$ redis-cli -p 7000
127.0.0.1:7000> INFO cluster
# Cluster
\$ not a prompt
@ 1.5
@ other
^C
Source node #1: all
`

var transcriptRun = Run{Seed: 7, Inputs: []Input{
	{Terminal: "term1", Prompt: "$ ", Line: "redis-cli -p 7000"},
	{Terminal: "term1", Prompt: "127.0.0.1:7000> ", Line: "INFO cluster"},
	{Terminal: "other", At: clock.Start + 1_500_000, Interrupt: true},
	{Terminal: "other", Prompt: "Source node #1: ", Line: "all"},
}}

func mustParse(t *testing.T, text string) *Script {
	t.Helper()
	s, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestParseReadsTextAsPeopleSaveIt(t *testing.T) {
	for _, text := range []string{transcript, "\uFEFF" + strings.ReplaceAll(transcript, "\n", "\r\n"), strings.TrimSpace(transcript)} {
		s := mustParse(t, text)
		if !reflect.DeepEqual(s.Run, transcriptRun) || s.Steps[1].Output[1].Text != "$ not a prompt" || s.Text() != transcript {
			t.Errorf("read %+v, which is written as\n%s", s, s.Text())
		}
	}
}

func TestUnseenBlanksChangeNoCommand(t *testing.T) {
	for _, clean := range []string{"@ seed 7\n$ cat <<EOF\n> EOF\n@ other\n$ echo a \\\n> b\na b\n", "cat <<EOF\nEOF\necho a \\\nb\n"} {
		want := mustParse(t, clean)
		for _, text := range []string{strings.ReplaceAll(clean, "\n", " \t\n"), strings.ReplaceAll(clean, " ", "\u00a0"), clean + "\n  \n"} {
			if s := mustParse(t, text); !reflect.DeepEqual(s.Run, want.Run) || s.Differences(want) != nil {
				t.Errorf("%q is read as %+v", text, s)
			}
		}
	}
}

func TestQuotedAndRecordedBlanksStay(t *testing.T) {
	s := mustParse(t, "$ echo\u00a0'a\u00a0b' \"\\\"\u00a0\"\n@ 1\n$ echo\u00a0a \n")
	if s.Inputs[0].Line != "echo 'a\u00a0b' \"\\\"\u00a0\"" || s.Inputs[1].Line != "echo\u00a0a " {
		t.Errorf("read %+v", s.Inputs)
	}
}

func TestPlainScript(t *testing.T) {
	s := mustParse(t, "#!/bin/sh\ncat <<EOF\n\n## kept\nEOF\n")
	if !s.Plain || len(s.Inputs) != 4 || s.Inputs[2].Line != "## kept" {
		t.Errorf("read %+v", s)
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"$ a\n@ 2\n$ b\n@ 1\n$ c": "line 4: the time 1 is earlier",
		"@ 1,5":                   "line 1: after @ comes",
		"@ 99999999999999":        "line 1: a run may last",
		"@ seed x":                `line 1: "x" is not a valid seed`,
		"$ a\n\xff":               "line 2: this is not UTF-8",
		"My notes\n$ lab up":      "line 2: this line has a prompt",
		"$ a\n  $ b":              "line 2: a prompt must start its line",
		"$ a\n$\tb":               "line 2: a prompt must start its line",
		"  $ lab up":              "line 1: a prompt must start its line",
	} {
		if _, err := Parse(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestWildcards(t *testing.T) {
	got := mustParse(t, "$ x\na 12 b\nc\nd\n")
	for want, matches := range map[string]bool{
		"a [..] b\n[...]\n\n": true, "[...]\nc \n[...]": true, "[..]\n[..]\n[..]": true,
		"a [..] c\n[...]": false, "[...]\nc": false, "": false,
	} {
		if found := mustParse(t, "$ x\n"+want).Differences(got); (found == nil) != matches {
			t.Errorf("%q: %v", want, found)
		}
	}
}

func TestAThirtyCommandStoryFitsInAShortLink(t *testing.T) {
	r, run := rng.Stream(1, "story"), Run{Seed: 123456789, Title: "A story", Playhead: clock.Start + 99_000_001, Digest: 1 << 60}
	for i := range 30 {
		line := fmt.Sprintf("SET user:%d:profile %d", r.IntN(1000), r.IntN(100000))
		if i%10 == 0 {
			line = "CLUSTER SETSLOT 12182 IMPORTING " + rng.ID(r)
		}
		run.Inputs = append(run.Inputs, Input{At: clock.Start + clock.Time(i*3e6+r.IntN(3e6)), Terminal: "term1", Prompt: "$ ", Line: line})
	}
	link, err := run.Link("https://example.org/slotlab/")
	if err != nil || len(link) > 1000 {
		t.Fatalf("%d characters, error %v", len(link), err)
	}
	if s, err := ParseLink("(" + link + ")."); err != nil || !reflect.DeepEqual(s.Run, run) {
		t.Errorf("read back %+v, error %v", s, err)
	}
	for end := strings.Index(link, "#run") + 4; end < len(link)-2; end++ {
		if _, err := ParseLink(link[:end]); !errors.Is(err, ErrLinkCutShort) {
			t.Fatalf("cut at %d: %v", end, err)
		}
	}
	if _, err := ParseLink(link[:len(link)-5] + "AAAAA"); !errors.Is(err, ErrLinkDamaged) {
		t.Errorf("with a wrong checksum: %v", err)
	}
}

// Each format version has a link that was made when it came out. These files never change.
func TestFrozenLinks(t *testing.T) {
	latest, _ := strconv.Atoi(linkVersion)
	for version := 1; version <= latest; version++ {
		name := fmt.Sprint("testdata/links/run", version)
		link, _ := os.ReadFile(name + ".link")
		want, _ := os.ReadFile(name + ".run")
		if s, err := ParseLink(string(link)); err != nil || s.Run.Text() != string(want) {
			t.Errorf("%s is read as %+v, error %v", name, s, err)
		}
	}
}

func TestALinkThatUnpacksToTooMuchIsRefused(t *testing.T) {
	for _, text := range []string{strings.Repeat("a", 20*MaxLinkText), strings.Repeat("$\r", MaxLinkLines+1)} {
		var packed bytes.Buffer
		z := zlib.NewWriter(&packed)
		_, _ = z.Write([]byte(text))
		_ = z.Close()
		if _, err := ParseLink("#run1." + base64.RawURLEncoding.EncodeToString(packed.Bytes())); !errors.Is(err, ErrLinkTooLarge) {
			t.Errorf("%.4q: %v", text, err)
		}
	}
}

func FuzzScenario(f *testing.F) {
	f.Add(transcript)
	f.Fuzz(func(t *testing.T, text string) {
		s, err := Parse(text)
		if err != nil || s.Plain {
			return
		}
		if again := mustParse(t, s.Text()); !reflect.DeepEqual(again.Run, s.Run) {
			t.Errorf("%+v is read back as %+v", s.Run, again.Run)
		}
	})
}

func FuzzLink(f *testing.F) {
	link, _ := transcriptRun.Link("")
	f.Add(link)
	f.Fuzz(func(t *testing.T, link string) {
		if s, err := ParseLink(link); (s == nil) == (err == nil) || s != nil && !s.Linked {
			t.Errorf("got %v and %v", s, err)
		}
		// Few mutations of a link pass its checksum, so the input is also tried as what a link holds.
		packed, err := Pack(link)
		if text, _ := Unpack(packed); err == nil && text != link {
			t.Errorf("unpacked as %q", text)
		}
	})
}
