package resp

import (
	"bufio"
	"bytes"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/slotlab/slotlab/core/rng"
)

// writeAny writes a random reply, and returns it as it should be read.
func writeAny(w *Writer, r *rand.Rand, depth int) Value {
	switch r.IntN(3 + min(depth, 2)) {
	case 0:
		w.Null()
		return Value{Kind: Null}
	case 1:
		n := int64(r.Uint64()) >> r.IntN(64)
		w.Int(n)
		return Value{Kind: Int, Int: n}
	case 2:
		text := make([]byte, r.IntN(40))
		for i := range text {
			text[i] = "\r\n\x00$*-1a\xff"[r.IntN(9)]
		}
		w.Bulk(text)
		return Value{Kind: Bulk, Text: string(text)}
	}
	v := Value{Kind: Array, Elems: make([]Value, r.IntN(12))}
	w.Array(len(v.Elems))
	for i := range v.Elems {
		v.Elems[i] = writeAny(w, r, depth-1)
	}
	return v
}

func TestAnyReplyReadsBack(t *testing.T) {
	for seed := range uint64(500) {
		w := Writer{RESP3: seed%2 == 0}
		want := writeAny(&w, rng.Stream(seed, "replies"), 4)
		if got, err := Read(bufio.NewReaderSize(bytes.NewReader(w.Buf), 16)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("seed %d: %q reads as %v, %v", seed, w.Buf, got, err)
		}
	}
}
