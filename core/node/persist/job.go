package persist

import (
	"errors"
	"fmt"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/node/snapshot"
	"github.com/slotlab/slotlab/core/trace"
)

// job writes the keys of one moment to a temporary file, and then gives that its real name.
type job struct {
	f            *Files
	kind         jobKind
	stream       *snapshot.Stream
	file         host.File
	temp, target string
	started      clock.Time
	size         int64
	// written says that only the sync is left, and ended that done has run or the job was cancelled.
	written, ended bool
	done           func(*job, error)
}

// jobKind is the start of the temporary file's name.
type jobKind string

const (
	saving    jobKind = "temp"
	rewriting jobKind = "temp-rewriteaof"
)

// newJob returns nil, after calling done, if the file cannot be created.
func (f *Files) newJob(kind jobKind, target string, at trace.Position, done func(*job, error)) *job {
	j := &job{f: f, kind: kind, target: target, started: f.node.Now(), done: done}
	j.temp = f.cfg.Path(fmt.Sprintf("%s-%d.rdb", kind, f.pid))
	var err error
	if j.file, err = f.disk.Create(j.temp); err != nil {
		done(j, err)
		return nil
	}
	j.stream = snapshot.Take(f.node.Store(), at, f.cfg.RDBKeySaveDelay)
	return j
}

func (f *Files) busy(kind jobKind) bool { return f.job != nil && f.job.kind == kind }

// advance writes one slice, and returns when the next is due.
func (j *job) advance() clock.Time {
	if j.written {
		return clock.Never
	}
	if j.stream.Due <= j.f.node.Now() {
		if err := j.write(); err != nil {
			j.end(err)
		} else if j.written {
			j.file.SyncLater(j.end)
		}
	}
	return j.stream.Due
}

// finish does the whole job before it returns.
func (j *job) finish() {
	var err error
	for !j.written && err == nil {
		err = j.write()
	}
	if err == nil {
		err = j.file.Sync()
	}
	j.end(err)
}

func (j *job) write() error {
	var slice []byte
	slice, j.written = j.stream.Next(j.f.node.Now())
	j.size += int64(len(slice))
	_, err := j.file.Write(slice)
	return err
}

var errCancelled = errors.New("cancelled")

func (j *job) end(err error) {
	if j.ended {
		return
	}
	if j.ended = true; j.f.job == j {
		j.f.job = nil
	}
	j.stream.Close()
	if closeErr := j.file.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = j.f.disk.Rename(j.temp, j.target)
	}
	if err != nil {
		_ = j.f.disk.Remove(j.temp) // the first error is the one worth reporting
	}
	if err != errCancelled {
		j.done(j, err)
	}
}

func (f *Files) cancelJob() {
	if f.job != nil {
		f.job.end(errCancelled)
	}
}

func (j *job) seconds() int64 { return j.f.node.Now().Unix() - j.started.Unix() }
