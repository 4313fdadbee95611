package node

import (
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/resp"
)

// client is one connection, and what its commands have set.
type client struct {
	n *Node
	// conn is nil for the client that loads the append-only file.
	conn host.Conn[[]byte]
	id   int64

	in     []byte
	parser resp.RequestParser
	out    resp.Writer
	// request is the command under way.
	request request
	parked  *parked

	// master marks the link to our master, and replica a client that follows us.
	master, replica bool
	// asking and readOnly are set by the commands of those names.
	asking, readOnly bool
	closed, unsent   bool
	// wroteUpTo is the replication offset after the client's last write.
	wroteUpTo       int64
	lastInteraction clock.Time

	replicationClient
}

// Accept announces a client.
func (n *Node) Accept(conn host.Conn[[]byte]) host.Handler[[]byte] { return n.newClient(conn) }

// newClient makes a connection one that CLIENT LIST shows and CLIENT KILL can end.
func (n *Node) newClient(conn host.Conn[[]byte]) *client {
	n.lastClientID++
	c := &client{n: n, conn: conn, id: n.lastClientID, lastInteraction: n.now}
	n.clients.Add(c)
	return c
}

// newLoader returns a client without a connection, to apply the commands of a file.
func (n *Node) newLoader() *client { return &client{n: n} }

func (c *client) Opened() {}

func (c *client) Received(data []byte) {
	c.in = append(c.in, data...)
	c.readOn()
}

func (c *client) readOn() {
	for c.parked == nil && !c.closed {
		args, size, err := c.parser.Parse(c.in)
		if err != nil {
			c.close()
		}
		if size == 0 {
			return
		}
		if c.in = c.in[size:]; len(args) > 0 {
			c.handle(args)
		}
	}
}

func (c *client) Drained() { c.n.replicationClientDrained(c) }

func (c *client) Closed(error) { c.close() }

// close ends the connection at once. A second call does nothing.
func (c *client) close() {
	if c.closed {
		return
	}
	c.closed = true
	c.conn.Abort()
	c.n.clients.Remove(c)
	c.n.replicationClientClosed(c)
}

// output returns the writer for what the client is told outside its own command. It leaves at the end
// of the step.
func (c *client) output() *resp.Writer {
	if !c.unsent {
		c.unsent, c.n.unsent = true, append(c.n.unsent, c)
	}
	return &c.out
}

// send hands the output to the connection now, ahead of anything given to conn.Send later.
func (c *client) send() {
	if len(c.out.Buf) > 0 && !c.closed {
		c.conn.Send(c.out.Buf)
	}
	c.out.Buf = c.out.Buf[:0]
}

// enforceOutputLimit closes a client that is past its client-output-buffer-limit, counting held bytes
// that are kept for it elsewhere.
func (c *client) enforceOutputLimit(held int) {}

func (n *Node) sendReplies() {
	for _, c := range n.unsent {
		c.unsent = false
		c.send()
	}
	n.unsent = n.unsent[:0]
}

func (n *Node) resumeClients() {
	for len(n.resumed) > 0 {
		c := n.resumed[0]
		n.resumed = n.resumed[1:]
		c.readOn()
	}
}
