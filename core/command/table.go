package command

import (
	"slices"
	"strings"
)

// Table finds commands by name. It is never changed, so all nodes share one.
type Table struct {
	byName        map[string]*Command
	rows, missing []*Command
}

// NewTable joins lists of rows and numbers them. It adds HELP to subcommands that lack one.
// A Missing row gives way to a real one of its name.
func NewTable(lists ...[]*Command) *Table {
	t := &Table{byName: map[string]*Command{}}
	rows := slices.Concat(lists...)
	slices.SortStableFunc(rows, func(a, b *Command) int { return int(a.Flags&Missing) - int(b.Flags&Missing) })
	for _, row := range rows {
		if t.add(row) && !row.Is(Missing) {
			t.rows = append(t.rows, row)
		}
	}
	slices.SortFunc(t.rows, func(a, b *Command) int { return strings.Compare(a.Name, b.Name) })
	return t
}

func (t *Table) add(row *Command) bool {
	if t.byName[row.Name] != nil {
		if !row.Is(Missing) {
			panic("two commands are named " + row.Name)
		}
		return false
	}
	row.ID = len(t.byName)
	t.byName[row.Name] = row
	if row.Is(Missing) {
		t.missing = append(t.missing, row)
	}
	if row.Subcommands != nil && !slices.ContainsFunc(row.Subcommands, func(sub *Command) bool { return sub.Name == row.Name+"|help" }) {
		WithHelp(row)
	}
	for _, sub := range row.Subcommands {
		t.add(sub)
	}
	return true
}

// All returns the commands that slotlab has, by name, without their subcommands.
func (t *Table) All() []*Command { return t.rows }

// Missing returns the commands and subcommands that slotlab lacks.
func (t *Table) Missing() []*Command { return t.missing }

// Size returns one more than the highest ID.
func (t *Table) Size() int { return len(t.byName) }

// Named returns the row of "get" or "OBJECT|FREQ", or nil if slotlab does not have it.
func (t *Table) Named(name string) *Command {
	if row := t.byName[strings.ToLower(name)]; row != nil && !row.Is(Missing) {
		return row
	}
	return nil
}

// Find returns the row that args call, and the error that refuses the call, if any. The row is nil
// only for a name that Redis does not know either.
func (t *Table) Find(args [][]byte) (*Command, Error) {
	var scratch [64]byte
	name := appendLower(scratch[:0], args[0])
	row := t.byName[string(name)]
	if row == nil || slices.Contains(name, '|') {
		return nil, unknownCommand(args)
	}
	if row.Subcommands != nil && len(args) > 1 {
		parent := row
		if row = t.byName[string(appendLower(append(name, '|'), args[1]))]; row == nil {
			return nil, Errorf("ERR unknown subcommand '%s'. Try %s HELP.", Excerpt(args[1], 128), parent.Title())
		}
	}
	switch {
	case row.Is(Missing):
		return row, Lacks(row.Title() + " (" + row.Summary + ")")
	case !row.Accepts(len(args)):
		return row, WrongArity(row.Name)
	}
	return row, ""
}

func unknownCommand(args [][]byte) Error {
	err := Errorf("ERR unknown command '%s'", Excerpt(args[0], 128))
	if len(args) == 1 {
		return err
	}
	shown := ""
	for i := 1; i < len(args) && len(shown) < 128; i++ {
		shown += "'" + Excerpt(args[i], 128-len(shown)) + "' "
	}
	return err + Error(", with args beginning with: "+shown)
}

// appendLower cuts a word that is longer than any name, so that a huge one costs nothing.
func appendLower(dst, word []byte) []byte {
	for _, c := range word[:min(len(word), 31)] {
		dst = append(dst, lower(c))
	}
	return dst
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

// Lacking returns Missing rows for the names in a list, which all belong to this feature.
func Lacking(feature, names string) []*Command {
	var rows []*Command
	for name := range strings.FieldsSeq(names) {
		rows = append(rows, &Command{Name: name, Arity: -1, Flags: Missing, Summary: feature})
	}
	return rows
}

// WithHelp adds to a command the subcommand HELP, which lists the others.
func WithHelp(parent *Command) *Command {
	help := func(c *Call) {
		lines := []string{parent.Title() + " <subcommand> [<arg> [value] [opt] ...]. Subcommands are:"}
		for _, sub := range parent.Subcommands {
			if !sub.Is(Missing) {
				lines = append(lines, sub.Usage()[len(parent.Name)+1:], "    "+sub.Summary)
			}
		}
		c.Reply.Array(len(lines))
		for _, line := range lines {
			c.Reply.Status(line)
		}
	}
	parent.Subcommands = append(parent.Subcommands, &Command{
		Name: parent.Name + "|help", Arity: 2, Flags: Loading | Stale, Group: parent.Group, Summary: "Lists the subcommands.", Run: help,
	})
	return parent
}
