package admin

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/cluster"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/slot"
)

// node is a server, as it described itself and as the manager has changed it since.
type node struct {
	client.Address
	conn *client.Conn
	due  int // replies not yet read

	id, master string
	flags      bus.Flags
	busPort    int
	slots      slot.Set
	open       []cluster.OpenSlot
	replicas   int
	// view is the node's CLUSTER NODES.
	view *cluster.Listing
}

// nodeError is a command that failed on a node.
type nodeError struct {
	node  *node
	cause error
}

func (e nodeError) Unwrap() error { return e.cause }

func (e nodeError) Error() string {
	if client.Refused(e.cause) {
		return fmt.Sprintf("Node %s replied with error:\n%v", e.node, e.cause)
	}
	return fmt.Sprintf("[ERR] Node %s: %v", e.node, e.cause)
}

// send queues a command, whose reply the next collect reads.
func (n *node) send(args ...string) {
	n.conn.Send(args...)
	n.due++
}

// collect returns the replies that are due, and the first error among them.
func (n *node) collect() (replies []resp.Value, err error) {
	replies, n.due = make([]resp.Value, n.due), 0
	for i := range replies {
		var failure error
		if replies[i], failure = n.conn.Result(); failure != nil {
			err = cmp.Or(err, error(nodeError{n, failure}))
		}
		if failure != nil && !client.Refused(failure) {
			break
		}
	}
	return replies, err
}

// do sends a command after those queued, and returns its reply.
func (n *node) do(args ...string) (resp.Value, error) {
	n.send(args...)
	replies, err := n.collect()
	return replies[len(replies)-1], err
}

// run is do for a command whose reply says nothing.
func (n *node) run(args ...string) error {
	_, err := n.do(args...)
	return err
}

// finish has the nodes work on their queued commands at the same time, and returns the first error.
func finish(nodes ...*node) (err error) {
	for _, n := range nodes {
		_ = n.conn.Flush() // collect meets the same broken connection
	}
	for _, n := range nodes {
		_, failure := n.collect()
		err = cmp.Or(err, failure)
	}
	return err
}

func (n *node) setSlot(s slot.Slot, state ...string) {
	n.send(append([]string{"CLUSTER", "SETSLOT", digits(s)}, state...)...)
}

func (n *node) setSlots(slots []slot.Slot, state ...string) {
	for _, s := range slots {
		n.setSlot(s, state...)
	}
}

func digits[N ~int | ~uint16](n N) string { return strconv.Itoa(int(n)) }

func (n *node) isMaster() bool { return n.master == "" && !n.flags.Has(bus.Replica) }

// look refreshes the node's view.
func (n *node) look() error {
	reply, err := n.do("CLUSTER", "NODES")
	if err != nil {
		return err
	}
	view, err := cluster.ParseListing(reply.Text)
	if err != nil {
		return nodeError{n, fmt.Errorf("CLUSTER NODES, %w", err)}
	}
	if view.Myself() == nil {
		return nodeError{n, fmt.Errorf("CLUSTER NODES has no line for %q", "myself")}
	}
	n.view = view
	return nil
}

// load refreshes all that the node says of itself.
func (n *node) load() error {
	if err := n.look(); err != nil {
		return err
	}
	me := n.view.Myself()
	n.id, n.master, n.flags, n.busPort = me.ID, me.Master, me.Flags&^bus.Myself, me.BusPort
	n.slots, n.open, n.replicas = *me.Slots, me.Open, 0
	return nil
}

// meeting is the command that introduces another node to this one. MEET takes no host name, so the
// node is asked at which IP we reached it.
func (n *node) meeting() ([]string, error) {
	ip := n.Host
	if _, err := netip.ParseAddr(ip); err != nil {
		reply, err := n.do("CLIENT", "INFO")
		if err != nil {
			return nil, err
		}
		_, local, _ := strings.Cut(reply.Text, " laddr=")
		local, _, _ = strings.Cut(local, " ")
		addr, _ := client.ParseAddress(local)
		ip = addr.Host
	}
	return []string{"CLUSTER", "MEET", ip, digits(n.Port), digits(n.busPort)}, nil
}

// describe is the node's paragraph in a check.
func (n *node) describe(indent string) string {
	role := "S"
	if n.isMaster() {
		role = "M"
	}
	text := fmt.Sprintf("%s: %s %s\n   slots:%s (%d slots) %s", role, n.id, n, formatSlots(&n.slots), n.slots.Len(), n.flags)
	if n.master != "" {
		text += "\n   replicates " + n.master
	} else if n.replicas > 0 {
		text += "\n   " + digits(n.replicas) + " additional replica(s)"
	}
	return indent + strings.ReplaceAll(text, "\n", "\n"+indent)
}

func formatSlots(set *slot.Set) string {
	return join(set.Ranges(), func(r slot.Range) string { return "[" + r.String() + "]" })
}

func join[T any](items []T, format func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = format(item)
	}
	return strings.Join(texts, ",")
}

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

func without(nodes []*node, unwanted ...*node) []*node {
	return filter(nodes, func(n *node) bool { return !slices.Contains(unwanted, n) })
}
