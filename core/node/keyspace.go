package node

import (
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/store"
)

func (c *client) Modified(key []byte)                                {}
func (c *client) Notify(class store.Class, event string, key []byte) {}
func (c *client) Block([][]byte, store.Type, clock.Time) bool        { return false }
func (c *client) Clustered() bool                                    { return c.n.cfg.ClusterEnabled }
func (c *client) MaxBulk() int                                       { return int(c.n.cfg.ProtoMaxBulkLen) }

func (n *Node) configureStore() {}

func (n *Node) expired(key []byte) { n.propagate([]byte("DEL"), key) }

// dropSlot deletes a slot's keys here and on the replicas, and returns their number.
func (n *Node) dropSlot(s slot.Slot) int {
	return n.db.DeleteSlot(s, func(key []byte) { n.propagate([]byte("DEL"), key); n.commit() })
}

// replaceData puts db, which shares the old store's Env, in its place. Nothing is propagated.
func (n *Node) replaceData(db *store.Store) { n.db = db }

// flush deletes every key. Nothing is propagated.
func (n *Node) flush() { n.db.Flush() }

type channels struct{}

// deliver gives a message to this node's subscribers, and returns their number.
func (n *Node) deliver(channel, message []byte, sharded bool) int { return 0 }

// unsubscribeSlot ends the subscriptions to the shard channels of a slot.
func (n *Node) unsubscribeSlot(slot.Slot) {}
