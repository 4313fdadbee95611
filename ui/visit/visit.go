// Package visit opens a run from a link, a file or storage. It may be a stranger's, so the work is
// done in slices that can be stopped, and stops by itself when it takes long.
package visit

import (
	"errors"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/moment"
	"github.com/slotlab/slotlab/ui/player"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/words"
)

const (
	// MaxWork is how long opening goes on before the visitor is asked.
	MaxWork = 30 * time.Second
	// longestFrame keeps the time in which a tab was hidden from counting as work.
	longestFrame = 5 * time.Second
)

// The page's modes while a run opens.
const (
	// Opening lasts until the playhead is reached, or the visitor stops it.
	Opening = "opening"
	// Rehearsing says that the player still holds the run from before.
	Rehearsing = "rehearsing"
)

// phase is how far the opening of a run has got.
type phase int

const (
	idle phase = iota
	working
	stopped
)

type visit struct {
	*app.App
	phase phase
	// rehearsal gives times to a script that lacks them, and stated is that script's digest.
	rehearsal *player.Rehearsal
	stated    uint64
	// run is what has been put in the player.
	run       scenario.Run
	worked    time.Duration
	lastFrame time.Time
	// untouched says that the visitor has not yet acted in the run.
	untouched bool
	// warning stays above the stage until it is dismissed.
	warning string
}

// Mount plugs in links and files. The action "open" opens the scenario text that is its Arg, and
// "refuse" says why something did not open. "opened" follows when the playhead has been reached.
func Mount(a *app.App) {
	v := &visit{App: a}
	a.Route("run", v.openLink)
	a.Put(app.Stage, v.render)
	a.Guides.Add(app.Card{Name: "run", Label: "visit.label", Render: v.guide})
	a.On("visit", func(screen.Event) { v.drop() })
	a.On("start-over", func(screen.Event) { v.startOver() })
	a.On("open", func(e screen.Event) { v.openText("", e.Arg) })
	a.On("scenario-file", func(e screen.Event) { v.openText(e.Arg, e.Value) })
	a.On("refuse", func(e screen.Event) { v.warning = e.Arg })
	a.On("visit-stop", func(screen.Event) { v.stop() })
	a.On("visit-resume", func(screen.Event) { v.resume() })
	a.On("visit-dismiss", func(screen.Event) { v.dismiss() })
	a.On("visit-step", v.goToStep)
	a.On("replay", func(screen.Event) { a.Player.Seek(clock.Start); a.Do("play", "") })
	a.On("own-work", func(screen.Event) { a.SetRoute(""); a.Visit() })
	a.EachFrame(v.carryOn)
}

// drop forgets a run that is being opened, and what has been said about it.
func (v *visit) drop() {
	if v.rehearsal != nil {
		v.rehearsal.Stop()
	}
	v.rehearsal, v.warning = nil, ""
	v.enter(idle)
}

// dismiss gives up a link that has not got as far as the player.
func (v *visit) dismiss() {
	if v.rehearsal != nil && !v.InMode(app.Embed) {
		v.Do("own-work", "")
	}
	v.drop()
}

func (v *visit) linked() bool {
	_, linked := v.Fragment().Part("run")
	return linked
}

func (v *visit) startOver() {
	if v.drop(); v.Guides.Shown().Name == "run" {
		v.Guides.Show("stories")
	}
}

func (v *visit) enter(p phase) {
	v.phase, v.worked, v.lastFrame = p, 0, v.Browser.Now()
	v.SetMode(Rehearsing, v.rehearsal != nil)
	v.SetMode(Opening, p == working)
	v.KeepAwake()
	v.Changed()
}

func (v *visit) openLink(value string) {
	script, err := scenario.ParseLink("#run" + value)
	if err == nil {
		v.open(script)
		return
	}
	if !v.InMode(app.Embed) {
		v.Do("own-work", "")
	}
	v.Do("refuse", Refusal(v.Words, err))
}

