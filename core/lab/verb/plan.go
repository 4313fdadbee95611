package verb

import (
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/cluster"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/view"
)

const (
	// MaxNodes is the most nodes that a rig holds, and the most that Redis Cluster is meant for.
	MaxNodes = 1000
	// BusOffset is how far above its client port a node's bus port lies by default.
	BusOffset = 10000
	// DefaultNodeTimeout, in milliseconds, is a third of Redis's: nobody likes to wait for a failover.
	DefaultNodeTimeout = 5000
)

// Plan describes a formed cluster.
type Plan struct {
	Addrs []netip.AddrPort
	// Masters says how many of the addresses, from the first, are masters. The rest are dealt to them.
	Masters int
	// Listing, if set, gives the IDs, roles and slots instead. Its entries go with Addrs.
	Listing *cluster.Listing
	// Settings are for every node's redis.conf.
	Settings []view.Setting
	// Docker publishes each node's ports on the host, and keeps clients from its own address.
	Docker bool
}

// NewPlan lays out masters with so many replicas each, on consecutive ports of this machine.
func NewPlan(masters, replicas, port, nodeTimeout int) (*Plan, error) {
	switch n := masters * (replicas + 1); {
	case masters < 1 || replicas < 0:
		return nil, UsageError("a cluster needs at least one master, and zero or more replicas of each")
	case masters > MaxNodes || replicas > MaxNodes || n > MaxNodes:
		return nil, fmt.Errorf("a cluster may have %d nodes at most", MaxNodes)
	case port < 1 || port > 65536-BusOffset-n:
		return nil, fmt.Errorf("the ports must lie between 1 and %d, to leave room for the bus ports", 65535-BusOffset)
	case nodeTimeout < 1:
		return nil, UsageError("--node-timeout is in milliseconds, and at least 1")
	}
	plan := &Plan{Masters: masters, Settings: []view.Setting{timeoutSetting(nodeTimeout)}}
	for i := range masters * (replicas + 1) {
		plan.Addrs = append(plan.Addrs, netip.AddrPortFrom(localhost, uint16(port+i)))
	}
	return plan, nil
}

func timeoutSetting(ms int) view.Setting {
	return view.Setting{Name: "cluster-node-timeout", Value: strconv.Itoa(ms)}
}

// Table returns the listing that every node starts from, asking newID for the IDs that the plan lacks.
func (p *Plan) Table(newID func(netip.AddrPort) string) *cluster.Listing {
	if p.Listing != nil {
		return p.Listing
	}
	nodes := make([]bus.Node, len(p.Addrs))
	for i, addr := range p.Addrs {
		nodes[i] = bus.Node{ID: newID(addr), IP: addr.Addr().String(), Port: int(addr.Port())}
	}
	return cluster.Formed(nodes, p.Masters)
}

// Conf writes the redis.conf of a lab node. A setting replaces the usual line of the same name.
func Conf(addr netip.AddrPort, settings []view.Setting) []byte {
	usual := []view.Setting{
		{Name: "port", Value: strconv.Itoa(int(addr.Port()))},
		{Name: "bind", Value: addr.Addr().String()},
		{Name: "cluster-enabled", Value: "yes"},
		{Name: "cluster-config-file", Value: "nodes.conf"},
		timeoutSetting(DefaultNodeTimeout),
		{Name: "logfile", Value: "redis.log"},
		{Name: "save"},
	}
	if addr.Addr() != localhost {
		usual = append(usual, view.Setting{Name: "protected-mode", Value: "no"})
	}
	for _, s := range settings {
		if i := slices.IndexFunc(usual, func(u view.Setting) bool { return u.Name == s.Name }); i >= 0 {
			usual[i] = s
		} else {
			usual = append(usual, s)
		}
	}
	return AppendConf(nil, usual...)
}

// AppendConf adds settings to the text of a redis.conf, whose last line may lack its end.
func AppendConf(conf []byte, settings ...view.Setting) []byte {
	if len(conf) > 0 && conf[len(conf)-1] != '\n' {
		conf = append(conf, '\n')
	}
	for _, s := range settings {
		// A space parts the values of most directives, but belongs to a password.
		if strings.EqualFold(s.Name, "requirepass") || strings.EqualFold(s.Name, "masterauth") {
			s.Value = resp.QuoteIfNeeded(s.Value)
		} else if s.Value == "" || strings.ContainsAny(s.Value, `"'`) {
			s.Value = resp.Quote(s.Value)
		}
		conf = fmt.Appendf(conf, "%s %s\n", s.Name, s.Value)
	}
	return conf
}
