package rdb

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/store"
)

func newStore() *store.Store { return store.New(&store.Env{Now: clock.Start}) }

func sample(members int) *store.Store {
	s, list, set, zset, hash := newStore(), new(store.List), new(store.Set), new(store.ZSet), new(store.Hash)
	for i := range members {
		member := fmt.Append(nil, "m", i)
		list.Push(store.Right, string(member))
		set.Add(member)
		zset.Set(member, float64(i)/3)
		hash.Set(member, member)
	}
	for _, c := range []store.Collection{list, set, zset, hash} {
		s.SetCollection([]byte(c.Type().String()), c)
	}
	s.Put([]byte("text"), store.Value{Text: bytes.Repeat([]byte("x"), 100*members)}, clock.Start.Milli()+5)
	return s
}

func file(s *store.Store) []byte {
	data, _ := NewWriter(s.Snapshot(), Aux{"repl-id", "abc"}).Append(nil, 1<<30)
	return data
}

func load(data []byte, pieceSize int) (s *store.Store, used int, err error) {
	s = newStore()
	l := NewLoader(s)
	for piece := range slices.Chunk(data, pieceSize) {
		n, _ := l.Feed(piece)
		used += n
	}
	return s, used, l.Finish()
}

func TestFileSurvivesAnySlicing(t *testing.T) {
	s := sample(300)
	want, w := s.Digest(), NewWriter(s.Snapshot())
	var data []byte
	for done := false; !done; {
		before := len(data)
		if data, done = w.Append(data, 100); len(data)-before > 200 && !done {
			t.Fatalf("a slice of %d bytes", len(data)-before)
		}
		s.Edit([]byte("list")).Collection().(*store.List).Push(store.Left, "later")
	}
	for _, size := range []int{1, 7, 1000, 1 << 20} {
		loaded, used, err := load(append(data, "*1\r\n"...), size)
		if err != nil || used != len(data) || loaded.Digest() != want {
			t.Errorf("pieces of %d: used %d of %d bytes, same data %v, error %v", size, used, len(data), loaded.Digest() == want, err)
		}
	}
}

func TestEveryDamageToAFileIsNoticed(t *testing.T) {
	data := file(sample(2))
	for i := range data {
		damaged := bytes.Clone(data)
		damaged[i] ^= 0x40
		for _, bad := range [][]byte{damaged, data[:i]} {
			if _, _, err := load(bad, 16); err == nil || !strings.HasPrefix(err.Error(), "offset ") {
				t.Errorf("damage at byte %d: %v", i, err)
			}
		}
	}
}

func TestWhatIsLackingIsNamed(t *testing.T) {
	for data, want := range map[string]string{
		"REDIS0014\x1b\x01s": `offset 9: key "s": slotlab lacks streams`,
		"VALKEY080\x16\x01h": `offset 9: key "h": slotlab lacks hash-field expiry`,
		"REDIS0010\xf5":      "offset 9: slotlab lacks functions",
		"REDIS0010\xfe\x01":  "offset 9: slotlab lacks databases other than 0",
		"REDIS0015":          "offset 0: slotlab lacks RDB version 15",
	} {
		_, _, err := load([]byte(data), 100)
		if _, lacking := errors.AsType[Unsupported](err); !lacking || err.Error() != want {
			t.Errorf("%q: got %v, want %s", data, err, want)
		}
	}
}

// bodies are values in Redis's compact encodings.
var bodies = map[string]string{
	"\x00\xc1\x18\xfc":                                                     "-1000",
	"\x00\xc3\x05\x0b\x00a\xe0\x01\x00":                                    "aaaaaaaaaaa",
	"\x0b\x0c\x02\x00\x00\x00\x02\x00\x00\x00\xff\xff\x05\x00":             "-1 5",
	"\x14\x0d\x0d\x00\x00\x00\x02\x00\x81a\x02\xdf\xff\x02\xff":            "a -1",
	"\x12\x02\x01\x01x\x02\x09\x09\x00\x00\x00\x01\x00\x07\x01\xff":        "x 7",
	"\x02\x02\x01a\x01a":                                                   errDuplicate.Error(),
	"\x01\x81\x7f\xff\xff\xff\xff\xff\xff\xff":                             errShort.Error(),
	"\x00\xc3\x02\x80\x3f\xff\xff\xff\x00a":                                errLZF.Error(),
	"\x05\x01\x01a\x01\x00\x00\x00\x00\x00\xf8\x7f":                        errScore.Error(),
	"\x14\x0d\x0d\x00\x00\x00\x02\x00\xf0\xff\xff\xff\x7f\x02\xff\x00\x00": errPacked.Error(),
	"\x01\x00": errEmpty.Error(),
}

func TestRestore(t *testing.T) {
	for body, want := range bodies {
		v, err := Restore(Seal([]byte(body)))
		got := []string{string(v.Text)}
		if c, ok := v.Collection.(interface{ At(int) string }); err != nil {
			got = []string{err.Error()}
		} else if ok {
			got = []string{c.At(0), c.At(1)}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", body, got, want)
		}
	}
	if v, err := Restore([]byte("\x00\x05hello\x0e\x00\x11\x29\x07\x09\x36\x07\x34\x7b")); err != nil || string(v.Text) != "hello" {
		t.Errorf("a payload of Redis 8.8 gave %q, %v", v.Text, err)
	}
}

func FuzzRestore(f *testing.F) {
	for body := range bodies {
		f.Add([]byte(body))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		if v, err := Restore(Seal(bytes.Clone(body))); err == nil {
			if again, err := Restore(Dump(v)); err != nil || again.Digest() != v.Digest() {
				t.Errorf("%q does not survive a dump: %v", body, err)
			}
		}
	})
}

func FuzzLoader(f *testing.F) {
	f.Add(file(sample(2)))
	for body := range bodies {
		f.Add([]byte("REDIS0012" + body[:1] + "\x01k" + body[1:] + "\xff\x00\x00\x00\x00\x00\x00\x00\x00"))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		whole, _, err := load(data, len(data)+1)
		pieces, _, other := load(data, 3)
		if (err == nil) != (other == nil) || err == nil && whole.Digest() != pieces.Digest() {
			t.Errorf("whole: %v; in pieces: %v", err, other)
		}
	})
}
