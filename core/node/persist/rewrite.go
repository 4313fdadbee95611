package persist

import (
	"slices"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/trace"
)

// A rewrite replaces the whole AOF with a snapshot, its new base. Writes go to a fresh increment from
// the moment of that snapshot, so the manifest is right both before the base is ready and after.
type rewriteState struct {
	wanted bool
	// baseSize is the AOF's size after the last rewrite, or at the start.
	baseSize int64
	err      error
	attempts
}

func (f *Files) rewriting() bool { return f.busy(rewriting) || f.job == nil && f.rewrite.wanted }

// BackgroundRewrite is BGREWRITEAOF.
func (f *Files) BackgroundRewrite() (status string, err command.Error) {
	if f.rewriting() {
		return "", "ERR Background append only file rewriting already in progress"
	}
	if f.rewrite.wanted = true; f.busy(saving) {
		return "Background append only file rewriting scheduled", ""
	}
	return "Background append only file rewriting started", ""
}

func (f *Files) checkGrowth() {
	if !f.aof.enabled || f.job != nil || f.rewrite.wanted || !f.rewrite.mayRetry(f.node.Now()) {
		return
	}
	growth, limit := f.aof.size*100/max(1, f.rewrite.baseSize)-100, int64(f.cfg.AutoAOFRewritePercentage)
	if !f.aof.whole {
		f.rewrite.wanted = true
	} else if limit > 0 && growth >= limit && f.aof.size > f.cfg.AutoAOFRewriteMinSize {
		f.log.Notice("Starting automatic rewriting of AOF on %d%% growth", growth)
		f.rewrite.wanted = true
	}
}

func (f *Files) rewriteNow() error {
	if j := f.startRewrite(); j != nil {
		j.finish()
	}
	return f.rewrite.err
}

func (f *Files) startRewrite() *job {
	f.rewrite.wanted = false
	f.rewrite.count++
	next, err := f.prepareRewrite()
	if err != nil {
		f.endRewrite(&job{f: f, started: f.node.Now()}, err)
		return nil
	}
	f.log.Notice("Background append only file rewriting started by pid %d", f.pid)
	return f.newJob(rewriting, next.path(next.parts[0]), trace.Position{}, func(j *job, err error) {
		if err == nil {
			err = f.install(next, j)
		}
		f.endRewrite(j, err)
	})
}

// prepareRewrite returns the manifest that will hold once the base is written.
func (f *Files) prepareRewrite() (next *manifest, err error) {
	if f.aof.manifest == nil {
		if f.aof.manifest, err = f.openManifest(); err != nil {
			return nil, err
		}
	}
	old := f.aof.manifest
	if !f.aof.enabled {
		return old.with(old.next(base)), nil
	}
	fresh := old.next(increment)
	return old.with(old.next(base), fresh), f.switchIncrement(fresh)
}

// switchIncrement sends further writes to a new file.
func (f *Files) switchIncrement(fresh part) error {
	a := &f.aof
	if !a.whole {
		f.closeIncrement() // left by an attempt that failed
	} else if err := f.syncAOF(); err != nil {
		return err
	}
	file, err := f.disk.Create(a.manifest.path(fresh))
	if err != nil {
		return err
	}
	if longer := a.manifest.with(append(slices.Clone(a.manifest.parts), fresh)...); a.whole {
		if err := longer.save(f.disk); err != nil {
			_ = file.Close() // it is empty
			return err
		}
		a.manifest = longer
	}
	f.log.Notice("Creating AOF incr file %s", fresh.name)
	f.closeIncrement()
	a.file = file
	return nil
}

func (f *Files) install(next *manifest, j *job) error {
	if err := next.save(f.disk); err != nil {
		if len(f.aof.manifest.parts) == 0 {
			_ = f.disk.Remove(j.target) // a base with no manifest at all would stop the next start
		}
		return err
	}
	for _, old := range f.aof.manifest.parts {
		if !slices.Contains(next.parts, old) {
			f.log.Notice("Removing the history file %s in the background", old.name)
			_ = f.disk.Remove(next.path(old)) // one that stays takes only room
		}
	}
	f.aof.manifest, f.aof.whole, f.aof.size = next, f.aof.enabled, j.size+f.aof.fileSize
	f.rewrite.baseSize = f.aof.size
	if f.aof.whole {
		f.aof.unsynced = f.aof.unsynced || f.aof.fileSize > 0 // the trace has not been told of these writes
		f.tracePersisted(trace.FromAOF, j.started)
	}
	return nil
}

func (f *Files) endRewrite(j *job, err error) {
	f.rewrite.note(j, err)
	if f.rewrite.err = err; err != nil {
		f.log.Warning("Background AOF rewrite terminated with error: %v", err)
	} else {
		f.log.Notice("Background AOF rewrite finished successfully")
	}
}
