package vfs

import (
	"bytes"
	"io"
	"slices"

	"github.com/slotlab/slotlab/core/host"
)

// Disk is one process's use of an FS. It implements host.Disk.
type Disk struct {
	fs       *FS
	dir      string
	later    func(input func())
	open     []*syncedFile
	unlocked bool
}

// Mount gives a process that started in dir its disk. later runs a function in a later step.
func (d *FS) Mount(dir string, later func(input func())) *Disk {
	return &Disk{fs: d, dir: dir, later: later}
}

// Unlock gives up the process's locks, as its end does.
func (d *Disk) Unlock() { d.unlocked = true }

// DropUnsynced undoes the writes that a loss of power would.
func (d *Disk) DropUnsynced() {
	for _, f := range d.open {
		f.File.Truncate(f.synced)
	}
	d.open = nil
}

// Abs implements host.Disk.
func (d *Disk) Abs(dir string) (string, error) {
	_, err := d.fs.findDir(d.abs(dir))
	return d.abs(dir), err
}

// Open implements host.Disk.
func (d *Disk) Open(path string) (io.ReadCloser, error) {
	data, err := d.fs.ReadFile(d.abs(path))
	if err != nil {
		return nil, err
	}
	return io.NopCloser(bytes.NewReader(data)), nil
}

// Create implements host.Disk.
func (d *Disk) Create(path string) (host.File, error) { return d.track(d.fs.Create(d.abs(path))) }

// Append implements host.Disk.
func (d *Disk) Append(path string) (host.File, error) { return d.track(d.fs.Append(d.abs(path))) }

// Replace implements host.Disk.
func (d *Disk) Replace(path string, content func() []byte, _ bool) error {
	return d.fs.WriteLazily(d.abs(path), content)
}

// Rename implements host.Disk.
func (d *Disk) Rename(from, to string) error { return d.fs.Rename(d.abs(from), d.abs(to)) }

// Remove implements host.Disk.
func (d *Disk) Remove(path string) error { return d.fs.Remove(d.abs(path)) }

// MkdirAll implements host.Disk.
func (d *Disk) MkdirAll(dir string) error { return d.fs.MkdirAll(d.abs(dir)) }

// List implements host.Disk.
func (d *Disk) List(dir string) ([]string, error) {
	n, err := d.fs.findDir(d.abs(dir))
	if err != nil {
		return nil, err
	}
	return n.names(), nil
}

// Lock implements host.Disk.
func (d *Disk) Lock(path string) error {
	if owner := d.fs.locks[d.abs(path)]; owner != nil && owner != d && !owner.unlocked {
		return host.ErrLocked
	}
	d.fs.locks[d.abs(path)] = d
	return nil
}

func (d *Disk) abs(path string) string { return Resolve(d.dir, path) }

func (d *Disk) track(opened *File, err error) (host.File, error) {
	if err != nil {
		return nil, err
	}
	f := &syncedFile{opened, d, opened.Size()}
	d.open = append(d.open, f)
	return f, nil
}

// syncedFile remembers how much of a file would survive a loss of power.
type syncedFile struct {
	*File
	owner  *Disk
	synced int
}

func (f *syncedFile) Truncate(size int64) error {
	f.File.Truncate(int(size))
	f.synced = min(f.synced, f.Size())
	return nil
}

func (f *syncedFile) Sync() error {
	f.synced = f.Size()
	return nil
}

func (f *syncedFile) SyncLater(done func(error)) {
	size := f.Size()
	f.owner.later(func() {
		f.synced = max(f.synced, min(size, f.Size()))
		done(nil)
	})
}

func (f *syncedFile) Close() error {
	f.owner.open = slices.DeleteFunc(f.owner.open, func(other *syncedFile) bool { return other == f })
	return nil
}
