package vfs

import (
	"errors"
	"io/fs"
	"slices"
	"testing"
)

func TestSpaceComesBack(t *testing.T) {
	d := New()
	before := d.Free
	err := errors.Join(d.MkdirAll("/a/b"), d.WriteFile("/a/b/f", []byte("old")), d.WriteFile("/a/g", []byte("newer")),
		d.Rename("/a/g", "/a/b/f"))
	if list, _ := d.ReadDir("/a/b"); err != nil || !slices.Equal(list, []Info{{"f", false, 5}}) {
		t.Fatalf("listing %v, error %v", list, err)
	}
	if err := d.RemoveAll("/a"); err != nil || d.Free != before {
		t.Errorf("%d bytes leaked, error %v", before-d.Free, err)
	}
	if _, err := d.ReadFile("/a/b/f"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("reading a removed file: %v", err)
	}
}

func TestRefusals(t *testing.T) {
	d := New()
	d.Free = entryCost + 2
	for _, c := range []struct{ got, want error }{
		{d.WriteFile("/tmp/f", []byte("abc")), ErrFull},
		{d.WriteFile("/tmp", nil), ErrIsDir},
		{d.MkdirAll("/tmp/f/g"), ErrNotDir},
		{d.Mkdir("/tmp"), ErrExist},
		{d.Remove("/tmp"), ErrNotEmpty},
		{d.RemoveAll("/"), ErrInvalid},
		{d.Rename("/home", "/home/lab/x"), ErrInvalid},
	} {
		if c.got != c.want {
			t.Errorf("got %v, want %v", c.got, c.want)
		}
	}
}