// Refusal says why a link does not open.
func Refusal(w *words.Catalog, err error) string {
	switch {
	case errors.Is(err, scenario.ErrLinkCutShort):
		return w.Say("visit.cut-short")
	case errors.Is(err, scenario.ErrLinkTooLarge):
		return w.Say("visit.too-large")
	case errors.Is(err, scenario.ErrLinkTooNew):
		return w.Say("visit.too-new")
	}
	return w.Say("visit.damaged")
}

func (v *visit) openText(name, text string) {
	script, err := scenario.Parse(text)
	switch {
	case !v.Player.Replayable():
		v.warning = v.Words.Say("visit.live")
	case err != nil:
		v.warning = v.Words.Say("visit.mistake", "mistake", err.Error())
	case len(script.Inputs) == 0:
		v.warning = v.Words.Say("visit.empty", "name", name)
	default:
		v.SetRoute("")
		v.Do("leave", "")
		v.open(script)
	}
}

func (v *visit) open(script *scenario.Script) {
	if v.drop(); script.Timed() && script.Playhead != 0 {
		v.load(script.Run)
		return
	}
	v.Player.Pause()
	v.rehearsal, v.stated = v.Player.Rehearse(script, nil), script.Digest
	v.enter(working)
}

func (v *visit) load(run scenario.Run) {
	if v.Fresh() {
		v.Player.Replace(run, run.Playhead)
	} else {
		v.Player.Load(run, run.Playhead)
	}
	v.run, v.rehearsal, v.untouched = run, nil, true
	v.Deselect()
	moment.Show(v.App, "")
	v.enter(working)
	if v.Guides.Show("stories"); v.Routed() || annotated(run) {
		v.Guides.Show("run")
	}
}

func (v *visit) carryOn() {
	if v.phase == working {
		v.work()
	}
	if v.untouched && v.rehearsal == nil && !v.Player.Script().SameActions(v.run) {
		v.adopt()
	}
}

func (v *visit) work() {
	now := v.Browser.Now()
	v.worked, v.lastFrame = v.worked+min(now.Sub(v.lastFrame), longestFrame), now
	switch {
	case v.rehearsal == nil && !v.Player.Seeking():
		v.arrive()
	case v.worked > MaxWork:
		v.stop()
	case v.rehearsal != nil:
		v.rehearse()
	}
}

func (v *visit) rehearse() {
	v.KeepAwake()
	if r := v.rehearsal; r.Advance() {
		if r.Err != nil {
			v.warning = v.Words.Say("visit.mistake", "mistake", r.Err.Error())
		}
		r.Run.Digest = v.stated
		v.load(r.Run)
		r.Stop()
	}
}

// arrive ends the seek, which the controls of time may have cut short.
func (v *visit) arrive() {
	if v.Player.Now() != max(v.run.Playhead, clock.Start) {
		v.enter(stopped)
		return
	}
	v.enter(idle)
	if v.run.Digest != 0 && v.run.Digest != v.Player.Digest() {
		v.warning = v.Words.Say("visit.differs")
	}
	moment.Show(v.App, v.run.View)
	if _, autoplay := v.Fragment().Part("autoplay"); autoplay && !v.Still {
		v.Do("replay", "")
	}
	v.Do("opened", "")
}

func (v *visit) stop() {
	v.Player.Pause()
	v.enter(stopped)
}

func (v *visit) resume() {
	if v.rehearsal == nil {
		v.Player.Seek(v.run.Playhead)
	}
	v.enter(working)
}

// adopt makes a link's run the visitor's own, once they have acted in it. From then on it is saved,
// beside their earlier work, and a reload shows it rather than the link.
func (v *visit) adopt() {
	v.untouched = false
	if !v.linked() {
		return
	}
	if v.enter(idle); !v.InMode(app.Embed) {
		v.SetRoute("")
	}
	v.Player.Play()
}
