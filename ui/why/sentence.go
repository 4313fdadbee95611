// Package why puts the engine's events and reasons into words: what happened, what led to it, and
// what keeps something from happening.
package why

import (
	"slices"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/ui/words"
)

// quotedMax is how many characters of a user's text a sentence quotes.
const quotedMax = 48

// Sentence says what happened in e.
func Sentence(c *words.Catalog, e *trace.Event) string {
	key := "event." + string(e.Kind)
	if special := key + "." + variant(e); c.Has(special) {
		key = special
	}
	if c.Has(key + ".other") {
		return c.Count(key, e.Count, values(c, e)...)
	}
	return c.Say(key, values(c, e)...)
}

// Rule returns the sentence of a reason. It is empty for none.
func Rule(c *words.Catalog, r trace.Reason) string {
	if r == "" {
		return ""
	}
	return c.Say("reason." + string(r))
}

// Tells reports whether e's sentence has its rule in it.
func Tells(c *words.Catalog, e *trace.Event) bool {
	return strings.Contains(Sentence(c, e), Rule(c, e.Reason))
}

// Gist is a reply in brief: without the sentence that follows an error's code.
func Gist(e *trace.Event) string {
	if e.Reason == trace.Moved || e.Reason == trace.Ask {
		return strings.Replace(e.Text, " 127.0.0.1:", " :", 1)
	}
	if code, _, _ := strings.Cut(e.Text, " "); e.Command.Failed || Turned(e) {
		return code
	}
	return e.Text
}

// Heartbeat reports whether e is a PING or a PONG.
func Heartbeat(e *trace.Event) bool {
	return e.Kind == trace.Sent && (e.Message.Type == bus.Ping || e.Message.Type == bus.Pong)
}

// variant names the wording that fits e best, which is mostly its reason.
func variant(e *trace.Event) string {
	switch {
	case e.Kind == trace.SlotsAssigned && e.Subject == "":
		return "nobody"
	case e.Kind == trace.SlotsAssigned && e.Subject == e.Actor:
		return "own"
	case e.Kind == trace.Sent:
		return e.Message.Type.String()
	case e.Kind != trace.Reply || Turned(e):
		return string(e.Reason)
	case e.Command.Failed:
		return "failed"
	case e.Reason == trace.NoKeys && len(Keys(e)) > 0:
		return "keyslot"
	case local(e):
		return "local"
	case (e.Reason == trace.NoKeys || e.Reason == trace.NotClustered) && len(e.Text) > quotedMax:
		return "long"
	}
	return string(e.Reason)
}

// local reports whether a reply is to a command that sounds as if it were about all keys.
func local(e *trace.Event) bool {
	return e.Kind == trace.Reply && !e.Command.Failed && len(e.Command.Args) > 0 &&
		slices.Contains([]string{"keys", "scan", "dbsize", "randomkey", "flushall", "flushdb"}, strings.ToLower(e.Command.Args[0]))
}

// Turned reports whether a reply is a redirect or a refusal by the routing rules.
func Turned(e *trace.Event) bool {
	switch e.Reason {
	case "", trace.NoKeys, trace.NotClustered, trace.Served, trace.ServedAsking, trace.ServedByReplica:
		return false
	}
	return e.Kind == trace.Reply
}

// Keys returns the keys of e's command that were hashed. The argument of CLUSTER KEYSLOT counts as one.
func Keys(e *trace.Event) []trace.Key {
	if e.Command == nil || e.Reason == trace.NotClustered {
		return nil
	}
	if a := e.Command.Args; len(a) == 3 && strings.EqualFold(a[0], "cluster") && strings.EqualFold(a[1], "keyslot") {
		// The argument may have been cut short, so the slot is the node's answer.
		n, err := strconv.Atoi(strings.TrimPrefix(e.Text, "(integer) "))
		if err == nil && n >= 0 && n < slot.Count {
			return []trace.Key{{Name: a[2], Slot: slot.Slot(n)}}
		}
	}
	return e.Command.Keys
}

func values(c *words.Catalog, e *trace.Event) []string {
	name := func(actor string) string {
		if actor == "" {
			return c.Say("event.everyone")
		}
		return c.Name(actor)
	}
	pairs := []string{
		"actor", name(e.Actor), "peer", name(e.Peer), "subject", name(e.Subject), "reason", Rule(c, e.Reason),
		"text", Brief(e.Text, 2*quotedMax), "names", Brief(c.Names(e.Names), 2*quotedMax), "slots", Slots(c, e.Slots),
		"epoch", strconv.FormatUint(e.Epoch, 10), "n", c.Number(e.Count), "needed", c.Number(e.Needed),
		"duration", c.Duration(e.Duration), "offset", strconv.FormatInt(e.Position.Offset, 10),
	}
	if e.Message != nil {
		pairs = append(pairs, "message", MessageName(e.Message.Type))
	}
	if e.Command != nil {
		pairs = append(pairs, "command", Brief(Line(e.Command.Args), quotedMax))
	}
	if keys := Keys(e); len(keys) > 0 {
		pairs = append(pairs, "key", Brief(Word(keys[0].Name), quotedMax), "slot", strconv.Itoa(int(keys[0].Slot)))
	}
	return pairs
}

// MessageName returns what the cluster specification calls a type of bus message.
func MessageName(t bus.Type) string {
	switch t {
	case bus.VoteRequest:
		return "FAILOVER_AUTH_REQUEST"
	case bus.Vote:
		return "FAILOVER_AUTH_ACK"
	}
	return strings.ToUpper(t.String())
}

// Slots writes "slot 866" or "slots 0–5460 and 6000".
func Slots(c *words.Catalog, ranges []slot.Range) string {
	if len(ranges) == 1 && ranges[0].Len() == 1 {
		return c.Say("event.slot", "slots", Range(ranges[0]))
	}
	return c.Say("event.slots", "slots", c.List(Ranges(ranges)))
}

// Range writes a range for reading, with a dash.
func Range(r slot.Range) string { return strings.Replace(r.String(), "-", "–", 1) }

// Ranges writes each range for reading.
func Ranges(ranges []slot.Range) []string {
	out := make([]string, len(ranges))
	for i, r := range ranges {
		out[i] = Range(r)
	}
	return out
}

// Line writes a command as one would type it at redis-cli's prompt.
func Line(args []string) string {
	out := make([]string, len(args))
	for i, arg := range args {
		out[i] = Word(arg)
	}
	return strings.Join(out, " ")
}

// Word writes one argument, in quotes only if it needs them.
func Word(arg string) string {
	plain := func(r rune) bool { return r != ' ' && r != '"' && r != '\'' && r != '\uFFFD' && strconv.IsPrint(r) }
	if arg == "" || strings.ContainsFunc(arg, func(r rune) bool { return !plain(r) }) {
		return resp.Quote(arg)
	}
	return arg
}

// Brief puts text on one line of at most n characters.
func Brief(text string, n int) string {
	var out []rune
	for _, r := range strings.TrimSpace(text) {
		if len(out) == n {
			return string(out[:n-1]) + "…"
		}
		if !strconv.IsPrint(r) && r != '\u00a0' {
			r = ' '
		}
		out = append(out, r)
	}
	return string(out)
}
