package ui_test

import (
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/ui/screen"
)

// sweep drags over slots of the whole bar and on to a node, and runs what the dialog offers.
func (p page) sweep(first, last int, to string) string {
	p.Handle(screen.Event{Action: "slots", Arg: "0-16383", From: (float64(first) + 0.5) / slot.Count, To: (float64(last) + 0.5) / slot.Count, Value: to})
	form := map[string]string{"to": p.all(`<option value="([^"]*)" selected`)[0][0]}
	for _, f := range p.all(`type="number" name="([^"]*)" value="(\d+)`) {
		form[f[0]] = f[1]
	}
	p.Handle(screen.Event{Action: "form-submit", Form: form})
	return p.finish()
}

func TestDraggingMovesTheSlotsThatWereSwept(t *testing.T) {
	p := open(t)
	p.Player.Speed = 100
	p.enter(`MSET {box}a 1 " {box} b'\\" 2`) // slot 4480
	p.sweep(4479, 4481, "127.0.0.1:7002")
	p.sweep(5459, 5462, "127.0.0.1:7002")
	p.sweep(16383, 16383, "")
	text := p.enter(`lab status; redis-cli -p 7002 MGET {box}a " {box} b'\\"`)
	for _, want := range []string{"master of 0-4478 4482-5458 16383\n", "master of 5463-10922\n", "master of 4479-4481 5459-5462 10923-16382\n",
		"--cluster-slots 2 ", `1) "1"`, `2) "2"`} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}

func TestDraggingStrandsNoKey(t *testing.T) {
	p := open(t)
	p.Player.Speed = 100
	p.enter(`SET "{box}a\nb" kept`)
	if text := p.sweep(4479, 4481, "127.0.0.1:7002"); !strings.Contains(text, "slots are open: 4480") {
		t.Error(text)
	}
	if text := p.enter(`GET "{box}a\nb"`); !strings.Contains(text, `"kept"`) {
		t.Error(text)
	}
}

func TestOnlyAClusterHasSlots(t *testing.T) {
	l := attend(t, newSite(""))
	l.shows("16,384 slots")
	l.enter("lab down; lab start 7000 7001 --set cluster-enabled=no; redis-cli -p 7001 REPLICAOF 127.0.0.1 7000; lab wait synced")
	for line, want := range map[string]string{"redis-cli -p 7000 SET foo bar": "one master holds every key", "redis-cli -p 7001 SET foo bar": "ErrorREADONLY"} {
		l.enter(line)
		l.shows(want, "!12182", "!16,384", "!no owner", "!CRC16")
	}
}

func TestWhySaysThatKEYSAsksOneNode(t *testing.T) {
	l := attend(t, newSite(""))
	l.enter("SET foo 1")
	l.enter("SET bar 1")
	l.enter("keys *")
	l.shows("on its own keys only")
	l.press("Ask every master")
	l.shows("7000: bar", "7002: foo", "!7005: foo")
}

func TestWhyQuotesTheStartOfALongCommand(t *testing.T) {
	l := attend(t, newSite(""))
	for _, line := range []string{"quit", "for port in 7005; do", "lab crash $port", "done"} {
		l.enter(line)
	}
	l.shows("you entered “for port in 7005; do”")
}
