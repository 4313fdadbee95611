package store

import (
	"crypto/sha1"
	"encoding/binary"
	"math"
)

// Digest is a fingerprint of data. Its zero value is that of no data.
type Digest [sha1.Size]byte

// Digest covers every key, its value, and whether it has an expiry. Equal data gives an equal digest,
// in whatever order it was written. It is not the number that Redis computes.
func (s *Store) Digest() Digest {
	var sum Digest
	for e := range s.All() {
		value := e.Value().Digest()
		sum.mix(string(e.Key()), string(value[:]), uint64(min(e.expires, 1)))
	}
	return sum
}

// Digest covers the value and its type.
func (v Value) Digest() Digest {
	var sum Digest
	sum.mix(v.Type().String(), string(v.Text), 0)
	for i := 0; v.Collection != nil && i < v.Len(); i++ {
		switch c := v.Collection.(type) {
		case *List:
			sum.mix(c.At(i), "", uint64(i))
		case *Set:
			sum.mix(c.At(i), "", 0)
		case *Hash:
			field, value := c.At(i)
			sum.mix(field, value, 1)
		case *ZSet:
			m := c.At(i)
			sum.mix(m.Name, "", math.Float64bits(m.Score))
		}
	}
	return sum
}

func (d *Digest) mix(a, b string, n uint64) {
	buf := binary.AppendUvarint(binary.AppendUvarint(make([]byte, 0, 256), n), uint64(len(a)))
	for i, c := range sha1.Sum(append(append(buf, a...), b...)) {
		d[i] ^= c
	}
}
