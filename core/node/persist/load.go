package persist

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/node/snapshot"
	"github.com/slotlab/slotlab/core/rdb"
	"github.com/slotlab/slotlab/core/store"
	"github.com/slotlab/slotlab/core/trace"
)

// Load fills the node's empty store from its files, and opens the AOF if there is to be one. It says
// where the keys came from, and at which position they stand if that is known. After an error the node
// must not start, or it would replace what it could not read.
func (f *Files) Load(replayer Replayer) (from trace.Reason, at trace.Position, err error) {
	from = trace.NothingSaved
	if f.cfg.AppendOnly {
		from, err = f.loadAOF(replayer)
	}
	// Redis starts empty when appendonly is newly on, and later saves that over the snapshot.
	if err == nil && from == trace.NothingSaved {
		if at, err = f.ReadSnapshot(f.node.Store()); host.Missing(err) {
			err = nil
		} else {
			from = trace.FromSnapshot
		}
	}
	if err != nil {
		return from, at, err
	}
	f.loadedKeys, f.rdb.dirty = f.node.Store().Len(), f.node.Dirty()
	f.trace.Emit(trace.Event{Kind: trace.Loaded, Reason: from, Count: f.loadedKeys, Position: at})
	if f.aof.enabled = f.cfg.AppendOnly; f.aof.enabled && !f.aof.whole {
		err = f.rewriteNow()
		f.rewrite.attempts = attempts{took: -1}
	}
	return from, at, err
}

// ReadSnapshot fills an empty store from the RDB file.
func (f *Files) ReadSnapshot(db *store.Store) (trace.Position, error) {
	path, loader := f.cfg.Path(f.cfg.DBFilename), rdb.NewLoader(db)
	err := f.readFile(path, func(piece []byte) error {
		_, err := loader.Feed(piece)
		return err
	})
	if err == nil {
		err = loader.Finish()
	}
	if err != nil {
		return trace.Position{}, fmt.Errorf("can't load %s, which is left as it is: %w", path, err)
	}
	f.log.Notice("Done loading RDB, keys loaded: %d, keys expired: 0.", db.Len())
	f.log.Notice("DB loaded from disk")
	return snapshot.Position(loader), nil
}

func (f *Files) readFile(path string, take func(piece []byte) error) error {
	file, err := f.disk.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(pieces{take, f.trace}, file)
	return err
}

// pieces is a writer that hands on what it gets, a little at a time.
type pieces struct {
	take  func([]byte) error
	trace trace.Source
}

func (p pieces) Write(data []byte) (int, error) {
	for piece := range slices.Chunk(data, 64<<10) {
		p.trace.Work(len(piece) / 4)
		if err := p.take(piece); err != nil {
			return 0, err
		}
	}
	return len(data), nil
}

func (f *Files) loadAOF(replayer Replayer) (from trace.Reason, err error) {
	m, err := f.openManifest()
	if f.aof.manifest = m; err != nil {
		return "", err
	}
	if len(m.parts) == 0 {
		return f.loadSingleFile(replayer)
	}
	for i, p := range m.parts {
		if f.aof.fileSize, err = f.replayFile(m.path(p), replayer, i == len(m.parts)-1); err != nil {
			return "", err
		}
		f.aof.size += f.aof.fileSize
	}
	f.log.Notice("DB loaded from append only file")
	if last := m.parts[len(m.parts)-1]; last.kind == increment {
		f.log.Notice("Opening AOF incr file %s on server start", last.name)
		f.aof.file, err = f.disk.Append(m.path(last))
		f.aof.whole, f.rewrite.baseSize = true, f.aof.size
	}
	return trace.FromAOF, err
}

// loadSingleFile reads the AOF of a Redis before 7.0, which has no manifest.
func (f *Files) loadSingleFile(replayer Replayer) (trace.Reason, error) {
	_, err := f.replayFile(f.cfg.Path(f.cfg.AppendFilename), replayer, true)
	if host.Missing(err) {
		return trace.NothingSaved, nil
	}
	return trace.FromAOF, err
}

// replayFile returns the file's size. Only the last part can have been cut short by a crash.
func (f *Files) replayFile(path string, replayer Replayer, last bool) (int64, error) {
	r := newReplay(f.node.Store(), replayer)
	if strings.HasSuffix(path, ".rdb") {
		r.loader = rdb.NewLoader(r.db) // even if it has been cut down to nothing
	}
	err := f.readFile(path, r.feed)
	if err == nil {
		err = r.finish()
	}
	if errors.Is(err, errTorn) && last && f.cfg.AOFLoadTruncated {
		f.log.Warning("!!! Warning: short read while loading the AOF file %s!!!", path)
		f.log.Warning("!!! Truncating the AOF %s at offset %d !!!", path, r.whole)
		if err = f.truncate(path, r.whole); err == nil {
			f.log.Warning("AOF %s loaded anyway because aof-load-truncated is enabled", path)
		}
	}
	if err != nil {
		return 0, fmt.Errorf("can't load the append only file %s, which is left as it is: %w", path, err)
	}
	return r.whole, nil
}

func (f *Files) truncate(path string, size int64) error {
	file, err := f.disk.Append(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Truncate(size), file.Sync(), file.Close())
}
