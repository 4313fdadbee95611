package repl

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"
)

func TestBacklogIsTheEndOfTheStream(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var b backlog
		var kept []byte
		size := 10
		for range 30 {
			if rapid.IntRange(0, 5).Draw(t, "resize") == 0 {
				size = rapid.IntRange(1, 20).Draw(t, "size")
			}
			data := rapid.SliceOfN(rapid.Byte(), 0, 25).Draw(t, "data")
			b.add(data, size)
			kept = append(kept, data...)
			kept = kept[max(0, len(kept)-size):]
			if n := rapid.IntRange(0, len(kept)).Draw(t, "n"); b.len() != len(kept) || !bytes.Equal(b.last(n), kept[len(kept)-n:]) {
				t.Fatalf("the backlog has %v, want %v", b.last(b.len()), kept)
			}
		}
	})
}
