//go:build unix

package realredis

import (
	"errors"
	"fmt"
	"net/netip"
	"os"
	"path"
	"slices"
	"syscall"
	"time"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/cluster"
	"github.com/slotlab/slotlab/core/lab/verb"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/view"
)

// rig is the state behind the World's verb.Rig methods.
type rig struct {
	servers    []*server
	settings   []view.Setting
	identities map[string]int
}

func (r *rig) find(name string) *server {
	for _, s := range r.servers {
		if s.name == name {
			return s
		}
	}
	return nil
}

func (r *rig) enrol(s *server) {
	if old := r.find(s.name); old != nil {
		r.servers[slices.Index(r.servers, old)] = s
	} else {
		r.servers = append(r.servers, s)
	}
}

// hurry lets a formed cluster sync at once and show its replicas in CLUSTER SLOTS.
var hurry = []string{"--repl-diskless-sync-delay", "0", "--repl-ping-replica-period", "1"}

// Form implements verb.Rig. Each server starts from a generated nodes.conf, so that roles, epochs and
// IDs are those of the virtual world.
func (w *World) Form(plan *verb.Plan) error {
	defer w.loop.Hold()() // or the next terminal would go ahead while the masters still refuse keys
	w.settings = plan.Settings
	listing := plan.Table(func(addr netip.AddrPort) string { return w.newID(addr.String()) })
	for i, addr := range plan.Addrs {
		own := cluster.Listing{Nodes: slices.Clone(listing.Nodes), CurrentEpoch: listing.CurrentEpoch}
		own.Nodes[i].Flags |= bus.Myself
		err := errors.Join(verb.WriteConf(w.mirror.disk, addr, plan.Settings),
			w.mirror.disk.WriteFile(path.Join(verb.Folder(addr), "nodes.conf"), own.Conf()))
		if err == nil {
			err = w.run(verb.Folder(addr), []string{"redis.conf"}, hurry...)
		}
		if err != nil {
			return err
		}
	}
	for start := time.Now(); w.unformed() != ""; time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			return fmt.Errorf("the servers did not form a cluster: %s", w.unformed())
		}
	}
	return w.stopHurrying()
}

// unformed says what the servers still lack of a generated cluster's state.
func (w *World) unformed() string {
	settled, _ := verb.ParseCondition(nil, []string{"settled"})
	if missing := settled(w.View()); missing != "" {
		return missing
	}
	for _, s := range w.servers {
		// A replica counts as loading until gossip has brought an offset above zero.
		if shards, err := s.ask([]string{"CLUSTER", "SHARDS"}); err != nil || mentions(shards[0], "loading") {
			return s.name + " does not list every replica yet"
		}
	}
	return ""
}

func mentions(v resp.Value, text string) bool {
	return v.Text == text || slices.ContainsFunc(v.Elems, func(e resp.Value) bool { return mentions(e, text) })
}

// stopHurrying also clears the figures and the logs of a start that a generated cluster never had.
func (w *World) stopHurrying() (err error) {
	for _, s := range w.servers {
		seconds := func(d time.Duration) string { return fmt.Sprint(int(d / time.Second)) }
		_, failed := s.ask(
			[]string{"CONFIG", "SET", hurry[0][2:], seconds(s.config.ReplDisklessSyncDelay), hurry[2][2:], seconds(s.config.ReplPingReplicaPeriod)},
			[]string{"CONFIG", "RESETSTAT"})
		err = errors.Join(err, failed)
		_ = os.Truncate(w.mirror.hostPath(s.file("redis.log")), 0) // a setting may have named another
	}
	return err
}

func (w *World) run(dir string, args []string, flags ...string) error {
	s, err := w.prepare(dir, args)
	if err != nil {
		return err
	}
	return w.launch(s, nil, nil, flags...)
}

// Start implements verb.Rig.
func (w *World) Start(addr netip.AddrPort, settings []view.Setting) error {
	var old *verb.Launch
	if s := w.find(addr.String()); s != nil {
		old = &verb.Launch{Dir: s.dir, Args: s.args}
	}
	l, err := verb.Relaunch(w.mirror.disk, addr, old, w.settings, settings)
	if err != nil {
		return err
	}
	return w.run(l.Dir, l.Args)
}

// Crash implements verb.Rig.
func (w *World) Crash(name string) error { w.find(name).kill(); return nil }

// Pause implements verb.Rig.
func (w *World) Pause(name string) error { w.find(name).signal(syscall.SIGSTOP); return nil }

// Resume implements verb.Rig.
func (w *World) Resume(name string) error { w.find(name).signal(syscall.SIGCONT); return nil }

// Wipe implements verb.Rig.
func (w *World) Wipe(name string) error {
	s, err := w.find(name), w.mirror.sync()
	verb.WipeFiles(w.mirror.disk, s.dir, s.config)
	return err
}

// Remove implements verb.Rig.
func (w *World) Remove(name string) error {
	s := w.find(name)
	s.kill()
	err := w.Wipe(name)
	if addr, _ := verb.ParseAddr(name); s.dir == verb.Folder(addr) {
		_ = w.mirror.disk.RemoveAll(s.dir) // the user may have removed it already
	}
	w.servers = slices.DeleteFunc(w.servers, func(other *server) bool { return other == s })
	return err
}

// Lose implements verb.Rig.
func (w *World) Lose(netip.Addr) error { return ErrVirtualOnly }

// Partition implements verb.Rig.
func (w *World) Partition([]string) error { return ErrVirtualOnly }

// Damage implements verb.Rig.
func (w *World) Damage(...view.Fault) error { return ErrVirtualOnly }

// Heal implements verb.Rig. Nothing can have been damaged.
func (w *World) Heal() error { return nil }
