package lua

import (
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/rdb"
)

const (
	runs     = command.NoScript | command.Stale | command.SkipMonitor | command.NoMandatoryKeys
	noScript = command.NoScript
	inputs   = " numkeys [key [key ...]] [arg [arg ...]]"
)

var scriptKeys = command.Keys{Count: 2}

// Commands are this package's rows.
var Commands = []*command.Command{
	{Name: "eval", Arity: -3, Flags: runs | command.MayReplicate, Keys: scriptKeys, Run: eval, Syntax: "script" + inputs, Summary: "Runs a Lua script."},
	{Name: "eval_ro", Arity: -3, Flags: runs | command.ReadOnly, Keys: scriptKeys, Run: eval, Syntax: "script" + inputs, Summary: "Runs a Lua script that may not write."},
	{Name: "evalsha", Arity: -3, Flags: runs | command.MayReplicate, Keys: scriptKeys, Run: eval, Syntax: "sha1" + inputs, Summary: "Runs a script that this node has seen."},
	{Name: "evalsha_ro", Arity: -3, Flags: runs | command.ReadOnly, Keys: scriptKeys, Run: eval, Syntax: "sha1" + inputs, Summary: "EVALSHA for a script that may not write."},
	{Name: "fcall", Arity: -3, Flags: runs | command.MayReplicate, Keys: scriptKeys, Run: refuse(errNoFunction), Syntax: "function" + inputs, Summary: noFunctions},
	{Name: "fcall_ro", Arity: -3, Flags: runs | command.ReadOnly, Keys: scriptKeys, Run: refuse(errNoFunction), Syntax: "function" + inputs, Summary: noFunctions},
	{Name: "script", Arity: -2, Summary: "Manages the scripts that this node remembers.", Subcommands: []*command.Command{
		{Name: "script|debug", Arity: 3, Flags: noScript, Run: scriptDebug, Syntax: "NO", Summary: "Confirms that the debugger is off."},
		{Name: "script|exists", Arity: -3, Flags: noScript, Run: scriptExists, Syntax: "sha1 [sha1 ...]", Summary: "Tells which of these scripts the node has."},
		{Name: "script|flush", Arity: -2, Flags: noScript, Run: scriptFlush, Syntax: "[ASYNC|SYNC]", Summary: "Forgets all scripts."},
		{Name: "script|kill", Arity: 2, Flags: noScript | command.AllowBusy, Run: refuse(errNotBusy), Summary: neverBusy},
		{Name: "script|load", Arity: 3, Flags: noScript | command.Stale, Run: scriptLoad, Syntax: "script", Summary: "Remembers a script and gives its SHA-1."},
	}},
	{Name: "function", Arity: -2, Summary: "Manages the library of functions, which is always empty.", Subcommands: []*command.Command{
		{Name: "function|delete", Arity: 3, Flags: noScript | command.Write, Run: refuse("ERR Library not found"), Syntax: "library-name", Summary: noFunctions},
		{Name: "function|dump", Arity: 2, Flags: noScript, Run: func(c *command.Call) { c.Reply.Bulk(rdb.Seal(nil)) }, Summary: "Packs the empty library."},
		{Name: "function|flush", Arity: -2, Flags: noScript | command.Write, Run: functionFlush, Syntax: "[ASYNC|SYNC]", Summary: "Leaves the library empty."},
		{Name: "function|kill", Arity: 2, Flags: noScript | command.AllowBusy, Run: refuse(errNotBusy), Summary: neverBusy},
		{Name: "function|list", Arity: -2, Flags: noScript, Run: functionList, Syntax: "[LIBRARYNAME library-name-pattern] [WITHCODE]", Summary: "Lists the empty library."},
		{Name: "function|load", Arity: -3, Flags: command.Missing, Summary: "functions"},
		{Name: "function|restore", Arity: -3, Flags: noScript | command.Write | command.DenyOOM, Run: functionRestore,
			Syntax: "serialized-value [FLUSH|APPEND|REPLACE]", Summary: "Takes the dump of an empty library."},
		{Name: "function|stats", Arity: 2, Flags: noScript | command.AllowBusy, Run: functionStats, Summary: "Counts the libraries and functions."},
	}},
}

const (
	noFunctions = "Always fails, since no function can be loaded."
	neverBusy   = "Always fails, since a script ends by itself at its work limit."

	errNoFunction command.Error = "ERR Function not found"
	errNotBusy    command.Error = "NOTBUSY No scripts in execution right now."
	errNoScript   command.Error = "NOSCRIPT No matching script. Please use EVAL."
)

func refuse(err command.Error) func(*command.Call) { return func(c *command.Call) { c.Fail(err) } }

func engineOf(c *command.Call) *Engine { return c.Node.(Host).Scripts() }

func eval(c *command.Call) {
	c.Require(!bySHA(c.Command) || len(c.Args[1]) == 40, errNoScript)
	keys := c.Int(2)
	c.Require(keys <= int64(len(c.Args)-3), "ERR Number of keys can't be greater than number of args")
	if !c.Require(keys >= 0, "ERR Number of keys can't be negative") {
		return
	}
	e, err := engineOf(c), errNoScript
	var s *script
	if bySHA(c.Command) {
		s = e.find(c.Args[1])
	} else {
		s, err = e.load(c.Args[1], false)
	}
	if c.Require(s != nil, err) && admit(c, s.flags) {
		e.run(c, s, int(keys))
	}
}

func scriptLoad(c *command.Call) {
	if s, err := engineOf(c).load(c.Args[2], true); c.Require(s != nil, err) {
		c.Reply.String(s.sha)
	}
}

func scriptExists(c *command.Call) {
	c.Reply.Array(len(c.Args) - 2)
	for _, sha := range c.Args[2:] {
		c.Reply.Flag(engineOf(c).find(sha) != nil)
	}
}

func hasFlushMode(c *command.Call) bool {
	return len(c.Args) == 2 || len(c.Args) == 3 && (c.Is(2, "sync") || c.Is(2, "async"))
}

func scriptFlush(c *command.Call) {
	if c.Require(hasFlushMode(c), "ERR SCRIPT FLUSH only support SYNC|ASYNC option") {
		*engineOf(c) = Engine{}
		c.Reply.OK()
	}
}

func scriptDebug(c *command.Call) {
	c.Require(!c.Is(2, "yes") && !c.Is(2, "sync"), command.Lacks("the Lua debugger"))
	if c.Require(c.Is(2, "no"), "ERR Use SCRIPT DEBUG YES/SYNC/NO") {
		c.Reply.OK()
	}
}
