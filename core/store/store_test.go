package store

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"testing"
	"time"
	"unsafe"

	"pgregory.net/rapid"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/rng"
	"github.com/slotlab/slotlab/core/slot"
)

func newStore() *Store { return New(&Env{Now: clock.Start, Rand: rng.Stream(1, "test")}) }

func key(i int) []byte { return fmt.Appendf(nil, "{%d}%d", i%7, i) }

// content describes an entry in a form that can be compared.
func content(e *Entry) string { return fmt.Sprint(e.Value().Digest(), e.Expires()) }

func contents(s *Store) map[string]string {
	all := map[string]string{}
	for e := range s.All() {
		all[string(e.Key())] = content(e)
	}
	return all
}

// checkBooks recounts what the store keeps track of.
func checkBooks(t *rapid.T, s *Store) {
	bytes, expiring, inSlots := 0, 0, 0
	for e := range s.All() {
		if bytes += e.Bytes(); e.Expires() != 0 {
			expiring++
			if e.Expires() < s.Soonest().Expires() {
				t.Fatalf("%s expires before the soonest", e.Key())
			}
		}
		if !s.Has(e.Key()) {
			t.Fatalf("the index has lost %s", e.Key())
		}
	}
	for tag := range 7 {
		sl := slot.Of(key(tag))
		if n := len(slices.Collect(s.InSlot(sl))); n != s.SlotLen(sl) {
			t.Fatalf("slot %d lists %d keys and counts %d", sl, n, s.SlotLen(sl))
		}
		inSlots += s.SlotLen(sl)
	}
	if bytes != s.Bytes() || expiring != s.Expiring() || inSlots != s.Len() {
		t.Fatalf("bytes %d/%d, expiring %d/%d, keys %d/%d", bytes, s.Bytes(), expiring, s.Expiring(), inSlots, s.Len())
	}
}

// change applies one random operation to a run of keys.
func change(t *rapid.T, s *Store) {
	first, operation := rapid.IntRange(0, 200).Draw(t, "first"), rapid.IntRange(0, 8).Draw(t, "operation")
	for i := range rapid.IntRange(1, 90).Draw(t, "keys") {
		k := key(first + i)
		switch e := s.Edit(k); {
		case operation == 0:
			s.Delete(k)
		case operation == 1:
			s.SetString(k, key(i), i%2 == 0)
		case operation == 2 || e == nil:
			s.SetCollection(k, new(List))
		case operation == 3:
			s.SetExpiry(k, s.Env.Now.Milli()+int64(i*37%50))
		case operation == 4:
			s.Rename(k, key(first+i+1))
		case operation == 5:
			s.Env.Now = s.Env.Now.Add(time.Millisecond)
			s.ExpireDue(2)
		case operation == 6 && i == 0:
			s.DeleteSlot(slot.Of(k), func([]byte) {})
		case e.Collection() != nil:
			e.Collection().(*List).Push(Left, "item")
		default:
			s.Resize(e, len(e.Text())+1)[0]++
		}
	}
}

func TestSnapshotsKeepTheirMoment(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newStore()
		var snapshots []*Snapshot
		var moments []map[string]string
		for step := range 12 {
			if change(t, s); step%4 == 1 {
				snapshots, moments = append(snapshots, s.Snapshot()), append(moments, contents(s))
			}
			checkBooks(t, s)
		}
		s.Flush()
		s.SetString(key(1), nil, false)
		for n, snapshot := range snapshots {
			seen := map[string]string{}
			for i := range snapshot.Len() {
				seen[string(snapshot.At(i).Key())] = content(snapshot.At(i))
			}
			if snapshot.Close(); !maps.Equal(seen, moments[n]) {
				t.Fatalf("snapshot %d has changed", n)
			}
		}
	})
}

func TestScanFindsEveryKeyThatStays(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, seen := newStore(), map[string]bool{}
		for i := range 300 {
			s.SetString(key(i), nil, false)
			s.SetString(key(1000+i), nil, false)
		}
		visit := func(e *Entry) { seen[string(e.Key())] = true }
		for cursor := s.Scan(0, 70, visit); cursor != 0; cursor = s.Scan(cursor, 70, visit) {
			change(t, s)
		}
		for i := range 300 {
			if k := key(1000 + i); s.Has(k) && !seen[string(k)] {
				t.Fatalf("%s was missed", k)
			}
		}
	})
}

