// Package data implements the commands on keys and their five types of value.
//
// Handlers check arguments and keys in the order in which Redis does, since that decides which of
// two errors a client sees.
package data

import (
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/store"
)

// Commands are this package's rows, and Missing rows for the commands of Redis 8.8 that may be absent.
var Commands = slices.Concat(
	group(command.String, stringCommands),
	group(command.Generic, keyCommands, expiryCommands, objectCommands, sortCommands),
	group(command.Server, serverCommands),
	group(command.Hash, hashCommands),
	group(command.List, listCommands),
	group(command.Set, setCommands),
	group(command.SortedSet, zsetCommands, zrangeCommands, zcombineCommands),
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
	noKeys        = &command.Keys{}
	oneKey        = &command.OneKey
	twoKeys       = &command.TwoKeys
	allKeys       = &command.AllKeys
	countedKeys   = &command.Keys{Count: 1}
	beforeTimeout = &command.Keys{First: 1, Last: -2, Step: 1}
)

// row is a command in the short form that the compiler can lay out as data. Subcommands follow their parent.
type row struct {
	name            string
	arity           int
	flags           command.Flag
	keys            *command.Keys
	run             handler
	syntax, summary string
}

func group(g command.Group, lists ...[]row) (commands []*command.Command) {
	for _, r := range slices.Concat(lists...) {
		siblings := &commands
		if strings.Contains(r.name, "|") {
			siblings = &commands[len(commands)-1].Subcommands
		}
		*siblings = append(*siblings, &command.Command{
			Name: r.name, Arity: r.arity, Flags: r.flags, Keys: *r.keys, Group: g, Run: r.run, Syntax: r.syntax, Summary: r.summary,
		})
	}
	return commands
}

// eventClasses gives the class of the keyspace events about each type.
var eventClasses = [...]store.Class{
	store.TypeString: store.StringEvent, store.TypeList: store.ListEvent, store.TypeSet: store.SetEvent,
	store.TypeZSet: store.ZSetEvent, store.TypeHash: store.HashEvent,
}
