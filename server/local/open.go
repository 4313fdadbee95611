package local

import (
	"net/netip"
	"os"
	"path/filepath"
	"slices"

	"github.com/slotlab/slotlab/core/lab/verb"
	"github.com/slotlab/slotlab/core/view"
)

// Open starts the cluster that was kept in dir or, if there is none, forms the planned one.
func Open(dir string, plan *verb.Plan, watcher Watcher) (c *Cluster, resumed bool, err error) {
	var kept []netip.AddrPort
	if dir != "" {
		if dir, err = filepath.Abs(dir); err != nil {
			return nil, false, err
		}
		kept = keptNodes(dir, plan.Addrs[0].Addr())
		plan.Settings = append(plan.Settings, view.Setting{Name: "appendonly", Value: "yes"})
	}
	c = New(dir, watcher)
	if len(kept) == 0 {
		if err = c.Form(plan); err != nil {
			for _, n := range c.View().Nodes { // half a cluster must not be taken up next time
				_ = c.Remove(n.Name)
			}
		}
		return c, false, err
	}
	c.settings = plan.Settings
	for _, addr := range kept {
		if err := c.start(addr, nil, nil); err != nil {
			c.Kill()
			return nil, true, err
		}
	}
	return c, true, nil
}

// keptNodes lists the folders that are named after a port and hold a nodes.conf.
func keptNodes(dir string, ip netip.Addr) (addrs []netip.AddrPort) {
	entries, _ := os.ReadDir(dir) // it may not exist yet
	for _, entry := range entries {
		addr, err := verb.ParseAddr(entry.Name())
		if _, missing := os.Stat(filepath.Join(dir, entry.Name(), "nodes.conf")); err == nil && missing == nil {
			addrs = append(addrs, netip.AddrPortFrom(ip, addr.Port()))
		}
	}
	slices.SortFunc(addrs, netip.AddrPort.Compare)
	return addrs
}
