package node

import (
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/node/roster"
	"github.com/slotlab/slotlab/core/resp"
)

// maxTrackedKeys is Redis's default tracking-table-max-keys. Past it, the oldest key is invalidated.
const maxTrackedKeys = 1_000_000

// tracking is the options of a client that keeps its own cache, and wants to hear when a key changes.
type tracking struct {
	broadcast, optIn, optOut, noLoop bool
	// caching is CLIENT CACHING, which turns the opt-in or opt-out around for one command.
	caching bool
	// redirect gets the messages instead. lost says that one could not be delivered to it.
	redirect *client
	lost     bool
	// changed are the keys to broadcast to the client at the end of the step.
	changed []string
}

// trackers is who has read which key, and who follows which prefix.
type trackers struct {
	clients, due   roster.Set[*client]
	keys, prefixes roster.Roster[string, *client]
}

func (c *client) clientTracking(call *command.Call) {
	t, prefixes := c.parseTracking(call)
	switch {
	case call.Failed():
	case call.Is(2, "off"):
		c.stopTracking()
		call.Reply.OK()
	case call.Require(call.Is(2, "on"), command.ErrSyntax) && c.checkTracking(call, t, prefixes):
		c.startTracking(t, prefixes)
		call.Reply.OK()
	}
}

func (c *client) parseTracking(call *command.Call) (t *tracking, prefixes []string) {
	t = new(tracking)
	for i := 3; i < len(call.Args) && !call.Failed(); i++ {
		switch {
		case call.Option(i, "redirect", 1):
			i++
			call.Require(t.redirect == nil, "ERR A client can only redirect to a single other client")
			t.redirect = c.n.clientByID(call.Int(i))
			call.Require(t.redirect != nil, "ERR The client ID you want redirect to does not exist")
		case call.Option(i, "prefix", 1):
			i++
			prefixes = append(prefixes, string(call.Args[i]))
		case call.Switch(i, "bcast optin optout noloop", &t.broadcast, &t.optIn, &t.optOut, &t.noLoop):
		default:
			call.Fail(command.ErrSyntax)
		}
	}
	return t, prefixes
}

func (c *client) checkTracking(call *command.Call, t *tracking, prefixes []string) bool {
	const switching = " before disabling tracking for this client, and then re-enabling it with a different mode."
	const overlap = "ERR Prefix '%s' overlaps with %s prefix '%s'. Prefixes for a single client must not overlap."
	old := c.tracking
	call.Require(t.broadcast || prefixes == nil, "ERR PREFIX option requires BCAST mode to be enabled")
	call.Require(old == nil || old.broadcast == t.broadcast, "ERR You can't switch BCAST mode on/off"+switching)
	call.Require(!t.broadcast || !t.optIn && !t.optOut, "ERR OPTIN and OPTOUT are not compatible with BCAST")
	call.Require(!t.optIn || !t.optOut, "ERR You can't specify both OPTIN mode and OPTOUT mode")
	call.Require(old == nil || (!t.optIn || !old.optOut) && (!t.optOut || !old.optIn), "ERR You can't switch OPTIN/OPTOUT mode"+switching)
	existing := c.trackedPrefixes()
	for i, prefix := range prefixes {
		overlaps := func(other string) bool { return strings.HasPrefix(prefix, other) || strings.HasPrefix(other, prefix) }
		if at := slices.IndexFunc(existing, overlaps); at >= 0 {
			call.Failf(overlap, prefix, "an existing", existing[at])
		}
		if at := slices.IndexFunc(prefixes[i+1:], overlaps); at >= 0 {
			call.Failf(overlap, prefix, "another provided", prefixes[i+1+at])
		}
	}
	return !call.Failed()
}

func (c *client) trackedPrefixes() []string {
	return slices.Sorted(c.n.trackers.prefixes.TopicsOf(c).All())
}

func (c *client) startTracking(t *tracking, prefixes []string) {
	if c.tracking != nil {
		t.changed = c.tracking.changed
	}
	c.tracking = t
	c.n.trackers.clients.Add(c)
	if t.broadcast && prefixes == nil {
		prefixes = []string{""}
	}
	for _, prefix := range prefixes {
		c.n.trackers.prefixes.Join(prefix, c)
	}
}

func (c *client) stopTracking() {
	t := &c.n.trackers
	c.tracking = nil
	t.clients.Remove(c)
	t.due.Remove(c)
	t.keys.LeaveAll(c)
	t.prefixes.LeaveAll(c)
}

