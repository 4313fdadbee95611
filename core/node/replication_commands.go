package node

import (
	"math"
	"strings"

	netclient "github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/node/repl"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/slot"
)

// administrative are the flags of a command that acts on the whole node.
const administrative = command.Admin | command.NoScript | command.NoAsyncLoading

var replicationCommands = []*command.Command{
	{Name: "psync", Arity: -3, Flags: administrative | command.NoMulti, Syntax: "replicationid offset",
		Summary: "Asks for the stream of writes from an offset on, or else for a snapshot. Replicas send it.", Run: serve((*client).psync)},
	{Name: "sync", Arity: 1, Flags: administrative | command.NoMulti,
		Summary: "Asks for a snapshot and then the stream of writes.", Run: serve((*client).psync)},
	{Name: "replconf", Arity: -1, Flags: adminFlags | command.AllowBusy,
		Summary: "Tells a master about its replica: port, abilities, offset.", Run: serve((*client).replconf)},
	{Name: "replicaof", Arity: 3, Flags: administrative | command.Stale, Syntax: "<host port|NO ONE>",
		Summary: "Makes a standalone node a replica, or a master again.", Run: serve((*client).replicaOf)},
	{Name: "slaveof", Arity: 3, Flags: administrative | command.Stale, Syntax: "<host port|NO ONE>",
		Summary: "The old name of REPLICAOF.", Run: serve((*client).replicaOf)},
	{Name: "role", Arity: 1, Flags: command.NoScript | anyTime | command.Fast,
		Summary: "Says whether the node is a master or a replica, and how far replication has come.",
		Run:     serve(func(c *client, call *command.Call) { c.n.repl.Role(call.Reply) })},
	{Name: "trimslots", Arity: -5, Flags: command.Write, Syntax: "RANGES numranges startslot endslot [startslot endslot ...]",
		Summary: "Deletes the keys of slots that have moved away. A master sends it to its replicas.", Run: serve((*client).trimSlots)},
	{Name: "wait", Arity: 3, Flags: command.Blocking, Group: command.Generic, Syntax: "numreplicas timeout",
		Summary: "Waits until replicas have acknowledged this connection's writes.", Run: serve((*client).wait)},
	{Name: "waitaof", Arity: 4, Flags: command.Blocking, Group: command.Generic, Syntax: "numlocal numreplicas timeout",
		Summary: "Waits until this connection's writes are fsynced, here and on replicas.", Run: serve((*client).waitAOF)},
}

var replicationDebugCommands = []*command.Command{
	{Name: "debug|change-repl-id", Arity: 2, Flags: adminFlags,
		Summary: "Takes a new replication ID, so that the next sync is a full one.",
		Run:     serve(func(c *client, call *command.Call) { c.n.repl.Disown(); call.Reply.OK() })},
}

func (c *client) asFollower() *repl.Replica {
	if c.follower == nil {
		c.follower = &repl.Replica{Client: replClient{c}}
	}
	return c.follower
}

// psync is PSYNC, or SYNC if it has no arguments.
func (c *client) psync(call *command.Call) {
	r, legacy := c.n.repl, len(call.Args) == 1
	if c.replica {
		return
	}
	call.Require(len(call.Args) <= 3, command.Lacks("PSYNC FAILOVER"))
	call.Require(!r.IsReplica() || r.LinkUp(), "NOMASTERLINK Can't SYNC while not connected with my master")
	var next int64
	if !legacy {
		next = call.Int(2)
	}
	if call.Failed() {
		return
	}
	c.send()
	if c.replica = true; legacy {
		r.Sync(c.asFollower())
	} else {
		r.PSync(c.asFollower(), string(call.Args[1]), next)
	}
}

func (c *client) replconf(call *command.Call) {
	call.Require(len(call.Args)%2 == 1, command.ErrSyntax)
	for i := 1; i < len(call.Args) && !call.Failed(); i += 2 {
		if call.Is(i, "ack") || call.Is(i, "getack") {
			c.takeAck(call, i)
			return // neither has a reply
		}
		c.introduce(call, i)
	}
	acknowledge(call)
}

func (c *client) takeAck(call *command.Call, i int) {
	offset, ok := resp.ParseInt(call.Args[i+1])
	fsynced := int64(-1)
	if call.Option(i+2, "fack", 1) {
		fsynced, _ = resp.ParseInt(call.Args[i+3])
	}
	if ok && c.replica && call.Is(i, "ack") {
		c.n.repl.Ack(c.follower, offset, fsynced)
	}
}

func (c *client) introduce(call *command.Call, i int) {
	p, value := c.asFollower(), call.Args[i+1]
	switch option := strings.ToLower(command.Excerpt(call.Args[i], 32)); option {
	case "listening-port":
		p.Port = int(call.Int(i + 1))
	case "ip-address":
		if call.Require(len(value) < 256, command.Errorf("ERR REPLCONF ip-address provided by replica instance is too long: %d bytes", len(value))) {
			p.IP = string(value)
		}
	case "capa":
		p.EOF, p.PSync2 = p.EOF || call.Is(i+1, "eof"), p.PSync2 || call.Is(i+1, "psync2")
	case "rdb-only", "rdb-no-compress", "rdb-no-checksum", "version", "set-cluster-node-id":
		// Hints from tools and from Valkey. The usual sync suits them all.
	default:
		call.Failf("ERR Unrecognized REPLCONF option: %s", command.Excerpt(call.Args[i], 128))
	}
}

func (c *client) replicaOf(call *command.Call) {
	n, master := c.n, netclient.Address{}
	call.Require(!n.cfg.ClusterEnabled, "ERR REPLICAOF not allowed in cluster mode.")
	if !call.Is(1, "no") || !call.Is(2, "one") {
		const errPort = "ERR Invalid master port"
		call.Require(!c.replica, "ERR Command is not valid when client is a replica.")
		master = netclient.Address{Host: string(call.Args[1]), Port: int(call.AtLeast(2, 0, errPort))}
		call.Require(master.Port <= math.MaxUint16, errPort)
		call.Require(master.Host != "" && !strings.ContainsFunc(master.Host, func(r rune) bool { return r <= ' ' }), "ERR Invalid master host")
	}
	switch {
	case call.Failed():
	case master.Host != "" && master == n.repl.Master():
		call.Reply.Status("OK Already connected to specified master")
	default:
		n.setMaster(master)
		call.Reply.OK()
	}
}

func (n *Node) setMaster(master netclient.Address) {
	n.cfg.ReplicaOf = master
	if master.Host != "" {
		n.repl.Follow(master.Host, master.Port)
		n.log.Notice("REPLICAOF %s enabled (user request)", master)
	} else if n.repl.IsReplica() {
		n.repl.Lead()
		n.log.Notice("MASTER MODE enabled (user request)")
	}
}

// trimSlots ends the atomic slot migration of a Redis 8.8 master. The append-only file has it too.
func (c *client) trimSlots(call *command.Call) {
	call.Require(c.master || c.conn == nil, command.Lacks("TRIMSLOTS from clients (atomic slot migration)"))
	call.Require(call.Is(1, "ranges") && 3+2*call.Between(2, 1, slot.Count) == int64(len(call.Args)), command.ErrSyntax)
	for i := 3; i < len(call.Args) && !call.Failed(); i += 2 {
		first, last := call.Between(i, 0, slot.Count-1), call.Between(i+1, 0, slot.Count-1)
		for s := first; s <= last && !call.Failed(); s++ {
			call.Dirty += c.n.db.DeleteSlot(slot.Slot(s), c.Modified)
		}
	}
	acknowledge(call)
}
