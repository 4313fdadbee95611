package placement

import (
	"cmp"
	"crypto/md5"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"hash/fnv"
	"slices"

	"github.com/slotlab/slotlab/core/order"
	"github.com/slotlab/slotlab/core/slot"
)

func modulo(_, nodes int) func(string) int {
	return func(key string) int { return int(crc32.ChecksumIEEE([]byte(key)) % uint32(nodes)) }
}

// pointsPerNode is what both rings give a node of weight 1.
const pointsPerNode = 160

type point struct {
	hash int64
	node int
}

// ring gives a key to the first point at or after its hash, going round at the end.
func ring(points []point, hash func(key string) int64) func(string) int {
	order.Stable(points, func(a, b point) int { return cmp.Compare(a.hash, b.hash) })
	return func(key string) int {
		i, _ := slices.BinarySearchFunc(points, hash(key), func(p point, h int64) int { return cmp.Compare(p.hash, h) })
		return points[i%len(points)].node
	}
}

// shardedJedis names the points of an unnamed shard after its place in the list.
func shardedJedis(_, nodes int) func(string) int {
	hash := func(text string) int64 { return int64(murmur64A([]byte(text), 0x1234ABCD)) }
	var points []point
	for node := range nodes {
		for n := range pointsPerNode {
			points = append(points, point{hash(fmt.Sprintf("SHARD-%d-NODE-%d", node, n)), node})
		}
	}
	return ring(points, hash)
}

// murmur64A is the 64-bit MurmurHash2.
func murmur64A(data []byte, seed uint64) uint64 {
	const m, r = 0xc6a4a7935bd1e995, 47
	h := seed ^ uint64(len(data))*m
	for ; len(data) >= 8; data = data[8:] {
		k := binary.LittleEndian.Uint64(data) * m
		h = (h ^ (k^k>>r)*m) * m
	}
	if len(data) > 0 {
		var tail [8]byte
		copy(tail[:], data)
		h = (h ^ binary.LittleEndian.Uint64(tail[:])) * m
	}
	h = (h ^ h>>r) * m
	return h ^ h>>r
}

// twemproxy has its defaults: ketama, which cuts four points from each MD5 of a server's name, and
// fnv1a_64 for keys, of which it keeps 32 bits. That hash sets keys that differ only at their end
// close together, so numbered keys spread less evenly here.
func twemproxy(_, nodes int) func(string) int {
	var points []point
	for node := range nodes {
		for n := range pointsPerNode / 4 {
			digest := md5.Sum(fmt.Appendf(nil, "127.0.0.1:%d-%d", 7000+node, n))
			for part := range slices.Chunk(digest[:], 4) {
				points = append(points, point{int64(binary.LittleEndian.Uint32(part)), node})
			}
		}
	}
	return ring(points, func(key string) int64 {
		h := fnv.New64a()
		_, _ = h.Write([]byte(key)) // a hash never fails
		return int64(uint32(h.Sum64()))
	})
}

func codis(first, nodes int) func(string) int {
	const slots = 1024
	owners := slotTable(slots, first, nodes)
	return func(key string) int { return owners[crc32.ChecksumIEEE([]byte(key))%slots] }
}

func hashSlots(first, nodes int) func(string) int {
	owners := slotTable(slot.Count, first, nodes)
	return func(key string) int { return owners[slot.Of(key)] }
}

// slotTable deals out even ranges. Each node added then takes from the others their lowest slots, as
// many as they have above an even share, which is what a rebalance does.
func slotTable(slots, first, nodes int) []int {
	owners, owned := make([]int, slots), make([]int, nodes)
	for s := range owners {
		owners[s] = ((2*s+1)*first - 1) / (2 * slots)
		owned[owners[s]]++
	}
	for added := first; added < nodes; added++ {
		for s, owner := range owners {
			if share := (slots + added - owner) / (added + 1); owned[owner] > share {
				owners[s] = added
				owned[owner]--
				owned[added]++
			}
		}
	}
	return owners
}
