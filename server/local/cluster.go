// Package local runs a whole cluster over TCP in one process, on loopback. It is the rig behind
// `slotlab up` and package clustertest.
package local

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/config"
	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/lab/verb"
	"github.com/slotlab/slotlab/core/node"
	"github.com/slotlab/slotlab/core/rng"
	"github.com/slotlab/slotlab/core/vfs"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/server/tcp"
)

// Cluster is a set of nodes. It implements verb.Rig, and is safe for concurrent use.
type Cluster struct {
	dir     string
	watcher Watcher
	network *tcp.Network
	faults  faults

	mu       sync.Mutex
	members  []*member
	settings []view.Setting
}

// member is a node through all its lives.
type member struct {
	addr netip.AddrPort
	// memory is its disk, unless the cluster has a folder.
	memory  *vfs.FS
	config  *config.Config
	node    *node.Node
	process *tcp.Process
	paused  bool
}

// New returns a cluster without nodes. Each will have a folder in dir, or live in memory if dir is empty.
// watcher may be nil.
func New(dir string, watcher Watcher) *Cluster {
	c := &Cluster{dir: dir, watcher: watcher, faults: faults{sides: map[string]int{}}}
	c.network = &tcp.Network{Path: c.faults.path, Enclosed: watcher != nil}
	return c
}

// Env returns the way to the nodes for a client that partitions can name.
func (c *Cluster) Env(name string) client.Env { return c.network.Env(name) }

// Form implements verb.Rig.
func (c *Cluster) Form(plan *verb.Plan) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.settings = plan.Settings
	random := tcp.Env().Rand()
	listing := plan.Table(func(netip.AddrPort) string { return rng.ID(random) })
	table, histories := listing.Table(), map[string]string{}
	c.announceFormed(plan)
	for i, addr := range plan.Addrs {
		entry := &listing.Nodes[i]
		shard := cmp.Or(entry.Master, entry.ID)
		histories[shard] = cmp.Or(histories[shard], rng.ID(random))
		if err := c.launch(addr, nil, &node.Warm{Table: table, ID: entry.ID, ReplicationID: histories[shard]}); err != nil {
			return err
		}
	}
	return nil
}

// Start implements verb.Rig.
func (c *Cluster) Start(addr netip.AddrPort, settings []view.Setting) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.launch(addr, settings, nil)
}

// launch gives a new node only a folder that holds nothing, since wiping the node deletes all of it.
func (c *Cluster) launch(addr netip.AddrPort, settings []view.Setting, warm *node.Warm) error {
	if c.dir == "" || c.find(addr.String()) != nil {
		return c.start(addr, settings, warm)
	}
	if files, _ := os.ReadDir(c.folder(addr)); len(files) > 0 {
		return fmt.Errorf("%s holds files that are not this cluster's", c.folder(addr))
	}
	err := c.start(addr, settings, warm)
	if info, missing := os.Stat(c.folder(addr)); err != nil && missing == nil && info.IsDir() {
		_ = os.RemoveAll(c.folder(addr)) // the node's own failure is the one to report
	}
	return err
}

func (c *Cluster) start(addr netip.AddrPort, settings []view.Setting, warm *node.Warm) error {
	if len(c.members) > 0 && addr.Addr() != c.members[0].addr.Addr() {
		return fmt.Errorf("over TCP, all nodes listen on %s", c.members[0].addr.Addr())
	}
	old := c.find(addr.String())
	m := &member{addr: addr, memory: vfs.New()}
	if old != nil {
		m.memory = old.memory
	}
	cfg, err := c.configure(m, settings)
	if err != nil {
		return err
	}
	m.config = cfg
	spec := tcp.SpecOf(cfg)
	spec.Name, spec.Network, spec.Stdout = addr.String(), c.network, io.Discard
	if c.dir == "" {
		spec.Memory = m.memory
	}
	spec.Boot = func(h host.Host, now clock.Time) (_ host.Machine, err error) {
		m.node, err = node.New(c.watched(h, cfg, warm), now, cfg, warm)
		return m.node, err
	}
	if c.watcher != nil {
		spec.Tracer = c.watcher.Tracer()
	}
	c.faults.enrol(spec.Name)
	if m.process, err = tcp.Start(spec); err != nil {
		return err
	}
	if old != nil {
		c.members[slices.Index(c.members, old)] = m
	} else {
		c.members = append(c.members, m)
	}
	return nil
}

