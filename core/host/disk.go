package host

import (
	"errors"
	"io"
	"io/fs"
)

// Disk is a node's file system. Relative paths start at the directory that the process was started
// in, and a missing file gives an error that matches fs.ErrNotExist.
type Disk interface {
	// Abs resolves a path, and fails unless it names a directory.
	Abs(dir string) (string, error)
	Open(path string) (io.ReadCloser, error)
	// Create starts a file afresh; Append adds to it, creating it if need be.
	Create(path string) (File, error)
	Append(path string) (File, error)
	// Replace gives path new contents so that a crash or a full disk leaves either the old or the new.
	// Unless durable is set, a loss of power may undo it. A virtual disk calls content only when the
	// file is read, so content must not depend on state that changes.
	Replace(path string, content func() []byte, durable bool) error
	// Rename replaces the target atomically and durably.
	Rename(from, to string) error
	Remove(path string) error
	MkdirAll(dir string) error
	// List returns the sorted names in a directory.
	List(dir string) ([]string, error)
	// Lock claims path until the process ends, or fails with ErrLocked.
	Lock(path string) error
}

// File is a file open for writing. What has not been synced is lost when its machine loses power.
type File interface {
	io.WriteCloser
	Truncate(size int64) error
	Sync() error
	// SyncLater syncs without holding up the node. done runs in a later step.
	SyncLater(done func(error))
}

// ErrLocked says that another live process has claimed a file.
var ErrLocked = errors.New("locked by another process")

// ReadFile returns a whole file.
func ReadFile(d Disk, path string) ([]byte, error) {
	f, err := d.Open(path)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(f)
	return data, errors.Join(err, f.Close())
}

// ReplaceFile is a durable Disk.Replace with contents that are at hand.
func ReplaceFile(d Disk, path string, data []byte) error {
	return d.Replace(path, func() []byte { return data }, true)
}

// Missing reports whether err says that a file does not exist.
func Missing(err error) bool { return errors.Is(err, fs.ErrNotExist) }
