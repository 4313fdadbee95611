// Package cluster is one node's part in the Redis Cluster protocol: membership, gossip, slot claims,
// failure detection and elections. It knows no keys, and only what reached it in a message.
//
// Like its node it works in steps. Inputs change the table and queue messages; Settle then saves
// nodes.conf and only after that lets the messages go.
package cluster

import (
	"math/rand/v2"
	"time"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/config"
	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
)

// Node is the rest of the server, as the protocol sees it.
type Node interface {
	Log(level config.LogLevel, format string, args ...any)

	// Offset is the node's place in its replication stream.
	Offset() int64
	// MasterHeard is when a replica last had a working link to its master, or zero if it never had.
	MasterHeard() clock.Time
	// Follow makes the node a replica of this address, and Promote makes it a master.
	Follow(ip string, port int)
	Promote()
	// PauseWrites holds back writes until then, or until ResumeWrites.
	PauseWrites(until clock.Time)
	ResumeWrites()

	// HasKeys reports whether a slot holds keys, and DropKeys deletes those of several.
	HasKeys(slot.Slot) bool
	DropKeys(*slot.Set)
	// Release says that slots have left the shard, which ends the subscriptions to their channels.
	Release(*slot.Set)
	// Deliver hands a published message to the local subscribers.
	Deliver(channel, payload string, sharded bool)
}

// Cluster is what one node believes about its cluster, and what it is about to do.
type Cluster struct {
	host  host.Host
	node  Node
	cfg   *config.Config
	rand  *rand.Rand
	trace trace.Source
	now   clock.Time

	// peers is the table, ordered by ID. It includes me.
	peers []*Peer
	me    *Peer
	// sender is how we introduce ourselves in a header.
	sender *bus.Node
	bans   []ban

	currentEpoch, lastVoteEpoch uint64
	migrating, importing        openSlots
	// slotMap is a digest of who owns each slot.
	slotMap uint64
	// claimCause is the event that gave us our role and slots.
	claimCause trace.ID
	// news says that our role or epoch changed in this step, which every peer is to hear at once.
	news bool

	census   census
	state    state
	election election
	manual   manualFailover
	watch    watchList
	// firstDials is when the links are first dialled, without waiting for a tick.
	firstDials clock.Time

	outbox  []envelope
	unsaved urgency
	stats   Stats
	// dropped is the message type that DEBUG DROP-CLUSTER-PACKET-FILTER discards.
	dropped int
}

// Stats count the traffic on the bus.
type Stats struct {
	Sent, Received [bus.Types]int64
	// LinksOverLimit counts the links closed for exceeding cluster-link-sendbuf-limit.
	LinksOverLimit int64
}

func newCluster(h host.Host, node Node, cfg *config.Config, now clock.Time) *Cluster {
	return &Cluster{
		host: h, node: node, cfg: cfg, rand: h.Rand(), trace: h.Trace(), now: now, dropped: -1,
		firstDials: now.Add(time.Microsecond), // so that nodes that start together are all listening
		state:      state{down: trace.JustStarted, started: now, stale: true}, census: census{stale: true},
	}
}

// Begin opens a step.
func (c *Cluster) Begin(now clock.Time) { c.now = now }

// Tick runs the timers. It is to be called every 100 ms.
func (c *Cluster) Tick() {
	defer c.trace.Follow(c.trace.Cause())
	c.tickPeers()
	c.expireBans()
	c.tickManualFailover()
	if c.me.IsReplica() {
		c.runElection()
		c.considerMigrating()
	}
	c.updateState()
}

// Settle ends a step. It must run before the node's replies leave, since they too may promise what is
// in nodes.conf. It returns when it wants another step, the regular tick aside.
func (c *Cluster) Settle() clock.Time {
	if c.now >= c.firstDials {
		c.dialAll()
	}
	if c.manual.catchingUp() {
		c.checkCaughtUp()
	}
	if c.state.stale {
		c.updateState()
	}
	if c.news {
		c.spreadNews()
	}
	// Saved before anything is sent: after a restart we could otherwise vote twice in one epoch.
	if c.unsaved != saved && !c.saveOrExit() {
		c.outbox = nil
	}
	if len(c.outbox) > 0 {
		c.flush()
	}
	return c.firstDials
}

// Configure takes up the settings that say how the node presents itself. Call it when they change.
func (c *Cluster) Configure() {
	c.announceAddress()
	labels := bus.Labels{
		Hostname: bus.Word(c.cfg.ClusterAnnounceHostname), HumanName: bus.Word(c.cfg.ClusterAnnounceHumanNodename),
		ShardID: c.me.ShardID(), Actor: c.trace.Actor,
	}
	c.relabel(c.me, labels)
	c.setFlag(c.me, bus.NoFailover, c.cfg.ClusterReplicaNoFailover)
}

func (c *Cluster) announceAddress() {
	cfg := c.cfg
	sender := bus.Node{ID: c.me.ID(), IP: bus.Word(cfg.ClusterAnnounceIP), Port: cfg.Port, BusPort: cfg.BusPort(), TLSPort: cfg.ClusterAnnounceTLSPort}
	if cfg.ClusterAnnouncePort != 0 {
		sender.Port = cfg.ClusterAnnouncePort
	}
	if cfg.ClusterAnnounceBusPort != 0 {
		sender.BusPort = cfg.ClusterAnnounceBusPort
	}
	if c.sender != nil && *c.sender == sender {
		return
	}
	mine := sender
	if sender.IP == "" && (c.sender == nil || c.sender.IP == "") {
		mine.IP = c.me.node.IP // learnt from a socket, and still good
	}
	c.sender = new(sender)
	c.readdress(c.me, mine)
}

// Stats returns the counters. As in Redis, nothing resets them.
func (c *Cluster) Stats() Stats { return c.stats }

// CurrentEpoch returns the highest epoch that the node has heard of.
func (c *Cluster) CurrentEpoch() uint64 { return c.currentEpoch }

func (c *Cluster) timeout() time.Duration { return c.cfg.ClusterNodeTimeout }

func (c *Cluster) since(t clock.Time) time.Duration { return c.now.Sub(t) }

func (c *Cluster) debug(format string, args ...any)   { c.node.Log(config.Debug, format, args...) }
func (c *Cluster) verbose(format string, args ...any) { c.node.Log(config.Verbose, format, args...) }
func (c *Cluster) notice(format string, args ...any)  { c.node.Log(config.Notice, format, args...) }
func (c *Cluster) warning(format string, args ...any) { c.node.Log(config.Warning, format, args...) }
