package panel

import (
	"cmp"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/core/order"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/textfile"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/stage"
	"github.com/slotlab/slotlab/ui/why"
)

const (
	// MaxExplored is how many pasted keys the explorer hashes.
	MaxExplored = 100_000
	// keysListed bounds a list of stored or pasted keys, and ownersListed the spread.
	keysListed   = 100
	ownersListed = 30
)

func (c Context) keys() g.Node {
	return g.Group{
		h.Label(c.text("keys.explore"), h.Textarea(screen.OnInput("keys"), h.Rows("2"), h.Placeholder("user:{42}:profile"),
			g.Attr("spellcheck", "false"), g.Attr("autocapitalize", "off"), g.Text(c.KeyText))),
		h.Div(c.explorer()), h.Div(c.stored()),
	}
}

// readKeys takes one key a line, bare or as redis-cli prints it: 1) "key".
func readKeys(text string) (keys []string, tooMany bool) {
	for line := range strings.Lines(textfile.Clean(text)) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if len(keys) == MaxExplored {
			return keys, true
		}
		if quoted := strings.TrimPrefix(strings.TrimLeft(line, "0123456789"), ") "); strings.HasPrefix(quoted, `"`) {
			if args, ok := resp.SplitArgs(quoted); ok && len(args) == 1 && (quoted == line || strings.Contains(line, ") ")) {
				line = args[0]
			}
		}
		keys = append(keys, line)
	}
	return keys, false
}

func (c Context) explorer() g.Node {
	keys, tooMany := readKeys(c.KeyText)
	switch len(keys) {
	case 0:
		return nil
	case 1:
		return facts(append(why.Hash(c.Words, keys[0]), why.Step{Label: c.Words.Say("why.label.owner"), Text: c.owner(slot.Of(keys[0]))})...)
	}
	return g.Group{
		g.If(tooMany, c.hint("keys.too-many", "n", c.Words.Number(MaxExplored))), c.spread(keys),
		c.table("key slot node", g.Map(keys[:min(len(keys), keysListed)], func(key string) g.Node {
			return row(hashed(key), slotLink(slot.Of(key)), c.owner(slot.Of(key)))
		})), c.more(len(keys) - keysListed),
	}
}

func (c Context) owner(s slot.Slot) g.Node {
	if n := c.World.Owner(s); n != nil {
		return c.nodeLink(n.Name)
	}
	return g.Text(c.Words.Say("stage.vacant"))
}

func slotLink(s slot.Slot) g.Node {
	number := strconv.Itoa(int(s))
	return link("slot", number, code(number))
}

// hashed shows a key with its hash tag marked.
func hashed(key string) g.Node {
	key = why.Brief(why.Word(key), 80)
	if start, end := slot.Hashed(key); start > 0 {
		return h.Code(g.Text(key[:start]), h.Mark(g.Text(key[start:end])), g.Text(key[end:]))
	}
	return code(key)
}

// spread says how evenly some keys fall on the masters.
func (c Context) spread(keys []string) g.Node {
	perSlot := map[slot.Slot]int{}
	for _, key := range keys {
		perSlot[slot.Of(key)]++
	}
	var shares []share
	for i := range c.World.Nodes {
		if n := &c.World.Nodes[i]; c.World.Serves(n) {
			shares = append(shares, share{n.Name, keysIn(n.Slots, perSlot)})
		}
	}
	return g.Group{h.P(g.Text(c.Words.Count("panel.keys.spread", len(perSlot), "keys", c.Words.Count("stage.keys", len(keys))))), c.shares("keys", shares)}
}

func keysIn(ranges []slot.Range, perSlot map[slot.Slot]int) (sum int) {
	for _, r := range ranges {
		for s := r.First; s <= r.Last; s++ {
			sum += perSlot[s]
		}
	}
	return sum
}

// share is one node's part of something.
type share struct {
	node  string
	count int
}

// shares is a bar chart by node. A long one keeps the largest.
func (c Context) shares(column string, shares []share) g.Node {
	most, total, colours := 0, 0, stage.Colours(c.World)
	for _, s := range shares {
		most, total = max(most, s.count), total+s.count
	}
	if len(shares) > ownersListed {
		order.Stable(shares, func(a, b share) int { return b.count - a.count })
	}
	return g.Group{c.table("node "+column+" share", g.Map(shares[:min(len(shares), ownersListed)], func(s share) g.Node {
		percent := c.say("percent", "n", strconv.Itoa((200*s.count+total)/(2*max(total, 1))))
		return row(c.nodeLink(s.node), c.number(s.count), h.Span(h.Class("share"), meter(colours[s.node], s.count, most), g.Text(percent)))
	})), c.more(len(shares) - ownersListed)}
}

// stored lists the keys that nodes hold: in the picked slots, or else on the selected node, or else everywhere.
func (c Context) stored() g.Node {
	slots, only := slot.Range{Last: slot.Count - 1}, c.World.Node(c.Node)
	title := c.heading("keys.everywhere")
	if c.Slots != (slot.Range{}) {
		slots, only = c.Slots, nil
		title = g.Group{c.heading("keys.in", "slots", why.Slots(c.Words, []slot.Range{slots})), link("slot", "", c.text("keys.all"))}
	} else if only != nil {
		title = c.heading("keys.on", "node", c.Words.Name(only.Name))
	}
	var rows g.Group
	for _, n := range c.World.Nodes {
		if n.Keys > 0 && len(rows) < keysListed && (only == nil && n.Master == "" || only != nil && n.Name == only.Name) {
			rows = append(rows, g.Map(c.Inspector.Keys(n.Name, slots, keysListed-len(rows)), func(k view.Key) g.Node { return c.key(n.Name, k) })...)
		}
	}
	return g.Group{
		h.Div(h.Class("title"), title), g.If(len(rows) == 0, c.hint("keys.none")), g.If(len(rows) > 0, c.table("slot key value node", rows)),
		g.If(len(rows) == keysListed, c.hint("keys.first", "n", c.Words.Number(keysListed))),
	}
}

func (c Context) key(node string, k view.Key) g.Node {
	value := cmp.Or(why.Brief(k.Preview, 24), k.Type+" ("+c.Words.Number(k.Len)+")")
	if k.Expires != 0 {
		value = c.say("keys.expires", "value", value, "time", c.Words.Duration(max(0, k.Expires.Sub(c.World.Now))))
	}
	return row(slotLink(k.Slot), hashed(k.Name), g.Text(value), c.nodeLink(node))
}
