// Package clustertest starts a Redis Cluster inside a Go test: real sockets on free loopback ports,
// no other programs, and ready in milliseconds. Nodes are named by their host:port.
package clustertest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/lab/verb"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/server/local"
	"github.com/slotlab/slotlab/server/tcp"
)

// patience bounds every wait. It only ends a hang.
const patience = time.Minute

// Option changes the cluster that Start and New make: by default three masters with a replica each, at
// a node timeout of one second.
type Option func(*options)

type options struct {
	masters, replicas int
	nodeTimeout       time.Duration
	settings          []view.Setting
}

// Masters sets the number of masters.
func Masters(n int) Option { return func(o *options) { o.masters = n } }

// Replicas sets the number of replicas of each master.
func Replicas(n int) Option { return func(o *options) { o.replicas = n } }

// NodeTimeout sets cluster-node-timeout.
func NodeTimeout(d time.Duration) Option { return func(o *options) { o.nodeTimeout = d } }

// Config adds a line to every node's redis.conf.
func Config(name, value string) Option {
	return func(o *options) { o.settings = append(o.settings, view.Setting{Name: name, Value: value}) }
}

// Cluster is a running cluster. Its methods are safe for concurrent use.
type Cluster struct{ nodes *local.Cluster }

// Start returns a formed, synced cluster that ends with the test.
func Start(t testing.TB, opts ...Option) *Cluster {
	t.Helper()
	c, err := New(opts...)
	if err != nil {
		t.Fatalf("clustertest: %v", err)
	}
	t.Cleanup(c.Close)
	return c
}

// New is Start for code that has no testing.TB. Close the cluster afterwards.
func New(opts ...Option) (*Cluster, error) {
	o := options{masters: 3, replicas: 1, nodeTimeout: time.Second}
	o.settings = []view.Setting{{Name: "repl-diskless-sync-delay", Value: "0"}}
	for _, opt := range opts {
		opt(&o)
	}
	for attempt := 1; ; attempt++ {
		// These ports and their bus ports lie below those that systems give to outgoing connections.
		plan, err := verb.NewPlan(o.masters, o.replicas, 11000+rand.IntN(9000), int(o.nodeTimeout.Milliseconds()))
		if err != nil {
			return nil, err
		}
		plan.Settings = append(plan.Settings, o.settings...)
		nodes, _, err := local.Open("", plan, nil)
		if errors.Is(err, syscall.EADDRINUSE) && attempt < 100 {
			continue
		}
		if err != nil {
			return nil, err
		}
		if err := nodes.Await(patience, "settled"); err != nil {
			nodes.Kill()
			return nil, err
		}
		return &Cluster{nodes}, nil
	}
}

// Close ends every node.
func (c *Cluster) Close() { c.nodes.Kill() }

// Addrs returns every node, first masters first.
func (c *Cluster) Addrs() (addrs []string) {
	for _, n := range c.nodes.View().Nodes {
		addrs = append(addrs, n.Name)
	}
	return addrs
}

// Slot returns a key's hash slot.
func Slot(key string) int { return int(slot.Of(key)) }

// Master returns the node that owns a key's slot, or "".
func (c *Cluster) Master(key string) string {
	if owner := c.nodes.View().Owner(slot.Of(key)); owner != nil {
		return owner.Name
	}
	return ""
}

// Replicas returns the nodes that replicate a master.
func (c *Cluster) Replicas(master string) (addrs []string) {
	for _, n := range c.nodes.View().Nodes {
		if n.Master == master {
			addrs = append(addrs, n.Name)
		}
	}
	return addrs
}

// Wait waits for a condition of `lab wait`, such as Wait("settled") or Wait("master", addr).
func (c *Cluster) Wait(condition ...string) error { return c.nodes.Await(patience, condition...) }

// Crash kills a node as kill -9 does. It keeps its nodes.conf, and its data only if that was persisted.
func (c *Cluster) Crash(addr string) error { return c.nodes.Crash(addr) }

