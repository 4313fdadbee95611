package local

import (
	"slices"
	"sync"
	"time"

	"github.com/slotlab/slotlab/core/view"
)

// faults is all that is wrong with the paths between nodes.
type faults struct {
	mu sync.RWMutex
	// sides has an entry for each node, and for each client that a partition names. Zero is the rest.
	sides      map[string]int
	partitions int
	paths      []view.Fault
}

// Partition implements verb.Rig. A client that it does not name still reaches every node.
func (c *Cluster) Partition(members []string) error {
	return c.faults.change(func(f *faults) {
		f.partitions++
		for _, name := range members {
			f.sides[name] = f.partitions
		}
	})
}

// Damage implements verb.Rig.
func (c *Cluster) Damage(paths ...view.Fault) error {
	return c.faults.change(func(f *faults) {
		for _, path := range paths {
			f.paths = append(slices.DeleteFunc(f.paths, path.SamePath), path)
		}
	})
}

// Heal implements verb.Rig.
func (c *Cluster) Heal() error {
	return c.faults.change(func(f *faults) {
		f.partitions, f.paths = 0, nil
		for name := range f.sides {
			f.sides[name] = 0
		}
	})
}

func (f *faults) change(edit func(*faults)) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	edit(f)
	return nil
}

// enrol puts a new node on the side of the rest.
func (f *faults) enrol(name string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if _, known := f.sides[name]; !known {
		f.sides[name] = 0
	}
}

func (f *faults) path(from, to string, replication bool) (delay time.Duration, cut bool) {
	f.mu.RLock()
	defer f.mu.RUnlock()
	if side, known := f.sides[from]; known && side != f.sides[to] {
		return 0, true
	}
	for _, path := range f.paths {
		if path.Covers(from, to) && (replication || !path.Replication) {
			delay, cut = max(delay, path.Delay), cut || path.Delay == 0
		}
	}
	return delay, cut
}

func (f *faults) list() (partitions [][]string, paths []view.Fault) {
	f.mu.RLock()
	defer f.mu.RUnlock()
	partitions = make([][]string, f.partitions)
	for name, side := range f.sides {
		if side > 0 {
			partitions[side-1] = append(partitions[side-1], name)
			slices.Sort(partitions[side-1])
		}
	}
	return slices.DeleteFunc(partitions, func(names []string) bool { return names == nil }), slices.Clone(f.paths)
}
