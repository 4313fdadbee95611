// Package persist keeps a node's keys on disk, in Redis's own formats: an RDB snapshot, and an
// append-only file (AOF) made of a base, increments and a manifest that lists them.
//
// No file is changed in place, except that an increment grows. A new one is written under a temporary
// name, synced, and renamed, so a crash or a full disk leaves the old one whole.
package persist

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/config"
	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/node/serverlog"
	"github.com/slotlab/slotlab/core/store"
	"github.com/slotlab/slotlab/core/trace"
)

// Node is what persistence needs of the node that it serves.
type Node interface {
	Now() clock.Time
	Store() *store.Store
	// Dirty counts the changes ever made to the data.
	Dirty() int64
	// Position is where the data stands. It has no history unless another node may share it.
	Position() trace.Position
	// Abort ends the process without sending this step's replies.
	Abort()
}

// Files is one node's data on disk.
type Files struct {
	node  Node
	disk  host.Disk
	cfg   *config.Config
	log   *serverlog.Log
	trace trace.Source
	pid   int

	// job is the one file that is being written in the background, if any.
	job        *job
	rdb        rdbState
	aof        aofState
	rewrite    rewriteState
	loadedKeys int
}

// New returns the files of a node that has not loaded them yet.
func New(node Node, h host.Host, cfg *config.Config, log *serverlog.Log) *Files {
	f := &Files{node: node, disk: h.Disk(), cfg: cfg, log: log, trace: h.Trace(), pid: h.PID()}
	f.rdb.saved, f.rdb.took, f.rewrite.took = node.Now(), -1, -1
	return f
}

// Tick starts what has come due. It must be called several times a second.
func (f *Files) Tick() {
	f.checkSavePoints()
	f.checkGrowth()
}

// Settle ends a step: the AOF gets its writes, and background work one slice. Snapshots are taken only
// here, where no transaction is half done. It returns when it has more to do.
func (f *Files) Settle() clock.Time {
	f.flushAOF()
	if f.job == nil && f.rewrite.wanted {
		f.job = f.startRewrite()
	}
	if f.job == nil && f.rdb.wanted {
		f.job = f.startBackgroundSave()
	}
	if f.job == nil {
		return clock.Never
	}
	return f.job.advance()
}

// Replaced says that all the data has changed at once, which the AOF cannot follow.
func (f *Files) Replaced() {
	if f.aof.enabled {
		f.stopAOF()
		f.startAOF()
	}
	f.rdb.wanted = f.rdb.wanted || len(f.cfg.Save) > 0 // Redis keeps the snapshot that a replica receives
}

// Stop saves what a shutdown must save.
func (f *Files) Stop(flags config.ShutdownFlags) error {
	f.cancelJob()
	err := f.finishAOF()
	if flags.Save || len(f.cfg.Save) > 0 && !flags.NoSave {
		f.log.Notice("Saving the final RDB snapshot before exiting.")
		err = errors.Join(err, f.Save(f.node.Position()))
	}
	return err
}

// Refusal is the error that writes get while the disk fails, if it does.
func (f *Files) Refusal() command.Error {
	switch {
	case f.rdb.failures > 0 && f.cfg.StopWritesOnBgsaveError && len(f.cfg.Save) > 0:
		return "MISCONF Redis is configured to save RDB snapshots, but it's currently unable to persist to disk. Commands that may modify the data set are disabled, because this instance is configured to report errors during writes if RDB snapshotting fails (stop-writes-on-bgsave-error option). Please check the Redis logs for details about the RDB error."
	case f.aof.err != nil:
		return command.Error("MISCONF Errors writing to the AOF file: " + cause(f.aof.err))
	}
	return ""
}

// cause words an error as the C library would: without the path, and with a capital.
func cause(err error) string {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return strings.ToUpper(err.Error()[:1]) + err.Error()[1:]
}

func (f *Files) tracePersisted(where trace.Reason, covered clock.Time) {
	f.trace.Emit(trace.Event{Kind: trace.Persisted, Reason: where, Duration: f.node.Now().Sub(covered)})
}
