package rdb

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/rng"
	"github.com/slotlab/slotlab/core/store"
)

// word is a number, or bytes of a length at which the encoding changes.
func word(r *rand.Rand) []byte {
	if r.IntN(3) == 0 {
		return strconv.AppendInt(nil, int64(r.Uint64())>>r.IntN(64), 10)
	}
	return []byte(strings.Repeat(string([]byte{byte(r.Uint32())}), []int{0, 1, 63, 64, 16383, 16384}[r.IntN(6)]))
}

func TestAnyValueSurvivesADumpAndAFile(t *testing.T) {
	for seed := range uint64(100) {
		r, s := rng.Stream(seed, "values"), newStore()
		list, set, zset, hash := new(store.List), new(store.Set), new(store.ZSet), new(store.Hash)
		for range 1 + r.IntN(10) {
			list.Push(store.Left, string(word(r)))
			set.Add(word(r))
			zset.Set(word(r), []float64{r.NormFloat64(), math.Inf(-1), 0, math.MaxFloat64}[r.IntN(4)])
			hash.Set(word(r), word(r))
		}
		for _, v := range []store.Value{{Text: word(r)}, {Collection: list}, {Collection: set}, {Collection: zset}, {Collection: hash}} {
			if again, err := Restore(Dump(v)); err != nil || again.Digest() != v.Digest() {
				t.Errorf("seed %d: a %v does not survive a dump: %v", seed, v.Type(), err)
			}
			s.Put(word(r), v, r.Int64N(2)*(s.Env.Now.Milli()+1))
		}
		if again, _, err := load(file(s), 1+r.IntN(5000)); err != nil || again.Digest() != s.Digest() {
			t.Errorf("seed %d: the file does not load as it was: %v", seed, err)
		}
	}
}
