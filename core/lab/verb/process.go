package verb

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"text/tabwriter"

	"github.com/slotlab/slotlab/core/view"
)

// each does something to the nodes on the command line, once all of them are known to allow it.
func (c *Call) each(refuse func(*view.Node) string, do func(node string) error) error {
	words, err := c.Parse(1, Many)
	if err != nil {
		return err
	}
	w, seen := c.Rig.View(), map[string]bool{}
	var names []string
	for _, word := range words {
		n, err := FindNode(w, word)
		if err != nil {
			return err
		}
		if why := refuse(n); why != "" {
			return fmt.Errorf("%s %s", n.Name, why)
		}
		if !seen[n.Name] {
			names, seen[n.Name] = append(names, n.Name), true
		}
	}
	for _, name := range names {
		if err := do(name); err != nil {
			return err
		}
	}
	return nil
}

func ifDown(n *view.Node) string { return when(n.Process == view.Down, "is down already") }

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func crash(c *Call) error  { return c.each(ifDown, c.Rig.Crash) }
func remove(c *Call) error { return c.each(func(*view.Node) string { return "" }, c.Rig.Remove) }

func pause(c *Call) error {
	return c.each(func(n *view.Node) string {
		return cmp.Or(ifDown(n), when(n.Process == view.Paused, "is paused already"))
	}, c.Rig.Pause)
}

func resume(c *Call) error {
	return c.each(func(n *view.Node) string { return when(n.Process != view.Paused, "is not paused") }, c.Rig.Resume)
}

func start(c *Call) error   { return c.launch(false) }
func restart(c *Call) error { return c.launch(true) }

func (c *Call) launch(again bool) error {
	var settings []view.Setting
	c.settings(&settings)
	wipe := c.Flags.Bool("wipe", false, "delete the node's data and nodes.conf first, so that it comes back as a stranger")
	words, err := c.Parse(1, Many)
	if err == nil {
		err = checkSettings(settings)
	}
	for i := 0; i < len(words) && err == nil; i++ {
		var addr netip.AddrPort
		if addr, err = c.makeWay(words[i], again, *wipe); err == nil {
			err = c.Rig.Start(addr, settings)
		}
	}
	return err
}

// makeWay finds the address to start a node at, and stops and wipes the node that is there, as asked.
func (c *Call) makeWay(word string, again, wipe bool) (addr netip.AddrPort, err error) {
	n, err := FindNode(c.Rig.View(), word)
	switch {
	case errors.Is(err, errNoNode) && !again:
		return ParseAddr(word)
	case err != nil:
		return addr, err
	case n.Process != view.Down && !again:
		return addr, fmt.Errorf("%s is up already", n.Name)
	case n.Process != view.Down:
		err = c.Rig.Crash(n.Name)
	}
	if wipe && err == nil {
		err = c.Rig.Wipe(n.Name)
	}
	return Addr(n), err
}

func lose(c *Call) error {
	words, err := c.Parse(1, 1)
	if err != nil {
		return err
	}
	ip, ok := parseHost(words[0])
	if !ok || nodesOn(c.Rig.View(), ip) == nil {
		return fmt.Errorf("no node runs on the host %q; `lab status` lists the nodes", words[0])
	}
	return c.Rig.Lose(ip)
}

func printID(c *Call) error {
	words, err := c.Parse(1, 1)
	if err != nil {
		return err
	}
	n, err := FindNode(c.Rig.View(), words[0])
	if err == nil {
		c.Printf("%s\n", n.ID)
	}
	return err
}

func status(c *Call) error {
	if _, err := c.Parse(0, 0); err != nil {
		return err
	}
	table := tabwriter.NewWriter(c.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "NODE\tPROCESS\tKEYS\tROLE")
	for _, n := range c.Rig.View().Nodes {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%d\t%s\n", n.Name, n.Process, n.Keys, Role(&n))
	}
	return table.Flush()
}

// Role describes in words what a node is.
func Role(n *view.Node) string {
	switch {
	case n.Master != "":
		return "replica of " + n.Master
	case n.Orphan:
		return "replica of an unknown master"
	case n.Standalone:
		return "standalone"
	case len(n.Slots) == 0:
		return "master without slots"
	}
	return "master of " + strings.Trim(fmt.Sprint(n.Slots), "[]")
}
