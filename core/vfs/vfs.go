// Package vfs is the virtual disk: a tree of files in memory, shared by the shell and the virtual nodes.
// Paths are absolute; Resolve makes them so.
package vfs

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

const (
	// Home is the directory that terminals start in.
	Home = "/home/lab"
	// Capacity is the size of a new disk, and MaxDepth how deep its directories may nest.
	Capacity = 256 << 20
	MaxDepth = 32
	// entryCost is what a name takes on the disk, so that empty files fill it too.
	entryCost = 1024
)

// Error is a failure, worded as the C library words it, because programs print it.
type Error string

// The ways in which the disk fails.
const (
	ErrNotExist Error = "No such file or directory"
	ErrExist    Error = "File exists"
	ErrIsDir    Error = "Is a directory"
	ErrNotDir   Error = "Not a directory"
	ErrNotEmpty Error = "Directory not empty"
	ErrFull     Error = "No space left on device"
	ErrTooDeep  Error = "File name too long"
	ErrInvalid  Error = "Invalid argument"
)

func (e Error) Error() string { return string(e) }

// Is makes ErrNotExist match fs.ErrNotExist.
func (e Error) Is(target error) bool { return e == ErrNotExist && target == fs.ErrNotExist }

// FS is one disk.
type FS struct {
	// Free is the number of bytes left.
	Free  int
	root  *inode
	locks map[string]*Disk
}

type inode struct {
	children map[string]*inode // nil for a file
	data     []byte
	// content makes the data when it is first needed.
	content func() []byte
	// unlinked is set on a file that was removed but may still be open.
	unlinked bool
}

func newDir() *inode { return &inode{children: map[string]*inode{}} }

// Info describes a file or directory.
type Info struct {
	Name  string
	IsDir bool
	Size  int
}

// New returns a disk that holds only Home and /tmp.
func New() *FS {
	d := &FS{Free: Capacity, root: newDir(), locks: map[string]*Disk{}}
	_, _ = d.MkdirAll(Home), d.MkdirAll("/tmp") // an empty disk has room
	return d
}

// Resolve returns the absolute, clean path of name as seen from dir.
func Resolve(dir, name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(dir, name)
}

// Stat describes what is at p.
func (d *FS) Stat(p string) (Info, error) {
	n, err := d.find(p)
	if err != nil {
		return Info{}, err
	}
	return d.info(path.Base(p), n), nil
}

// ReadDir lists a directory, sorted by name.
func (d *FS) ReadDir(p string) ([]Info, error) {
	dir, err := d.findDir(p)
	if err != nil {
		return nil, err
	}
	var list []Info
	for _, name := range dir.names() {
		list = append(list, d.info(name, dir.children[name]))
	}
	return list, nil
}

// Mkdir makes a directory whose parent exists.
func (d *FS) Mkdir(p string) error {
	if _, err := d.find(p); err == nil {
		return ErrExist
	}
	return d.link(p, newDir())
}

// MkdirAll makes a directory and any missing parents.
func (d *FS) MkdirAll(p string) error {
	if strings.Count(p, "/") > MaxDepth {
		return ErrTooDeep
	}
	if _, err := d.findDir(p); err != ErrNotExist {
		return err
	}
	if err := d.MkdirAll(path.Dir(p)); err != nil {
		return err
	}
	return d.Mkdir(p)
}

// Remove deletes a file or an empty directory.
func (d *FS) Remove(p string) error {
	if n, err := d.find(p); err == nil && len(n.children) > 0 {
		return ErrNotEmpty
	}
	return d.RemoveAll(p)
}

// RemoveAll deletes p and all that is below it. Unlike os.RemoveAll, it fails if there is nothing.
func (d *FS) RemoveAll(p string) error {
	n, err := d.detach(p)
	if err == nil {
		d.release(n)
	}
	return err
}

// Rename moves a file or directory, replacing a file at the target.
func (d *FS) Rename(from, to string) error {
	n, err := d.find(from)
	if err != nil || from == to {
		return err
	}
	if from == "/" || strings.HasPrefix(to, from+"/") {
		return ErrInvalid
	}
	if strings.Count(to, "/")+n.depth() > MaxDepth {
		return ErrTooDeep
	}
	parent, err := d.findDir(path.Dir(to))
	if err != nil {
		return err
	}
	if old, err := d.find(to); err == nil {
		if old.children != nil {
			return ErrIsDir
		}
		d.release(old)
	}
	parent.children[path.Base(to)], err = d.detach(from)
	return err
}

func (d *FS) find(p string) (*inode, error) {
	n := d.root
	for name := range strings.FieldsFuncSeq(p, func(r rune) bool { return r == '/' }) {
		if n.children == nil {
			return nil, ErrNotDir
		}
		if n = n.children[name]; n == nil {
			return nil, ErrNotExist
		}
	}
	return n, nil
}

func (d *FS) findDir(p string) (*inode, error) {
	n, err := d.find(p)
	if err == nil && n.children == nil {
		return nil, ErrNotDir
	}
	return n, err
}

func (d *FS) link(p string, n *inode) error {
	parent, err := d.findDir(path.Dir(p))
	switch {
	case err != nil:
		return err
	case strings.Count(p, "/") > MaxDepth || len(path.Base(p)) > 255:
		return ErrTooDeep
	case d.Free < entryCost:
		return ErrFull
	}
	d.Free -= entryCost
	parent.children[path.Base(p)] = n
	return nil
}

func (d *FS) detach(p string) (*inode, error) {
	n, err := d.find(p)
	if err != nil {
		return nil, err
	}
	if n == d.root {
		return nil, ErrInvalid
	}
	parent, _ := d.find(path.Dir(p))
	delete(parent.children, path.Base(p))
	return n, nil
}

func (d *FS) release(n *inode) {
	for _, name := range n.names() {
		d.release(n.children[name])
	}
	d.Free += entryCost + len(n.data)
	*n = inode{unlinked: true}
}

func (n *inode) names() []string { return slices.Sorted(maps.Keys(n.children)) }

func (d *FS) info(name string, n *inode) Info { return Info{name, n.children != nil, len(d.data(n))} }

func (n *inode) depth() int {
	depth := 0
	for _, name := range n.names() {
		depth = max(depth, 1+n.children[name].depth())
	}
	return depth
}
