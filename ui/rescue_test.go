package ui_test

import (
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/ui/player"
	"github.com/slotlab/slotlab/wasm/engine"
)

// frail is a world that goes wrong when a node crashes.
type frail struct {
	player.Engine
	ballast []byte
}

func TestAFailureOffersTheScriptAndTheRunGoesOn(t *testing.T) {
	for failure, goWrong := range map[string]func(*frail){
		"impossible state": func(*frail) { panic("impossible state") },
		"out of memory": func(f *frail) {
			f.ballast = make([]byte, player.MaxHeap) // never touched, so the system need not find it
			runtime.GC()
		},
	} {
		t.Run(failure, func(t *testing.T) {
			p := open(t)
			p.Player.Engine().Close()
			p.Player = player.New(func(seed uint64, sink func(*trace.Event)) player.Engine {
				f := new(frail)
				f.Engine = engine.Start(seed, func(e *trace.Event) {
					if sink(e); e.Kind == trace.Crashed {
						goWrong(f)
					}
				})
				return f
			}, p.Browser.Now)
			p.enter("lab up; redis-cli -p 7000 SET bar kept; sleep 1")
			p.Do("run", "sleep 1\nlab crash 7000")
			for range 100 {
				p.Advance(100 * time.Millisecond)
			}
			dialog := p.all(`(?s)<dialog(.*)<a href="([^"]*)".*</dialog>`)
			if len(dialog) != 1 || !strings.Contains(dialog[0][0], failure) || !strings.Contains(dialog[0][0], "$ lab crash 7000") {
				t.Fatalf("the dialog is %q", dialog)
			}
			run := p.Player.Run()
			p.Do("close", "")
			if text := p.enter("redis-cli -p 7000 GET bar"); !strings.HasSuffix(text, "\"kept\"\n") || strings.Contains(text, "lab crash") {
				t.Error(text)
			}
			if opened := follow(t, dialog[0][1]).Player.Run(); !opened.SameActions(run) {
				t.Errorf("the link opens\n%s", opened.Text())
			}
		})
	}
}
