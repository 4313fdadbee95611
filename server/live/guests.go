package live

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

const (
	// maxGuests bounds the outside clients on the stage. One leaves after a silence of guestStays.
	maxGuests  = 40
	guestStays = 30 * time.Second
	// More than burstMax commands on a connection, or new connections from a machine, with no lull
	// between them are a program at work. Those cannot be followed one by one.
	burstMax = 4
	lull     = 400 * time.Millisecond
	// After a rest of appRests, its commands are shown singly again.
	appRests = 2 * time.Second
	// The stage knows an app by its name, and draws its traffic as a flow.
	guestPrefix, appPrefix = "client", "app"
)

// guests are the programs that connect from outside. A node knows only the addresses of their
// connections, so who is behind each is a guess.
type guests struct {
	// ours has the names of the nodes and terminals.
	ours        map[string]bool
	connections map[string]*connection
	machines    map[string]*machine
	// clients are numbered by their place, which passes on when one has left.
	clients []*guest
	apps    []*guest
	swept   clock.Time
}

type guest struct {
	name, node string
	seen       clock.Time
	// redirected is the command that it was last told to take elsewhere.
	redirected []string
}

type connection struct {
	machine *machine
	// client is nil once the connection has turned out to be the app's.
	client   *guest
	commands burst
}

// machine has one app, which stands for all the bulk traffic that comes from it.
type machine struct {
	app    *guest
	opened burst
	// newcomers are the clients of the latest burst of connections.
	newcomers []*guest
}

type burst struct {
	last  clock.Time
	count int
}

// add counts one more, and reports whether that makes too many.
func (b *burst) add(at clock.Time) bool {
	if at > b.last.Add(lull) {
		b.count = 0
	}
	b.last, b.count = at, b.count+1
	return b.count > burstMax
}

func newGuests() guests {
	return guests{ours: map[string]bool{}, connections: map[string]*connection{}, machines: map[string]*machine{}}
}

func isGuest(name string) bool {
	return strings.HasPrefix(name, guestPrefix) || strings.HasPrefix(name, appPrefix)
}

func redirects(e *trace.Event) bool { return e.Reason == trace.Moved || e.Reason == trace.Ask }

// name puts a guest's name in the place of its address, and reports whether the event is bulk traffic.
func (gs *guests) name(e *trace.Event) (bulk bool) {
	switch e.Kind {
	case trace.Input, trace.Interrupt:
		gs.ours[e.Actor] = true
	case trace.Formed:
		for _, name := range e.Names {
			gs.ours[name] = true
		}
	case trace.Started:
		gs.ours[e.Subject] = true
	case trace.Request:
		return !gs.ours[e.Actor] && gs.onRequest(e)
	case trace.Reply, trace.Blocked:
		return !gs.ours[e.Peer] && gs.onReply(e)
	}
	return false
}

func (gs *guests) onRequest(e *trace.Event) (bulk bool) {
	c := gs.connection(e.Actor, e)
	switch busy := c.commands.add(e.At); {
	case busy && c.client != nil:
		c.client.seen, c.client = 0, nil // it leaves the stage
	case c.client == nil && e.At > c.machine.app.seen.Add(appRests):
		c.client = gs.vacancy(e.At)
	}
	g := c.guest()
	g.node, g.seen, e.Actor = e.Peer, e.At, g.name
	return c.client == nil
}

func (gs *guests) onReply(e *trace.Event) (bulk bool) {
	c := gs.connection(e.Peer, e)
	g := c.guest()
	if g.seen, g.redirected, e.Peer = e.At, nil, g.name; redirects(e) {
		g.redirected = e.Command.Args
	}
	return c.client == nil
}

func (c *connection) guest() *guest {
	if c.client == nil {
		return c.machine.app
	}
	return c.client
}

// connection finds who is behind an address. A client that follows a redirect comes back from another,
// and is known by the command that it repeats.
func (gs *guests) connection(addr string, e *trace.Event) *connection {
	gs.sweep(e.At)
	// A client that has left the stage may have lost its place to another.
	if c := gs.connections[addr]; c != nil && (c.client == nil || c.client.here(e.At)) {
		return c
	}
	c := &connection{machine: gs.machine(addr)}
	if i := slices.IndexFunc(gs.clients, func(g *guest) bool { return g.follows(e) }); i >= 0 {
		c.client = gs.clients[i]
	} else {
		c.client = gs.admit(c.machine, e.At)
	}
	gs.connections[addr] = c
	return c
}

// admit returns the client for a new connection, or nil if it is one of a pool. The pool's first few
// were taken for clients, and leave.
func (gs *guests) admit(m *machine, at clock.Time) *guest {
	if pool := m.opened.add(at); pool {
		for _, g := range m.newcomers {
			g.seen = 0
		}
		m.newcomers, m.app.seen = nil, at
		return nil
	}
	if m.opened.count == 1 {
		m.newcomers = nil
	}
	g := gs.vacancy(at)
	if g != nil {
		m.newcomers = append(m.newcomers, g)
	}
	return g
}

func (g *guest) follows(e *trace.Event) bool {
	return g.redirected != nil && e.At < g.seen.Add(time.Second) &&
		(slices.Equal(g.redirected, e.Command.Args) || strings.EqualFold(e.Command.Args[0], "asking"))
}

func (gs *guests) machine(addr string) *machine {
	ip := addr[:max(0, strings.LastIndexByte(addr, ':'))]
	if gs.machines[ip] == nil {
		app := &guest{name: appPrefix + strconv.Itoa(len(gs.apps)+1)}
		gs.machines[ip], gs.apps = &machine{app: app}, append(gs.apps, app)
	}
	return gs.machines[ip]
}

// vacancy returns a new client in the first place that is free, or nil if the stage is full.
func (gs *guests) vacancy(at clock.Time) *guest {
	i := slices.IndexFunc(gs.clients, func(g *guest) bool { return !g.here(at) })
	if i < 0 && len(gs.clients) == maxGuests {
		return nil
	}
	if i < 0 {
		i, gs.clients = len(gs.clients), append(gs.clients, nil)
	}
	gs.clients[i] = &guest{name: guestPrefix + strconv.Itoa(i+1), seen: at}
	return gs.clients[i]
}

func (g *guest) here(at clock.Time) bool { return at <= g.seen.Add(guestStays) }

// sweep forgets the connections that have been silent, since no event says that one has closed.
func (gs *guests) sweep(at clock.Time) {
	if at > gs.swept.Add(guestStays) {
		gs.swept = at
		maps.DeleteFunc(gs.connections, func(_ string, c *connection) bool { return at > c.commands.last.Add(guestStays) })
	}
}

// present returns those that are on the stage.
func (gs *guests) present(at clock.Time) (clients []view.Client) {
	for i, g := range slices.Concat(gs.clients, gs.apps) {
		if g.here(at) {
			clients = append(clients, view.Client{Name: g.name, Node: g.node, App: i >= len(gs.clients)})
		}
	}
	return clients
}
