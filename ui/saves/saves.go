// Package saves keeps the visitor's work: the run in each tab, the recent ones, and named scenarios.
//
// Nothing is overwritten but by more of itself. A tab writes only to records of its own, and starts
// another whenever the run is not a continuation of what it saved last.
package saves

import (
	"slices"
	"strconv"
	"strings"
	"time"

	g "maragu.dev/gomponents"

	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/browser"
	"github.com/slotlab/slotlab/ui/moment"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/visit"
)

const (
	// MaxRecent is how many runs are kept without a name.
	MaxRecent = 30
	// saveEvery is how stale the saved playhead may get. An input is saved at once.
	saveEvery = 2 * time.Second
	// maxIdle is how much of the time after the last input a reload plays again.
	maxIdle = 10 * time.Minute
)

type saves struct {
	*app.App
	// last is the run as it was last saved or restored. name is its record, if this tab has one.
	last    scenario.Run
	name    string
	savedAt time.Time
	// version is the player's, when the run was last looked at.
	version          int
	restored, failed bool
	shelf            shelf
}

// Mount plugs in saving, and the dialog of saved work.
func Mount(a *app.App) {
	s := &saves{App: a}
	a.On("home", func(screen.Event) { s.restore() })
	a.On("save-now", func(screen.Event) { s.save() })
	a.On("storage-failed", func(screen.Event) { s.fail() })
	a.On("annotated", func(screen.Event) { s.keep() })
	a.EachFrame(s.watch)
	s.mountShelf()
}

func (s *saves) fail() {
	if !s.failed && !s.InMode(app.Embed) {
		s.Notify(g.Text(s.Words.Say("saves.failed")))
	}
	s.failed = true
}

// ownWork reports whether the run in the player is the visitor's, and stands still enough to be saved.
func (s *saves) ownWork() bool {
	return s.Player.Replayable() && !s.Player.Seeking() && !s.InMode(app.Embed) && !s.InMode(visit.Rehearsing) && !s.Routed()
}

func (s *saves) tabPrefix() string { return recentPrefix + s.Browser.Tab() + "/" }

// restore opens this tab's latest run, or else the latest of any tab.
func (s *saves) restore() {
	if s.InMode(app.Embed) || !s.Player.Replayable() {
		return
	}
	if s.restored {
		s.comeBack()
		return
	}
	if !s.Fresh() {
		s.Do("start-over", "")
	}
	s.last, s.restored = s.capture(), true
	s.Store.List(recentPrefix, func(texts []browser.Text) {
		if records := newestFirst(texts); len(records) > 0 && s.Fresh() && !s.Routed() {
			own := slices.IndexFunc(records, func(r record) bool { return strings.HasPrefix(r.name, s.tabPrefix()) })
			s.resume(records[max(own, 0)], own >= 0)
		}
	})
}

// comeBack returns from a link or a lesson to the run that this tab had before.
func (s *saves) comeBack() {
	if !s.Player.Script().SameActions(s.last) {
		s.Do("open", s.last.Text())
	}
}

func (s *saves) resume(r record, own bool) {
	s.Do("open", r.text)
	if s.last = s.Player.Run(); own {
		s.name = r.name
	}
}

func (s *saves) watch() {
	if version := s.Player.Version(); version != s.version && s.ownWork() {
		if s.version = version; !s.Player.Script().SameActions(s.last) || !s.Player.Playing() || s.Browser.Now().Sub(s.savedAt) > saveEvery {
			s.save()
		}
	}
}

// save leaves a run alone that was only looked at: the first cluster, or another tab's.
func (s *saves) save() {
	if s.name != "" || !s.Player.Script().SameActions(s.last) {
		s.keep()
	}
}

func (s *saves) keep() {
	if !s.ownWork() {
		return
	}
	run, now := s.capture(), s.Browser.Now()
	if s.name == "" || !run.Extends(s.last) {
		s.name = s.tabPrefix() + strconv.FormatInt(now.UnixMicro(), 10)
		defer s.prune()
	}
	s.last, s.savedAt, s.restored = run, now, true
	s.Store.Update(s.name, func(string) string { return write(run, now) })
}

func (s *saves) capture() scenario.Run {
	run := moment.Capture(s.App)
	if n := len(run.Inputs); n > 0 {
		run.Playhead = min(run.Playhead, run.Inputs[n-1].At.Add(maxIdle))
	}
	if s.Player.Running() {
		run.View += " " + moment.Playing
	}
	return run
}

func (s *saves) prune() {
	s.Store.List(recentPrefix, func(texts []browser.Text) {
		for _, r := range newestFirst(texts)[min(len(texts), MaxRecent):] {
			s.remove(r.name)
		}
	})
}

func (s *saves) remove(name string) { s.Store.Update(name, func(string) string { return "" }) }
