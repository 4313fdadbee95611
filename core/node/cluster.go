package node

import (
	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/cluster"
	"github.com/slotlab/slotlab/core/config"
	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

// clusterState is the node's part in the cluster.
type clusterState struct {
	// cluster is nil without cluster-enabled.
	cluster *cluster.Cluster
}

// startCluster runs after startReplication, and before the data is loaded.
func (n *Node) startCluster(warm *Warm) (err error) {
	switch {
	case !n.cfg.ClusterEnabled:
		return nil
	case warm != nil:
		n.cluster, err = cluster.Join(n.host, member{n}, n.cfg, n.now, warm.Table, warm.ID)
	default:
		n.cluster, err = cluster.Open(n.host, member{n}, n.cfg, n.now)
	}
	if err == nil {
		n.cluster.Start()
	}
	return err
}

// adoptLoadedKeys runs once the data on disk has been loaded.
func (n *Node) adoptLoadedKeys() {
	if n.cluster != nil && n.db.Len() > 0 {
		n.cluster.AdoptKeys()
	}
}

func (n *Node) beginCluster() {
	if n.cluster != nil {
		n.cluster.Begin(n.now)
	}
}

// AcceptBus announces a peer's link. A host listens for those only in cluster mode.
func (n *Node) AcceptBus(conn host.Conn[*bus.Message]) host.Handler[*bus.Message] {
	return n.cluster.Accept(conn)
}

func (n *Node) tickCluster() {
	if n.cluster != nil {
		n.cluster.Tick()
	}
}

// settleCluster ends a step, and returns when it next wants to run, the regular tick aside.
func (n *Node) settleCluster() clock.Time {
	if n.cluster == nil {
		return clock.Never
	}
	return n.cluster.Settle()
}

// configureCluster runs after each CONFIG SET.
func (n *Node) configureCluster() {
	if n.cluster != nil {
		n.cluster.Configure()
	}
}

// stopCluster runs just before the process exits.
func (n *Node) stopCluster() { n.settleCluster() }

// broadcastPublish hands a message to the other nodes, or to those of the shard.
func (n *Node) broadcastPublish(channel, message []byte, sharded bool) {
	if n.cluster != nil {
		n.cluster.Publish(channel, message, sharded)
	}
}

// busConnections is how many links the node needs, which count towards maxclients.
func (n *Node) busConnections() int {
	if n.cluster == nil {
		return 0
	}
	return 2 * (len(n.cluster.Peers()) - 1)
}

// busBytes is INFO's mem_cluster_links.
func (n *Node) busBytes() (bytes int) {
	if n.cluster == nil {
		return 0
	}
	for _, link := range n.cluster.Links() {
		bytes += idleLinkBytes + link.Queued
	}
	return bytes + n.cluster.Unsent()
}

// Linked reports whether the node has an open link to every peer that can be expected to answer.
func (n *Node) Linked() bool { return n.cluster == nil || n.cluster.Linked() }

// sampledKeys is how many keys of an open slot a view names.
const sampledKeys = 8

func (n *Node) viewCluster(v *view.Node) {
	if n.cluster == nil {
		return
	}
	n.cluster.View(v)
	for i := range v.Open {
		open := &v.Open[i]
		open.Keys, open.Sample = n.db.SlotLen(open.Slot), n.keysInSlot(open.Slot, sampledKeys)
	}
}

func (n *Node) keysInSlot(s slot.Slot, limit int64) (keys []string) {
	for e := range n.db.InSlot(s) {
		if int64(len(keys)) == limit {
			break
		}
		keys = append(keys, string(e.Key()))
	}
	return keys
}

// Table returns what the node believes about the whole cluster.
func (n *Node) Table() []view.Peer {
	if n.cluster == nil {
		return nil
	}
	return n.cluster.Table()
}

// member is the node as the cluster protocol sees it.
type member struct{ n *Node }

func (m member) Log(level config.LogLevel, format string, args ...any) {
	m.n.log.Printf(level, format, args...)
}

func (m member) Offset() int64                { return m.n.repl.Offset() }
func (m member) MasterHeard() clock.Time      { return m.n.repl.LastContact() }
func (m member) Follow(ip string, port int)   { m.n.repl.Follow(ip, port) }
func (m member) Promote()                     { m.n.repl.Lead() }
func (m member) PauseWrites(until clock.Time) { m.n.pauseWrites(pauseForFailover, until) }
func (m member) ResumeWrites()                { m.n.unpause(pauseForFailover) }
func (m member) HasKeys(s slot.Slot) bool     { return m.n.db.SlotLen(s) > 0 }

func (m member) DropKeys(slots *slot.Set) {
	dropped, before := 0, m.n.position()
	for s := range slots.All() {
		dropped += m.n.dropSlot(s)
	}
	if dropped > 0 {
		m.n.trace.Emit(trace.Event{Kind: trace.KeysDropped, Slots: slots.Ranges(), Count: dropped, Position: before})
	}
}

func (m member) Release(slots *slot.Set) {
	for s := range slots.All() {
		m.n.unsubscribeSlot(s)
		m.n.stats.ResetSlot(s)
	}
}

func (m member) Deliver(channel, payload string, sharded bool) {
	m.n.deliver([]byte(channel), []byte(payload), sharded)
}
