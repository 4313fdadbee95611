package node

import (
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/node/stats"
	"github.com/slotlab/slotlab/core/resp"
)

// client is one connection, and what its commands have set.
type client struct {
	n *Node
	// conn is nil for the client that loads the append-only file.
	conn host.Conn[[]byte]
	id   int64

	input
	outbox
	out resp.Writer
	// request is the command under way, or else the last one.
	request request
	turn    turn
	parked  *parked
	// transaction is set between MULTI and EXEC, and tracking by CLIENT TRACKING ON.
	transaction *transaction
	tracking    *tracking

	name, libName, libVersion string
	authenticated             bool
	// master marks the link to our master, and replica a client that follows us.
	master, replica bool
	// These are set by the commands of the same names.
	asking, readOnly, monitor, noEvict, noTouch bool
	// watchBroken says that a key has changed since WATCH.
	watchBroken bool
	// closing says that the connection ends with the replies that it has.
	closing, closed bool

	// wroteUpTo is the replication offset after the client's last write.
	wroteUpTo                int64
	created, lastInteraction clock.Time
	load                     stats.Load

	replicationClient
}

const errDenied = "DENIED Redis is running in protected mode because protected mode is enabled and no password is set for " +
	"the default user. In this mode connections are only accepted from the loopback interface. To connect from another " +
	"computer, set a password with requirepass. On a network that only you can reach, you may instead start the server " +
	"with '--protected-mode no', or send it 'CONFIG SET protected-mode no' from its own host."

// Accept announces a client.
func (n *Node) Accept(conn host.Conn[[]byte]) host.Handler[[]byte] {
	c := n.newClient(conn)
	if refusal := c.refusal(); refusal != "" {
		n.stats.Refused++
		c.output().Error(refusal)
		c.closeAfterReply()
	} else {
		n.stats.Connections++
	}
	return c
}

func (c *client) refusal() string {
	cfg := c.n.cfg
	switch full := c.n.clients.Len()+c.n.busConnections() > cfg.MaxClients; {
	case full && cfg.ClusterEnabled:
		return "ERR max number of clients + cluster connections reached"
	case full:
		return "ERR max number of clients reached"
	case cfg.ProtectedMode && cfg.RequirePass == "" && !c.local():
		return errDenied
	}
	return ""
}

// newClient makes a connection one that CLIENT LIST shows and CLIENT KILL can end.
func (n *Node) newClient(conn host.Conn[[]byte]) *client {
	n.lastClientID++
	c := &client{n: n, conn: conn, id: n.lastClientID, created: n.now, lastInteraction: n.now}
	c.authenticated = n.cfg.RequirePass == ""
	n.clients.Add(c)
	return c
}

// newLoader returns a client without a connection, to apply the commands of a file.
func (n *Node) newLoader() *client { return &client{n: n} }

func (n *Node) clientByID(id int64) *client {
	for c := range n.clients.All() {
		if c.id == id {
			return c
		}
	}
	return nil
}

func (c *client) local() bool { return c.conn.Remote().Addr().IsLoopback() }

// obeyed reports whether the client repeats writes that have been accepted before: it is the master,
// or the append-only file.
func (c *client) obeyed() bool { return c.master || c.conn == nil }

func (c *client) needsAuth() bool { return !c.authenticated && c.n.cfg.RequirePass != "" }

func (c *client) subscribed() bool { return c.n.broker.Subscribed(c) }

// Opened never comes: a client's connection is open when it is accepted.
func (c *client) Opened() {}

// Closed says that the other side has gone, or at least has no more to say.
func (c *client) Closed(error) {
	c.conn.Close()
	c.forget()
}

// closeAfterReply reads no more, and ends the connection once its output has left.
func (c *client) closeAfterReply() {
	c.closing = true
	c.output()
}

// close ends the connection at once, and drops what has not been sent. A second call does nothing.
func (c *client) close() {
	if c.closed {
		return
	}
	if c.conn.Queued() > 0 {
		c.conn.Abort()
	} else {
		c.conn.Close()
	}
	c.forget()
}

func (c *client) forget() {
	c.closing, c.closed = true, true
	c.release()
	c.leaveModes()
	c.n.clients.Remove(c)
	c.n.replicationClientClosed(c)
}

// leaveModes takes the client off every list that its commands have put it on.
func (c *client) leaveModes() {
	c.endTransaction()
	c.stopTracking()
	c.n.broker.Forget(c)
	c.n.monitors.Remove(c)
	c.monitor = false
}

// tendClients runs once a second.
func (n *Node) tendClients() {
	for c := range n.clients.All() {
		if c.timedOut() {
			n.log.Verbose("Closing idle client")
			c.close()
			continue
		}
		if c.queued > 0 {
			c.enforceOutputLimit(0)
		}
		c.shrinkBuffers()
	}
}

func (c *client) timedOut() bool {
	waits := c.master || c.replica || c.monitor || c.parked != nil || c.subscribed()
	return c.n.cfg.Timeout > 0 && !waits && c.n.now.Sub(c.lastInteraction) > c.n.cfg.Timeout
}

// shrinkBuffers frees the room that one large command or reply took, so that thousands of quiet
// connections stay cheap.
func (c *client) shrinkBuffers() {
	const small = 4 << 10
	if c.n.now.Sub(c.lastInteraction).Seconds() < 2 || c.parked != nil || len(c.in)+len(c.out.Buf) > 0 {
		return
	}
	if cap(c.in)+cap(c.out.Buf)+cap(c.deferred.Buf) > small || c.turn.size > small {
		c.input, c.out.Buf, c.deferred.Buf = input{}, nil, nil
		c.request = request{row: c.request.row}
	}
}
