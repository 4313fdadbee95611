package tcp

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"github.com/gofrs/flock"

	"github.com/slotlab/slotlab/core/host"
)

// Disk is a host.Disk whose locks end with its node.
type Disk interface {
	host.Disk
	Unlock()
}

// realDisk is the operating system's files.
type realDisk struct {
	later func(input func())
	locks []*flock.Flock
	files map[*realFile]struct{}
}

func (*realDisk) Abs(dir string) (string, error) {
	info, err := os.Stat(dir)
	if err != nil {
		return "", systemError(err)
	}
	if !info.IsDir() {
		return "", systemError(syscall.ENOTDIR)
	}
	return filepath.Abs(dir)
}

func (*realDisk) Open(path string) (io.ReadCloser, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, systemError(err)
	}
	return f, nil
}

func (d *realDisk) Create(path string) (host.File, error) { return d.open(path, os.O_TRUNC) }
func (d *realDisk) Append(path string) (host.File, error) { return d.open(path, 0) }
func (*realDisk) Remove(path string) error                { return systemError(os.Remove(path)) }
func (*realDisk) MkdirAll(dir string) error               { return systemError(os.MkdirAll(dir, 0o755)) }

func (*realDisk) List(dir string) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, systemError(err)
}

func (d *realDisk) open(path string, flag int) (host.File, error) {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND|flag, 0o644)
	if err != nil {
		return nil, systemError(err)
	}
	opened := &realFile{f, d}
	d.files[opened] = struct{}{}
	return opened, nil
}

func (d *realDisk) Replace(path string, content func() []byte, durable bool) error {
	temp := path + ".tmp"
	mode := os.FileMode(0o644)
	if old, err := os.Stat(path); err == nil {
		mode = old.Mode().Perm() // a redis.conf may hold a password, and must stay as private as it was
	}
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return systemError(err)
	}
	if _, err = f.Write(content()); err == nil && durable {
		err = f.Sync()
	}
	if err = errors.Join(err, f.Close()); err != nil {
		_ = os.Remove(temp) // the first error is the one worth reporting
		return systemError(err)
	}
	if !durable {
		return systemError(os.Rename(temp, path))
	}
	return d.Rename(temp, path)
}

func (*realDisk) Rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return systemError(err)
	}
	if dir, err := os.Open(filepath.Dir(to)); err == nil {
		_ = dir.Sync() // not every system can sync a directory
		_ = dir.Close()
	}
	return nil
}

// Lock uses a file of its own, because the locked file is replaced at every save.
func (d *realDisk) Lock(path string) error {
	lock := flock.New(path + ".lock")
	ok, err := lock.TryLock()
	if err != nil {
		return systemError(err)
	}
	if !ok {
		return host.ErrLocked
	}
	d.locks = append(d.locks, lock)
	return nil
}

// Unlock also closes the node's files: the process may live on, with other nodes in it.
func (d *realDisk) Unlock() {
	for f := range d.files {
		_ = f.Close()
	}
	for _, lock := range d.locks {
		_ = lock.Unlock()
	}
}

type realFile struct {
	file *os.File
	disk *realDisk
}

func (f *realFile) Write(data []byte) (int, error) {
	n, err := f.file.Write(data)
	return n, systemError(err)
}

func (f *realFile) Truncate(size int64) error { return systemError(f.file.Truncate(size)) }
func (f *realFile) Sync() error               { return systemError(f.file.Sync()) }

func (f *realFile) SyncLater(done func(error)) {
	go func() {
		err := f.Sync()
		f.disk.later(func() { done(err) })
	}()
}

func (f *realFile) Close() error {
	delete(f.disk.files, f)
	return systemError(f.file.Close())
}
