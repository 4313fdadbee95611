package node

import (
	"strings"
	"time"

	"github.com/slotlab/slotlab/core/node/pubsub"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/store"
)

// expireBatch is how many keys expire in one step, so that a million at once do not stall the clients.
const expireBatch = 1000

var del = []byte("DEL")

// Modified says that a command wrote or deleted a key.
func (c *client) Modified(key []byte) {
	if c.turn.traced != nil {
		c.n.execution.written = append(c.n.execution.written, string(key))
	}
	c.n.modified(key, c)
}

// Notify publishes a keyspace event.
func (c *client) Notify(class store.Class, event string, key []byte) { c.n.notify(class, event, key) }

// Clustered reports whether cluster mode is on.
func (c *client) Clustered() bool { return c.n.cfg.ClusterEnabled }

// MaxBulk is proto-max-bulk-len.
func (c *client) MaxBulk() int { return c.n.maxBulk() }

// modified tells all who care about a key. by is nil when no client's command did it.
func (n *Node) modified(key []byte, by *client) {
	if n.watched.Len()+n.blocking.waiting.Len()+n.trackers.clients.Len() == 0 {
		return
	}
	name := string(key)
	n.breakWatches(name)
	n.blocking.signal(name)
	n.invalidate(name, by)
}

// notify stays on this node: keyspace events do not cross the bus.
func (n *Node) notify(class store.Class, event string, key []byte) {
	events := n.cfg.NotifyKeyspaceEvents
	if !events.Has(byte(class)) || n.broker.Clients() == 0 {
		return
	}
	if events.Has('K') {
		n.broker.Publish(pubsub.Channel, append([]byte("__keyspace@0__:"), key...), []byte(event))
	}
	if events.Has('E') {
		n.broker.Publish(pubsub.Channel, []byte("__keyevent@0__:"+event), key)
	}
}

// removed announces a key that the node itself deleted.
func (n *Node) removed(key []byte, class store.Class, event string) {
	n.modified(key, nil)
	n.notify(class, event, key)
	n.propagate(del, key)
}

func (n *Node) configureStore() {
	env := n.db.Env
	env.LFU = strings.HasSuffix(n.cfg.MaxMemoryPolicy, "lfu")
	env.LFULogFactor, env.LFUDecayTime = n.cfg.LFULogFactor, int(n.cfg.LFUDecayTime/time.Minute)
}

func (n *Node) expiryMode() store.ExpiryMode {
	if n.isReplica() || n.paused() {
		return store.HideExpired
	}
	return store.DeleteExpired
}

func (n *Node) expired(key []byte) {
	n.stats.Expired++
	n.removed(key, store.ExpiredEvent, "expired")
}

// expireKeys deletes keys whose time has come though nobody asks for them.
func (n *Node) expireKeys() {
	n.expiring = false
	if n.db.NextExpiry() <= n.now && !n.noActiveExpiry && !n.loading() {
		n.db.Env.Expiry = n.expiryMode()
		n.expiring = n.db.ExpireDue(expireBatch) == expireBatch
	}
}

// dropSlot deletes a slot's keys here and on the replicas, and returns their number.
func (n *Node) dropSlot(s slot.Slot) int {
	count := n.db.DeleteSlot(s, func(key []byte) {
		n.modified(key, nil)
		n.propagate(del, key)
	})
	n.dirty += int64(count)
	return count
}

// replaceData puts db, which shares the old store's Env, in its place. Nothing is propagated.
func (n *Node) replaceData(db *store.Store) {
	n.allModified()
	n.db = db
	n.allModified()
}

// flush deletes every key. Nothing is propagated.
func (n *Node) flush() {
	n.allModified()
	n.db.Flush()
}

func (n *Node) allModified() {
	for key := range n.watched.Topics().All() {
		if n.db.Has([]byte(key)) {
			n.breakWatches(key)
		}
	}
	n.invalidateAll()
}
