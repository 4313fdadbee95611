package placement

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/slotlab/slotlab/core/slot"
)

// The first lesson says these things in words.
func TestFromThreeNodesToFour(t *testing.T) {
	want := map[string]struct{ leastMoved, mostMoved, leastOverload, mostOverload int }{
		"modulo": {7300, 7700, 0, 3}, "jedis": {2000, 3000, 4, 30}, "twemproxy": {1900, 3000, 4, 30},
		"codis": {2400, 2600, 0, 3}, "slots": {2400, 2600, 0, 3},
	}
	for _, o := range Compare(Keys(10_000), 3, 4) {
		if w := want[o.Name]; o.Moved < w.leastMoved || o.Moved > w.mostMoved || o.Overload < w.leastOverload || o.Overload > w.mostOverload {
			t.Errorf("%s moves %d keys and overloads a node by %d%%, want %+v", o.Name, o.Moved, o.Overload, w)
		}
	}
}

func TestOnlyModuloMovesKeysBetweenOldNodes(t *testing.T) {
	for _, scheme := range Schemes {
		for nodes := 2; nodes < MaxNodes; nodes++ {
			old, grown := scheme.Place(2, nodes), scheme.Place(2, nodes+1)
			shuffled := slices.ContainsFunc(Keys(300), func(key string) bool { return grown(key) != old(key) && grown(key) != nodes })
			if shuffled != (scheme.Name == "modulo") {
				t.Errorf("%s at %d nodes: keys moved between old nodes: %v", scheme.Name, nodes, shuffled)
			}
		}
	}
}

func TestSlotsStartAsCreateDealsThem(t *testing.T) {
	for nodes := 1; nodes <= MaxNodes; nodes++ {
		owners := slotTable(slot.Count, nodes, nodes)
		for node, r := range slot.Split(nodes) {
			if owners[r.First] != node || owners[r.Last] != node {
				t.Errorf("of %d nodes, node %d does not own %v", nodes, node, r)
			}
		}
	}
}

func TestSlotsStayEven(t *testing.T) {
	for nodes := 3; nodes <= MaxNodes; nodes++ {
		owned := make([]int, nodes)
		for _, owner := range slotTable(1024, 3, nodes) {
			owned[owner]++
		}
		if slices.Max(owned)-slices.Min(owned) > 2 {
			t.Errorf("slots by node: %v", owned)
		}
	}
}

// SMHasher's check: hash the prefixes of 0, 1, 2... with seeds from 256 down, then hash the hashes.
func TestMurmur(t *testing.T) {
	var key, hashes []byte
	for i := range 256 {
		hashes, key = binary.LittleEndian.AppendUint64(hashes, murmur64A(key, uint64(256-i))), append(key, byte(i))
	}
	if got := uint32(murmur64A(hashes, 0)); got != 0x1F0D3804 {
		t.Errorf("the verification value is %#x", got)
	}
}
