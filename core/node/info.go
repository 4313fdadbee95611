package node

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/node/pubsub"
	"github.com/slotlab/slotlab/core/node/stats"
)

// report is the text of INFO.
type report struct{ text []byte }

// line adds one line, such as "role:master".
func (r *report) line(format string, args ...any) {
	r.text = append(fmt.Appendf(r.text, format, args...), '\r', '\n')
}

// size adds a number of bytes, and the same for people.
func (r *report) size(field string, bytes int64) {
	r.line("%s:%d", field, bytes)
	if bytes < 1024 {
		r.line("%s_human:%dB", field, bytes)
		return
	}
	amount, units := float64(bytes)/1024, "KMGTPE"
	for amount >= 1024 {
		amount, units = amount/1024, units[1:]
	}
	r.line("%s_human:%.2f%c", field, amount, units[0])
}

// bit is a truth as INFO prints it.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

var infoSections = []struct {
	title string
	write func(*Node, *report)
}{
	{"Server", (*Node).infoServer},
	{"Clients", (*Node).infoClients},
	{"Memory", (*Node).infoMemory},
	{"Persistence", (*Node).infoPersistence},
	{"Stats", (*Node).infoStats},
	{"Replication", (*Node).infoReplication},
	{"CPU", (*Node).infoCPU},
	{"Modules", func(*Node, *report) {}},
	{"Commandstats", (*Node).infoCommands},
	{"Errorstats", (*Node).infoErrors},
	{"Cluster", func(n *Node, r *report) { r.line("cluster_enabled:%d", bit(n.cfg.ClusterEnabled)) }},
	{"Keyspace", (*Node).infoKeyspace},
}

func (c *client) info(call *command.Call) {
	asked := func(name string) bool {
		return slices.ContainsFunc(call.Args[1:], func(arg []byte) bool { return command.Equal(arg, name) })
	}
	usual, all := len(call.Args) == 1 || asked("default"), asked("all") || asked("everything")
	var r report
	for _, section := range infoSections {
		if name := strings.ToLower(section.title); all || asked(name) || usual && name != "commandstats" {
			if r.text != nil {
				r.line("")
			}
			r.line("# %s", section.title)
			section.write(c.n, &r)
		}
	}
	call.Reply.Verbatim(string(r.text))
}

func (n *Node) infoServer(r *report) {
	uptime := n.now.Unix() - n.started.Unix()
	r.line("redis_version:%s", Version)
	r.line("server_name:slotlab")
	r.line("redis_git_sha1:00000000")
	r.line("redis_git_dirty:0")
	r.line("redis_mode:%s", n.mode())
	r.line("os:slotlab")
	r.line("arch_bits:64")
	r.line("process_id:%d", n.host.PID())
	r.line("process_supervised:no")
	r.line("run_id:%s", n.runID)
	r.line("tcp_port:%d", n.cfg.Port)
	r.line("server_time_usec:%d", n.now)
	r.line("uptime_in_seconds:%d", uptime)
	r.line("uptime_in_days:%d", uptime/(24*60*60))
	r.line("hz:%d", hz)
	r.line("configured_hz:%d", hz)
	r.line("lru_clock:%d", n.now.Unix()%(1<<24))
	r.line("config_file:%s", n.cfg.File)
	r.line("io_threads_active:0")
	if n.stopping != nil {
		r.line("shutdown_in_milliseconds:%d", max(0, n.stopping.deadline.Sub(n.now).Milliseconds()))
	}
}

func (n *Node) infoClients(r *report) {
	connected, input, output := 0, 0, 0
	for c := range n.clients.All() {
		connected, input, output = connected+bit(!c.replica), max(input, len(c.in)), max(output, c.queued)
	}
	r.line("connected_clients:%d", connected)
	r.line("cluster_connections:%d", n.busConnections())
	r.line("maxclients:%d", n.cfg.MaxClients)
	r.line("client_recent_max_input_buffer:%d", input)
	r.line("client_recent_max_output_buffer:%d", output)
	r.line("blocked_clients:%d", n.parking.clients.Len())
	r.line("tracking_clients:%d", n.trackers.clients.Len())
	r.line("pubsub_clients:%d", n.broker.Clients())
	r.line("watching_clients:%d", n.watched.MemberCount())
	r.line("clients_in_timeout_table:%d", len(n.parking.deadlines))
	r.line("total_watched_keys:%d", n.watched.Topics().Len())
	r.line("total_blocking_keys:%d", n.blocking.waiting.Topics().Len())
}