func TestOnlyAMasterDeletesExpiredKeys(t *testing.T) {
	for mode, want := range map[ExpiryMode]string{DeleteExpired: "false 0 [k]", HideExpired: "false 1 []", KeepExpired: "true 1 []"} {
		s, expired := newStore(), []string{}
		s.Env.Expiry, s.Env.Expired = mode, func(key []byte) { expired = append(expired, string(key)) }
		s.Put([]byte("k"), Value{}, s.Env.Now.Milli())
		if s.Peek([]byte("k")) == nil {
			t.Error("the key is gone within its last millisecond")
		}
		s.Env.Now = s.NextExpiry()
		s.ExpireDue(10)
		if got := fmt.Sprint(s.Read([]byte("k")) != nil, s.Len(), expired); got != want {
			t.Errorf("mode %d: visible, stored and expired are %s, want %s", mode, got, want)
		}
	}
}

func TestColdestPrefersUnusedKeys(t *testing.T) {
	for _, lfu := range []bool{false, true} {
		s := newStore()
		s.Env.LFU, s.Env.LFULogFactor, s.Env.LFUDecayTime = lfu, 10, 1
		s.SetString([]byte("hot"), nil, false)
		s.SetString([]byte("cold"), nil, false)
		s.Env.Now = s.Env.Now.Add(2 * time.Minute)
		for range 1000 {
			s.Read([]byte("hot"))
		}
		cold := s.Coldest(20)
		if string(cold.Key()) != "cold" || lfu && s.Frequency(cold) != newFrequency-2 || !lfu && s.Idle(cold) != 120 {
			t.Errorf("LFU %v: chose %s, with frequency %d or idle time %d", lfu, cold.Key(), s.Frequency(cold), s.Idle(cold))
		}
	}
}

func TestDigestIgnoresOnlyOrderOfWriting(t *testing.T) {
	digest := func(c Collection, members ...string) Digest {
		for _, m := range members {
			if set, ok := c.(*Set); ok {
				set.Add([]byte(m))
			} else {
				c.(*List).Push(Right, m)
			}
		}
		s := newStore()
		s.SetCollection(key(1), c)
		return s.Digest()
	}
	if digest(new(Set), "a", "b") != digest(new(Set), "b", "a") || digest(new(List), "a", "b") == digest(new(List), "b", "a") {
		t.Error("order must matter in a list and not in a set")
	}
}

func TestStoreIsSmallAndOverwritesInPlace(t *testing.T) {
	s, k := newStore(), key(1)
	if size := unsafe.Sizeof(*s); size > 1024 {
		t.Errorf("an empty store takes %d bytes", size)
	}
	if n := testing.AllocsPerRun(100, func() { s.SetString(k, k, false); s.Read(k) }); n != 0 {
		t.Errorf("SET and GET of one key allocate %v times", n)
	}
}

func TestSortedSetMatchesASortedSlice(t *testing.T) {
	r, z, model := rng.Stream(1, "zset"), new(ZSet), map[string]float64{}
	for step := range 3000 {
		name := strconv.Itoa(r.IntN(400))
		if r.IntN(3) == 0 {
			delete(model, name)
			z.Remove([]byte(name))
		} else {
			model[name] = float64(r.IntN(20))
			z.Set([]byte(name), model[name])
		}
		if step%50 != 0 {
			continue
		}
		members := slices.Collect(z.Clone().(*ZSet).Range(0, z.Len(), false))
		for rank, m := range members {
			if model[m.Name] != m.Score || z.Rank(m) != rank || rank > 0 && !members[rank-1].Before(m) || len(members) != len(model) {
				t.Fatalf("step %d: %v is wrong at rank %d", step, m, rank)
			}
		}
	}
}

func BenchmarkSetAndGet(b *testing.B) {
	s, keys := newStore(), make([][]byte, 100_000)
	for i := range keys {
		keys[i] = key(i)
	}
	for i := 0; b.Loop(); i++ {
		s.SetString(keys[i%len(keys)], keys[0], false)
		s.Read(keys[i*7919%len(keys)])
	}
}
