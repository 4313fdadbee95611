package node

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/cluster"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/order"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/slot"
)

// The subcommands of CLUSTER that show the node's table.

func (c *client) clusterMyID(call *command.Call) { call.Reply.String(c.n.cluster.Myself().ID()) }

func (c *client) clusterMyShardID(call *command.Call) {
	call.Reply.String(c.n.cluster.Myself().ShardID())
}

func (c *client) clusterNodes(call *command.Call) {
	call.Reply.Verbatim(c.n.cluster.Listing().String())
}

func (c *client) clusterReplicas(call *command.Call) {
	master := c.peerAt(call, 2, unknownNode)
	if !call.Require(master != nil && !master.IsReplica(), "ERR The specified node is not a master") {
		return
	}
	var lines []string
	for _, p := range c.n.cluster.Replicas(master) {
		entry := p.Entry()
		lines = append(lines, entry.String())
	}
	call.Reply.Strings(lines)
}

func (c *client) clusterCountFailureReports(call *command.Call) {
	if p := c.peerAt(call, 2, unknownNode); p != nil {
		call.Reply.Count(c.n.cluster.FailureReports(p))
	}
}

// noAtomicMigrations are CLUSTER INFO's counters of a feature that slotlab lacks.
const noAtomicMigrations = "active_tasks active_trim_running active_trim_current_job_keys active_trim_current_job_trimmed " +
	"stats_active_trim_started stats_active_trim_completed stats_active_trim_cancelled"

func (c *client) clusterInfo(call *command.Call) {
	cl, state := c.n.cluster, "ok"
	if cl.Down() != "" {
		state = "fail"
	}
	var text strings.Builder
	slots, stats := cl.SlotCounts(), cl.Stats()
	fmt.Fprintf(&text, "cluster_state:%s\r\ncluster_slots_assigned:%d\r\n", state, slots.Assigned)
	fmt.Fprintf(&text, "cluster_slots_ok:%d\r\ncluster_slots_pfail:%d\r\ncluster_slots_fail:%d\r\n", slots.Assigned-slots.PFail-slots.Fail, slots.PFail, slots.Fail)
	fmt.Fprintf(&text, "cluster_known_nodes:%d\r\ncluster_size:%d\r\n", len(cl.Peers()), cl.Size())
	fmt.Fprintf(&text, "cluster_current_epoch:%d\r\ncluster_my_epoch:%d\r\n", cl.CurrentEpoch(), cl.Myself().ConfigEpoch())
	writeTraffic(&text, "sent", stats.Sent[:])
	writeTraffic(&text, "received", stats.Received[:])
	fmt.Fprintf(&text, "total_cluster_links_buffer_limit_exceeded:%d\r\n", stats.LinksOverLimit)
	for counter := range strings.FieldsSeq(noAtomicMigrations) {
		fmt.Fprintf(&text, "cluster_slot_migration_%s:0\r\n", counter)
	}
	call.Reply.Verbatim(text.String())
}

func writeTraffic(text *strings.Builder, way string, counts []int64) {
	var total int64
	for t, count := range counts {
		if total += count; count > 0 {
			fmt.Fprintf(text, "cluster_stats_messages_%v_%s:%d\r\n", bus.Type(t), way, count)
		}
	}
	fmt.Fprintf(text, "cluster_stats_messages_%s:%d\r\n", way, total)
}

// record builds a map whose size is known only at the end.
type record struct {
	resp.Writer
	fields int
}

func (r *record) field(name string) *resp.Writer {
	r.fields++
	r.String(name)
	return &r.Writer
}

func writeRecord(w *resp.Writer, fill func(*record)) {
	r := record{Writer: resp.Writer{RESP3: w.RESP3}}
	fill(&r)
	w.Map(r.fields)
	w.Buf = append(w.Buf, r.Buf...)
}

// idleLinkBytes is what Redis counts for a link with nothing to send.
const idleLinkBytes = 48

func (c *client) clusterListLinks(call *command.Call) {
	links := c.n.cluster.Links()
	call.Reply.Array(len(links))
	for _, link := range links {
		events := "r"
		if link.Queued > 0 {
			events = "rw"
		}
		writeRecord(call.Reply, func(r *record) {
			r.field("direction").String(string(link.Direction))
			r.field("node").String(link.Peer)
			r.field("create-time").Int(link.Created.Milli())
			r.field("events").String(events)
			r.field("send-buffer-allocated").Count(idleLinkBytes + link.Queued)
			r.field("send-buffer-used").Count(idleLinkBytes + link.Queued)
		})
	}
}