func (c *Cluster) folder(addr netip.AddrPort) string {
	return filepath.Join(c.dir, strconv.Itoa(int(addr.Port())))
}

// configure reads a node's redis.conf, which it first writes or adds the settings to.
func (c *Cluster) configure(m *member, settings []view.Setting) (*config.Config, error) {
	dir, conf := vfs.Home, vfs.Home+"/redis.conf"
	read, write := m.memory.ReadFile, m.memory.WriteFile
	if c.dir != "" {
		dir = c.folder(m.addr)
		conf, read = filepath.Join(dir, "redis.conf"), os.ReadFile
		write = func(path string, data []byte) error {
			return errors.Join(os.MkdirAll(dir, 0o755), os.WriteFile(path, data, 0o600))
		}
	}
	text, err := read(conf)
	if host.Missing(err) {
		err = write(conf, verb.Conf(m.addr, slices.Concat(announcement(m.addr.Addr()), c.settings, settings)))
	} else if err == nil && len(settings) > 0 {
		err = write(conf, verb.AppendConf(text, settings...))
	}
	if err != nil {
		return nil, err
	}
	cfg, _, err := config.Load([]string{conf, "--dir", dir}, read)
	return cfg, err
}

// announcement has a node state its address. The others would go by where its connections come from,
// which for every loopback address is 127.0.0.1.
func announcement(ip netip.Addr) []view.Setting {
	if ip.String() == "127.0.0.1" {
		return nil
	}
	return []view.Setting{{Name: "cluster-announce-ip", Value: ip.String()}}
}

func (c *Cluster) find(name string) *member {
	for _, m := range c.members {
		if m.addr.String() == name {
			return m
		}
	}
	return nil
}

// with runs do on a node.
func (c *Cluster) with(name string, do func(m *member) error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if m := c.find(name); m != nil {
		return do(m)
	}
	return fmt.Errorf("there is no node at %s", name)
}

// Crash implements verb.Rig.
func (c *Cluster) Crash(name string) error {
	return c.with(name, func(m *member) error { m.process.Kill(); return nil })
}

// Pause implements verb.Rig.
func (c *Cluster) Pause(name string) error { return c.setPaused(name, true) }

// Resume implements verb.Rig.
func (c *Cluster) Resume(name string) error { return c.setPaused(name, false) }

func (c *Cluster) setPaused(name string, paused bool) error {
	return c.with(name, func(m *member) error {
		m.paused = paused
		m.process.Pause(paused)
		return nil
	})
}

// Wipe implements verb.Rig.
func (c *Cluster) Wipe(name string) error { return c.with(name, c.wipe) }

func (c *Cluster) wipe(m *member) error {
	if m.memory = vfs.New(); c.dir == "" {
		return nil
	}
	return os.RemoveAll(c.folder(m.addr))
}

// Remove implements verb.Rig.
func (c *Cluster) Remove(name string) error {
	return c.with(name, func(m *member) error {
		m.process.Kill()
		c.members = slices.DeleteFunc(c.members, func(other *member) bool { return other == m })
		return c.wipe(m)
	})
}

// Lose implements verb.Rig.
func (c *Cluster) Lose(netip.Addr) error {
	return errors.New("over TCP all nodes share this machine: crash them instead")
}

// Stop shuts every node down as SIGTERM does, and reports those that could not save.
func (c *Cluster) Stop() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	_ = c.Heal() // a master waits for its replicas before it exits
	for _, m := range c.members {
		m.process.Pause(false)
	}
	// Masters first: a replica that went first would be waited for in vain.
	order := slices.Clone(c.members)
	slices.SortStableFunc(order, func(a, b *member) int { return cmp.Compare(a.view().Master, b.view().Master) })
	var errs []error
	for _, m := range order {
		m.process.Terminate()
		select {
		case <-m.process.Done():
		case <-time.After(time.Minute):
			m.process.Kill()
			errs = append(errs, fmt.Errorf("%s did not stop cleanly: see its redis.log", m.addr))
		}
	}
	return errors.Join(errs...)
}

// Kill ends every node at once.
func (c *Cluster) Kill() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, m := range c.members {
		m.process.Kill()
	}
}