func (n *Node) infoMemory(r *report) {
	var clients [2]int
	for c := range n.clients.All() {
		clients[bit(c.replica)] += c.memory()
	}
	r.size("used_memory", n.usedMemory())
	r.size("used_memory_peak", n.notePeakMemory())
	r.line("used_memory_startup:%d", startupMemory)
	r.line("used_memory_dataset:%d", n.db.Bytes())
	r.line("number_of_cached_scripts:%d", n.scripts.Len())
	r.line("number_of_functions:0")
	r.line("number_of_libraries:0")
	r.size("maxmemory", n.cfg.MaxMemory)
	r.line("maxmemory_policy:%s", n.cfg.MaxMemoryPolicy)
	r.line("mem_clients_slaves:%d", clients[1])
	r.line("mem_clients_normal:%d", clients[0])
	r.line("mem_cluster_links:%d", n.busBytes())
	r.line("lazyfree_pending_objects:0")
}

func (n *Node) notePeakMemory() int64 {
	n.peakMemory = max(n.peakMemory, n.usedMemory())
	return n.peakMemory
}

func (n *Node) infoStats(r *report) {
	s := &n.stats
	r.line("total_connections_received:%d", s.Connections)
	r.line("total_commands_processed:%d", s.Commands)
	r.line("instantaneous_ops_per_sec:%d", s.Rate.Commands)
	r.line("total_net_input_bytes:%d", s.BytesIn)
	r.line("total_net_output_bytes:%d", s.BytesOut)
	r.line("instantaneous_input_kbps:%.2f", float64(s.Rate.In)/1024)
	r.line("instantaneous_output_kbps:%.2f", float64(s.Rate.Out)/1024)
	r.line("rejected_connections:%d", s.Refused)
	n.infoReplicationStats(r)
	r.line("expired_keys:%d", s.Expired)
	r.line("evicted_keys:%d", s.Evicted)
	r.line("keyspace_hits:%d", n.db.Env.Hits)
	r.line("keyspace_misses:%d", n.db.Env.Misses)
	r.line("pubsub_channels:%d", n.broker.Topics(pubsub.Channel).Len())
	r.line("pubsub_patterns:%d", n.broker.Topics(pubsub.Pattern).Len())
	r.line("pubsubshard_channels:%d", n.broker.Topics(pubsub.Shard).Len())
	r.line("migrate_cached_sockets:%d", n.migrateSockets())
	r.line("tracking_total_keys:%d", n.trackers.keys.Topics().Len())
	r.line("tracking_total_items:%d", n.trackers.keys.Len())
	r.line("tracking_total_prefixes:%d", n.trackers.prefixes.Topics().Len())
	r.line("total_error_replies:%d", s.Errors)
	r.line("dump_payload_sanitizations:0")
	r.line("total_reads_processed:%d", s.Reads)
	r.line("total_writes_processed:%d", s.Writes)
	r.line("client_query_buffer_limit_disconnections:%d", s.InputOverruns)
	r.line("client_output_buffer_limit_disconnections:%d", s.OutputOverruns)
	r.line("acl_access_denied_auth:%d", s.FailedLogins)
}

// infoCPU and infoCommands give no times: the node's clock stands still while it works.
func (n *Node) infoCPU(r *report) {
	r.line("used_cpu_sys:0.000000")
	r.line("used_cpu_user:0.000000")
}

func (n *Node) infoCommands(r *report) {
	for _, parent := range n.table.All() {
		for _, row := range append([]*command.Command{parent}, parent.Subcommands...) {
			if s := *n.stats.Of(row); s != (stats.Calls{}) {
				r.line("cmdstat_%s:calls=%d,usec=0,usec_per_call=0.00,rejected_calls=%d,failed_calls=%d", row.Name, s.Calls, s.Rejected, s.Failed)
			}
		}
	}
}

func (n *Node) infoErrors(r *report) {
	safe := strings.NewReplacer("#", "_", ":", "_", "\r", "_", "\n", "_")
	for _, code := range n.stats.ErrorCodes() {
		r.line("errorstat_%s:count=%d", safe.Replace(code), n.stats.ErrorCount(code))
	}
}

func (n *Node) infoKeyspace(r *report) {
	if n.db.Len() > 0 {
		r.line("db0:keys=%d,expires=%d,avg_ttl=%d,subexpiry=0", n.db.Len(), n.db.Expiring(), n.db.AverageTTL())
	}
}