// servedRange is a range of slots, and the master and replicas that clients can use for it.
type servedRange struct {
	slot.Range
	nodes []*cluster.Peer
}

func (n *Node) servedRanges() (ranges []servedRange) {
	replicas := map[*cluster.Peer][]*cluster.Peer{}
	for _, p := range n.cluster.Peers() {
		if p.Master() != nil && !p.Failed() && n.cluster.Offset(p) != 0 {
			replicas[p.Master()] = append(replicas[p.Master()], p)
		}
	}
	for _, p := range n.cluster.Peers() {
		nodes := append([]*cluster.Peer{p}, replicas[p]...)
		for _, r := range p.Slots().Ranges() {
			ranges = append(ranges, servedRange{r, nodes})
		}
	}
	order.Stable(ranges, func(a, b servedRange) int { return cmp.Compare(a.First, b.First) })
	return ranges
}

func (c *client) clusterSlots(call *command.Call) {
	w, ranges := call.Reply, c.n.servedRanges()
	w.Array(len(ranges))
	for _, r := range ranges {
		w.Array(2 + len(r.nodes))
		w.Int(int64(r.First))
		w.Int(int64(r.Last))
		for _, p := range r.nodes {
			c.n.writeServer(w, p)
		}
	}
}

func (n *Node) writeServer(w *resp.Writer, p *cluster.Peer) {
	preferred := n.cfg.ClusterPreferredEndpointType
	w.Array(4)
	if preferred == "unknown-endpoint" {
		w.Null()
	} else {
		w.String(n.endpoint(p))
	}
	w.Count(p.Address().Port)
	w.String(p.ID())
	writeRecord(w, func(r *record) {
		if preferred != "ip" {
			r.field("ip").String(p.Address().IP)
		}
		if preferred != "hostname" && p.Hostname() != "" {
			r.field("hostname").String(p.Hostname())
		}
	})
}

// shard is the nodes with one shard ID, masters first.
type shard struct {
	slots []slot.Range
	nodes []*cluster.Peer
}

// firstSlot puts shards without slots last.
func (s *shard) firstSlot() slot.Slot {
	if len(s.slots) == 0 {
		return slot.Count
	}
	return s.slots[0].First
}

func (n *Node) shards() (shards []*shard) {
	byID := map[string]*shard{}
	for _, p := range n.cluster.Peers() {
		if !p.IsMaster() && !p.IsReplica() {
			continue
		}
		s := byID[p.ShardID()]
		if s == nil {
			s = new(shard)
			shards, byID[p.ShardID()] = append(shards, s), s
		}
		if ranges := p.Slots().Ranges(); ranges != nil {
			s.slots, s.nodes = append(s.slots, ranges...), slices.Insert(s.nodes, 0, p)
		} else {
			s.nodes = append(s.nodes, p)
		}
	}
	slices.SortStableFunc(shards, func(a, b *shard) int { return cmp.Compare(a.firstSlot(), b.firstSlot()) })
	return shards
}

func (c *client) clusterShards(call *command.Call) {
	w, shards := call.Reply, c.n.shards()
	w.Array(len(shards))
	for _, s := range shards {
		w.Map(2)
		w.String("slots")
		w.Array(2 * len(s.slots))
		for _, r := range s.slots {
			w.Int(int64(r.First))
			w.Int(int64(r.Last))
		}
		w.String("nodes")
		w.Array(len(s.nodes))
		for _, p := range s.nodes {
			writeRecord(w, func(r *record) { c.n.describePeer(r, p) })
		}
	}
}

func (n *Node) describePeer(r *record, p *cluster.Peer) {
	addr, offset, role, health := p.Address(), n.cluster.Offset(p), "master", "online"
	if p.IsReplica() {
		role = "replica"
	}
	if p.Failed() {
		health = "fail"
	} else if p.IsReplica() && offset == 0 {
		health = "loading"
	}
	r.field("id").String(p.ID())
	if addr.Port != 0 {
		r.field("port").Count(addr.Port)
	}
	if addr.TLSPort != 0 {
		r.field("tls-port").Count(addr.TLSPort)
	}
	r.field("ip").String(addr.IP)
	r.field("endpoint").String(n.endpoint(p))
	if p.Hostname() != "" {
		r.field("hostname").String(p.Hostname())
	}
	r.field("role").String(role)
	r.field("replication-offset").Int(offset)
	r.field("health").String(health)
}
