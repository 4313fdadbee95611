package store

import (
	"hash/maphash" // deterministic: see seed
	"math/bits"
)

// The seed differs from run to run, so nobody can prepare keys that collide. No result depends on it:
// an index is only ever probed, never iterated.
var seed = maphash.MakeSeed() // deterministic: see seed

func hashBytes(b []byte) uint32  { return uint32(maphash.Bytes(seed, b)) }  // deterministic: see seed
func hashString(s string) uint32 { return uint32(maphash.String(seed, s)) } // deterministic: see seed

// index maps hashes to positions in an array, by linear probing. It holds no pointers. A hash's top
// bits choose its cell, so resizing reads and writes memory in order.
type index struct {
	cells []cell
	used  int
	shift uint8
}

type cell struct {
	hash uint32
	at   uint32 // plus one; zero marks a free cell
}

const minCells = 8

// probe walks over the positions that were added with one hash.
type probe struct {
	cells   []cell
	hash, i uint32
	at      int
}

func (x *index) probe(hash uint32) probe {
	return probe{cells: x.cells, hash: hash, i: hash >> x.shift}
}

func (p *probe) next() bool {
	for len(p.cells) > 0 {
		c := p.cells[p.i&uint32(len(p.cells)-1)]
		p.i++
		if c.at == 0 || c.hash == p.hash {
			p.at = int(c.at) - 1
			return c.at != 0
		}
	}
	return false
}

func (x *index) add(hash uint32, at int) {
	if x.used++; x.used*4 > len(x.cells)*3 {
		x.resize(max(minCells, 2*len(x.cells)))
	}
	*x.cell(hash, 0) = cell{hash, uint32(at + 1)}
}

func (x *index) move(hash uint32, from, to int) { x.cell(hash, uint32(from+1)).at = uint32(to + 1) }

// remove closes the gap with later cells of the same run, so that there are no tombstones.
func (x *index) remove(hash uint32, at int) {
	mask := uint32(len(x.cells) - 1)
	gap := x.seek(hash, uint32(at+1))
	for i := (gap + 1) & mask; x.cells[i].at != 0; i = (i + 1) & mask {
		if home := x.cells[i].hash >> x.shift; (i-home)&mask >= (i-gap)&mask {
			x.cells[gap], gap = x.cells[i], i
		}
	}
	x.cells[gap] = cell{}
	if x.used--; x.used*8 < len(x.cells) && len(x.cells) > minCells {
		x.resize(len(x.cells) / 2)
	}
}

func (x *index) cell(hash, at uint32) *cell { return &x.cells[x.seek(hash, at)] }

func (x *index) seek(hash, at uint32) uint32 {
	i := hash >> x.shift
	for x.cells[i].at != at {
		i = (i + 1) & uint32(len(x.cells)-1)
	}
	return i
}

func (x *index) resize(size int) {
	old := x.cells
	x.cells, x.shift = make([]cell, size), uint8(32-bits.TrailingZeros(uint(size)))
	for _, c := range old {
		if c.at != 0 {
			*x.cell(c.hash, 0) = c
		}
	}
}
