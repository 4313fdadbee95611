package repl

import (
	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/trace"
)

// upstream is a replica's relation to its master.
type upstream struct {
	master client.Address
	// link is nil between two attempts.
	link *link
	// lastContact is when a synced link last carried a byte, or when it broke.
	lastContact clock.Time
	// downSeconds is the sum of past outages.
	downSeconds int64
	// attempts counts the dials since the link was last up, and allAttempts those to this master.
	attempts, allAttempts int
	// refusal is what the master last sent that slotlab lacks, until a sync succeeds.
	refusal string
}

// IsReplica reports whether the node has a master.
func (r *Replication) IsReplica() bool { return r.master.Host != "" }

// Master returns the master's address. Its Host is empty on a master.
func (r *Replication) Master() client.Address { return r.master }

// LinkUp reports whether the replica has synced and receives its master's stream.
func (r *Replication) LinkUp() bool { return r.link != nil && r.link.session != nil }

// Loading reports whether the replica is behind with reading a snapshot that it has received.
func (r *Replication) Loading() bool {
	return r.link != nil && r.link.load != nil && r.link.load.due != 0
}

// Offset returns the offset that the node advertises to the cluster.
func (r *Replication) Offset() int64 {
	if r.Loading() {
		return 0
	}
	return r.at.Offset
}

// LastContact returns when the replica last knew its data to be current, or zero if it never did.
func (r *Replication) LastContact() clock.Time { return r.lastContact }

// Follow makes the node a replica of this master. It keeps its data until a sync replaces it.
func (r *Replication) Follow(host string, port int) {
	wasMaster := !r.IsReplica()
	r.hangUp()
	r.master = client.Address{Host: host, Port: port}
	r.attempts, r.allAttempts = 0, 0
	if wasMaster {
		r.node.Demoted()
		r.log.Notice("Before turning into a replica, using my own master parameters to synthesize a cached master: I may be able to synchronize with the new master with just a partial transfer.")
	}
	r.connect("Connecting")
}

// Lead makes a replica a master. Its writes get a new ID, since its old master may have others at the
// same offsets; it remembers the old one, so that its siblings can continue with it.
func (r *Replication) Lead() {
	if !r.IsReplica() {
		return
	}
	r.hangUp()
	r.upstream = upstream{}
	r.forkHistory()
	r.log.Notice("Discarding previously cached master state.")
	r.log.Notice("Setting secondary replication ID to %s, valid up to offset: %d. New replication ID is %s", r.fork.History, r.fork.Offset+1, r.at.History)
}

// MasterKilled says that the node has ended the client that Attach gave.
func (r *Replication) MasterKilled() {
	if r.LinkUp() {
		r.lose(trace.MasterClosed, "killed")
	}
}

// Resume applies what a pause or key-load-delay held back. It must run before the step's writes are saved.
func (r *Replication) Resume() {
	if r.link != nil && len(r.link.in) > 0 && r.link.due() <= r.node.Now() {
		r.link.Received(nil)
	}
}

func (r *Replication) upstreamDue() clock.Time {
	if r.link == nil {
		return clock.Never
	}
	return r.link.due()
}

func (r *Replication) connect(verb string) {
	r.log.Notice("%s to MASTER %s", verb, r.master)
	r.attempts, r.allAttempts = r.attempts+1, r.allAttempts+1
	r.link = dial(r)
	r.log.Notice("MASTER <-> REPLICA sync started")
}

// hangUp ends the link or the attempt at one, if there is any.
func (r *Replication) hangUp() {
	l := r.link
	if l == nil {
		return
	}
	if r.link = nil; l.session == nil {
		l.conn.Abort()
		return
	}
	l.session.Close()
	r.lastContact, r.attempts = r.node.Now(), 0
	r.log.Notice("Connection with master lost.")
	r.log.Notice("Caching the disconnected master state.")
}

// lose ends a link that was up, and dials again at once.
func (r *Replication) lose(reason trace.Reason, cause string) {
	r.trace.Lead(trace.Event{Kind: trace.MasterLost, Peer: r.link.conn.PeerName(), Reason: reason, Text: cause, Position: r.at})
	r.hangUp()
	r.connect("Reconnecting")
}

// giveUp ends an attempt. The next follows within a second.
func (r *Replication) giveUp(format string, args ...any) {
	r.log.Warning(format, args...)
	r.hangUp()
}

func (r *Replication) cronUpstream() {
	switch l := r.link; {
	case l == nil:
	case r.Loading():
		l.conn.Send([]byte("\n")) // or the master would take a slow load for silence
	case !r.timedOut(l.heard):
		l.wantAck = l.session != nil
	case l.session != nil:
		r.log.Warning("MASTER timeout: no data nor PING received...")
		r.lose(trace.MasterSilent, "")
	case l.load != nil:
		r.giveUp("Timeout receiving bulk data from MASTER... If the problem persists try to set the 'repl-timeout' parameter in redis.conf to a larger value.")
	default:
		r.giveUp("Timeout connecting to the MASTER...")
	}
	if r.IsReplica() && r.link == nil {
		r.connect("Connecting")
	}
}
