package local

import (
	"net/netip"
	"os"
	"path/filepath"
	"slices"

	"github.com/slotlab/slotlab/core/config"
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
	// A node that is added later must be as closed as those that were kept.
	c.settings = append(c.settings, PasswordSettings(c.Password(kept[0].String()))...)
	return c, true, nil
}

// PasswordSettings returns the lines that make clients and replicas use a password, if there is one.
func PasswordSettings(password string) []view.Setting {
	if password == "" {
		return nil
	}
	return []view.Setting{{Name: "requirepass", Value: password}, {Name: "masterauth", Value: password}}
}

// keptNodes lists the folders that are named after a port and hold a nodes.conf.
func keptNodes(dir string, ip netip.Addr) (addrs []netip.AddrPort) {
	entries, _ := os.ReadDir(dir) // it may not exist yet
	for _, entry := range entries {
		addr, err := verb.ParseAddr(entry.Name())
		if _, missing := os.Stat(filepath.Join(dir, entry.Name(), "nodes.conf")); err == nil && missing == nil {
			addrs = append(addrs, netip.AddrPortFrom(boundIP(filepath.Join(dir, entry.Name()), ip), addr.Port()))
		}
	}
	slices.SortFunc(addrs, netip.AddrPort.Compare)
	return addrs
}

// boundIP returns the address that the node in a folder listens on, if its redis.conf names one.
func boundIP(folder string, otherwise netip.Addr) netip.Addr {
	cfg, _, err := config.Load([]string{filepath.Join(folder, "redis.conf")}, os.ReadFile)
	if err != nil || len(cfg.Bind) == 0 {
		return otherwise // starting the node reports the mistake
	}
	if ip, err := netip.ParseAddr(cfg.Bind[0]); err == nil && !ip.IsUnspecified() {
		return ip
	}
	return otherwise
}
