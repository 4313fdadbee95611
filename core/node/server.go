package node

import (
	"math"
	"strconv"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/node/stats"
)

const allocatorReports = "the allocator's reports"

var serverCommands = []*command.Command{
	{Name: "info", Arity: -1, Flags: anyTime, Run: serve((*client).info),
		Syntax: "[section [section ...]]", Summary: "Reports the node's state and counters."},
	{Name: "time", Arity: 1, Flags: anyTime | command.Fast, Run: serverTime,
		Summary: "Returns the node's clock, in seconds and microseconds."},
	{Name: "monitor", Arity: 1, Flags: adminFlags, Run: serve((*client).startMonitor),
		Summary: "Shows every command that this node runs from now on."},
	{Name: "flushall", Arity: -1, Flags: command.Write, Run: serve((*client).flushAll),
		Syntax: "[ASYNC|SYNC]", Summary: "Deletes every key of this node, and of no other shard."},
	{Name: "flushdb", Arity: -1, Flags: command.Write, Run: serve((*client).flushDB),
		Syntax: "[ASYNC|SYNC]", Summary: "Deletes every key of this node, and leaves its snapshot alone."},
	{Name: "swapdb", Arity: 3, Flags: command.Write | command.Fast, Run: swapDatabases,
		Syntax: "index1 index2", Summary: "Swaps two databases. There is only number 0."},
	{Name: "shutdown", Arity: -1, Flags: adminFlags | command.NoMulti | command.AllowBusy, Run: serve((*client).shutdown),
		Syntax: "[NOSAVE|SAVE] [NOW] [FORCE] [ABORT]", Summary: "Lets the replicas catch up, saves, and exits."},
	{Name: "debug", Arity: -2, Flags: adminFlags, Run: debug,
		Syntax: "subcommand [arg [arg ...]]", Summary: "Tools for tests, if enable-debug-command allows them. See DEBUG HELP."},
	{Name: "config", Arity: -2, Summary: "Reads and changes the node's settings.", Subcommands: []*command.Command{
		{Name: "config|get", Arity: -3, Flags: adminFlags, Run: serve((*client).configGet),
			Syntax: "parameter [parameter ...]", Summary: "Returns the settings whose names match."},
		{Name: "config|set", Arity: -4, Flags: adminFlags, Run: serve((*client).configSet),
			Syntax: "parameter value [parameter value ...]", Summary: "Changes settings on this node alone."},
		{Name: "config|rewrite", Arity: 2, Flags: adminFlags, Run: serve((*client).configRewrite),
			Summary: "Writes the current settings into the node's redis.conf."},
		{Name: "config|resetstat", Arity: 2, Flags: adminFlags, Run: serve((*client).configResetStat),
			Summary: "Sets the counters of INFO to zero."},
	}},
	{Name: "memory", Arity: -2, Summary: "Reports the use of memory.", Subcommands: []*command.Command{
		{Name: "memory|doctor", Arity: -1, Flags: command.Missing, Summary: allocatorReports},
		{Name: "memory|malloc-stats", Arity: -1, Flags: command.Missing, Summary: allocatorReports},
		{Name: "memory|purge", Arity: -1, Flags: command.Missing, Summary: allocatorReports},
		{Name: "memory|stats", Arity: -1, Flags: command.Missing, Summary: allocatorReports},
		{Name: "memory|usage", Arity: -3, Flags: command.ReadOnly, Keys: command.Keys{First: 2, Last: 2, Step: 1}, Run: memoryUsage,
			Syntax: "key [SAMPLES count]", Summary: "Estimates the bytes that a key and its value take."},
	}},
	{Name: "slowlog", Arity: -2, Summary: "Shows the commands that held the node up.", Subcommands: []*command.Command{
		{Name: "slowlog|get", Arity: -2, Flags: command.Admin | anyTime, Run: serve((*client).slowlogGet),
			Syntax: "[count]", Summary: "Returns the latest entries: ten, or all for -1."},
		{Name: "slowlog|len", Arity: 2, Flags: command.Admin | anyTime, Run: serve((*client).slowlogLen),
			Summary: "Counts the entries."},
		{Name: "slowlog|reset", Arity: 2, Flags: command.Admin | anyTime, Run: serve((*client).slowlogReset),
			Summary: "Drops the entries."},
	}},
}

