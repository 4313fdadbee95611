package node

import (
	"github.com/slotlab/slotlab/core/cluster"
	"github.com/slotlab/slotlab/core/command"
)

// clusterChange marks a subcommand that changes the table.
const clusterChange = command.Admin | command.Stale | command.NoAsyncLoading

// clusterCommands are CLUSTER, ASKING, READONLY and READWRITE.
var clusterCommands = []*command.Command{
	{Name: "asking", Arity: 1, Flags: command.Fast, Run: clustered((*client).setAsking),
		Summary: "Lets the next command use a slot that this node is still importing."},
	{Name: "readonly", Arity: 1, Flags: anyTime | command.Fast, Run: clustered((*client).setReadOnly),
		Summary: "Lets this connection read from a replica, at the risk of stale data."},
	{Name: "readwrite", Arity: 1, Flags: anyTime | command.Fast, Run: clustered((*client).setReadOnly),
		Summary: "Undoes READONLY: a replica redirects reads again."},
	{Name: "cluster", Arity: -2, Summary: "Shows and changes this node's picture of the cluster.", Subcommands: []*command.Command{
		clusterRow("addslots", -3, clusterChange, (*client).clusterAddSlots, "slot [slot ...]", "Claims slots that have no owner."),
		clusterRow("addslotsrange", -4, clusterChange, (*client).clusterAddSlots, "start-slot end-slot [start-slot end-slot ...]", "Claims ranges of slots that have no owner."),
		clusterRow("bumpepoch", 2, clusterChange, (*client).clusterBumpEpoch, "", "Takes the highest configEpoch, without a vote."),
		clusterRow("count-failure-reports", 3, command.Admin|anyTime, (*client).clusterCountFailureReports, "node-id", "Counts the masters that have lately said they cannot reach a node."),
		clusterRow("countkeysinslot", 3, command.Stale, (*client).clusterCountKeysInSlot, "slot", "Counts this node's keys in a slot."),
		clusterRow("delslots", -3, clusterChange, (*client).clusterDelSlots, "slot [slot ...]", "Makes this node alone forget who owns these slots."),
		clusterRow("delslotsrange", -4, clusterChange, (*client).clusterDelSlots, "start-slot end-slot [start-slot end-slot ...]", "Makes this node alone forget who owns these ranges of slots."),
		clusterRow("failover", -2, clusterChange, (*client).clusterFailover, "[FORCE|TAKEOVER]", "Makes this replica replace its master."),
		clusterRow("flushslots", 2, clusterChange, (*client).clusterFlushSlots, "", "Gives up all of this node's slots."),
		clusterRow("forget", 3, clusterChange, (*client).clusterForget, "node-id", "Removes a node, and ignores gossip about it for a minute."),
		clusterRow("getkeysinslot", 4, command.Stale, (*client).clusterGetKeysInSlot, "slot count", "Lists this node's keys in a slot."),
		clusterRow("help", 2, anyTime, (*client).clusterHelp, "", "Lists the subcommands."),
		clusterRow("info", 2, anyTime, (*client).clusterInfo, "", "Shows the cluster's state, epochs and bus traffic as this node sees them."),
		clusterRow("keyslot", 3, anyTime, (*client).clusterKeySlot, "key", "Computes the slot of a key."),
		clusterRow("links", 2, anyTime, (*client).clusterListLinks, "", "Lists this node's bus connections."),
		clusterRow("meet", -4, clusterChange, (*client).clusterMeet, "ip port [cluster-bus-port]", "Starts a handshake that joins this node's cluster with another node's."),
		clusterRow("myid", 2, anyTime, (*client).clusterMyID, "", "Returns this node's ID."),
		clusterRow("myshardid", 2, anyTime, (*client).clusterMyShardID, "", "Returns the ID that this node shares with its master or replicas."),
		clusterRow("nodes", 2, anyTime, (*client).clusterNodes, "", "Lists every node that this one knows, with its role, health and slots."),
		clusterRow("replicas", 3, command.Admin|anyTime, (*client).clusterReplicas, "node-id", "Lists the replicas of a master."),
		clusterRow("replicate", 3, clusterChange, (*client).clusterReplicate, "node-id", "Makes this node a replica of a master."),
		clusterRow("reset", -2, command.Admin|command.NoScript|command.Stale, (*client).clusterReset, "[HARD|SOFT]", "Forgets all nodes and slots; HARD also takes a new ID."),
		clusterRow("saveconfig", 2, clusterChange, (*client).clusterSaveConfig, "", "Writes nodes.conf now."),
		clusterRow("set-config-epoch", 3, clusterChange, (*client).clusterSetConfigEpoch, "config-epoch", "Gives a new node its first configEpoch."),
		clusterRow("setslot", -4, clusterChange, (*client).clusterSetSlot, "slot IMPORTING node-id|MIGRATING node-id|NODE node-id|STABLE", "Opens, closes or assigns a slot, to move it between masters."),
		clusterRow("shards", 2, anyTime, (*client).clusterShards, "", "Lists each shard's slots and nodes."),
		clusterRow("slaves", 3, command.Admin|anyTime, (*client).clusterReplicas, "node-id", "Is the older name of CLUSTER REPLICAS."),
		clusterRow("slot-stats", -4, anyTime, (*client).clusterSlotStats, "SLOTSRANGE start-slot end-slot|ORDERBY metric [LIMIT limit] [ASC|DESC]", "Shows the keys and load of this shard's slots."),
		clusterRow("slots", 2, anyTime, (*client).clusterSlots, "", "Lists each range of slots with the nodes that serve it."),
		{Name: "cluster|migration", Arity: -4, Flags: command.Missing, Summary: "atomic slot migration"},
		{Name: "cluster|syncslots", Arity: -3, Flags: command.Missing, Summary: "atomic slot migration"},
	}},
}

