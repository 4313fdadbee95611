// Package command describes commands as rows of a table, and holds what their handlers share.
package command

import (
	"slices"
	"strings"
)

// Command is one row. Routing, COMMAND, help, hints and the manual all read it.
type Command struct {
	// Name is in lower case. A subcommand's includes its parent's: "object|freq".
	Name string
	// Arity counts the name too. A negative one is a minimum.
	Arity int
	Flags Flag
	Keys  Keys
	Group Group
	// Syntax is what follows the name, such as "key [NX|XX]".
	Syntax  string
	Summary string
	// Run may be nil in a command that has subcommands and needs one.
	Run         func(*Call)
	Subcommands []*Command
	// ID is the row's place in its Table, below Table.Size. Statistics can be indexed by it.
	ID int
}

// Is reports whether the command has any of these flags.
func (c *Command) Is(flags Flag) bool { return c.Flags&flags != 0 }

// Accepts reports whether a call may have n words.
func (c *Command) Accepts(n int) bool { return n == c.Arity || c.Arity < 0 && n >= -c.Arity }

// Title returns the name as manuals print it: "OBJECT FREQ".
func (c *Command) Title() string { return strings.ToUpper(strings.ReplaceAll(c.Name, "|", " ")) }

// Usage returns the title and the syntax.
func (c *Command) Usage() string { return strings.TrimSpace(c.Title() + " " + c.Syntax) }

// FlagNames returns the flags that COMMAND INFO lists, in its order.
func (c *Command) FlagNames() []string {
	var names []string
	for i, name := range flagNames {
		if c.Is(1 << i) {
			names = append(names, name)
		}
	}
	if c.Keys.Movable() {
		names = append(names, "movablekeys")
	}
	return names
}

// Flag is a set of a command's properties, named as in Redis.
type Flag uint32

// The flags that COMMAND INFO shows, then those that it does not.
const (
	Write Flag = 1 << iota
	ReadOnly
	DenyOOM
	Admin
	PubSub
	NoScript
	Blocking
	Loading
	Stale
	SkipMonitor
	SkipSlowlog
	Asking
	Fast
	NoAuth
	NoMandatoryKeys
	NoAsyncLoading
	NoMulti
	AllowBusy

	// MayReplicate marks a command that is no write but can feed the replicas, such as EVAL.
	MayReplicate
	// Missing marks a command of Redis that slotlab lacks. Table.Find refuses it.
	Missing
)

var flagNames = []string{
	"write", "readonly", "denyoom", "admin", "pubsub", "noscript", "blocking", "loading", "stale", "skip_monitor",
	"skip_slowlog", "asking", "fast", "no_auth", "no_mandatory_keys", "no_async_loading", "no_multi", "allow_busy",
}

// Group is a command's family, as COMMAND DOCS names it.
type Group string

// The groups that slotlab has commands in.
const (
	String       Group = "string"
	Generic      Group = "generic"
	Hash         Group = "hash"
	List         Group = "list"
	Set          Group = "set"
	SortedSet    Group = "sorted-set"
	Transactions Group = "transactions"
	Scripting    Group = "scripting"
	Messaging    Group = "pubsub"
	Connection   Group = "connection"
	Cluster      Group = "cluster"
	Server       Group = "server"
)

// InGroup gives these rows their group, unless they have one, and returns them.
func InGroup(group Group, lists ...[]*Command) []*Command {
	rows := slices.Concat(lists...)
	for _, row := range rows {
		if row.Group == "" {
			row.Group = group
		}
		InGroup(row.Group, row.Subcommands)
	}
	return rows
}
