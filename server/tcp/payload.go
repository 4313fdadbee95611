package tcp

import (
	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/host"
)

type byteConn struct{ *socket }

func (c byteConn) Send(data []byte) { c.send(data) }

type byteInput struct{ host.Handler[[]byte] }

func (in byteInput) feed(data []byte) error {
	in.Received(data)
	return nil
}

type busConn struct{ *socket }

func (c busConn) Send(m *bus.Message) { c.send(bus.Append(make([]byte, 0, bus.Size(m)), m)) }

// busInput cuts the stream into messages.
type busInput struct {
	host.Handler[*bus.Message]
	socket  *socket
	partial []byte
}

func (in *busInput) feed(data []byte) error {
	if len(in.partial) > 0 {
		in.partial = append(in.partial, data...)
		data = in.partial
	}
	for rest := data; !in.socket.closed; {
		m, n, err := bus.Decode(rest)
		if err != nil {
			return err
		}
		if n == 0 {
			if len(rest) != len(in.partial) || len(rest) != len(data) {
				in.partial = append([]byte(nil), rest...)
			}
			break
		}
		if rest = rest[n:]; m != nil {
			in.Received(m)
		}
	}
	return nil
}
