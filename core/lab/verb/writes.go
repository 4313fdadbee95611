package verb

import (
	"strings"

	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

// Ledger lists acknowledged writes.
type Ledger interface {
	Writes(fate view.Fate, limit int) []view.Write
}

// Writes returns the verb that prints a ledger.
func Writes(l Ledger) Verb {
	return Verb{"writes", "[--show 5]", "Show what became of every acknowledged write", func(c *Call) error { return printWrites(c, l) }}
}

func printWrites(c *Call, l Ledger) error {
	shown := c.Flags.Int("show", 5, "how many of the latest lost writes to list")
	if _, err := c.Parse(0, 0); err != nil {
		return err
	}
	tally := c.Rig.View().Ledger
	c.Printf("acknowledged: %d\nreplicated: %d\nonly on its master: %d\n", tally.Acknowledged(), tally.Replicated, tally.OnlyOnMaster)
	if tally.OnDisk > 0 {
		c.Printf("only on the disk of a node that is down: %d\n", tally.OnDisk)
	}
	c.Printf("lost: %d\n", tally.Lost)
	for _, write := range l.Writes(view.Lost, *shown) {
		c.Printf("  %s (acknowledged by %s; %s)\n", commandLine(write.Args), write.Node, howLost(write.LostBy))
	}
	return nil
}

func commandLine(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = resp.QuoteIfNeeded(arg)
	}
	return strings.Join(words, " ")
}

func howLost(by *trace.Event) string {
	switch by.Kind {
	case trace.Synced:
		return by.Actor + " replaced its data with that of " + by.Peer
	case trace.KeysDropped:
		return by.Actor + " lost the slot and deleted its keys"
	case trace.KeysMigrated:
		return by.Actor + " moved the key to " + by.Peer + ", which no longer has it"
	case trace.Loaded:
		return by.Actor + " started empty"
	case trace.NodeRemoved:
		return by.Actor + " was reset"
	case trace.HostLost:
		return by.Text + " lost power"
	}
	return by.Subject + " " + map[trace.Kind]string{
		trace.Crashed: "crashed", trace.Exited: "shut down", trace.Wiped: "lost its disk", trace.Removed: "was removed",
	}[by.Kind]
}
