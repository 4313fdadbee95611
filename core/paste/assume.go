package paste

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/cluster"
	"github.com/slotlab/slotlab/core/rng"
	"github.com/slotlab/slotlab/core/slot"
)

// wholeIDFor returns the ID that a shortened or masked one stands for, inventing it if need be.
func (l *listingReader) wholeIDFor(shown string, number int) string {
	if bus.ValidID(shown) {
		return shown
	}
	if id, ok := l.ids[shown]; ok {
		return id
	}
	prefix := shown[:min(len(shown)-len(strings.TrimLeft(shown, "0123456789abcdef")), 32)]
	if i := slices.IndexFunc(l.wholeIDs, func(id string) bool { return len(prefix) >= 4 && strings.HasPrefix(id, prefix) }); i >= 0 {
		l.ids[shown] = l.wholeIDs[i]
		return l.wholeIDs[i]
	}
	l.ids[shown] = prefix + rng.ID(rng.Stream(0, shown))[len(prefix):]
	l.notes.add(InventedID, number, shown, l.ids[shown])
	return l.ids[shown]
}

// complete fills in what a listing leaves out, so that its nodes can run.
func (l *listingReader) complete(v *nodeView) (*cluster.Listing, error) {
	l.dropHandshakes(v)
	l.giveAddresses(v)
	var owned slot.Set
	for i, e := range v.Nodes {
		if e.Flags.Has(bus.Replica) && (e.Master == "" || !v.seen[e.Master]) {
			l.notes.add(UnknownMaster, v.lines[i], e.Addr(), "")
			v.Nodes[i].Master = ""
		}
		if len(e.Open) > 0 {
			l.notes.once(OneSided, v.lines[i], e.Addr(), "")
		}
		for s := range e.Slots.All() {
			if owned.Has(s) {
				return nil, fmt.Errorf("line %d: slot %d is listed under two nodes, which no one node's listing does", v.lines[i], s)
			}
			owned.Add(s)
		}
	}
	if len(v.Nodes) == 0 {
		return nil, fmt.Errorf("the listing has only handshakes")
	}
	l.noteUnowned(owned)
	return &v.Listing, nil
}

func (l *listingReader) noteUnowned(owned slot.Set) {
	for i := range owned {
		owned[i] = ^owned[i]
	}
	var ranges []string
	for _, r := range owned.Ranges() {
		ranges = append(ranges, r.String())
	}
	if ranges != nil {
		l.notes.add(Unowned, 0, strings.Join(ranges, " "), "")
	}
}

func (l *listingReader) dropHandshakes(v *nodeView) {
	for i, e := range slices.Backward(v.Nodes) {
		if e.Flags.Has(bus.Handshake) {
			l.notes.add(Handshake, v.lines[i], e.Addr(), "")
			v.Nodes, v.lines = slices.Delete(v.Nodes, i, i+1), slices.Delete(v.lines, i, i+1)
			delete(v.seen, e.ID)
		}
	}
}

// addressBook hands out addresses that no other node has.
type addressBook struct {
	taken map[string]bool
	// invented holds the IP that stands for each placeholder, and last is the latest of them.
	invented map[string]string
	last     netip.Addr
}

func (l *listingReader) giveAddresses(v *nodeView) {
	book := addressBook{map[string]bool{}, map[string]string{"": commonIP(v.Nodes)}, netip.MustParseAddr("10.99.0.0")}
	// Real addresses go first, and among them those of healthy nodes: a failed one's may have been reused.
	for _, turn := range []func(*cluster.Entry) bool{
		func(e *cluster.Entry) bool { return validIP(e.IP) && !e.Flags.Has(bus.Failed) },
		func(e *cluster.Entry) bool { return validIP(e.IP) && e.Flags.Has(bus.Failed) },
		func(e *cluster.Entry) bool { return !validIP(e.IP) },
	} {
		var due []int
		for i := range v.Nodes {
			if turn(&v.Nodes[i]) {
				due = append(due, i)
			}
		}
		for _, i := range due {
			l.giveAddress(&v.Nodes[i], v.lines[i], &book)
		}
	}
}

func (l *listingReader) giveAddress(e *cluster.Entry, number int, book *addressBook) {
	if e.Port == 0 && e.TLSPort != 0 {
		e.Port, e.TLSPort = e.TLSPort, 0
		l.notes.once(TLSOnly, number, "", fmt.Sprint(e.Port))
	}
	e.IP = strings.Trim(e.IP, "[]")
	switch shown := e.Addr(); {
	case e.Port == 0 || e.Flags.Has(bus.NoAddr) || e.Flags.Has(bus.Failed) && book.taken[shown]:
		e.Node, e.Flags = bus.Node{ID: e.ID}, e.Flags|bus.NoAddr
		l.notes.add(NoAddress, number, e.ID, "")
	case !validIP(e.IP) || book.taken[shown]:
		book.invent(e)
		l.notes.add(InventedAddress, number, shown, e.Addr())
	}
	book.taken[e.Addr()] = true
}

// invent gives nodes that show the same placeholder the same host, as long as their ports differ.
func (b *addressBook) invent(e *cluster.Entry) {
	shown := e.IP
	for e.IP = b.invented[shown]; e.IP == "" || b.taken[e.Addr()]; e.IP = b.last.String() {
		b.last = b.last.Next()
	}
	b.invented[shown] = e.IP
}

func validIP(ip string) bool {
	_, err := netip.ParseAddr(strings.Trim(ip, "[]"))
	return err == nil
}

// commonIP guesses the IP that a node has not yet learnt of itself: the one that all the others have.
func commonIP(nodes []cluster.Entry) string {
	common := ""
	for _, e := range nodes {
		if e.IP != "" && (common != "" && e.IP != common || !validIP(e.IP)) {
			return ""
		} else if e.IP != "" {
			common = e.IP
		}
	}
	if common == "" {
		return localHost
	}
	return common
}
