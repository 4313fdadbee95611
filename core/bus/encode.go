package bus

import (
	"encoding/binary"

	"github.com/slotlab/slotlab/core/slot"
)

// The layout on the wire. Numbers are big-endian, and text is padded with zeros.
const (
	signature = "RCmb"
	version   = 1

	// HeaderSize is the length of the shortest message.
	HeaderSize    = 2256
	idSize        = 40
	ipSize        = 46
	bitmapSize    = slot.Count / 8
	reservedSize  = 30
	gossipSize    = 104
	extensionHead = 8
)

// The bits of the message flags.
const (
	pausedBit = 1 << iota
	forceBit
	// extensionsBit is always set: Redis sends its own extensions only to peers that set it.
	extensionsBit
)

// The extension types that all vendors agree on. Higher ones are skipped, and never sent.
const (
	hostnameExtension = iota
	humanNameExtension
	banExtension
	shardIDExtension
)

// Size returns the length of m on the wire.
func Size(m *Message) int {
	size := HeaderSize
	switch m.Type {
	case Ping, Pong, Meet:
		size += len(m.Gossip) * gossipSize
		m.extensions(func(_ uint16, text string, _ uint64, length int) { size += length })
	case Fail:
		size += idSize
	case Update:
		size += 8 + idSize + bitmapSize
	case Publish, ShardPublish:
		size += 8 + len(m.Channel) + len(m.Payload)
	}
	return size
}

// extensions visits each extension of a heartbeat. Only a ban has a number after its text.
func (m *Message) extensions(visit func(kind uint16, text string, number uint64, length int)) {
	name := func(kind uint16, text string) {
		if text != "" {
			visit(kind, text, 0, extensionHead+(len(text)+1+7)&^7)
		}
	}
	if m.Labels != nil {
		name(hostnameExtension, m.Labels.Hostname)
		name(humanNameExtension, m.Labels.HumanName)
	}
	for _, ban := range m.Bans {
		visit(banExtension, ban.ID, ban.Seconds, extensionHead+idSize+8)
	}
	if m.Labels != nil && m.Labels.ShardID != "" {
		visit(shardIDExtension, m.Labels.ShardID, 0, extensionHead+idSize)
	}
}

// Append appends m as it goes on the wire.
func Append(buf []byte, m *Message) []byte {
	w := writer(buf)
	w.header(m)
	switch m.Type {
	case Ping, Pong, Meet:
		for _, g := range m.Gossip {
			w.gossip(g)
		}
		m.extensions(w.extension)
	case Fail:
		w.text(m.Failed, idSize)
	case Update:
		w.u64(m.Claim.ConfigEpoch)
		w.text(m.Claim.ID, idSize)
		w.bitmap(m.Claim.Slots)
	case Publish, ShardPublish:
		w.u32(uint32(len(m.Channel)))
		w.u32(uint32(len(m.Payload)))
		w = append(append(w, m.Channel...), m.Payload...)
	}
	return w
}

type writer []byte

func (w *writer) header(m *Message) {
	var extensions uint16
	m.extensions(func(uint16, string, uint64, int) { extensions++ })
	w.text(signature, len(signature))
	w.u32(uint32(Size(m)))
	w.u16(version, uint16(m.Sender.Port), uint16(m.Type), uint16(len(m.Gossip)))
	w.u64(m.CurrentEpoch, m.ConfigEpoch, uint64(m.Offset))
	w.text(m.Sender.ID, idSize)
	w.bitmap(m.Slots)
	w.text(m.Master, idSize)
	w.ip(m.Sender.IP)
	w.u16(extensions)
	w.text("", reservedSize)
	w.u16(uint16(m.Sender.TLSPort), uint16(m.Sender.BusPort), uint16(m.Flags))
	*w = append(*w, bit(m.Down, 1), bit(m.Paused, pausedBit)|bit(m.Force, forceBit)|extensionsBit, 0, 0)
}

func (w *writer) gossip(g Gossip) {
	w.text(g.Node.ID, idSize)
	w.u32(g.PingSent)
	w.u32(g.PongReceived)
	w.ip(g.Node.IP)
	w.u16(uint16(g.Node.Port), uint16(g.Node.BusPort), uint16(g.Flags), uint16(g.Node.TLSPort), 0)
}

func (w *writer) extension(kind uint16, text string, number uint64, length int) {
	w.u32(uint32(length))
	w.u16(kind, 0)
	if kind == banExtension {
		w.text(text, idSize)
		w.u64(number)
	} else {
		w.text(text, length-extensionHead)
	}
}

func (w *writer) u16(numbers ...uint16) {
	for _, n := range numbers {
		*w = binary.BigEndian.AppendUint16(*w, n)
	}
}

func (w *writer) u32(n uint32) { *w = binary.BigEndian.AppendUint32(*w, n) }

func (w *writer) u64(numbers ...uint64) {
	for _, n := range numbers {
		*w = binary.BigEndian.AppendUint64(*w, n)
	}
}

func (w *writer) text(s string, size int) {
	*w = append(*w, make([]byte, size)...)
	copy((*w)[len(*w)-size:], s)
}

// ip always ends in a zero, because Redis reads it as a C string.
func (w *writer) ip(s string) { w.text(s[:min(len(s), ipSize-1)], ipSize) }

func (w *writer) bitmap(set *slot.Set) {
	for _, word := range set {
		*w = binary.LittleEndian.AppendUint64(*w, word)
	}
}

func bit(set bool, value byte) byte {
	if set {
		return value
	}
	return 0
}
