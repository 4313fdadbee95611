package persist

import (
	"slices"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/config"
	"github.com/slotlab/slotlab/core/trace"
)

// retryDelay is how long after a failure a snapshot is tried again.
const retryDelay = 5 * time.Second

type rdbState struct {
	wanted bool
	// saved is when the last snapshot was finished, and dirty the node's count of changes in it.
	saved clock.Time
	dirty int64
	attempts
}

// attempts is the record of one kind of background job.
type attempts struct {
	tried           clock.Time
	count, failures int64
	// took is the seconds that the last one took, or -1.
	took int64
}

func (a *attempts) note(j *job, err error) {
	if a.tried, a.took = j.f.node.Now(), j.seconds(); err != nil {
		a.failures++
	} else {
		a.failures = 0
	}
}

func (a *attempts) mayRetry(now clock.Time) bool {
	return a.failures == 0 || now.Sub(a.tried) > retryDelay
}

// LastSave returns when the last snapshot was finished, or else when the node started.
func (f *Files) LastSave() clock.Time { return f.rdb.saved }

// Saving reports whether a background save is under way, or starts at the end of this step.
func (f *Files) Saving() bool { return f.busy(saving) || f.job == nil && f.rdb.wanted }

// Save writes a snapshot before it returns, in place of one that is under way.
func (f *Files) Save(at trace.Position) (err error) {
	if f.busy(saving) {
		f.cancelJob()
	}
	if j := f.newSave(at, func(_ *job, result error) { err = result }); j != nil {
		j.finish()
	}
	return err
}

// BackgroundSave is BGSAVE. If it must wait for a rewrite, it is refused unless it may be scheduled.
func (f *Files) BackgroundSave(schedule bool) (status string, err command.Error) {
	switch {
	case f.Saving():
		return "", ErrSaving
	case f.rewriting() && !schedule:
		return "", "ERR Another child process is active (AOF?): can't BGSAVE right now. Use BGSAVE SCHEDULE in order to schedule a BGSAVE whenever possible."
	}
	if f.rdb.wanted = true; f.rewriting() {
		return "Background saving scheduled", ""
	}
	return "Background saving started", ""
}

// ErrSaving refuses a second snapshot.
const ErrSaving command.Error = "ERR Background save already in progress"

func (f *Files) startBackgroundSave() *job {
	f.rdb.wanted = false
	f.log.Notice("Background saving started by pid %d", f.pid)
	return f.newSave(f.node.Position(), func(j *job, err error) {
		if f.rdb.note(j, err); err != nil {
			f.log.Warning("Background saving error")
		} else {
			f.log.Notice("Background saving terminated with success")
		}
	})
}

func (f *Files) newSave(at trace.Position, done func(*job, error)) *job {
	dirty := f.node.Dirty()
	f.rdb.count++
	return f.newJob(saving, f.cfg.Path(f.cfg.DBFilename), at, func(j *job, err error) {
		if err != nil {
			f.log.Warning("Write error while saving DB to the disk: %s", cause(err))
		} else {
			f.rdb.saved, f.rdb.dirty, f.rdb.failures = f.node.Now(), dirty, 0
			f.log.Notice("DB saved on disk")
			f.tracePersisted(trace.FromSnapshot, j.started)
		}
		done(j, err)
	})
}

func (f *Files) checkSavePoints() {
	now, changes := f.node.Now(), f.node.Dirty()-f.rdb.dirty
	if f.job != nil || f.rdb.wanted || len(f.cfg.Save) == 0 || !f.rdb.mayRetry(now) {
		return
	}
	due := slices.IndexFunc(f.cfg.Save, func(p config.SavePoint) bool { return changes >= p.Changes && now.Sub(f.rdb.saved) > p.After })
	if due >= 0 {
		f.log.Notice("%d changes in %d seconds. Saving...", f.cfg.Save[due].Changes, f.cfg.Save[due].After/time.Second)
		f.rdb.wanted = true
	}
}

// Flushed follows FLUSHALL, after which a restart must not bring the keys back. The snapshot gets no
// position, because the command has not reached the stream yet.
func (f *Files) Flushed() {
	if len(f.cfg.Save) > 0 {
		_ = f.Save(trace.Position{}) // it has been logged, and the next save point tries again
	} else if f.busy(saving) {
		f.cancelJob()
	}
}
