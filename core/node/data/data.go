// Package data implements the commands on keys and their five types of value.
//
// Handlers check arguments and keys in the order in which Redis does, since that decides which of
// two errors a client sees.
package data

import (
	"slices"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/store"
)

// Commands are this package's rows, and Missing rows for the commands of Redis 8.8 that may be absent.
var Commands = slices.Concat(
	command.InGroup(command.String, stringCommands...),
	command.InGroup(command.Generic, slices.Concat(keyCommands, expiryCommands, objectCommands, sortCommands)...),
	command.InGroup(command.Hash, hashCommands...),
	command.InGroup(command.List, listCommands...),
	command.InGroup(command.Set, setCommands...),
	command.InGroup(command.SortedSet, slices.Concat(zsetCommands, zrangeCommands, zcombineCommands)...),
	missingCommands,
)

// The flags of most rows: a command reads, changes data, or may also make it grow.
const (
	reads    = command.ReadOnly
	writes   = command.Write
	grows    = command.Write | command.DenyOOM
	fast     = command.Fast
	blocking = command.Blocking
)

type call = command.Call

type handler = func(*call)

// The places of keys.
var (
	oneKey        = command.OneKey
	twoKeys       = command.TwoKeys
	allKeys       = command.AllKeys
	countedKeys   = command.Keys{Count: 1}
	beforeTimeout = command.Keys{First: 1, Last: -2, Step: 1}
)

// row makes the row of a command.
func row(name string, arity int, flags command.Flag, keys command.Keys, run handler, syntax, summary string) *command.Command {
	return &command.Command{Name: name, Arity: arity, Flags: flags, Keys: keys, Run: run, Syntax: syntax, Summary: summary}
}

// eventClasses gives the class of the keyspace events about each type.
var eventClasses = [...]store.Class{
	store.TypeString: store.StringEvent, store.TypeList: store.ListEvent, store.TypeSet: store.SetEvent,
	store.TypeZSet: store.ZSetEvent, store.TypeHash: store.HashEvent,
}
