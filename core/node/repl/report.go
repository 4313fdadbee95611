package repl

import (
	"strconv"

	"github.com/slotlab/slotlab/core/resp"
)

// Role writes the reply to ROLE.
func (r *Replication) Role(w *resp.Writer) {
	if r.IsReplica() {
		r.replicaRole(w)
		return
	}
	w.Array(3)
	w.String("master")
	w.Int(r.at.Offset)
	w.Array(r.count((*Replica).online))
	for _, p := range r.replicas {
		if p.online() {
			w.Strings([]string{p.host(), strconv.Itoa(p.Port), strconv.FormatInt(p.acked, 10)})
		}
	}
}

func (r *Replication) replicaRole(w *resp.Writer) {
	state, offset := "connecting", int64(-1)
	switch l := r.link; {
	case l == nil:
		state = "connect"
	case l.session != nil:
		state, offset = "connected", r.at.Offset
	case l.load != nil:
		state = "sync"
	case len(l.expected) > 0:
		state = "handshake"
	}
	w.Array(5)
	w.String("slave")
	w.String(r.master.Host)
	w.Count(r.master.Port)
	w.String(state)
	w.Int(offset)
}

// Info writes the lines of INFO replication.
func (r *Replication) Info(line func(format string, args ...any)) {
	if r.IsReplica() {
		line("role:slave")
		r.infoMaster(line)
	} else {
		line("role:master")
	}
	r.infoReplicas(line)
	second, first, length := int64(-1), int64(0), 0
	if r.fork.History != "" {
		second = r.fork.Offset + 1
	}
	if r.backlog != nil {
		first, length = r.at.Offset+1-int64(r.backlog.len()), r.backlog.len()
	}
	line("master_failover_state:no-failover")
	line("master_replid:%s", r.at.History)
	line("master_replid2:%s", r.previousID())
	line("master_repl_offset:%d", r.at.Offset)
	line("second_repl_offset:%d", second)
	line("repl_backlog_active:%d", pick(r.backlog != nil, 1, 0))
	line("repl_backlog_size:%d", r.cfg.ReplBacklogSize)
	line("repl_backlog_first_byte_offset:%d", first)
	line("repl_backlog_histlen:%d", length)
}

func (r *Replication) infoMaster(line func(format string, args ...any)) {
	up, since := r.LinkUp(), pick(r.lastContact != 0, r.secondsSince(r.lastContact), -1)
	line("master_host:%s", r.master.Host)
	line("master_port:%d", r.master.Port)
	line("master_link_status:%s", pick(up, "up", "down"))
	line("master_last_io_seconds_ago:%d", pick(up, since, -1))
	line("master_sync_in_progress:%d", pick(r.link != nil && r.link.load != nil, 1, 0))
	line("slave_read_repl_offset:%d", r.at.Offset)
	line("slave_repl_offset:%d", r.at.Offset)
	line("replica_full_sync_buffer_size:0")
	line("replica_full_sync_buffer_peak:0")
	line("master_current_sync_attempts:%d", r.attempts)
	line("master_total_sync_attempts:%d", r.allAttempts)
	if up {
		line("master_link_up_since_seconds:%d", r.node.Now().Unix()-r.link.upSince)
		line("master_client_io_thread:0")
	} else {
		line("master_link_down_since_seconds:%d", since)
	}
	if r.refusal != "" {
		line("master_sync_error:%s", r.refusal)
	}
	line("total_disconnect_time_sec:%d", r.downSeconds+pick(up, 0, max(0, since)))
	line("slave_priority:%d", r.cfg.ReplicaPriority)
	line("slave_read_only:%d", pick(r.cfg.ReplicaReadOnly, 1, 0))
	line("replica_announced:1")
}

func (r *Replication) infoReplicas(line func(format string, args ...any)) {
	line("connected_slaves:%d", len(r.replicas))
	if r.demandsReplicas() {
		line("min_slaves_good_slaves:%d", r.goodReplicas())
	}
	for i, p := range r.replicas {
		line("slave%d:ip=%s,port=%d,state=%s,offset=%d,lag=%d,io-thread=0", i, p.host(), p.Port,
			pick(p.online(), "online", "wait_bgsave"), p.acked, pick(p.online(), r.secondsSince(p.ackedAt), 0))
	}
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// Memory returns the bytes of the backlog, and of a snapshot that is coming in.
func (r *Replication) Memory() (bytes int) {
	if r.backlog != nil {
		bytes = r.backlog.len()
	}
	if r.link != nil && r.link.load != nil {
		bytes += r.link.load.db.Bytes()
	}
	return bytes
}
