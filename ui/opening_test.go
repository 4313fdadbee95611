package ui_test

import (
	"testing"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/ui"
	"github.com/slotlab/slotlab/ui/player"
	"github.com/slotlab/slotlab/wasm/engine"
)

// The world that gives a script its times is the one that is shown, and a replay cannot be told from it.
func TestAnOpeningIsPlayedOnce(t *testing.T) {
	for name, begin := range map[string]func(learner){
		"a step": func(l learner) { l.Do("lesson", "failover/return") },
		"a file": func(l learner) { l.OpenFile("run.txt", "lab up\nlab crash 7002\nlab wait master 7005\n") },
	} {
		crashes, b := 0, newSite("course")
		l := learner{page{t, ui.New(func(seed uint64, sink func(*trace.Event)) player.Engine {
			return engine.Start(seed, func(e *trace.Event) {
				if sink(e); e.Kind == trace.Crashed {
					crashes++
				}
			})
		}, b)}, b}
		begin(l)
		for l.rest(); l.InMode("opening"); {
			l.rest()
		}
		l.Player.Hold()
		l.rest()
		now, digest, beats, text := l.Player.Now(), l.Player.Digest(), len(l.Player.Beats()), l.finish()
		if crashes != 1 {
			t.Errorf("%s: the master crashed %d times", name, crashes)
		}
		l.Player.Seek(clock.Start)
		l.Player.Seek(now)
		if l.rest(); l.Player.Digest() != digest || len(l.Player.Beats()) != beats || l.finish() != text || crashes != 2 {
			t.Errorf("%s: the replay differs:\n%s\nin place of\n%s", name, l.finish(), text)
		}
		l.Player.Engine().Close()
	}
}
