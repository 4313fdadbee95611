package node

import (
	"bytes"

	"github.com/slotlab/slotlab/core/store"
)

// startupMemory stands for what an empty Redis takes, so that a maxmemory means about the same here.
const startupMemory = 700 << 10

func (n *Node) usedMemory() int64 { return int64(startupMemory + n.db.Bytes()) }

func (n *Node) overMemory() bool {
	if n.cfg.MaxMemory == 0 || n.usedMemory() <= n.cfg.MaxMemory {
		return false
	}
	return !n.loading() && (!n.isReplica() || !n.cfg.ReplicaIgnoreMaxMemory)
}

// makeRoom evicts keys until the data fits maxmemory, and reports whether it does.
func (n *Node) makeRoom() bool {
	for n.overMemory() && !n.paused() {
		victim := n.victim()
		if victim == nil {
			return false
		}
		if key := bytes.Clone(victim.Key()); n.db.Delete(key) {
			n.stats.Evicted++
			n.removed(key, store.EvictedEvent, "evicted")
			n.commit() // on its own: it has nothing to do with the request, nor with its slot
		} else if n.db.Has(key) {
			return false // it has expired, and only the master may delete it
		}
	}
	return true
}

func (n *Node) victim() *store.Entry {
	switch n.cfg.MaxMemoryPolicy {
	case "allkeys-lru", "allkeys-lfu":
		return n.db.Coldest(n.cfg.MaxMemorySamples)
	case "allkeys-random":
		return n.db.Coldest(1)
	case "volatile-lru", "volatile-lfu":
		return n.db.ColdestExpiring(n.cfg.MaxMemorySamples)
	case "volatile-random":
		return n.db.ColdestExpiring(1)
	case "volatile-ttl":
		return n.db.Soonest()
	}
	return nil
}
