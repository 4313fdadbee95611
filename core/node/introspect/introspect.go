// Package introspect is COMMAND: the command table as clients see it. Cluster clients route by it, and
// redis-cli builds its hints from it.
package introspect

import (
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/resp"
)

// Node is what the Node of a Call to these commands must also be.
type Node interface{ Table() *command.Table }

const flags = command.Loading | command.Stale

// Commands holds COMMAND.
var Commands = []*command.Command{{
	Name: "command", Arity: -1, Flags: flags, Run: info, Summary: "Describes every command.",
	Subcommands: []*command.Command{
		{Name: "command|count", Arity: 2, Flags: flags, Run: func(c *command.Call) { c.Reply.Count(len(table(c).All())) },
			Summary: "Counts the commands."},
		{Name: "command|list", Arity: -2, Flags: flags, Run: list,
			Syntax: "[FILTERBY <MODULE module-name|ACLCAT category|PATTERN pattern>]", Summary: "Names the commands and subcommands."},
		{Name: "command|info", Arity: -2, Flags: flags, Run: info,
			Syntax: "[command-name [command-name ...]]", Summary: "Gives the arity, flags and key positions of these commands, or of all."},
		{Name: "command|docs", Arity: -2, Flags: flags, Run: docs,
			Syntax: "[command-name [command-name ...]]", Summary: "Gives the summary and arguments of these commands, or of all."},
		{Name: "command|getkeys", Arity: -3, Flags: flags, Run: getKeys,
			Syntax: "command [arg [arg ...]]", Summary: "Picks the keys out of a command, which decide where it is served."},
		{Name: "command|getkeysandflags", Arity: -3, Flags: flags, Run: getKeys,
			Syntax: "command [arg [arg ...]]", Summary: "Picks the keys out of a command, and says what it does with each."},
	},
}}

// stepsPerRow is the work of describing a command with many subcommands.
const stepsPerRow = 10_000

func table(c *command.Call) *command.Table { return c.Node.(Node).Table() }

// asked returns the rows that a call names, with nil for an unknown one, or else all.
func asked(c *command.Call) []*command.Command {
	if len(c.Args) <= 2 {
		return slices.Clone(table(c).All())
	}
	if !c.Afford(len(c.Args) * stepsPerRow) {
		return nil
	}
	var rows []*command.Command
	for _, name := range c.Args[2:] {
		rows = append(rows, table(c).Named(string(name)))
	}
	return rows
}

func subcommands(row *command.Command) []*command.Command {
	return slices.DeleteFunc(slices.Clone(row.Subcommands), func(sub *command.Command) bool { return sub.Is(command.Missing) })
}

func info(c *command.Call) {
	rows := asked(c)
	if c.Failed() {
		return
	}
	c.Reply.Array(len(rows))
	for _, row := range rows {
		if row == nil {
			c.Reply.Null()
		} else {
			writeInfo(c.Reply, row)
		}
	}
}

func writeInfo(w *resp.Writer, row *command.Command) {
	w.Array(10)
	w.String(row.Name)
	w.Count(row.Arity)
	writeSet(w, row.FlagNames(), w.Status)
	w.Count(row.Keys.First)
	w.Count(row.Keys.Last)
	w.Count(row.Keys.Step)
	writeSet(w, categories(row), w.Status)
	writeSet(w, lookUp(tips, row), w.String)
	writeSet(w, keySpecs(row), func(spec keySpec) { spec.write(w) })
	writeSet(w, subcommands(row), func(sub *command.Command) { writeInfo(w, sub) })
}

func writeSet[T any](w *resp.Writer, items []T, write func(T)) {
	w.Set(len(items))
	for _, item := range items {
		write(item)
	}
}

func list(c *command.Call) {
	filtered := len(c.Args) == 5 && c.Is(2, "filterby") && (c.Is(3, "module") || c.Is(3, "aclcat") || c.Is(3, "pattern"))
	if !c.Require(filtered || len(c.Args) == 2, command.ErrSyntax) {
		return
	}
	var names []string
	for _, parent := range table(c).All() {
		for _, row := range append([]*command.Command{parent}, subcommands(parent)...) {
			if !filtered || passes(c, row) {
				names = append(names, row.Name)
			}
		}
	}
	c.Reply.Strings(names)
}

func passes(c *command.Call, row *command.Command) bool {
	value := strings.ToLower(string(c.Args[4]))
	return c.Is(3, "pattern") && command.Match(value, row.Name) || c.Is(3, "aclcat") && slices.Contains(categories(row), "@"+value)
}

func getKeys(c *command.Call) {
	args := c.Args[2:]
	row, err := table(c).Find(args)
	if !c.Require(row != nil, "ERR Invalid command specified") || !c.Require(!err.IsLack(), err) {
		return
	}
	c.Require(keySpecs(row) != nil && !row.Is(command.PubSub), "ERR The command has no key arguments")
	if !c.Require(err == "", "ERR Invalid number of arguments specified for command") {
		return
	}
	positions := row.Keys.Positions(nil, args)
	if !c.Require(positions != nil || row.Is(command.NoMandatoryKeys), "ERR Invalid arguments specified for command") {
		return
	}
	slices.Sort(positions)
	c.Reply.Array(len(positions))
	for i, at := range positions {
		if c.Is(1, "getkeys") {
			c.Reply.Bulk(args[at])
			continue
		}
		c.Reply.Array(2)
		c.Reply.Bulk(args[at])
		writeSet(c.Reply, keyUse(row, i), c.Reply.Status)
	}
}

func docs(c *command.Call) {
	if rows := asked(c); !c.Failed() {
		writeDocs(c.Reply, slices.DeleteFunc(rows, func(row *command.Command) bool { return row == nil }))
	}
}

func writeDocs(w *resp.Writer, rows []*command.Command) {
	w.Map(len(rows))
	for _, row := range rows {
		arguments, subs := parseSyntax(row.Syntax), subcommands(row)
		w.String(row.Name)
		writeMap(w,
			text("summary", row.Summary), text("group", string(row.Group)),
			field{"arguments", len(arguments) > 0, func(w *resp.Writer) { writeArguments(w, arguments) }},
			field{"subcommands", len(subs) > 0, func(w *resp.Writer) { writeDocs(w, subs) }})
	}
}

// field is one pair of a map, which may be absent.
type field struct {
	name    string
	present bool
	write   func(*resp.Writer)
}

func text(name, value string) field {
	return field{name, value != "", func(w *resp.Writer) { w.String(value) }}
}

func number(name string, value int) field {
	return field{name, true, func(w *resp.Writer) { w.Count(value) }}
}

func flagSet(words []string) field {
	return field{"flags", len(words) > 0, func(w *resp.Writer) { writeSet(w, words, w.Status) }}
}

func nested(name string, fields ...field) field {
	return field{name, true, func(w *resp.Writer) { writeMap(w, fields...) }}
}

func writeMap(w *resp.Writer, fields ...field) {
	fields = slices.DeleteFunc(slices.Clone(fields), func(f field) bool { return !f.present })
	w.Map(len(fields))
	for _, f := range fields {
		w.String(f.name)
		f.write(w)
	}
}
