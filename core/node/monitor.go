package node

import (
	"fmt"
	"slices"
	"time"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/node/slowlog"
	"github.com/slotlab/slotlab/core/resp"
)

// record shows a command that has run to all that keep an eye on commands.
func (c *client) record(call *command.Call, took time.Duration) {
	n, row := c.n, call.Command
	if c.parked == nil {
		n.stats.Ran(row, call.Err)
	}
	if n.monitors.Len() > 0 && !row.Is(command.SkipMonitor|command.Admin) && !c.turn.woken {
		c.showMonitors(call.Args)
	}
	if limit := n.cfg.SlowlogLogSlowerThan; limit >= 0 && took >= limit && !row.Is(command.SkipSlowlog) && !c.inScript() {
		entry := slowlog.Entry{At: n.now, Took: took, Addr: c.conn.Remote().String(), Name: c.name}
		n.slowlog.Add(entry, redacted(call.Args), n.cfg.SlowlogMaxLen)
	}
	if c.tracking != nil && row.Is(command.ReadOnly) && !runsScript(row) {
		c.rememberKeys(call)
	}
}

func (c *client) startMonitor(call *command.Call) {
	if call.Require(c.mayPark(), "ERR MONITOR isn't allowed for DENY BLOCKING client") && c.n.monitors.Add(c) {
		c.monitor = true
		call.Reply.OK()
	}
}

func (c *client) showMonitors(args [][]byte) {
	from := "lua"
	if !c.inScript() {
		from = c.conn.Remote().String()
	}
	line := fmt.Appendf(nil, "%d.%06d [0 %s]", c.n.now.Unix(), c.n.now%1_000_000, from)
	for _, arg := range redacted(args) {
		line = append(append(line, ' '), resp.Quote(arg)...)
	}
	for monitor := range c.n.monitors.All() {
		monitor.Inbox().Status(string(line))
	}
}

// redacted returns a command without its passwords, fit to be shown to others.
func redacted(args [][]byte) [][]byte {
	hide := func(from, count int) {
		args = slices.Clone(args)
		for i := from; i < min(from+count, len(args)); i++ {
			args[i] = []byte("(redacted)")
		}
	}
	name := args[0]
	if command.Equal(name, "auth") {
		hide(1, len(args))
	}
	hello, migrate, config := command.Equal(name, "hello"), command.Equal(name, "migrate"), command.Equal(name, "config")
	for i := 2; i < len(args) && (hello || migrate || config); i++ {
		switch is := func(word string) bool { return command.Equal(args[i], word) }; {
		case hello && is("auth"), migrate && is("auth2"):
			hide(i+1, 2)
		case migrate && is("auth"), config && command.Equal(args[1], "set") && (is("requirepass") || is("masterauth")):
			hide(i+1, 1)
		}
	}
	return args
}
