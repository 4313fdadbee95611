package bus

import (
	"bytes"
	"encoding/binary"
	"reflect"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/slot"
)

func id(digit string) string { return strings.Repeat(digit, idSize) }

func message(t Type, fill func(*Message)) *Message {
	m := &Message{
		Type: t, Sender: &Node{id("a"), "192.0.2.1", 7000, 17000, 7443}, Flags: Replica | Myself, Master: id("b"),
		CurrentEpoch: 9, ConfigEpoch: 7, Offset: 54, Slots: slot.SetOf(slot.Range{First: 9, Last: 9}), Down: true,
	}
	fill(m)
	return m
}

var heartbeat = message(Ping, func(m *Message) {
	m.Gossip = []Gossip{{Node: &Node{id("c"), "2001:db8::1", 7002, 17002, 0}, PingSent: 1, PongReceived: 2, Flags: Master | PFail}}
	m.Labels = &Labels{Hostname: "host.example", HumanName: "exactly8", ShardID: id("d")}
	m.Bans = []Ban{{id("e"), 59}}
	m.Paused = true
})

var samples = []*Message{
	heartbeat,
	message(Meet, func(m *Message) { m.Master, m.Sender.IP = "", "" }),
	message(Fail, func(m *Message) { m.Failed = id("c") }),
	message(Publish, func(m *Message) { m.Channel, m.Payload = "news", "a\x00b" }),
	message(ShardPublish, func(*Message) {}),
	message(VoteRequest, func(m *Message) { m.Force = true }),
	message(Vote, func(*Message) {}),
	message(Update, func(m *Message) { m.Claim = &Claim{id("c"), 8, slot.SetOf(slot.Range{First: 100, Last: 16383})} }),
	message(ManualFailoverStart, func(*Message) {}),
}

func TestRoundTrip(t *testing.T) {
	for _, want := range samples {
		wire := Append(nil, want)
		got, n, err := Decode(append(wire, "RCmb"...))
		if err != nil || n != len(wire) || n != Size(want) || !reflect.DeepEqual(got, want) {
			t.Errorf("%v: got %+v, %d of %d bytes, %v", want.Type, got, n, len(wire), err)
		}
		for _, cut := range []int{0, 7, 13, len(wire) - 1} {
			if m, n, err := Decode(wire[:cut]); m != nil || n != 0 || err != nil {
				t.Errorf("%v cut to %d bytes: got %v, %d, %v", want.Type, cut, m, n, err)
			}
		}
	}
}

func TestLayoutIsRedis(t *testing.T) {
	wire := Append(nil, heartbeat)
	for at, want := range map[int]string{
		0: "RCmb", 8: "\x00\x01\x1b\x58\x00\x00\x00\x01", 23: "\x09", 31: "\x07", 39: "\x36", 40: id("a"),
		80: "\x00\x02", 2128: id("b"), 2168: "192.0.2.1\x00", 2214: "\x00\x04",
		2246: "\x1d\x13\x42\x68\x00\x12\x01\x05\x00\x00",
		2256: id("c") + "\x00\x00\x00\x01\x00\x00\x00\x022001:db8::1\x00", 2256 + 94: "\x1b\x5a\x42\x6a\x00\x05",
		2360: "\x00\x00\x00\x18\x00\x00\x00\x00host.example\x00", 2384: "\x00\x00\x00\x18\x00\x01\x00\x00exactly8\x00",
		2408: "\x00\x00\x00\x38\x00\x02\x00\x00" + id("e"), 2463: "\x3b", 2464: "\x00\x00\x00\x30\x00\x03\x00\x00" + id("d"),
	} {
		if !bytes.HasPrefix(wire[at:], []byte(want)) {
			t.Errorf("at %d: got %q, want %q", at, wire[at:at+len(want)], want)
		}
	}
}

func TestDamagedMessages(t *testing.T) {
	damaged := func(at int, patch string) []byte {
		wire := Append(nil, heartbeat)
		copy(wire[at:], patch)
		return wire
	}
	for name, wire := range map[string][]byte{
		"signature": damaged(0, "GET "), "too short": damaged(4, "\x00\x00\x00\x10"), "too long": damaged(4, "\x01"),
	} {
		if _, _, err := Decode(wire); err != ErrFrame {
			t.Errorf("%s: got %v, want the link closed", name, err)
		}
	}
	for name, wire := range map[string][]byte{
		"version": damaged(9, "\x02"), "type": damaged(13, "\x63"), "gossip count": damaged(14, "\xff"), "sender": damaged(40, " "),
		"extension count": damaged(2215, "\x03"), "extension length": damaged(2360, "\xff"), "padding": damaged(2363, "\x17"),
	} {
		if m, n, err := Decode(wire); m != nil || n != len(wire) || err != nil {
			t.Errorf("%s: got %v, %d, %v, want it skipped", name, m, n, err)
		}
	}
	// What we cannot use is left out, and the rest still counts.
	if m, _, _ := Decode(damaged(2365, "\x04")); m == nil || m.Labels.Hostname != "" || m.Labels.ShardID != id("d") {
		t.Errorf("a vendor's extension: got %+v", m)
	}
	if m, _, _ := Decode(damaged(2370, "\n")); m == nil || m.Labels.Hostname != "" {
		t.Errorf("a hostname that would break nodes.conf: got %+v", m)
	}
	if m, _, _ := Decode(damaged(2250, "\x1c")); m == nil || m.Flags != heartbeat.Flags {
		t.Errorf("a vendor's flags: got %+v", m)
	}
}

func FuzzDecode(f *testing.F) {
	for _, m := range samples {
		f.Add(Append(nil, m))
	}
	f.Fuzz(func(t *testing.T, wire []byte) {
		if len(wire) >= 8 {
			wire = bytes.Clone(wire)
			binary.BigEndian.PutUint32(wire[4:], uint32(len(wire))) // or nearly every input would be unfinished
		}
		m, _, _ := Decode(wire)
		if m == nil {
			return
		}
		once := Append(nil, m)
		if again, _, _ := Decode(once); again == nil || !bytes.Equal(Append(nil, again), once) {
			t.Errorf("%+v does not survive a round trip", m)
		}
	})
}
