package verb

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"

	"github.com/slotlab/slotlab/core/config"
	"github.com/slotlab/slotlab/core/view"
)

// formFlags are the flags that up and import share.
type formFlags struct {
	nodeTimeout int
	settings    []view.Setting
	replace     bool
}

func (c *Call) formFlags() *formFlags {
	f := new(formFlags)
	c.Flags.IntVar(&f.nodeTimeout, "node-timeout", DefaultNodeTimeout, "cluster-node-timeout, in milliseconds")
	c.Flags.BoolVar(&f.replace, "replace", false, "remove the nodes that are there, even if they hold keys")
	c.settings(&f.settings)
	return f
}

func up(c *Call) error {
	masters := c.Flags.Int("masters", 3, "the number of masters")
	replicas := c.Flags.Int("replicas", 1, "the number of replicas of each master")
	port := c.Flags.Int("port", 7000, "the first node's port")
	hosts := c.Flags.Int("hosts", 0, "spread the nodes over this many hosts, from 10.0.0.1 up")
	docker := c.Flags.Bool("docker", false, "run each node in a container, with its ports published on the host")
	flags := c.formFlags()
	if _, err := c.Parse(0, 0); err != nil {
		return err
	}
	plan, err := NewPlan(*masters, *replicas, *port, flags.nodeTimeout)
	switch {
	case err != nil:
		return err
	case *hosts < 0 || *hosts > 0 && *docker:
		return UsageError("--hosts is 1 or more, and does not go with --docker")
	case *hosts > 0:
		// A replica sits one host further than the node above it in its shard.
		plan.place(netip.AddrFrom4([4]byte{10, 0, 0, 1}), func(i int) int { return (i%*masters + i / *masters) % *hosts })
	case *docker:
		plan.place(netip.AddrFrom4([4]byte{172, 17, 0, 2}), func(i int) int { return i })
		plan.Docker = true
	}
	return c.form(plan, flags)
}

// place moves each node to the host with the number that hostOf gives it, counted from first.
func (p *Plan) place(first netip.Addr, hostOf func(node int) int) {
	for i, addr := range p.Addrs {
		ip := first
		for range hostOf(i) {
			ip = ip.Next()
		}
		p.Addrs[i] = netip.AddrPortFrom(ip, addr.Port())
	}
}

// form checks all that it can before it removes the nodes that are there.
func (c *Call) form(plan *Plan, flags *formFlags) error {
	plan.Settings = append(plan.Settings, flags.settings...)
	if err := checkSettings(plan.Settings); err != nil {
		return err
	}
	old := c.Rig.View().Nodes
	for _, n := range old {
		if n.Keys > 0 && !flags.replace {
			return fmt.Errorf("%s holds keys; add --replace to remove the nodes that are there, with their data", n.Name)
		}
	}
	if err := c.removeAll(old); err != nil {
		return err
	}
	if len(old) > 0 {
		c.Printf("Removed the nodes that were there.\n")
	}
	if err := c.Rig.Form(plan); err != nil {
		return err
	}
	c.awaitLinks()
	return nil
}

func checkSettings(settings []view.Setting) error {
	for _, s := range settings {
		line := AppendConf(nil, s)
		if _, _, err := config.Load([]string{"redis.conf"}, func(string) ([]byte, error) { return line, nil }); err != nil {
			return errors.New(strings.TrimSpace(err.Error()))
		}
	}
	return nil
}

func down(c *Call) error {
	if _, err := c.Parse(0, 0); err != nil {
		return err
	}
	return c.removeAll(c.Rig.View().Nodes)
}

func (c *Call) removeAll(nodes []view.Node) error {
	for _, n := range nodes {
		if err := c.Rig.Remove(n.Name); err != nil {
			return err
		}
	}
	if len(nodes) == 0 {
		return nil
	}
	return c.Rig.Heal()
}
