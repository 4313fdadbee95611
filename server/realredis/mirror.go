//go:build unix

package realredis

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/slotlab/slotlab/core/vfs"
)

// mirror keeps the shell's virtual disk and the servers' real folder alike. Whichever side has changed
// a file since the last sync wins, and the shell's if both have.
type mirror struct {
	disk *vfs.FS
	root string
	last tree
}

// tree maps absolute virtual paths to contents. A directory's are nil.
type tree map[string][]byte

func newMirror(disk *vfs.FS, root string) *mirror { return &mirror{disk: disk, root: root} }

func (m *mirror) hostPath(virtual string) string { return filepath.Join(m.root, virtual) }

func (m *mirror) sync() error {
	virtual := tree{}
	m.readVirtual("/", virtual)
	err := apply(m.last, virtual,
		func(p string) error { return os.RemoveAll(m.hostPath(p)) },
		func(p string) error { return os.MkdirAll(m.hostPath(p), 0o755) },
		func(p string, data []byte) error { return os.WriteFile(m.hostPath(p), data, 0o644) })
	m.last = m.readReal()
	return errors.Join(err, apply(virtual, m.last,
		func(p string) error { _ = m.disk.RemoveAll(p); return nil }, // its folder may have gone first
		m.disk.MkdirAll, m.disk.WriteFile))
}

// apply makes the changes that lead from one tree to the other.
func apply(from, to tree, remove, mkdirAll func(string) error, write func(string, []byte) error) (err error) {
	for p := range from {
		if _, kept := to[p]; !kept {
			err = errors.Join(err, remove(p))
		}
	}
	for p, data := range to {
		switch old, existed := from[p]; {
		case existed && bytes.Equal(old, data):
		case data == nil:
			err = errors.Join(err, mkdirAll(p))
		default:
			err = errors.Join(err, mkdirAll(path.Dir(p)), write(p, data))
		}
	}
	return err
}

func (m *mirror) readVirtual(dir string, into tree) {
	entries, _ := m.disk.ReadDir(dir)
	for _, entry := range entries {
		p := path.Join(dir, entry.Name)
		if into[p] = nil; entry.IsDir {
			m.readVirtual(p, into)
		} else {
			data, _ := m.disk.ReadFile(p)
			into[p] = append([]byte{}, data...)
		}
	}
}

// readReal skips what it cannot read: a server may be replacing it at this moment.
func (m *mirror) readReal() tree {
	found, folder := tree{}, os.DirFS(m.root)
	_ = fs.WalkDir(folder, ".", func(p string, entry fs.DirEntry, err error) error {
		if err != nil || p == "." {
			return nil
		}
		if entry.IsDir() {
			found["/"+p] = nil
		} else if data, err := fs.ReadFile(folder, p); err == nil {
			found["/"+p] = append([]byte{}, data...)
		}
		return nil
	})
	return found
}
