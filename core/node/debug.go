package node

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/store"
)

const errDebugOff command.Error = `ERR DEBUG command not allowed. If the enable-debug-command option is set to "local", you can run it ` +
	"from a local connection, otherwise you need to set this option in the configuration file, and then restart the server."

// maxPopulateBytes bounds what one DEBUG POPULATE may create, and maxSleep one DEBUG SLEEP.
const (
	maxPopulateBytes = 1 << 30
	maxSleep         = 365 * 24 * time.Hour
)

// debugCommand is not in the table, because to Redis DEBUG is one command that reads its own arguments.
var debugCommand = command.WithHelp(&command.Command{Name: "debug", Subcommands: slices.Concat([]*command.Command{
	{Name: "debug|sleep", Arity: 3, Run: serve((*client).debugSleep),
		Syntax: "seconds", Summary: "Freezes the whole node, its heartbeats included."},
	{Name: "debug|segfault", Arity: 2, Run: serve((*client).debugSegfault),
		Summary: "Ends the process as a crash would, without saving."},
	{Name: "debug|set-active-expire", Arity: 3, Run: serve((*client).debugSetActiveExpire),
		Syntax: "<0|1>", Summary: "With 0, an expired key is deleted only when a command asks for it."},
	{Name: "debug|populate", Arity: -3, Run: serve((*client).debugPopulate),
		Syntax: "count [prefix [size]]", Summary: "Creates the strings key:0, key:1 and so on, whatever their slots. They are not replicated."},
	{Name: "debug|digest", Arity: 2, Run: debugDigest,
		Summary: "Returns a fingerprint of all data."},
	{Name: "debug|digest-value", Arity: -2, Run: debugDigestValue,
		Syntax: "[key [key ...]]", Summary: "Returns a fingerprint of each key's value."},
	{Name: "debug|log", Arity: 3, Run: serve((*client).debugLog),
		Syntax: "message", Summary: "Writes a line to the log."},
	{Name: "debug|error", Arity: 3, Run: func(call *command.Call) { call.Reply.Error(string(call.Args[2])) },
		Syntax: "text", Summary: "Answers with this error."},
}, clusterDebugCommands, replicationDebugCommands, persistenceDebugCommands)})

func debug(call *command.Call) {
	name := command.Excerpt(call.Args[1], 128)
	at := slices.IndexFunc(debugCommand.Subcommands, func(sub *command.Command) bool { return command.Equal("debug|"+name, sub.Name) })
	switch {
	case at < 0:
		call.Fail(command.Lacks("DEBUG " + name + ". Try DEBUG HELP."))
	case debugCommand.Subcommands[at].Accepts(len(call.Args)):
		debugCommand.Subcommands[at].Run(call)
	default:
		call.FailSubcommand()
	}
}

func (c *client) debugSleep(call *command.Call) {
	n := c.n
	if seconds, _ := command.ParseFloat(call.Args[2]); seconds > 0 && n.env != nil {
		n.env.Sleep(time.Duration(min(seconds, maxSleep.Seconds()) * float64(time.Second)))
		n.Begin(n.env.Now())
	}
	call.Reply.OK()
}

func (c *client) debugSegfault(*command.Call) {
	const killedBySIGSEGV = 128 + 11
	c.n.log.Warning("Crashing, as DEBUG SEGFAULT asks.")
	c.n.exited = true
	c.n.host.Exit(killedBySIGSEGV)
}

func (c *client) debugSetActiveExpire(call *command.Call) {
	c.n.noActiveExpiry = call.Is(2, "0")
	call.Reply.OK()
}

func (c *client) debugPopulate(call *command.Call) {
	if !call.AtMost(5) {
		return
	}
	count, prefix, size := call.AtLeast(2, 0, command.ErrNotPositive), []byte("key"), int64(0)
	if len(call.Args) > 3 {
		prefix = call.Args[3]
	}
	if len(call.Args) > 4 {
		size = call.AtLeast(4, 0, command.ErrNotPositive)
	}
	const keyOverhead = 100
	each := min(size, math.MaxInt32) + int64(len(prefix)) + keyOverhead
	if count > maxPopulateBytes/each {
		call.Failf("ERR DEBUG POPULATE creates at most %d MB at a time", maxPopulateBytes>>20)
	}
	call.Require(int(count*each) <= c.n.host.Room()-call.Store.Bytes(), errNoRoom)
	if call.Afford(int(count*each) / bytesPerStep); acknowledge(call) {
		populate(call, int(count), prefix, int(size))
	}
}

func populate(call *command.Call, count int, prefix []byte, size int) {
	var key, value []byte
	for i := range count {
		key, value = fmt.Appendf(key[:0], "%s:%d", prefix, i), fmt.Appendf(value[:0], "value:%d", i)
		if size > 0 {
			value = append(value, make([]byte, size)...)[:size]
		}
		if call.Store.Peek(key) == nil {
			call.Store.SetString(key, value, false)
			call.Node.Modified(key)
		}
	}
}

func debugDigest(call *command.Call) {
	call.Store.Env.Work += call.Store.Bytes() / bytesPerStep
	replyDigest(call, call.Store.Digest())
}

func debugDigestValue(call *command.Call) {
	for _, key := range call.Args[2:] {
		if e := call.Store.Peek(key); e != nil && !call.Afford(e.Value().Len()/(1+bytesPerStep*bit(e.Collection() == nil))) {
			return
		}
	}
	call.Reply.Array(len(call.Args) - 2)
	for _, key := range call.Args[2:] {
		var digest store.Digest
		if e := call.Store.Peek(key); e != nil {
			digest = e.Value().Digest()
		}
		replyDigest(call, digest)
	}
}

func replyDigest(call *command.Call, digest store.Digest) {
	call.Reply.Status(fmt.Sprintf("%x", digest[:]))
}

func (c *client) debugLog(call *command.Call) {
	c.n.log.Warning("DEBUG LOG: %s", call.Args[2])
	call.Reply.OK()
}
