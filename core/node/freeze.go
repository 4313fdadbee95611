package node

import (
	"slices"

	netclient "github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/command"
)

// freezes reports whether the client's request stops the whole node while it waits, as MIGRATE and
// DEBUG SLEEP do. Such a request, or the whole transaction that holds one, is processed inside
// Host.Freeze, where its handler can use n.env as straight-line code.
func (c *client) freezes() bool {
	if c.executing(c.request.row) {
		return slices.ContainsFunc(c.transaction.queue, func(r request) bool { return r.freezes() })
	}
	return c.request.freezes()
}

func (r *request) freezes() bool {
	return r.row.Name == "migrate" || r.row.Name == "debug" && command.Equal(r.args[1], "sleep")
}

func (c *client) awaitFreeze() {
	n := c.n
	c.hold()
	if n.freezing = append(n.freezing, c); len(n.freezing) == 1 {
		n.host.Freeze(n.runFrozen)
	}
}

func (n *Node) runFrozen(env netclient.Env) {
	clients := n.freezing
	n.env, n.freezing = env, nil
	for _, c := range clients {
		n.Begin(env.Now())
		c.retry()
		c.resume()
		n.serveBlocked()
	}
	n.env = nil
}
