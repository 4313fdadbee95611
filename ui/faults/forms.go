package faults

import (
	"slices"

	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/lines"
)

// formNamed returns the dialog behind a menu item.
func (f *faults) formNamed(name string) form {
	w, node := f.world(), f.pick("node", f.Nodes())
	switch name {
	case "restart":
		return form{name, []field{node, toggle("wipe")}, func(v values) string { return lines.Lab(name, v["node"], v.flag("wipe")) }}
	case "lose":
		return form{name, []field{f.pick("host", lines.Hosts(w))}, func(v values) string { return lines.Lab(name, v["host"]) }}
	case "partition":
		members := f.Members()
		return form{name, []field{f.several("members", members)}, func(v values) string { return lines.Lab(name, v.ticked(members)...) }}
	case "cut":
		return form{name, f.ends(f.Members()), func(v values) string { return lines.Lab(name, v["from"], v["to"]) }}
	case "slow":
		fields := []field{f.pick("node", f.Members()), f.pick("peer", append([]string{""}, f.Members()...)), number("delay", 200, 1, 600_000)}
		return form{name, fields, func(v values) string { return lines.Lab(name, v["node"], v["peer"], v["delay"]+"ms") }}
	case "slow-replication":
		return form{name, []field{node, number("delay", 2000, 1, 600_000)}, func(v values) string { return lines.Lab("slow", v["node"], v["delay"]+"ms", "--replication") }}
	case "add-replica":
		return form{name, []field{f.pick("master", f.masters())}, func(v values) string { return lines.AddNode(w, w.Node(v["master"])) }}
	case "remove":
		return form{name, []field{node}, func(v values) string { return lines.RemoveNode(w, w.Node(v["node"])) }}
	case "move":
		fields := []field{number("first", 0, 0, slot.Count-1), number("last", movedSlots-1, 0, slot.Count-1), f.pick("to", f.masters())}
		return form{name, fields, func(v values) string { return lines.Move(w, app.Slots(v["first"]+"-"+v["last"]), w.Node(v["to"])) }}
	case "fill":
		return form{name, []field{number("keys", 1000, 1, 1_000_000)}, func(v values) string { return lines.Lab(name, v["keys"]) }}
	case "new":
		return newClusterForm()
	case "app":
		return f.appForm()
	}
	return form{name, []field{node}, func(v values) string { return lines.Lab(name, v["node"]) }}
}

func newClusterForm() form {
	fields := []field{number("masters", 3, 1, 500), number("replicas", 1, 0, 9), number("node-timeout", 5000, 100, 600_000), number("hosts", 1, 1, 250)}
	return form{"new", fields, func(v values) string { return lines.Lab("down") + "\n" + lines.Lab("up", v.changed(fields)...) }}
}

func (f *faults) appForm() form {
	fields := []field{
		number("rate", 10, 1, 10_000), number("writes", 50, 0, 100), number("keys", 1000, 1, 1_000_000),
		f.choose("spread", "uniform", "skewed", "tag", "unique"), f.choose("client", "cache", "follow", "plain"),
		milliseconds("refresh", 2000), milliseconds("local-cache", 0), number("wait", 0, 0, 9), number("mget", 0, 0, 100), toggle("split"), toggle("replica-reads"),
	}
	return form{"app", fields, func(v values) string { return lines.Lab("app start", v.changed(fields)...) }}
}

func (f *faults) masters() []string {
	return slices.DeleteFunc(f.Nodes(), func(name string) bool {
		n := f.world().Node(name)
		return n.Master != "" || n.Standalone || n.Process == view.Down
	})
}

// ends are two fields that start out naming different members.
func (f *faults) ends(members []string) []field {
	to := f.pick("to", members)
	if len(members) > 1 {
		to.initial = members[1]
	}
	return []field{f.pick("from", members), to}
}
