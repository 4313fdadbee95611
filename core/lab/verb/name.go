package verb

import (
	"errors"
	"fmt"
	"net/netip"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/view"
)

var localhost = netip.AddrFrom4([4]byte{127, 0, 0, 1})

// errNoNode marks a word that is a good address at which there is no node.
var errNoNode = errors.New("there is no node")

// FindNode finds the node that a user means by a port, a host:port or the start of an ID.
func FindNode(w *view.World, word string) (*view.Node, error) {
	addr, err := ParseAddr(word)
	onlyPort := !strings.Contains(strings.TrimPrefix(word, ":"), ":")
	var found []*view.Node
	for i := range w.Nodes {
		n := &w.Nodes[i]
		if own := Addr(n); own == addr {
			return n, nil
		} else if err == nil && onlyPort && own.Port() == addr.Port() || len(word) >= 6 && strings.HasPrefix(n.ID, word) {
			found = append(found, n)
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return nil, fmt.Errorf("%s could be %s or %s: give the host too", word, found[0].Name, found[1].Name)
	case err != nil:
		return nil, err
	}
	return nil, fmt.Errorf("%w at %s; `lab status` lists the nodes", errNoNode, addr)
}

// ParseAddr reads a port or host:port. An IPv6 address needs no brackets, as in CLUSTER NODES.
func ParseAddr(word string) (netip.AddrPort, error) {
	host, digits := client.SplitAddress(word)
	port, err := strconv.ParseUint(digits, 10, 16)
	ip, ok := parseHost(host)
	if err != nil || port == 0 || !ok {
		return netip.AddrPort{}, fmt.Errorf("%q is not a node: give a port such as 7000, or an IP address and a port", word)
	}
	return netip.AddrPortFrom(ip, uint16(port)), nil
}

func parseHost(word string) (netip.Addr, bool) {
	if word == "" || strings.EqualFold(word, "localhost") {
		return localhost, true
	}
	ip, err := netip.ParseAddr(strings.Trim(word, "[]"))
	return ip, err == nil
}

// Addr returns the address that a node listens on.
func Addr(n *view.Node) netip.AddrPort {
	addr, _ := ParseAddr(n.Name) // a node is named by its address
	return addr
}

// nodesOn names the nodes of one machine.
func nodesOn(w *view.World, ip netip.Addr) (names []string) {
	for i := range w.Nodes {
		if Addr(&w.Nodes[i]).Addr() == ip {
			names = append(names, w.Nodes[i].Name)
		}
	}
	return names
}

// findMembers returns the names that a word stands for: a client, a node, or all nodes of a host.
func findMembers(w *view.World, word string) ([]string, error) {
	for _, c := range w.Clients {
		if c.Name == word {
			return []string{word}, nil
		}
	}
	if ip, ok := parseHost(word); ok && nodesOn(w, ip) != nil {
		return nodesOn(w, ip), nil
	}
	n, err := FindNode(w, word)
	if err == nil {
		return []string{n.Name}, nil
	}
	if _, bad := ParseAddr(word); bad != nil {
		err = fmt.Errorf("there is no node, host, app or terminal called %q", word)
	}
	return nil, err
}
