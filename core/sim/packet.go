package sim

import (
	"hash/crc32"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/trace"
)

type packet struct {
	kind  packetKind
	size  int32
	at    clock.Time
	cause trace.ID
	// Data is bytes or a message.
	bytes   []byte
	message *bus.Message
	err     error
	next    *packet
}

type packetKind uint8

const (
	syn packetKind = iota
	accept
	opened
	data
	drained
	fin
)

// So many packets that have been delivered are kept for the next, with buffers of up to this size.
const (
	maxSpare      = 1024
	maxSpareBytes = 512
)

func (s *Sim) packet(kind packetKind) *packet {
	last := len(s.spare) - 1
	if last < 0 {
		return &packet{kind: kind}
	}
	p := s.spare[last]
	s.spare, p.kind = s.spare[:last], kind
	return p
}

func (s *Sim) finPacket(err error) *packet {
	p := s.packet(fin)
	p.err = err
	return p
}

func (s *Sim) recycle(p *packet) {
	if len(s.spare) < maxSpare && cap(p.bytes) <= maxSpareBytes {
		p.size, p.bytes, p.message, p.err, p.next = 0, p.bytes[:0], nil, nil, nil
		s.spare = append(s.spare, p)
	}
}

// fingerprint is what a data packet adds to the run's digest.
func (p *packet) fingerprint() uint64 {
	if m := p.message; m != nil {
		return uint64(m.Type) ^ m.CurrentEpoch<<8 ^ m.ConfigEpoch<<24 ^ uint64(p.size)<<40
	}
	return uint64(crc32.ChecksumIEEE(p.bytes))
}
