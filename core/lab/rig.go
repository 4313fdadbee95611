package lab

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strconv"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/lab/verb"
	"github.com/slotlab/slotlab/core/node"
	"github.com/slotlab/slotlab/core/rng"
	"github.com/slotlab/slotlab/core/sim"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

// dockerHost is the address on the office network of the machine that runs the containers.
var dockerHost = netip.AddrFrom4([4]byte{192, 168, 1, 10})

// bootSteps is about what starting a node costs.
const bootSteps = 10_000

// rig is the world as the verbs of `lab` act on it. It is a type of its own so that nothing outside
// can change a world but by an input, which is recorded.
type rig struct{ *World }

func (r rig) Form(plan *verb.Plan) error {
	listing := plan.Table(func(addr netip.AddrPort) string { return r.sim.Node(addr).NewNodeID() })
	r.settings = plan.Settings
	formed := trace.Event{Kind: trace.Formed}
	for _, addr := range slices.DeleteFunc(slices.Clone(plan.Addrs), func(a netip.AddrPort) bool { return !a.IsValid() }) {
		if files, _ := r.sim.FS.ReadDir(verb.Folder(addr)); len(files) > 0 {
			return fmt.Errorf("%s holds other files: remove it, or choose another --port", verb.Folder(addr))
		}
		formed.Names = append(formed.Names, addr.String())
	}
	r.announce(formed)
	table := listing.Table()
	for i, addr := range plan.Addrs {
		if entry := &listing.Nodes[i]; addr.IsValid() {
			history := rng.ID(rng.Stream(r.sim.Seed, "history "+cmp.Or(entry.Master, entry.ID)))
			if err := r.place(addr, entry.BusPort, plan, &node.Warm{Table: table, ID: entry.ID, ReplicationID: history}); err != nil {
				return fmt.Errorf("%s: %w", addr, err)
			}
			if entry.Flags&(bus.PFail|bus.Failed) != 0 {
				r.crash(r.servers[len(r.servers)-1]) // a setting may have moved it from addr
			}
			r.source().Work(bootSteps)
		}
	}
	return nil
}

func (r rig) place(addr netip.AddrPort, busPort int, plan *verb.Plan, warm *node.Warm) error {
	settings := plan.Settings
	if busPort != 0 && busPort != int(addr.Port())+verb.BusOffset {
		settings = append(slices.Clip(settings), view.Setting{Name: "cluster-port", Value: strconv.Itoa(busPort)})
	}
	if err := verb.WriteConf(r.sim.FS, addr, settings); err != nil {
		return err
	}
	if plan.Docker {
		for _, port := range []uint16{addr.Port(), addr.Port() + verb.BusOffset} {
			r.sim.Publish(netip.AddrPortFrom(sim.Localhost, port), netip.AddrPortFrom(addr.Addr(), port))
			r.sim.Publish(netip.AddrPortFrom(dockerHost, port), netip.AddrPortFrom(addr.Addr(), port))
		}
	}
	return r.run(verb.LaunchAt(addr), warm)
}

func (r rig) run(l verb.Launch, warm *node.Warm) error {
	cfg, _, err := r.configure(l)
	if err == nil {
		_, err = r.boot(l, cfg, warm, nil)
	}
	return err
}

func (r rig) Start(addr netip.AddrPort, settings []view.Setting) error {
	ip, _ := r.sim.LookupHost(addr.Addr().String()) // 0.0.0.0 and ::1 are this machine too
	addr = netip.AddrPortFrom(ip, addr.Port())
	var last *verb.Launch
	if s := r.named[addr.String()]; s != nil {
		last = &s.Launch
	}
	l, err := verb.Relaunch(r.sim.FS, addr, last, r.settings, settings)
	if err != nil {
		return err
	}
	return r.run(l, nil)
}

func (r rig) Crash(name string) error  { r.crash(r.named[name]); return nil }
func (r rig) Pause(name string) error  { r.pause(r.named[name]); return nil }
func (r rig) Resume(name string) error { r.resume(r.named[name]); return nil }

func (r rig) Wipe(name string) error {
	r.announce(trace.Event{Kind: trace.Wiped, Subject: name})
	s := r.named[name]
	verb.WipeFiles(r.sim.FS, s.Dir, s.config)
	return nil
}

func (r rig) Remove(name string) error {
	s := r.named[name]
	r.crash(s)
	r.announce(trace.Event{Kind: trace.Removed, Subject: name})
	verb.WipeFiles(r.sim.FS, s.Dir, s.config)
	if s.Dir == verb.Folder(r.address(s.config)) {
		_ = r.sim.FS.RemoveAll(s.Dir) // the user may have removed it already
	}
	delete(r.named, name)
	r.servers = slices.DeleteFunc(r.servers, func(other *server) bool { return other == s })
	r.sim.Unplug(s.process)
	return nil
}

func (r rig) Lose(ip netip.Addr) error {
	lost := trace.Event{Kind: trace.HostLost, Text: ip.String()}
	for _, s := range r.servers {
		if s.up() && s.process.Addr.Addr() == ip {
			lost.Names = append(lost.Names, s.name)
		}
	}
	r.announce(lost)
	r.sim.PowerOff(ip)
	for _, name := range lost.Names {
		r.named[name].process.LosePower()
		r.named[name].unlist(killed)
	}
	return nil
}

func (r rig) Partition(members []string) error {
	r.announce(trace.Event{Kind: trace.Partitioned, Names: members})
	actors := make([]*sim.Actor, len(members))
	for i, name := range members {
		actors[i] = r.sim.Actor(name)
	}
	r.sim.Partition(actors)
	return nil
}

func (r rig) Damage(faults ...view.Fault) error {
	for i, f := range faults {
		if e, tell := verb.DamageEvent(i, f); tell {
			r.announce(e)
		}
		r.sim.Damage(f)
	}
	return nil
}

func (r rig) Heal() error {
	r.announce(trace.Event{Kind: trace.Healed})
	r.sim.Heal()
	return nil
}
