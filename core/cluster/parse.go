package cluster

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/textfile"
)

// MaxNodes is the most nodes that a listing or a node's table holds: one for each slot.
const MaxNodes = slot.Count

// ParseListing reads CLUSTER NODES or nodes.conf as Redis 3 to 8 and Valkey write them. It allows
// blank lines and padding. An error names the line.
func ParseListing(text string) (*Listing, error) {
	l, seen, number := new(Listing), map[string]bool{}, 0
	for line := range strings.Lines(textfile.Clean(text)) {
		number++
		if err := l.parseLine(line, seen); err != nil {
			if !textfile.Valid(line) {
				err = textfile.ErrNotUTF8
			}
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
	}
	return l, nil
}

func (l *Listing) parseLine(line string, seen map[string]bool) error {
	fields := strings.Fields(line)
	switch {
	case len(fields) == 0:
		return nil
	case fields[0] == "vars":
		return l.parseVars(fields[1:])
	case len(l.Nodes) == MaxNodes:
		return fmt.Errorf("more than %d nodes", MaxNodes)
	case seen[fields[0]]:
		return fmt.Errorf("node %s is listed twice", fields[0])
	}
	e, err := ParseEntry(line)
	l.Nodes, seen[e.ID] = append(l.Nodes, e), true
	return err
}

func (l *Listing) parseVars(fields []string) (err error) {
	for ; len(fields) >= 2 && err == nil; fields = fields[2:] {
		switch fields[0] {
		case "currentEpoch":
			l.CurrentEpoch, err = parseNumber("currentEpoch", fields[1], math.MaxUint64)
		case "lastVoteEpoch":
			l.LastVoteEpoch, err = parseNumber("lastVoteEpoch", fields[1], math.MaxUint64)
		}
	}
	if err == nil && len(fields) == 1 {
		return fmt.Errorf("%.60q has no value", fields[0])
	}
	return err
}

// ParseEntry reads one node's line: id address flags master ping pong epoch link slot...
func ParseEntry(line string) (Entry, error) {
	fields := strings.Fields(line)
	if len(fields) < 8 {
		return Entry{}, fmt.Errorf("a node's line has at least 8 fields, and this has %d", len(fields))
	}
	e := Entry{Slots: noSlots}
	steps := []func(string) error{
		func(s string) error { e.ID = s; return checkID(s) },
		e.parseAddress,
		e.parseFlags,
		e.parseMaster,
		func(s string) (err error) { e.PingSent, err = parseTime(s); return err },
		func(s string) (err error) { e.PongReceived, err = parseTime(s); return err },
		func(s string) (err error) { e.ConfigEpoch, err = parseNumber("epoch", s, math.MaxUint64); return err },
		e.parseLink,
		e.parseSlots,
	}
	for i, field := range fields {
		if err := steps[min(i, len(steps)-1)](field); err != nil {
			return Entry{}, err
		}
	}
	return e, nil
}

// parseAddress reads ip:port[@bus][,hostname[,key=value]...].
func (e *Entry) parseAddress(s string) error {
	parts := strings.Split(s, ",")
	addr, busPort, hasBus := strings.Cut(parts[0], "@")
	colon := strings.LastIndexByte(addr, ':')
	if colon < 0 {
		return fmt.Errorf("the address %.60q has no port", addr)
	}
	e.IP = addr[:colon]
	err := parsePort(&e.Port, addr[colon+1:])
	if hasBus {
		err = errors.Join(err, parsePort(&e.BusPort, busPort))
	} else if e.Port > 0 && e.Port+bus.PortOffset <= math.MaxUint16 {
		e.BusPort = e.Port + bus.PortOffset
	}
	if len(parts) > 1 {
		e.Hostname = parts[1]
	}
	for i := 2; i < len(parts) && err == nil; i++ {
		err = e.parseField(parts[i])
	}
	return err
}

// parseField ignores keys that it does not know, so that a later release's file still loads.
func (e *Entry) parseField(s string) error {
	switch key, value, ok := strings.Cut(s, "="); {
	case !ok:
		return fmt.Errorf("%.60q is not key=value", s)
	case key == "tls-port":
		return parsePort(&e.TLSPort, value)
	case key == "tcp-port":
		e.TLSPort = e.Port
		return parsePort(&e.Port, value)
	case key == "nodename":
		e.HumanName = value
	case key == "shard-id":
		e.ShardID = value
		return checkID(value)
	}
	return nil
}

func (e *Entry) parseFlags(s string) error {
	for name := range strings.SplitSeq(s, ",") {
		flag, ok := bus.ParseFlag(name)
		if !ok {
			return fmt.Errorf("unknown flag %.60q", name)
		}
		e.Flags |= flag
	}
	return nil
}

func (e *Entry) parseMaster(s string) error {
	if s == "-" {
		return nil
	}
	e.Master = s
	return checkID(s)
}

func (e *Entry) parseLink(s string) error {
	if e.Connected = s == "connected"; !e.Connected && s != "disconnected" {
		return fmt.Errorf("the link state %.60q is neither connected nor disconnected", s)
	}
	return nil
}

func (e *Entry) parseSlots(s string) error {
	if s[0] == '[' {
		return e.parseOpen(s)
	}
	from, to, isRange := strings.Cut(s, "-")
	if !isRange {
		to = from
	}
	first, err1 := parseNumber("slot", from, slot.Count-1)
	last, err2 := parseNumber("slot", to, slot.Count-1)
	if err1 != nil || err2 != nil || first > last {
		return fmt.Errorf("%.60q is not a slot or a range of slots", s)
	}
	if e.Slots == noSlots {
		e.Slots = new(slot.Set)
	}
	for n := first; n <= last; n++ {
		if e.Slots.Has(slot.Slot(n)) {
			return fmt.Errorf("slot %d is listed twice", n)
		}
		e.Slots.Add(slot.Slot(n))
	}
	return nil
}

func (e *Entry) parseOpen(s string) error {
	marker, closed := strings.CutSuffix(s[1:], "]")
	digits, peer, importing := strings.Cut(marker, importingArrow)
	if !importing {
		digits, peer, _ = strings.Cut(marker, migratingArrow)
	}
	n, err := parseNumber("slot", digits, slot.Count-1)
	if !closed || err != nil || !bus.ValidID(peer) {
		return fmt.Errorf("%.60q is not the marker of an open slot", s)
	}
	e.Open = append(e.Open, OpenSlot{slot.Slot(n), importing, peer})
	return nil
}

func checkID(s string) error {
	if !bus.ValidID(s) {
		return fmt.Errorf("%.60q is not an ID of 40 hexadecimal digits", s)
	}
	return nil
}

func parseTime(s string) (clock.Time, error) {
	ms, err := parseNumber("time", s, math.MaxInt64/1000)
	return clock.FromMilli(int64(ms)), err
}

func parsePort(port *int, s string) error {
	n, err := parseNumber("port", s, math.MaxUint16)
	*port = int(n)
	return err
}

func parseNumber(what, s string, most uint64) (uint64, error) {
	n, err := strconv.ParseUint(s, 10, 64)
	if err != nil || n > most {
		return 0, fmt.Errorf("%.60q is not a valid %s", s, what)
	}
	return n, nil
}