// Start runs a node that has crashed.
func (c *Cluster) Start(addr string) error {
	if _, err := c.node(addr); err != nil {
		return err
	}
	return c.nodes.Start(netip.MustParseAddrPort(addr), nil)
}

// Partition cuts these nodes off from the others. Clients still reach them all.
func (c *Cluster) Partition(addrs ...string) error {
	for _, addr := range addrs {
		if _, err := c.node(addr); err != nil {
			return err
		}
	}
	return c.nodes.Partition(addrs)
}

// Heal ends every partition.
func (c *Cluster) Heal() error { return c.nodes.Heal() }

// Failover has a replica take over by CLUSTER FAILOVER, losing no write, and waits until all agree.
// Given a master, it picks that master's first replica.
func (c *Cluster) Failover(addr string) error {
	if replicas := c.Replicas(addr); len(replicas) > 0 {
		addr = replicas[0]
	}
	if _, err := c.node(addr); err != nil {
		return err
	}
	if _, err := c.do(addr, "CLUSTER", "FAILOVER"); err != nil {
		return err
	}
	if err := c.Wait("master", addr); err != nil {
		return err
	}
	return c.Wait("agreed")
}

// MoveSlot moves a slot and its keys to another master, as a reshard does, and waits until all agree.
func (c *Cluster) MoveSlot(n int, to string) error {
	target, err := c.node(to)
	if err != nil {
		return err
	}
	source := c.nodes.View().Owner(slot.Slot(n))
	if n < 0 || n >= slot.Count || source == nil {
		return fmt.Errorf("slot %d has no owner", n)
	}
	if source.Name == to {
		return nil
	}
	setSlot := func(on *view.Node, state string, other *view.Node) func() error {
		return func() error {
			_, err := c.do(on.Name, "CLUSTER", "SETSLOT", strconv.Itoa(n), state, other.ID)
			return err
		}
	}
	for _, step := range []func() error{
		setSlot(target, "IMPORTING", source),
		setSlot(source, "MIGRATING", target),
		func() error { return c.migrate(n, source, target) },
		setSlot(target, "NODE", target),
	} {
		if err := step(); err != nil {
			return err
		}
	}
	// A source that has lost its last slot is a replica by now, and refuses. It has closed the slot itself.
	_ = setSlot(source, "NODE", target)()
	return c.Wait("agreed")
}

func (c *Cluster) migrate(n int, source, target *view.Node) error {
	to := verb.Addr(target)
	for {
		keys, err := c.do(source.Name, "CLUSTER", "GETKEYSINSLOT", strconv.Itoa(n), "1000")
		if err != nil || len(keys.Elems) == 0 {
			return err
		}
		args := []string{"MIGRATE", to.Addr().String(), strconv.Itoa(int(to.Port())), "", "0", "60000"}
		if password := c.nodes.Password(target.Name); password != "" {
			args = append(args, "AUTH", password)
		}
		args = append(args, "KEYS")
		for _, key := range keys.Elems {
			args = append(args, key.Text)
		}
		if _, err := c.do(source.Name, args...); err != nil {
			return err
		}
	}
}

func (c *Cluster) node(addr string) (*view.Node, error) {
	if n := c.nodes.View().Node(addr); n != nil {
		return n, nil
	}
	return nil, fmt.Errorf("there is no node at %q", addr)
}

func (c *Cluster) do(addr string, args ...string) (resp.Value, error) {
	conn, err := client.Dial(tcp.Env(), addr, patience)
	if err == nil {
		defer conn.Close()
		conn.SetTimeout(patience)
		err = conn.Authenticate(client.Login{Password: c.nodes.Password(addr)})
	}
	if err != nil {
		return resp.Value{}, fmt.Errorf("%s: %w", addr, err)
	}
	return conn.Do(args...)
}
