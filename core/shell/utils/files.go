package utils

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/vfs"
)

// check complains of err, if there is one, after saying what was being done.
func (r *run) check(err error, format string, args ...any) bool {
	if err != nil {
		r.fail("%s: %v", fmt.Sprintf(format, args...), err)
	}
	return err == nil
}

func (r *run) atLeast(operands int) bool {
	if len(r.operands) < operands {
		r.fail("missing operand")
	}
	return len(r.operands) >= operands
}

func mkdir(r *run) {
	create := r.disk.Mkdir
	if r.Has('p') {
		create = r.disk.MkdirAll
	}
	r.atLeast(1)
	for _, name := range r.operands {
		r.check(create(r.path(name)), "cannot create directory '%s'", name)
	}
}

func touch(r *run) {
	r.atLeast(1)
	for _, name := range r.operands {
		if _, err := r.disk.Append(r.path(name)); err != vfs.ErrIsDir {
			r.check(err, "cannot touch '%s'", name)
		}
	}
}

func rm(r *run) {
	if !r.Has('f') {
		r.atLeast(1)
	}
	for _, name := range r.operands {
		info, err := r.disk.Stat(r.path(name))
		switch base := path.Base(name); {
		case err == vfs.ErrNotExist && r.Has('f'):
			continue
		case err != nil:
		case info.IsDir && !r.Has('r') && !r.Has('R'):
			err = vfs.ErrIsDir
		case base == "." || base == "..": // which is also the base of an empty name
			err = vfs.ErrInvalid
		default:
			err = r.disk.RemoveAll(r.path(name))
		}
		r.check(err, "cannot remove '%s'", name)
	}
}

// transfer visits each source of cp or mv with the path that it is to have.
func (r *run) transfer(visit func(name string, source vfs.Info, target string)) {
	if !r.atLeast(2) {
		return
	}
	sources, last := r.operands[:len(r.operands)-1], r.operands[len(r.operands)-1]
	folder, _ := r.disk.Stat(r.path(last))
	for _, name := range sources {
		source, err := r.disk.Stat(r.path(name))
		switch {
		case !r.check(err, "cannot stat '%s'", name):
		case folder.IsDir:
			visit(name, source, path.Join(r.path(last), path.Base(name)))
		case len(sources) > 1 || strings.HasSuffix(last, "/") && !source.IsDir:
			r.fail("target '%s': %v", last, vfs.ErrNotDir)
			return
		default:
			visit(name, source, r.path(last))
		}
	}
}

func mv(r *run) {
	r.transfer(func(name string, _ vfs.Info, target string) {
		r.check(r.disk.Rename(r.path(name), target), "cannot move '%s'", name)
	})
}

func cp(r *run) {
	r.transfer(func(name string, source vfs.Info, target string) {
		switch from := r.path(name); {
		case source.IsDir && !r.Has('r') && !r.Has('R') && !r.Has('a'):
			r.fail("-r not specified; omitting directory '%s'", name)
		case strings.HasPrefix(target+"/", strings.TrimSuffix(from, "/")+"/"):
			r.fail("cannot copy '%s' into itself", name)
		default:
			r.check(copyTree(r.disk, from, target), "cannot copy '%s'", name)
		}
	})
}

func copyTree(disk *vfs.FS, from, to string) error {
	entries, err := disk.ReadDir(from)
	if err != nil {
		data, err := disk.ReadFile(from)
		if err != nil {
			return err
		}
		return disk.WriteFile(to, data)
	}
	if err := disk.MkdirAll(to); err != nil {
		return err
	}
	for _, e := range entries {
		if err := copyTree(disk, path.Join(from, e.Name), path.Join(to, e.Name)); err != nil {
			return err
		}
	}
	return nil
}

func ls(r *run) {
	if len(r.operands) == 0 {
		r.operands = []string{"."}
	}
	var files []vfs.Info
	var folders []string
	for _, name := range slices.Sorted(slices.Values(r.operands)) {
		info, err := r.disk.Stat(r.path(name))
		switch info.Name = name; {
		case !r.check(err, "cannot access '%s'", name):
			r.status = 2
		case info.IsDir && !r.Has('d'):
			folders = append(folders, name)
		default:
			files = append(files, info)
		}
	}
	r.list(files)
	for i, name := range folders {
		r.listFolder(name, i+len(files) > 0)
	}
}

func (r *run) listFolder(name string, gap bool) {
	if gap {
		r.print("\n")
	}
	if len(r.operands) > 1 || r.Has('R') {
		r.println(name + ":")
	}
	entries, _ := r.disk.ReadDir(r.path(name)) // it has just been seen
	entries = slices.DeleteFunc(entries, func(e vfs.Info) bool { return e.Name[0] == '.' && !r.Has('a') && !r.Has('A') })
	r.list(entries)
	for _, e := range entries {
		if e.IsDir && r.Has('R') {
			r.listFolder(strings.TrimSuffix(name, "/")+"/"+e.Name, true)
		}
	}
}

func (r *run) list(entries []vfs.Info) {
	for i, e := range entries {
		switch {
		case r.Has('l') && e.IsDir:
			r.printf("drwxr-xr-x 2 lab lab %8d Jan  1 00:00 %s\n", 4096, e.Name)
		case r.Has('l'):
			r.printf("-rw-r--r-- 1 lab lab %8d Jan  1 00:00 %s\n", e.Size, e.Name)
		case r.OnScreen && !r.Has('1') && i+1 < len(entries):
			r.print(e.Name + "  ")
		default:
			r.println(e.Name)
		}
	}
}
