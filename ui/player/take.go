package player

import (
	"cmp"
	"slices"
	"sort"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/stage"
)

// maxRecordedNodes bounds the views that a take keeps, by the nodes in all of them together.
const maxRecordedNodes = 6000

// take is one playing of the script from its start, with all that was recorded on the way.
type take struct {
	number int
	engine Engine
	lens   Lens
	// applied counts the script's inputs that the engine has had.
	applied  int
	now      clock.Time
	director stage.Director
	log      log
	screens  []*Screen
	views    []*view.World
	// stirred says that something has happened which the last view may lack.
	stirred bool

	// shift plays it up to limit, or until stop comes true.
	shift shift
	limit clock.Time
	stop  func() bool
}

func (p *Player) newTake(seed uint64, lens Lens) *take {
	p.takes++
	t := &take{number: p.takes, lens: cmp.Or[Lens](lens, clearLens{}), shift: shift{wall: p.wall}}
	t.lens.Reset()
	t.engine = p.start(seed, t.record)
	if world, ok := t.engine.(Replayable); ok {
		world.WatchWork(t.shift.spend)
	}
	t.look()
	return t
}

// close ends the world. The take may live on as a recording.
func (t *take) close() {
	engine := t.engine
	t.engine = nil
	t.shift.drop()
	engine.Close()
}

func (t *take) record(e *trace.Event) {
	t.stirred = t.stirred || tierOf(e) >= terminalTraffic
	if t.engine == nil || !t.lens.Admit(e) { // what a world says while it is being closed never happened
		return
	}
	t.log.add(e)
	t.director.Feed(e)
	switch e.Kind {
	case trace.Input, trace.Interrupt, trace.Output:
		t.screen(e.Actor).print(e, t.log.events.Find(e.Cause))
	}
}

func (t *take) screen(terminal string) *Screen {
	i := slices.IndexFunc(t.screens, func(s *Screen) bool { return s.Terminal == terminal })
	if i < 0 {
		i, t.screens = len(t.screens), append(t.screens, &Screen{Terminal: terminal, Take: t.number, opened: t.engine.Now()})
	}
	return t.screens[i]
}

// look records the present view. When there are too many, every other one goes.
func (t *take) look() {
	w := t.lens.Show(t.engine.View())
	if len(t.views)*(len(w.Nodes)+4) > maxRecordedNodes {
		for i := range (len(t.views) + 1) / 2 {
			t.views[i] = t.views[2*i]
		}
		t.views = slices.Delete(t.views, (len(t.views)+1)/2, len(t.views))
	}
	t.views, t.now, t.stirred = append(t.views, w), w.Now, false
}

func (t *take) lastView() *view.World { return t.views[len(t.views)-1] }

// viewAt returns the last view that was recorded by an instant.
func (t *take) viewAt(at clock.Time) *view.World {
	after := sort.Search(len(t.views), func(i int) bool { return t.views[i].Now > at })
	return t.views[max(after-1, 0)]
}

// lastBeat returns the ID of the latest notable event, or zero.
func (t *take) lastBeat() trace.ID {
	if beats := t.director.Beats(); len(beats) > 0 {
		return beats[len(beats)-1].Event.ID
	}
	return 0
}

// beatAfter returns the first notable event after the one with this ID. There must be one.
func (t *take) beatAfter(id trace.ID) *trace.Event {
	beats := t.director.Beats()
	return beats[slices.IndexFunc(beats, func(b stage.Beat) bool { return b.Event.ID > id })].Event
}

// printed returns when a terminal showed a reply, or else when the event happened.
func (t *take) printed(e *trace.Event) clock.Time {
	if e.Kind == trace.Reply {
		for _, s := range t.screens {
			if i := slices.IndexFunc(s.Lines, func(l Line) bool { return l.Event == e.ID }); i >= 0 {
				return s.Lines[i].At
			}
		}
	}
	return e.At
}
