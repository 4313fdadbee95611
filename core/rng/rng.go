// Package rng derives independent random streams from a run's seed.
package rng

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
)

// Stream returns the generator that belongs to name in the run with this seed. Every node and task
// draws from its own, so that one more draw in one place changes nothing anywhere else.
func Stream(seed uint64, name string) *rand.Rand {
	h := fnv.New64a()
	_, _ = h.Write([]byte(name)) // a hash never fails
	return rand.New(rand.NewPCG(Mix(seed), Mix(h.Sum64())))
}

// Mix scrambles x (the SplitMix64 finaliser), so that neighbouring inputs give unrelated outputs.
func Mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// ID draws the 40 hexadecimal digits of a node, shard, run or replication ID.
func ID(r *rand.Rand) string {
	return fmt.Sprintf("%016x%016x%08x", r.Uint64(), r.Uint64(), r.Uint32())
}

// NodeID returns the nth identity, from 1, of the node at addr. It depends on nothing else, and must
// never change: saved scripts name nodes by it.
func NodeID(seed uint64, addr string, nth int) string {
	return ID(Stream(seed, fmt.Sprintf("id %s %d", addr, nth)))
}
