package ui_test

import (
	"strings"
	"testing"
	"time"

	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/ui/player"
	"github.com/slotlab/slotlab/wasm/engine"
)

func TestAPanicShowsTheScriptAndTheRunGoesOn(t *testing.T) {
	p := open(t)
	p.Player.Engine().Close()
	p.Player = player.New(func(seed uint64, sink func(*trace.Event)) player.Engine {
		return engine.Start(seed, func(e *trace.Event) {
			if e.Kind == trace.Crashed {
				panic("impossible state")
			}
			sink(e)
		})
	}, p.Browser.Now)
	p.enter("lab up; redis-cli -p 7000 SET bar kept; sleep 1")
	p.Advance(time.Second)
	p.Do("run", "sleep 1\nlab crash 7000")
	for p.Player.Failure() == "" {
		p.Advance(100 * time.Millisecond)
	}
	if dialog := p.all(`(?s)<dialog(.*)</dialog>`); len(dialog) != 1 || !strings.Contains(dialog[0][0], "impossible state") || !strings.Contains(dialog[0][0], "$ lab crash 7000") {
		t.Fatalf("the dialog is %q", dialog)
	}
	p.Do("close", "")
	if text := p.enter("redis-cli -p 7000 GET bar"); !strings.HasSuffix(text, "\"kept\"\n") || strings.Contains(text, "lab crash") {
		t.Error(text)
	}
}