func serverTime(call *command.Call) {
	now := call.Now()
	call.Reply.Strings([]string{strconv.FormatInt(now.Unix(), 10), strconv.Itoa(int(now % 1_000_000))})
}

func (c *client) flushAll(call *command.Call) {
	if c.flushDB(call); !call.Failed() {
		c.n.flushedAll()
	}
}

func (c *client) flushDB(call *command.Call) {
	call.Require(len(call.Args) == 1 || len(call.Args) == 2 && (call.Is(1, "sync") || call.Is(1, "async")), command.ErrSyntax)
	if call.Failed() {
		return
	}
	c.n.dirty += int64(c.n.db.Len())
	c.n.flush()
	if c.mayPark() {
		c.pushDeferred() // a caching client hears of its own flush before the reply, as from Redis
	}
	call.Dirty++ // it is replicated even if there was no key
	call.Reply.OK()
}

func swapDatabases(call *command.Call) {
	call.Require(!call.Node.Clustered(), "ERR SWAPDB is not allowed in cluster mode")
	requireDatabaseZero(call, call.IntOr(1, "ERR invalid first DB index"), call.IntOr(2, "ERR invalid second DB index"))
	acknowledge(call)
}

func (c *client) configGet(call *command.Call) {
	settings := c.n.cfg.Get(words(call.Args[2:])...)
	call.Reply.Map(len(settings))
	for _, s := range settings {
		call.Reply.String(s.Name)
		call.Reply.String(s.Value)
	}
}

func (c *client) configSet(call *command.Call) {
	if !call.Require(len(call.Args)%2 == 0, command.ErrSyntax) {
		return
	}
	n := c.n
	if err := n.cfg.Set(c.local(), words(call.Args[2:])...); err != nil {
		call.Fail(command.Error(err.Error()))
		return
	}
	n.configureStore()
	n.configureCluster()
	n.configurePersistence()
	call.Reply.OK()
}

func (c *client) configRewrite(call *command.Call) {
	if err := c.n.cfg.Rewrite(c.n.host.Disk()); err != nil {
		call.Fail(command.Error(err.Error()))
		return
	}
	c.n.log.Notice("CONFIG REWRITE executed with success.")
	call.Reply.OK()
}

func (c *client) configResetStat(call *command.Call) {
	n := c.n
	n.stats, n.db.Env.Hits, n.db.Env.Misses = stats.Stats{}, 0, 0
	n.resetReplicationStats()
	call.Reply.OK()
}

func memoryUsage(call *command.Call) {
	for i := 3; i < len(call.Args) && call.Require(call.Option(i, "samples", 1), command.ErrSyntax); i += 2 {
		call.Require(call.Int(i+1) >= 0, command.ErrSyntax)
	}
	if call.Failed() {
		return
	}
	if e := call.Store.Peek(call.Args[2]); e != nil {
		call.Reply.Count(e.Bytes())
	} else {
		call.Reply.Null()
	}
}

func (c *client) slowlogGet(call *command.Call) {
	count := int64(10)
	if call.AtMost(3) && len(call.Args) == 3 {
		count = call.AtLeast(2, -1, "ERR count should be greater than or equal to -1")
	}
	if count == -1 {
		count = math.MaxInt64
	}
	if !call.Failed() {
		c.n.slowlog.Write(call.Reply, int(count))
	}
}

func (c *client) slowlogLen(call *command.Call) { call.Reply.Count(c.n.slowlog.Len()) }

func (c *client) slowlogReset(call *command.Call) {
	c.n.slowlog.Reset()
	call.Reply.OK()
}
