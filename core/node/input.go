package node

import (
	"strings"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/trace"
)

// What a client may send before it has authenticated, as in Redis.
const (
	strangerMaxArgs  = 10
	strangerMaxBulk  = 16 << 10
	strangerMaxInput = 1 << 20
)

// input is what a client has sent and the node has not got to.
type input struct {
	in     []byte
	parser resp.RequestParser
	// inputCause is the event that the latest bytes came with.
	inputCause trace.ID
}

// Received runs the commands in data where they lie. Only what is left over is copied.
func (c *client) Received(data []byte) {
	n := c.n
	n.stats.Reads++
	n.stats.BytesIn += uint64(len(data))
	c.load.In += uint64(len(data))
	c.lastInteraction, c.inputCause = n.now, n.trace.Cause()
	if len(c.in) == 0 {
		c.in = append(c.in, data[c.consume(data):]...)
	} else {
		c.in = append(c.in, data...)
		c.readOn()
	}
	c.enforceInputLimit()
}

// readOn runs the commands that wait in the input buffer.
func (c *client) readOn() {
	used := c.consume(c.in)
	if rest := c.in[used:]; len(rest) <= used {
		c.in = append(c.in[:0], rest...)
	} else {
		c.in = rest // moving a long queue down for every command would be quadratic
	}
}

// consume runs commands until buf runs out or the client must wait, and returns the bytes used.
func (c *client) consume(buf []byte) (used int) {
	for seen := 1; c.reading(); { // a lone command has nothing to look ahead to
		if used >= seen && used < len(buf) {
			seen = used + c.n.lookAhead(buf[used:])
		}
		c.limitParser()
		args, size, err := c.parser.Parse(buf[used:])
		if err != nil {
			c.protocolError(err, buf[used:])
		}
		if size == 0 {
			break
		}
		if used += size; len(args) > 0 {
			c.handle(args, size)
			c.n.serveBlocked()
		}
	}
	return used
}

func (c *client) reading() bool {
	return c.parked == nil && !c.turn.again && !c.closing && !c.n.exited && !c.throttle()
}

func (c *client) limitParser() {
	if c.needsAuth() {
		c.parser.MaxArgs, c.parser.MaxBulk = strangerMaxArgs, strangerMaxBulk
	} else {
		c.parser.MaxArgs, c.parser.MaxBulk = 0, c.MaxBulk()
	}
}

func (c *client) protocolError(err error, buf []byte) {
	text := "ERR " + err.Error()
	if c.needsAuth() {
		if _, _, otherwise := new(resp.RequestParser).Parse(buf); otherwise != err {
			text = strings.Replace(text, "invalid", "unauthenticated", 1)
		}
	}
	c.n.log.Verbose("%v from client: %s", err, c.describe())
	c.n.stats.Rejected(nil, command.Error(text))
	c.output().Error(text)
	c.closeAfterReply()
}

func (c *client) enforceInputLimit() {
	held := int64(len(c.in))
	if c.transaction != nil {
		held += int64(c.transaction.bytes)
	}
	if held > min(c.n.cfg.ClientQueryBufferLimit, int64(c.n.limits.Input)) || held > strangerMaxInput && c.needsAuth() {
		c.n.stats.InputOverruns++
		c.n.log.Warning("Closing client that reached max query buffer length: %s", c.describe())
		c.close()
	}
}

// speaksHTTP recognises a web page's attempt to reach the node through the visitor's browser. The
// commands would stand in the body of the request, after one of these words.
func speaksHTTP(word []byte) bool { return command.Equal(word, "post") || command.Equal(word, "host:") }

func (c *client) dropHTTP() {
	if n := c.n; n.now.Sub(n.httpLogged).Minutes() >= 1 {
		n.httpLogged = n.now
		n.log.Warning("Possible SECURITY ATTACK detected: an HTTP request came to the Redis port. Connection from %s aborted.", c.conn.Remote())
	}
	c.close()
}

// resume has the client read on before this step ends.
func (c *client) resume() { c.n.resumed = append(c.n.resumed, c) }

func (n *Node) resumeClients() {
	for i := 0; i < len(n.resumed); i++ { //nolint:intrange // it may grow meanwhile
		c := n.resumed[i]
		if c.turn.again {
			c.retry()
			n.serveBlocked()
		}
		c.readOn()
	}
	clear(n.resumed)
	n.resumed = n.resumed[:0]
}
