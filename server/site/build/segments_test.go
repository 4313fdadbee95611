package main

import (
	"bytes"
	"slices"
	"testing"
)

func TestJoinSegments(t *testing.T) {
	before, after := []byte("\x00asm\x01\x00\x00\x00\x05\x03\x01\x00\x01"), []byte("\x00\x02\x01x")
	apart := []byte("\x0b\x0e\x02" + "\x00\x41\x05\x0b\x02bc" + "\x00\x41\x01\x0b\x01a")
	joined := []byte("\x0b\x0d\x01" + "\x00\x41\x00\x0b\x07\x00a\x00\x00\x00bc")
	got, err := joinSegments(slices.Concat(before, apart, after))
	if want := slices.Concat(before, joined, after); err != nil || !bytes.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	passive := []byte("\x0b\x06\x01\x01\x03abc")
	if _, err := joinSegments(slices.Concat(before, passive)); err == nil {
		t.Error("a passive segment was joined")
	}
}
