package node

import (
	"crypto/subtle"
	"math"
	"slices"

	"github.com/slotlab/slotlab/core/command"
)

const handshakeFlags = controlFlags | command.NoAuth

var connectionCommands = []*command.Command{
	{Name: "ping", Arity: -1, Flags: command.Fast, Run: serve((*client).ping),
		Syntax: "[message]", Summary: "Answers PONG, or the message."},
	{Name: "echo", Arity: 2, Flags: anyTime | command.Fast, Run: func(call *command.Call) { call.Reply.Bulk(call.Args[1]) },
		Syntax: "message", Summary: "Answers with the message."},
	{Name: "auth", Arity: -2, Flags: handshakeFlags, Run: serve((*client).auth),
		Syntax: "[username] password", Summary: "Logs in. The only user is default."},
	{Name: "hello", Arity: -1, Flags: handshakeFlags, Run: serve((*client).hello),
		Syntax: "[protover [AUTH username password] [SETNAME clientname]]", Summary: "Chooses RESP2 or RESP3, and describes the server."},
	{Name: "select", Arity: 2, Flags: anyTime | command.Fast, Run: selectDatabase,
		Syntax: "index", Summary: "Chooses a database. There is only number 0."},
	{Name: "reset", Arity: 1, Flags: handshakeFlags, Run: serve((*client).reset),
		Summary: "Makes the connection as it was when it opened."},
	{Name: "quit", Arity: -1, Flags: handshakeFlags, Run: serve((*client).quit),
		Summary: "Closes the connection."},
}

func (c *client) ping(call *command.Call) {
	switch {
	case len(call.Args) > 2:
		call.Fail(command.WrongArity("ping"))
	case c.subscribed() && !call.Reply.RESP3:
		call.Reply.Array(2)
		call.Reply.String("pong")
		call.Reply.Bulk(slices.Concat(call.Args[1:]...))
	case len(call.Args) == 2:
		call.Reply.Bulk(call.Args[1])
	default:
		call.Reply.Status("PONG")
	}
}

func (c *client) auth(call *command.Call) {
	switch args := call.Args; {
	case len(args) > 3:
		call.Fail(command.ErrSyntax)
	case len(args) == 3:
		c.logIn(call, string(args[1]), args[2])
	case c.n.cfg.RequirePass == "":
		call.Fail("ERR AUTH <password> called without any password configured for the default user. Are you sure your configuration is correct?")
	default:
		c.logIn(call, "default", args[1])
	}
	acknowledge(call)
}

func (c *client) logIn(call *command.Call, user string, password []byte) {
	want := c.n.cfg.RequirePass
	if user == "default" && (want == "" || subtle.ConstantTimeCompare(password, []byte(want)) == 1) {
		c.authenticated = true
		return
	}
	c.n.stats.FailedLogins++
	call.Fail("WRONGPASS invalid username-password pair or user is disabled.")
}

func (c *client) hello(call *command.Call) {
	version := c.protocol()
	if len(call.Args) > 1 {
		version = call.IntOr(1, "ERR Protocol version is not an integer or out of range")
		call.Require(version == 2 || version == 3, "NOPROTO unsupported protocol version")
	}
	login, name := c.parseHello(call)
	if login != nil && !call.Failed() {
		c.logIn(call, string(login[0]), login[1])
	}
	if call.Require(c.authenticated, "NOAUTH HELLO must be called with the client already authenticated, otherwise the HELLO <proto> "+
		"AUTH <user> <pass> option can be used to authenticate the client and select the RESP protocol version at the same time") {
		c.name, c.out.RESP3 = name, version == 3
		c.greet(call)
	}
}

func (c *client) parseHello(call *command.Call) (login [][]byte, name string) {
	name = c.name
	for i := 2; i < len(call.Args) && !call.Failed(); i++ {
		switch {
		case call.Option(i, "auth", 2):
			login, i = call.Args[i+1:i+3], i+2
		case call.Option(i, "setname", 1):
			i++
			name = printable(call, i, "Client names")
		default:
			call.Failf("ERR Syntax error in HELLO option '%s'", command.Excerpt(call.Args[i], 128))
		}
	}
	return login, name
}

func (c *client) greet(call *command.Call) {
	w, role := call.Reply, "master"
	if c.n.isReplica() {
		role = "replica"
	}
	text := func(field, value string) { w.String(field); w.String(value) }
	number := func(field string, value int64) { w.String(field); w.Int(value) }
	w.Map(7)
	text("server", "redis")
	text("version", Version)
	number("proto", c.protocol())
	number("id", c.id)
	text("mode", c.n.mode())
	text("role", role)
	w.String("modules")
	w.Array(0)
}

func (c *client) protocol() int64 { return int64(2 + bit(c.out.RESP3)) }

// printable reads word i as a name that CLIENT LIST can show.
func printable(call *command.Call, i int, what string) string {
	if slices.ContainsFunc(call.Args[i], func(b byte) bool { return b < '!' || b > '~' }) {
		call.Failf("ERR %s cannot contain spaces, newlines or special characters.", what)
	}
	return string(call.Args[i])
}

func selectDatabase(call *command.Call) {
	index := call.Between(1, math.MinInt32, math.MaxInt32)
	call.Require(index == 0 || !call.Node.Clustered(), "ERR SELECT is not allowed in cluster mode")
	requireDatabaseZero(call, index)
	acknowledge(call)
}

// requireDatabaseZero tells an index that Redis refuses by default from one that only slotlab does.
func requireDatabaseZero(call *command.Call, indexes ...int64) {
	const redisDatabases = 16
	call.Require(slices.Min(indexes) >= 0 && slices.Max(indexes) < redisDatabases, command.ErrDBIndex)
	call.Require(slices.Max(indexes) == 0, command.Lacks("databases other than 0"))
}

func (c *client) reset(call *command.Call) {
	if !call.Require(!c.replica && !c.master, "ERR can only reset normal client connections") {
		return
	}
	c.leaveModes()
	c.name, c.authenticated, c.out.RESP3 = "", c.n.cfg.RequirePass == "", false
	c.asking, c.readOnly, c.noEvict, c.noTouch, c.repliesOff = false, false, false, false, false
	c.replies().Status("RESET")
}

func (c *client) quit(call *command.Call) {
	call.Reply.OK()
	c.closeAfterReply()
}
