package why

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/lines"
	"github.com/slotlab/slotlab/ui/words"
)

// Fix is a line to run, and what it is for. The zero Fix is none.
type Fix struct{ Label, Line string }

// FixFor returns what gets past a redirect, a refusal, a node that does not answer, or one that
// answers only for itself.
func FixFor(c *words.Catalog, w *view.World, e *trace.Event) Fix {
	if e.Kind == trace.Unreachable {
		return remedy(c, w)
	}
	if n := w.Node(e.Actor); local(e) && !e.Command.Write && n != nil && !n.Standalone && !strings.EqualFold(e.Command.Args[0], "scan") {
		return resend(c.Say("why.fix.local"), "redis-cli --cluster call "+e.Actor+" --cluster-only-masters", e.Command.Args, e.Command)
	}
	if !Turned(e) {
		return Fix{}
	}
	switch e.Reason {
	case trace.Moved:
		return resend(c.Say("why.fix.moved", "node", c.Name(e.Subject)), lines.Cli(e.Subject), e.Command.Args, e.Command)
	case trace.Ask:
		return resend(c.Say("why.fix.ask"), lines.Connect(e.Actor), e.Command.Args, e.Command)
	case trace.CrossSlot:
		return resend(c.Say("why.fix.cross-slot"), lines.Connect(e.Actor), tagged(e.Command), e.Command)
	case trace.TryAgain:
		return Fix{c.Say("why.fix.try-again"), "redis-cli --cluster fix " + e.Actor}
	}
	return remedy(c, w)
}

// resend offers a command again, unless the trace has only a part of it or it was a transaction's end.
func resend(label, cli string, args []string, c *trace.Command) Fix {
	cut := slices.ContainsFunc(c.Args, func(arg string) bool { return strings.Contains(arg, "... (") })
	if cut || args == nil || strings.EqualFold(args[0], "exec") {
		return Fix{}
	}
	for _, arg := range args {
		quoted, err := syntax.Quote(arg, syntax.LangBash)
		if err != nil {
			return Fix{} // no shell word can hold a NUL
		}
		cli += " " + quoted
	}
	return Fix{label, cli}
}

// tagged returns the arguments with a hash tag on each key that brings it to the first key's slot. It
// returns nil if a key's name stands twice, since the trace does not say which of the two is a value.
func tagged(c *trace.Command) []string {
	tag, _ := tagOf(c.Keys[0].Name)
	if tag == "" || strings.Contains(tag, "}") {
		tag = "tag"
	}
	args := slices.Clone(c.Args)
	for _, key := range c.Keys {
		i := 1 + slices.Index(c.Args[1:], key.Name)
		if i == 0 || slices.Contains(c.Args[i+1:], key.Name) {
			return nil
		}
		if key.Slot != slot.Of(tag) {
			args[i] = "{" + tag + "}" + key.Name
		}
	}
	return args
}

// remedy undoes the most likely cause of an outage.
func remedy(c *words.Catalog, w *view.World) Fix {
	if len(w.Partitions) > 0 || slices.ContainsFunc(w.Faults, func(f view.Fault) bool { return f.Delay == 0 }) {
		return Fix{c.Say("why.fix.heal"), lines.Lab("heal")}
	}
	for _, owners := range []bool{true, false} {
		for _, n := range w.Nodes {
			if verb := revivals[n.Process]; verb != "" && owners == (len(n.Slots) > 0) {
				return Fix{c.Say("why.fix."+verb, "node", c.Name(n.Name)), lines.Lab(verb, n.Name)}
			}
		}
	}
	if i := slices.IndexFunc(w.Nodes, func(n view.Node) bool { return n.Down == trace.SlotsUncovered && n.Known > 1 }); i >= 0 {
		return Fix{c.Say("why.fix.cover"), "redis-cli --cluster fix " + w.Nodes[i].Name}
	}
	return Fix{}
}

var revivals = map[view.Process]string{view.Down: "start", view.Paused: "resume"}