// clusterDebugCommands are subcommands of DEBUG.
var clusterDebugCommands = []*command.Command{
	{Name: "debug|clusterlink", Arity: 5, Run: clustered((*client).debugClusterLink),
		Syntax: "KILL TO|FROM|ALL node-id", Summary: "Closes the bus connections to or from a node."},
	{Name: "debug|drop-cluster-packet-filter", Arity: 3, Run: clustered((*client).debugDropPackets),
		Syntax: "packet-type", Summary: "Discards incoming bus messages of one type; -1 discards none."},
}

func clusterRow(name string, arity int, flags command.Flag, run func(*client, *command.Call), syntax, summary string) *command.Command {
	return &command.Command{Name: "cluster|" + name, Arity: arity, Flags: flags, Syntax: syntax, Summary: summary, Run: clustered(run)}
}

// clustered is serve for a handler that needs cluster mode.
func clustered(handler func(*client, *command.Call)) func(*command.Call) {
	return serve(func(c *client, call *command.Call) {
		if call.Require(c.n.cluster != nil, "ERR This instance has cluster support disabled") {
			handler(c, call)
		}
	})
}

// peerAt returns the node whose ID is word i, or fails with a complaint that is followed by the word.
func (c *client) peerAt(call *command.Call, i int, complaint string) *cluster.Peer {
	p := c.n.cluster.Lookup(string(call.Args[i]))
	if p == nil {
		call.Failf("ERR %s %s", complaint, whole(call.Args[i]))
	}
	return p
}

const unknownNode = "Unknown node"

// whole returns a word as Redis quotes it in an error that has no limit.
func whole(word []byte) string { return command.Excerpt(word, len(word)) }

func (c *client) setAsking(call *command.Call) {
	c.asking = true
	call.Reply.OK()
}

func (c *client) setReadOnly(call *command.Call) {
	c.readOnly = call.Command.Name == "readonly"
	call.Reply.OK()
}

func (c *client) debugClusterLink(call *command.Call) {
	to, from := call.Is(3, "to") || call.Is(3, "all"), call.Is(3, "from") || call.Is(3, "all")
	call.Require(call.Is(2, "kill"), command.ErrSyntax)
	p := c.peerAt(call, 4, unknownNode)
	if !call.Require(to || from, command.Errorf("ERR Unknown direction %s", whole(call.Args[3]))) {
		return
	}
	if to {
		c.n.cluster.KillLink(p, cluster.To)
	}
	if from {
		c.n.cluster.KillLink(p, cluster.From)
	}
	call.Reply.OK()
}

func (c *client) debugDropPackets(call *command.Call) {
	if messageType := call.Int(2); !call.Failed() {
		c.n.cluster.DropMessages(int(messageType))
		call.Reply.OK()
	}
}
