package verb

import (
	"fmt"
	"io"
	"net/netip"
	"strings"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/cluster"
	"github.com/slotlab/slotlab/core/order"
	"github.com/slotlab/slotlab/core/paste"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/view"
)

// maxListing is all that the reader of listings takes.
const maxListing = paste.MaxBytes

func importListing(c *Call) error {
	flags := c.formFlags()
	files, err := c.Parse(0, 1)
	if err != nil {
		return err
	}
	text, err := c.readListing(files)
	if err != nil {
		return err
	}
	listing, notes, err := paste.ReadListing(string(text))
	if err != nil {
		return err
	}
	if len(listing.Nodes) > MaxNodes {
		return fmt.Errorf("a cluster may have %d nodes at most", MaxNodes)
	}
	order.Stable(listing.Nodes, func(a, b cluster.Entry) int { return place(a) - place(b) })
	plan := &Plan{Listing: listing, Settings: []view.Setting{timeoutSetting(flags.nodeTimeout)}}
	for _, e := range listing.Nodes {
		var addr netip.AddrPort // stays invalid for an entry that is only a name in the others' tables
		if ip, err := netip.ParseAddr(e.IP); err == nil && e.Port != 0 && e.Flags&(bus.Handshake|bus.NoAddr) == 0 {
			addr = netip.AddrPortFrom(ip, uint16(e.Port))
		}
		plan.Addrs = append(plan.Addrs, addr)
	}
	for _, note := range notes {
		c.Printf("%s\n", note)
	}
	return c.form(plan, flags)
}

// place orders nodes as `lab up` does, since a listing has no order: masters by their slots, then the rest.
func place(e cluster.Entry) int {
	if ranges := e.Slots.Ranges(); len(ranges) > 0 {
		return int(ranges[0].First)
	}
	return slot.Count
}

func (c *Call) readListing(files []string) ([]byte, error) {
	if len(files) > 0 && files[0] != "-" {
		text, err := c.ReadFile(files[0])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", files[0], err)
		}
		return text, nil
	}
	if c.Terminal != nil {
		return c.askForListing()
	}
	text, err := io.ReadAll(io.LimitReader(c.Stdin, maxListing+1))
	if len(text) > maxListing {
		return nil, fmt.Errorf("a listing may be %d MB at most", maxListing>>20)
	}
	return text, err
}

// askForListing reads up to an empty line: a phone has no Ctrl-D.
func (c *Call) askForListing() (text []byte, err error) {
	c.Printf("Paste the output of CLUSTER NODES, or a nodes.conf. End with an empty line.\n")
	for len(text) <= maxListing {
		line, err := c.Terminal.Ask("> ")
		if err != nil || strings.TrimSpace(line) == "" && len(text) > 0 {
			return text, nil
		}
		text = append(append(text, line...), '\n')
	}
	return nil, fmt.Errorf("a listing may be %d MB at most", maxListing>>20)
}
