package persist

import (
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/config"
	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/trace"
)

// keptBufferBytes is the most room that stays reserved for the writes of one step.
const keptBufferBytes = 1 << 20

type aofState struct {
	enabled bool
	// whole says that the manifest on disk leads up to the open increment. From when the AOF is turned
	// on until its first rewrite ends, it does not.
	whole    bool
	manifest *manifest
	// file is the open increment, which has fileSize bytes; all parts together have size.
	file           host.File
	fileSize, size int64

	unwritten []byte
	// unsynced says that the file has grown since the last sync began, at syncedAt.
	unsynced, syncing bool
	syncedAt          clock.Time
	// durable is the replication offset up to which all is synced.
	durable int64
	// err is why the last write or sync failed, until one succeeds.
	err error
}

// Appends reports whether the node's writes must be given to Append.
func (f *Files) Appends() bool { return f.aof.enabled }

// Append takes commands in RESP. They are written at the end of the step.
func (f *Files) Append(commands []byte) {
	if f.aof.file != nil { // or else a rewrite is about to start, whose base will hold their effects
		f.aof.unwritten = append(f.aof.unwritten, commands...)
	}
}

// Durable returns the replication offset up to which the AOF is synced, if there is an AOF.
func (f *Files) Durable() (offset int64, ok bool) { return f.aof.durable, f.aof.whole }

// Configure follows a change of appendonly.
func (f *Files) Configure() {
	switch {
	case f.cfg.AppendOnly && !f.aof.enabled:
		f.startAOF()
	case !f.cfg.AppendOnly && f.aof.enabled:
		f.stopAOF()
	}
}

func (f *Files) startAOF() {
	if f.busy(rewriting) {
		f.cancelJob() // it has no increment to follow it
	}
	f.aof.enabled, f.rewrite.wanted = true, true
}

func (f *Files) stopAOF() {
	if f.busy(rewriting) {
		f.cancelJob()
	}
	_ = f.syncAOF() // it has been logged, and nothing more can be done for this file
	f.closeIncrement()
	f.aof, f.rewrite.wanted = aofState{manifest: f.aof.manifest}, false
}

// finishAOF leaves an AOF that holds every write, before the process exits.
func (f *Files) finishAOF() error {
	if !f.aof.enabled {
		return nil
	}
	if !f.aof.whole {
		return f.rewriteNow()
	}
	f.log.Notice("Calling fsync() on the AOF file.")
	return f.syncAOF()
}

func (f *Files) closeIncrement() {
	if a := &f.aof; a.file != nil {
		_ = a.file.Close() // what matters has been synced
		a.file, a.fileSize, a.unwritten, a.unsynced, a.syncing, a.err = nil, 0, nil, false, false, nil
	}
}

func (f *Files) flushAOF() {
	a := &f.aof
	switch {
	case a.file == nil:
	case f.cfg.AppendFsync == config.Always:
		if f.syncAOF() != nil {
			// Clients have been promised that a reply means the write is on disk.
			f.log.Warning("Can't recover from AOF write error when the AOF fsync policy is 'always'. Exiting...")
			f.node.Abort()
		}
	case f.writeAOF() != nil || a.syncing:
	case !a.unsynced:
		a.durable = f.node.Position().Offset
		f.report(nil)
	case (f.cfg.AppendFsync == config.EverySecond || a.err != nil) && f.node.Now().Sub(a.syncedAt) >= time.Second:
		a.syncing = true
		a.file.SyncLater(f.beginSync())
	}
}

// writeAOF cuts off a write that failed halfway, and keeps it to try again.
func (f *Files) writeAOF() error {
	a := &f.aof
	if len(a.unwritten) == 0 {
		return nil
	}
	written, err := a.file.Write(a.unwritten)
	if err != nil && a.file.Truncate(a.fileSize) == nil {
		written = 0
	}
	a.fileSize, a.size, a.unsynced = a.fileSize+int64(written), a.size+int64(written), true
	if a.unwritten = append(a.unwritten[:0], a.unwritten[written:]...); err != nil {
		f.report(err)
		return err
	}
	if cap(a.unwritten) > keptBufferBytes {
		a.unwritten = nil
	}
	return nil
}

// syncAOF writes and syncs before it returns.
func (f *Files) syncAOF() error {
	a := &f.aof
	if err := f.writeAOF(); err != nil {
		return err
	}
	if a.unsynced || a.syncing {
		f.beginSync()(a.file.Sync())
	} else {
		a.durable = f.node.Position().Offset
	}
	return a.err
}

// beginSync returns what to call with the result of a sync that starts now.
func (f *Files) beginSync() func(error) {
	a := &f.aof
	file, offset, began := a.file, f.node.Position().Offset, f.node.Now()
	a.unsynced, a.syncedAt = false, began
	return func(err error) {
		if a.file != file {
			return
		}
		if a.syncing = false; err != nil {
			a.unsynced = true
			f.report(err)
			return
		}
		if a.durable = max(a.durable, offset); len(a.unwritten) == 0 {
			f.report(nil)
		}
		if a.whole {
			f.tracePersisted(trace.FromAOF, began)
		}
	}
}

// report notes whether the AOF can be written, and logs a change of that.
func (f *Files) report(err error) {
	switch {
	case err != nil && f.aof.err == nil:
		f.log.Warning("Error writing to the AOF file: %s", cause(err))
	case err == nil && f.aof.err != nil:
		f.log.Warning("AOF write error looks solved, Redis can write again.")
	}
	f.aof.err = err
}
