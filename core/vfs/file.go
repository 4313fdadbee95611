package vfs

import "slices"

// File is a file open for writing. Writes go to its end.
type File struct {
	disk *FS
	node *inode
}

// ReadFile returns a file's contents, which the caller must not change. Later writes leave them intact.
func (d *FS) ReadFile(p string) ([]byte, error) {
	n, err := d.find(p)
	if err != nil {
		return nil, err
	}
	if n.children != nil {
		return nil, ErrIsDir
	}
	return slices.Clip(d.data(n)), nil
}

// WriteFile gives a file these contents, creating it if need be.
func (d *FS) WriteFile(p string, data []byte) error {
	f, err := d.Create(p)
	if err == nil {
		_, err = f.Write(data)
	}
	return err
}

// Create opens a file and empties it.
func (d *FS) Create(p string) (*File, error) {
	f, err := d.Append(p)
	if err == nil {
		f.Truncate(0)
	}
	return f, err
}

// Append opens a file, creating it if need be.
func (d *FS) Append(p string) (*File, error) {
	n, err := d.find(p)
	if err == ErrNotExist {
		n = new(inode)
		err = d.link(p, n)
	}
	if err != nil {
		return nil, err
	}
	if n.children != nil {
		return nil, ErrIsDir
	}
	d.data(n)
	return &File{d, n}, nil
}

// WriteLazily is WriteFile for contents that are made only if somebody looks at them.
func (d *FS) WriteLazily(p string, content func() []byte) error {
	if d.Free <= 0 {
		return ErrFull
	}
	if n, err := d.find(p); err == nil {
		n.content = nil
	}
	f, err := d.Create(p)
	if err == nil {
		f.node.content = content
	}
	return err
}

func (d *FS) data(n *inode) []byte {
	if n.content != nil {
		n.data, n.content = n.content(), nil
		d.Free -= len(n.data)
	}
	return n.data
}

// Write adds as much of data as the disk has room for.
func (f *File) Write(data []byte) (int, error) {
	if f.node.unlinked {
		return len(data), nil // nobody can ever read it
	}
	n := min(len(data), max(f.disk.Free, 0))
	f.node.data = append(f.node.data, data[:n]...)
	f.disk.Free -= n
	if n < len(data) {
		return n, ErrFull
	}
	return n, nil
}

// Size returns the file's length.
func (f *File) Size() int { return len(f.node.data) }

// Truncate cuts the file down to size bytes.
func (f *File) Truncate(size int) {
	if size < f.Size() {
		f.disk.Free += f.Size() - size
		f.node.data = slices.Clone(f.node.data[:size]) // a reader may still hold the old bytes
	}
}
