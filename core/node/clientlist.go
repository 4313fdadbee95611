package node

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/node/pubsub"
)

func (c *client) clientInfo(call *command.Call) { call.Reply.Verbatim(c.describe() + "\n") }

func (c *client) clientList(call *command.Call) {
	var listed []*client
	switch {
	case len(call.Args) == 2:
		listed = c.n.clientsWhere()
	case len(call.Args) == 4 && call.Is(2, "type"):
		listed = c.n.clientsWhere(ofType(call, 3))
	case call.Option(2, "id", 1):
		for i := 3; i < len(call.Args); i++ {
			if other := c.n.clientByID(call.IntOr(i, "ERR Invalid client ID")); other != nil {
				listed = append(listed, other)
			}
		}
	default:
		call.Fail(command.ErrSyntax)
	}
	var text strings.Builder
	for _, other := range listed {
		text.WriteString(other.describe())
		text.WriteByte('\n')
	}
	if !call.Failed() {
		call.Reply.Verbatim(text.String())
	}
}

func (c *client) clientKill(call *command.Call) {
	oldForm := len(call.Args) == 3
	filters := []clientFilter{fromAddress(call.Args[2])}
	if !oldForm {
		filters = c.parseKillFilters(call)
	}
	victims := c.n.clientsWhere(filters...)
	if !call.Require(!oldForm || len(victims) > 0, "ERR No such client") {
		return
	}
	for _, victim := range victims {
		if victim == c {
			c.closeAfterReply()
		} else {
			victim.close()
		}
	}
	if oldForm {
		call.Reply.OK()
	} else {
		call.Reply.Count(len(victims))
	}
}

type clientFilter func(*client) bool

func (n *Node) clientsWhere(filters ...clientFilter) (found []*client) {
	for c := range n.clients.All() {
		if !slices.ContainsFunc(filters, func(matches clientFilter) bool { return !matches(c) }) {
			found = append(found, c)
		}
	}
	return found
}

func (c *client) parseKillFilters(call *command.Call) (filters []clientFilter) {
	skipMe := true
	for i := 2; i < len(call.Args) && call.Require(i+1 < len(call.Args), command.ErrSyntax); i += 2 {
		if call.Is(i, "skipme") {
			skipMe = call.Is(i+1, "yes")
			call.Require(skipMe || call.Is(i+1, "no"), command.ErrSyntax)
		} else {
			filters = append(filters, killFilter(call, i))
		}
	}
	return append(filters, func(other *client) bool { return other != c || !skipMe })
}

func killFilter(call *command.Call, i int) clientFilter {
	switch value := call.Args[i+1]; strings.ToLower(string(call.Args[i])) {
	case "id":
		id := call.AtLeast(i+1, 1, "ERR client-id should be greater than 0")
		return func(c *client) bool { return c.id == id }
	case "maxage":
		age := call.IntOr(i+1, "ERR maxage is not an integer or out of range")
		call.Require(age > 0, "ERR maxage should be greater than 0")
		return func(c *client) bool { return c.n.now.Unix()-c.created.Unix() >= age }
	case "type":
		return ofType(call, i+1)
	case "addr":
		return fromAddress(value)
	case "laddr":
		return func(c *client) bool { return c.conn.Local().String() == string(value) }
	case "user":
		call.Require(string(value) == "default", command.Errorf("ERR No such user '%s'", command.Excerpt(value, math.MaxInt)))
	default:
		call.Fail(command.ErrSyntax)
	}
	return func(c *client) bool { return !c.master }
}

func fromAddress(addr []byte) clientFilter {
	return func(c *client) bool { return c.conn.Remote().String() == string(addr) }
}

func ofType(call *command.Call, i int) clientFilter {
	want := strings.ToLower(string(call.Args[i]))
	if want == "slave" {
		want = "replica"
	}
	if !slices.Contains([]string{"normal", "master", "replica", "pubsub"}, want) {
		call.Failf("ERR Unknown client type '%s'", command.Excerpt(call.Args[i], math.MaxInt))
	}
	return func(c *client) bool {
		return labels(label{c.master, "master"}, label{c.replica, "replica"}, label{c.subscribed(), "pubsub"}, label{true, "normal"})[0] == want
	}
}

// describe returns the client's line in CLIENT LIST. Having no file descriptor, it gives its ID as one.
func (c *client) describe() string {
	n, last, user := c.n, "NULL", "default"
	queued, queuedBytes := -1, 0
	if t := c.transaction; t != nil {
		queued, queuedBytes = len(t.queue), t.bytes
	}
	if c.request.row != nil {
		last = c.request.row.Name
	}
	if c.master {
		user = "(superuser)"
	}
	return fmt.Sprintf("id=%d addr=%s laddr=%s fd=%d name=%s age=%d idle=%d flags=%s db=0 sub=%d psub=%d ssub=%d multi=%d watch=%d "+
		"qbuf=%d qbuf-free=%d argv-mem=0 multi-mem=%d rbs=%d rbp=0 obl=%d oll=%d omem=%d tot-mem=%d events=r cmd=%s user=%s redir=%d "+
		"resp=%d lib-name=%s lib-ver=%s io-thread=0 tot-net-in=%d tot-net-out=%d tot-cmds=%d",
		c.id, c.conn.Remote(), c.conn.Local(), c.id, c.name, n.now.Unix()-c.created.Unix(), n.now.Unix()-c.lastInteraction.Unix(), c.flagLetters(),
		n.broker.Count(c, pubsub.Channel), n.broker.Count(c, pubsub.Pattern), n.broker.Count(c, pubsub.Shard), queued, n.watched.TopicsOf(c).Len(),
		len(c.in), cap(c.in)-len(c.in), queuedBytes, cap(c.out.Buf), len(c.out.Buf), bit(c.queued > 0), c.queued, c.memory(), last, user, c.redirectID(),
		c.protocol(), c.libName, c.libVersion, c.load.In, c.load.Out, c.load.Commands)
}

func (c *client) memory() int { return cap(c.in) + cap(c.out.Buf) + c.queued }

func (c *client) flagLetters() string {
	t := c.tracking
	letters := labels(label{c.monitor, "O"}, label{c.replica, "S"}, label{c.master, "M"}, label{c.subscribed(), "P"},
		label{c.transaction != nil, "x"}, label{c.parked != nil, "b"}, label{t != nil, "t"}, label{t != nil && t.lost, "R"},
		label{t != nil && t.broadcast, "B"}, label{c.watchBroken, "d"}, label{c.closing, "c"}, label{c.readOnly, "r"},
		label{c.noEvict, "e"}, label{c.noTouch, "T"})
	if letters == nil {
		return "N"
	}
	return strings.Join(letters, "")
}

// label is a word that applies or not.
type label struct {
	applies bool
	word    string
}

func labels(all ...label) (words []string) {
	for _, l := range all {
		if l.applies {
			words = append(words, l.word)
		}
	}
	return words
}
