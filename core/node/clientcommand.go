package node

import (
	"strings"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/command"
)

const ownFlags = command.NoScript | anyTime

var clientCommands = []*command.Command{{Name: "client", Arity: -2, Summary: "Shows and controls connections.", Subcommands: []*command.Command{
	{Name: "client|id", Arity: 2, Flags: ownFlags, Run: serve((*client).clientID),
		Summary: "Returns this connection's number."},
	{Name: "client|info", Arity: 2, Flags: ownFlags, Run: serve((*client).clientInfo),
		Summary: "Describes this connection."},
	{Name: "client|list", Arity: -2, Flags: adminFlags, Run: serve((*client).clientList),
		Syntax: "[TYPE <NORMAL|MASTER|REPLICA|PUBSUB>] [ID client-id [client-id ...]]", Summary: "Describes the connections."},
	{Name: "client|kill", Arity: -3, Flags: adminFlags, Run: serve((*client).clientKill),
		Syntax:  "[ip:port] [ID client-id] [TYPE <NORMAL|MASTER|REPLICA|PUBSUB>] [USER username] [ADDR ip:port] [LADDR ip:port] [SKIPME <YES|NO>] [MAXAGE seconds]",
		Summary: "Closes the connections that match."},
	{Name: "client|getname", Arity: 2, Flags: ownFlags, Run: serve((*client).clientGetName),
		Summary: "Returns this connection's name."},
	{Name: "client|setname", Arity: 3, Flags: ownFlags, Run: serve((*client).clientSetName),
		Syntax: "connection-name", Summary: "Names this connection."},
	{Name: "client|setinfo", Arity: 4, Flags: ownFlags, Run: serve((*client).clientSetInfo),
		Syntax: "<LIB-NAME libname|LIB-VER libver>", Summary: "Notes which library this connection uses."},
	{Name: "client|pause", Arity: -3, Flags: adminFlags, Run: serve((*client).clientPause),
		Syntax: "timeout [WRITE|ALL]", Summary: "Holds back all commands, or writes, for some milliseconds."},
	{Name: "client|unpause", Arity: 2, Flags: adminFlags, Run: serve((*client).clientUnpause),
		Summary: "Ends CLIENT PAUSE early."},
	{Name: "client|unblock", Arity: -3, Flags: adminFlags, Run: serve((*client).clientUnblock),
		Syntax: "client-id [TIMEOUT|ERROR]", Summary: "Ends another connection's blocking command."},
	{Name: "client|reply", Arity: 3, Flags: ownFlags, Run: serve((*client).clientReply),
		Syntax: "<ON|OFF|SKIP>", Summary: "Turns replies on or off, or drops the next one."},
	{Name: "client|no-evict", Arity: 3, Flags: adminFlags, Run: serve((*client).clientNoEvict),
		Syntax: "<ON|OFF>", Summary: "Marks this connection as one not to close for its memory. slotlab closes none."},
	{Name: "client|no-touch", Arity: 3, Flags: ownFlags, Run: serve((*client).clientNoTouch),
		Syntax: "<ON|OFF>", Summary: "Keeps this connection's commands from counting as uses of a key."},
	{Name: "client|tracking", Arity: -3, Flags: ownFlags, Run: serve((*client).clientTracking),
		Syntax:  "<ON|OFF> [REDIRECT client-id] [PREFIX prefix [PREFIX prefix ...]] [BCAST] [OPTIN] [OPTOUT] [NOLOOP]",
		Summary: "Asks to be told when keys in the client's own cache change."},
	{Name: "client|caching", Arity: 3, Flags: ownFlags, Run: serve((*client).clientCaching),
		Syntax: "<YES|NO>", Summary: "Says whether the keys of the next command are tracked."},
	{Name: "client|getredir", Arity: 2, Flags: ownFlags, Run: serve((*client).clientGetRedir),
		Summary: "Returns the connection that gets this one's tracking messages."},
	{Name: "client|trackinginfo", Arity: 2, Flags: ownFlags, Run: serve((*client).clientTrackingInfo),
		Summary: "Returns this connection's tracking options."},
}}}

func (c *client) clientID(call *command.Call) { call.Reply.Int(c.id) }

func (c *client) clientGetName(call *command.Call) {
	if c.name == "" {
		call.Reply.Null()
	} else {
		call.Reply.String(c.name)
	}
}

func (c *client) clientSetName(call *command.Call) {
	if name := printable(call, 2, "Client names"); acknowledge(call) {
		c.name = name
	}
}

func (c *client) clientSetInfo(call *command.Call) {
	attribute, field := command.Excerpt(call.Args[2], 128), &c.libName
	if call.Is(2, "lib-ver") {
		field = &c.libVersion
	} else if !call.Is(2, "lib-name") {
		call.Failf("ERR Unrecognized option '%s'", attribute)
	}
	if value := printable(call, 3, attribute); acknowledge(call) {
		*field = value
	}
}

func (c *client) clientPause(call *command.Call) {
	if !call.AtMost(4) {
		return
	}
	n, all := c.n, !call.Is(3, "write")
	call.Require(len(call.Args) == 3 || !all || call.Is(3, "all"), "ERR CLIENT PAUSE mode must be WRITE or ALL")
	ms := timeoutAt(call, 2)
	if acknowledge(call) && ms > 0 {
		n.pauseWrites(pauseByClient, n.now+clock.FromMilli(min(ms, (clock.Never-n.now).Milli())))
		n.pauses.all = n.pauses.all || all
	}
}

func (c *client) clientUnpause(call *command.Call) {
	c.n.unpause(pauseByClient)
	call.Reply.OK()
}

func (c *client) clientUnblock(call *command.Call) {
	if !call.AtMost(4) {
		return
	}
	call.Require(len(call.Args) == 3 || call.Is(3, "timeout") || call.Is(3, "error"), "ERR CLIENT UNBLOCK reason should be TIMEOUT or ERROR")
	other := c.n.clientByID(call.Int(2))
	if call.Failed() {
		return
	}
	blocked := other != nil && other.parked != nil && other.parked.giveUp != nil
	if blocked && call.Is(3, "error") {
		other.fail("UNBLOCKED client unblocked via CLIENT UNBLOCK")
	} else if blocked {
		other.parked.giveUp()
	}
	call.Reply.Flag(blocked)
}

func (c *client) clientReply(call *command.Call) {
	switch strings.ToLower(string(call.Args[2])) {
	case "on":
		c.repliesOff, c.skipReplies = false, 0
		c.confirmations(call).OK()
	case "off":
		c.repliesOff = true
	case "skip":
		c.skipReplies = 2 // this command's and the next one's
	default:
		call.Fail(command.ErrSyntax)
	}
}

func (c *client) clientNoEvict(call *command.Call) { setSwitch(call, &c.noEvict) }
func (c *client) clientNoTouch(call *command.Call) { setSwitch(call, &c.noTouch) }

func setSwitch(call *command.Call, on *bool) {
	if call.Require(call.Is(2, "on") || call.Is(2, "off"), command.ErrSyntax) {
		*on = call.Is(2, "on")
		call.Reply.OK()
	}
}
