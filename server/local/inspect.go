package local

import (
	"fmt"
	"slices"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/lab/verb"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/view"
)

// frozenAfter keeps the short freezes of a reshard from being shown.
const frozenAfter = 100 * time.Millisecond

// View implements verb.Rig.
func (c *Cluster) View() *view.World {
	c.mu.Lock()
	defer c.mu.Unlock()
	w := &view.World{Now: clock.Of(time.Now())}
	for _, m := range c.members {
		w.Nodes = append(w.Nodes, m.view())
	}
	w.Partitions, w.Faults = c.faults.list()
	return w
}

func (m *member) view() view.Node {
	var v view.Node
	frozenFor := m.process.Inspect(func() { v = m.node.View() })
	v.Name = m.addr.String()
	switch {
	case !m.up():
		v.Process = view.Down
	case m.paused:
		v.Process = view.Paused
	case frozenFor > frozenAfter:
		v.Process = view.Frozen
	default:
		v.Process = view.Running
	}
	return v
}

func (m *member) up() bool {
	select {
	case <-m.process.Done():
		return false
	default:
		return true
	}
}

// look reads something from a node between its steps. It gives the zero value if there is no such node.
func look[T any](c *Cluster, name string, read func(*member) T) (result T) {
	_ = c.with(name, func(m *member) error {
		m.process.Inspect(func() { result = read(m) })
		return nil
	})
	return result
}

// Table implements view.Inspector.
func (c *Cluster) Table(name string) []view.Peer {
	return look(c, name, func(m *member) []view.Peer { return m.node.Table() })
}

// Config implements view.Inspector.
func (c *Cluster) Config(name string) []view.Setting {
	return look(c, name, func(m *member) []view.Setting { return m.node.Settings() })
}

// Log implements view.Inspector.
func (c *Cluster) Log(name string) []string {
	return look(c, name, func(m *member) []string { return slices.Clone(m.node.LogTail()) })
}

// Keys implements view.Inspector.
func (c *Cluster) Keys(name string, slots slot.Range, limit int) []view.Key {
	return look(c, name, func(m *member) []view.Key { return m.node.Keys(slots, limit) })
}

// Heat implements view.Inspector.
func (c *Cluster) Heat() []view.Heat {
	var all []view.Heat
	for _, n := range c.View().Nodes {
		if n.Process != view.Down {
			all = append(all, n.OwnHeat(look(c, n.Name, func(m *member) []view.Heat { return m.node.Heat() }))...)
		}
	}
	return view.MergeHeat(all)
}

// Password returns a node's requirepass.
func (c *Cluster) Password(name string) string {
	return look(c, name, func(m *member) string { return m.config.RequirePass })
}

// Logged reports whether a node keeps an append-only file.
func (c *Cluster) Logged(name string) bool {
	return look(c, name, func(m *member) bool { return m.config.AppendOnly })
}

// Await waits for a condition of `lab wait`, such as "settled" or "master", "7005".
func (c *Cluster) Await(timeout time.Duration, condition ...string) error {
	missing, err := verb.ParseCondition(c.View(), condition)
	if err != nil {
		return err
	}
	for start, pause := time.Now(), time.Millisecond; ; pause = min(2*pause, 20*time.Millisecond) {
		what := missing(c.View())
		if what == "" {
			return nil
		}
		if time.Since(start) > timeout {
			return fmt.Errorf("gave up after %v: %s", timeout, what)
		}
		time.Sleep(pause)
	}
}
