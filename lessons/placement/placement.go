// Package placement holds five ways to decide which node has a key, each as its namesake does it,
// and compares them on the same keys while nodes are added.
package placement

import (
	"slices"
	"strconv"
)

// Limits on a comparison, which is made between two frames.
const (
	MaxNodes = 16
	MaxKeys  = 20_000
)

// Scheme is a way to place keys.
type Scheme struct {
	// Name is "modulo", "jedis", "twemproxy", "codis" or "slots".
	Name string
	// Hops counts the network hops from the client to the key: two through a proxy.
	Hops int
	// MovesData says that the system carries keys to their new node. In the others a key that is
	// looked for in a new place is simply not there.
	MovesData bool
	// Place returns the function that gives a key's node, from 0, in a cluster that started with
	// `first` nodes and has grown to `nodes`, one at a time.
	Place func(first, nodes int) func(key string) int
}

// Schemes are in the order of their history.
var Schemes = []Scheme{
	{"modulo", 1, false, modulo},
	{"jedis", 1, false, shardedJedis},
	{"twemproxy", 2, false, twemproxy},
	{"codis", 2, true, codis},
	{"slots", 1, true, hashSlots},
}

// Outcome is what adding nodes did under one scheme.
type Outcome struct {
	Scheme
	// Before and After count the keys on each node.
	Before, After []int
	// Moved counts the keys whose node changed, and Ideal is the fewest that an even spread needs.
	Moved, Ideal int
	// Overload is by how many percent the fullest node exceeds an even share, afterwards.
	Overload int
}

// Keys returns the keys user:0, user:1 and so on, up to MaxKeys.
func Keys(count int) []string {
	keys := make([]string, min(count, MaxKeys))
	for i := range keys {
		keys[i] = "user:" + strconv.Itoa(i)
	}
	return keys
}

// Compare grows a cluster under each scheme. It needs 1 <= before <= after <= MaxNodes.
func Compare(keys []string, before, after int) []Outcome {
	outcomes := make([]Outcome, len(Schemes))
	for i, scheme := range Schemes {
		outcomes[i] = scheme.grow(keys, before, after)
	}
	return outcomes
}

func (s Scheme) grow(keys []string, before, after int) Outcome {
	o := Outcome{Scheme: s, Before: make([]int, before), After: make([]int, after), Ideal: len(keys) * (after - before) / after}
	old, grown := s.Place(before, before), s.Place(before, after)
	for _, key := range keys {
		from, to := old(key), grown(key)
		o.Before[from]++
		if o.After[to]++; from != to {
			o.Moved++
		}
	}
	if len(keys) > 0 {
		o.Overload = (slices.Max(o.After)*after - len(keys)) * 100 / len(keys)
	}
	return o
}
