package client

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/slot"
)

// Address is where a server listens.
type Address struct {
	Host string
	Port int
}

// SplitAddress cuts host:port in two, and checks neither. An IPv6 host may have brackets or, as Redis
// writes it, none. Without a colon, all of s is the port.
func SplitAddress(s string) (host, port string) {
	colon := strings.LastIndexByte(s, ':')
	return strings.Trim(s[:max(colon, 0)], "[]"), s[colon+1:]
}

// ParseAddress reads host:port.
func ParseAddress(s string) (Address, bool) {
	host, digits := SplitAddress(s)
	port, err := strconv.ParseUint(digits, 10, 16)
	if digits == s || err != nil {
		return Address{}, false
	}
	return Address{host, int(port)}, true
}

// String writes the address as Redis does, with no brackets.
func (a Address) String() string { return a.Host + ":" + strconv.Itoa(a.Port) }

// Compare orders by host, then port.
func (a Address) Compare(b Address) int {
	return cmp.Or(cmp.Compare(a.Host, b.Host), cmp.Compare(a.Port, b.Port))
}

// Dialable writes the address for Dial, with brackets around an IPv6 host.
func (a Address) Dialable() string {
	if strings.Contains(a.Host, ":") {
		a.Host = "[" + a.Host + "]"
	}
	return a.String()
}

// Redirect is a MOVED or an ASK reply.
type Redirect struct {
	Ask  bool
	Slot slot.Slot
	To   Address
}

// ParseRedirect reads a reply that came from the server at from. A redirect with no host means the same host.
func ParseRedirect(reply resp.Value, from Address) (Redirect, bool) {
	if reply.Kind != resp.Error {
		return Redirect{}, false
	}
	words := strings.Fields(reply.Text)
	if len(words) != 3 || words[0] != "MOVED" && words[0] != "ASK" {
		return Redirect{}, false
	}
	n, err := strconv.ParseUint(words[1], 10, 16)
	to, ok := ParseAddress(words[2])
	if to.Host == "" {
		to.Host = from.Host
	}
	return Redirect{words[0] == "ASK", slot.Slot(n), to}, ok && err == nil && n < slot.Count
}