func (c *client) clientCaching(call *command.Call) {
	switch t := c.tracking; {
	case t == nil:
		call.Fail("ERR CLIENT CACHING can be called only when the client is in tracking mode with OPTIN or OPTOUT mode enabled")
	case call.Is(2, "yes") && !t.optIn:
		call.Fail("ERR CLIENT CACHING YES is only valid when tracking is enabled in OPTIN mode.")
	case call.Is(2, "no") && !t.optOut:
		call.Fail("ERR CLIENT CACHING NO is only valid when tracking is enabled in OPTOUT mode.")
	case call.Require(call.Is(2, "yes") || call.Is(2, "no"), command.ErrSyntax):
		t.caching = true
		call.Reply.OK()
	}
}

func (c *client) redirectID() int64 {
	switch {
	case c.tracking == nil:
		return -1
	case c.tracking.redirect == nil:
		return 0
	}
	return c.tracking.redirect.id
}

func (c *client) clientGetRedir(call *command.Call) { call.Reply.Int(c.redirectID()) }

func (c *client) clientTrackingInfo(call *command.Call) {
	flags := []string{"off"}
	if t := c.tracking; t != nil {
		flags = labels(label{true, "on"}, label{t.broadcast, "bcast"}, label{t.optIn, "optin"}, label{t.optIn && t.caching, "caching-yes"},
			label{t.optOut, "optout"}, label{t.optOut && t.caching, "caching-no"}, label{t.noLoop, "noloop"}, label{t.lost, "broken_redirect"})
	}
	w := call.Reply
	w.Map(3)
	w.String("flags")
	w.Set(len(flags))
	for _, flag := range flags {
		w.String(flag)
	}
	w.String("redirect")
	w.Int(c.redirectID())
	w.String("prefixes")
	w.Strings(c.trackedPrefixes())
}

// rememberKeys notes what a reading command has put into the client's cache.
func (c *client) rememberKeys(call *command.Call) {
	t, keys := c.tracking, &c.n.trackers.keys
	if t.broadcast || t.optIn && !t.caching || t.optOut && t.caching {
		return
	}
	for _, at := range call.Command.Keys.Positions(nil, call.Args) {
		keys.Join(string(call.Args[at]), c)
	}
	for key := range keys.Topics().All() {
		if keys.Topics().Len() <= maxTrackedKeys {
			break
		}
		c.n.invalidateReaders(key, nil)
	}
}

func (n *Node) invalidate(key string, by *client) {
	n.invalidateReaders(key, by)
	for prefix := range n.trackers.prefixes.Topics().All() {
		if !strings.HasPrefix(key, prefix) {
			continue
		}
		for c := range n.trackers.prefixes.Members(prefix).All() {
			if c != by || !c.tracking.noLoop {
				c.tracking.changed = append(c.tracking.changed, key)
				n.trackers.due.Add(c)
			}
		}
	}
}

func (n *Node) invalidateReaders(key string, by *client) {
	for c := range n.trackers.keys.Members(key).All() {
		n.trackers.keys.Leave(key, c)
		if c != by || !c.tracking.noLoop {
			c.pushInvalidation([]string{key})
		}
	}
}

func (n *Node) invalidateAll() {
	n.trackers.keys = roster.Roster[string, *client]{}
	for c := range n.trackers.clients.All() {
		c.pushInvalidation(nil)
	}
}

func (n *Node) broadcastInvalidations() {
	for c := range n.trackers.due.All() {
		n.trackers.due.Remove(c)
		keys := c.tracking.changed
		c.tracking.changed = nil
		slices.Sort(keys)
		c.pushInvalidation(slices.Compact(keys))
	}
}

// pushInvalidation tells the client to drop these keys from its cache, or all if they are nil.
func (c *client) pushInvalidation(keys []string) {
	switch w := c.invalidationWriter(); {
	case w == nil:
	case keys == nil:
		w.Null()
	default:
		w.Strings(keys)
	}
}

// invalidationWriter starts the message. RESP2 can carry one only to a subscribed connection.
func (c *client) invalidationWriter() (w *resp.Writer) {
	to := c
	if c.tracking.redirect != nil {
		to = c.tracking.redirect
	}
	switch {
	case to.closed:
		if c.tracking.lost = true; c.out.RESP3 {
			c.Inbox().Push(2)
			c.Inbox().String("tracking-redir-broken")
			c.Inbox().Int(to.id)
		}
	case to.out.RESP3:
		w = to.Inbox()
		w.Push(2)
		w.String("invalidate")
	case to != c && to.subscribed():
		w = to.Inbox()
		w.Push(3)
		w.String("message")
		w.String("__redis__:invalidate")
	}
	return w
}
