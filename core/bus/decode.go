package bus

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/slotlab/slotlab/core/slot"
)

// The longest messages that are accepted: a publish of the longest string that a client may send by
// default, on a channel as long, and any other, which is at most gossip about every possible node.
const (
	MaxPublishSize = HeaderSize + 8 + 1<<30
	MaxSize        = 4 << 20
)

// ErrFrame says that a stream is not the cluster bus. The link cannot be used after it.
var ErrFrame = errors.New("bad message length or signature on the cluster bus")

// Decode reads the message at the front of buf and returns its length. A length of zero means that it
// is unfinished. A length without a message is one to skip, as Redis does: of an unknown type or
// version, or not as long as its type implies. The message shares nothing with buf.
func Decode(buf []byte) (m *Message, n int, err error) {
	if len(buf) < 8 {
		return nil, 0, nil
	}
	size := binary.BigEndian.Uint32(buf[4:])
	if string(buf[:4]) != signature || size < HeaderSize || size > sizeLimit(buf) {
		return nil, 0, ErrFrame
	}
	if n = int(size); len(buf) < n {
		return nil, 0, nil
	}
	r := reader{rest: buf[8:n]}
	if m = r.message(); r.bad || len(r.rest) > 0 {
		return nil, n, nil
	}
	return m, n, nil
}

func sizeLimit(buf []byte) uint32 {
	const typeAt = 12
	if len(buf) >= typeAt+2 {
		if t := Type(binary.BigEndian.Uint16(buf[typeAt:])); t != Publish && t != ShardPublish && t != Module {
			return MaxSize
		}
	}
	return MaxPublishSize
}

// reader takes fields off a message. Once it has run short it is bad, and gives zeros.
type reader struct {
	rest []byte
	bad  bool
}

func (r *reader) message() *Message {
	m := &Message{Sender: new(Node)}
	gossip, extensions := r.header(m)
	switch m.Type {
	case Ping, Pong, Meet:
		r.heartbeat(m, gossip, extensions)
	case Fail:
		m.Failed = r.id()
	case Update:
		m.Claim = &Claim{ConfigEpoch: r.number(8), ID: r.id(), Slots: r.bitmap()}
	case Publish, ShardPublish:
		channel, payload := r.number(4), r.number(4)
		m.Channel, m.Payload = string(r.take(channel)), string(r.take(payload))
	case VoteRequest, Vote, ManualFailoverStart:
	default:
		r.bad = true
	}
	return m
}

func (r *reader) header(m *Message) (gossip, extensions int) {
	r.bad = r.u16() != version
	m.Sender.Port, m.Type, gossip = r.u16(), Type(r.u16()), r.u16()
	m.CurrentEpoch, m.ConfigEpoch, m.Offset = r.number(8), r.number(8), int64(r.number(8))
	m.Sender.ID, m.Slots = r.id(), r.bitmap()
	m.Master, m.Sender.IP, extensions = r.word(idSize), r.word(ipSize), r.u16()
	r.take(reservedSize)
	m.Sender.TLSPort, m.Sender.BusPort, m.Flags = r.u16(), r.u16(), r.flags()
	m.Down = r.number(1) != 0
	bits := r.number(1)
	r.take(2)
	m.Paused, m.Force = bits&pausedBit != 0, bits&forceBit != 0
	if bits&extensionsBit == 0 {
		extensions = 0
	}
	return gossip, extensions
}

func (r *reader) heartbeat(m *Message, gossip, extensions int) {
	for ; gossip > 0 && !r.bad; gossip-- {
		if g := r.gossip(); ValidID(g.Node.ID) {
			m.Gossip = append(m.Gossip, g)
		}
	}
	var labels Labels
	for ; extensions > 0 && !r.bad; extensions-- {
		r.extension(m, &labels)
	}
	if labels != (Labels{}) {
		m.Labels = &labels
	}
}

func (r *reader) gossip() Gossip {
	g := Gossip{Node: &Node{ID: r.word(idSize)}, PingSent: uint32(r.number(4)), PongReceived: uint32(r.number(4))}
	g.Node.IP, g.Node.Port, g.Node.BusPort = r.word(ipSize), r.u16(), r.u16()
	g.Flags, g.Node.TLSPort = r.flags(), r.u16()
	r.take(2)
	return g
}

func (r *reader) extension(m *Message, labels *Labels) {
	length, kind, _ := r.number(4), r.u16(), r.u16()
	if length < extensionHead || length%8 != 0 {
		r.bad = true
		return
	}
	size := length - extensionHead
	data := reader{rest: r.take(size)}
	switch kind {
	case hostnameExtension:
		labels.Hostname = data.word(size)
	case humanNameExtension:
		labels.HumanName = data.word(size)
	case banExtension:
		m.Bans = append(m.Bans, Ban{data.id(), data.number(8)})
	case shardIDExtension:
		labels.ShardID = data.id()
	}
	r.bad = r.bad || data.bad
}

func (r *reader) take(n uint64) []byte {
	if n > uint64(len(r.rest)) {
		r.bad = true
		return nil
	}
	field := r.rest[:n]
	r.rest = r.rest[n:]
	return field
}

func (r *reader) number(size uint64) (n uint64) {
	for _, b := range r.take(size) {
		n = n<<8 | uint64(b)
	}
	return n
}

func (r *reader) u16() int { return int(r.number(2)) }

func (r *reader) flags() Flags { return Flags(r.u16()) & knownFlags }

func (r *reader) word(size uint64) string {
	text, _, _ := bytes.Cut(r.take(size), []byte{0})
	return Word(string(text))
}

func (r *reader) id() string {
	id := string(r.take(idSize))
	r.bad = r.bad || !ValidID(id)
	return id
}

func (r *reader) bitmap() *slot.Set {
	set, field := new(slot.Set), r.take(bitmapSize)
	for i := range len(field) / 8 {
		set[i] = binary.LittleEndian.Uint64(field[8*i:])
	}
	return set
}
