package tcp

import (
	"io"
	"net"
	"net/netip"
	"time"
)

const (
	// A read buffer starts small, for the sake of thousands of idle clients, and doubles when filled.
	minRead, maxRead = 1 << 10, 256 << 10
	// chunk is the least that a piece of queued output holds.
	chunk = 16 << 10
	// linger is how long a closed connection may take to send what is queued.
	linger = 30 * time.Second
)

// socket is one TCP connection. All but its two goroutines' waiting happens under the process's lock.
type socket struct {
	process *Process
	input   input
	conn    net.Conn // nil while dialling
	wire    wire
	// peer is the other side's name on the Network, once it has sent something. It is the reader's.
	peer string
	// replication marks a replica's link to its master.
	replication bool

	// queue is the output that the kernel would not take, and queued its size with what is being written.
	queue    net.Buffers
	queued   int
	flushing bool
	closed   bool
}

// input is a host.Handler of either payload, fed with bytes.
type input interface {
	Opened()
	Drained()
	Closed(error)
	feed(data []byte) error
}

// serve announces the open connection and reads until it ends.
func (s *socket) serve(c net.Conn, announce func(*socket)) {
	s.process.step(func() {
		if !s.closed {
			s.conn, s.process.sockets[s] = c, struct{}{}
			s.wire.attach(c)
			announce(s)
			s.startFlush()
		}
	})
	if s.conn == nil {
		s.process.spec.Network.closed(c)
		_ = c.Close()
		return
	}
	var data []byte
	open := true
	deliver := func() {
		if !s.closed {
			if err := s.input.feed(data); err != nil {
				s.fail(err)
			}
		}
		open = !s.closed
	}
	err := s.wire.readAll(func(received []byte) bool {
		s.process.spec.Network.hold(s)
		data, open = received, false
		s.process.step(deliver)
		return open
	})
	s.process.spec.Network.hold(s)
	s.finish(plain(err))
}

// finish tells the node that the input has ended. A client that has only closed its sending side is
// first given its replies: while they are unread, the node holds the rest of its commands back.
func (s *socket) finish(err error) {
	for {
		waiting := false
		s.process.step(func() {
			if waiting = err == io.EOF && s.flushing && !s.closed; !waiting {
				s.fail(err)
			}
		})
		if !waiting {
			return
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// regrow returns a larger read buffer if the last read filled this one.
func regrow(buf []byte, read int) []byte {
	if read == len(buf) && read < maxRead {
		return make([]byte, 2*read)
	}
	return buf
}

func (s *socket) send(data []byte) {
	if s.closed {
		return
	}
	if s.conn != nil && s.queued == 0 {
		data = data[s.wire.tryWrite(data):]
	}
	if len(data) == 0 {
		return
	}
	last := len(s.queue) - 1
	if last < 0 || cap(s.queue[last])-len(s.queue[last]) < len(data) {
		s.queue, last = append(s.queue, make([]byte, 0, max(chunk, len(data)))), last+1
	}
	s.queue[last] = append(s.queue[last], data...)
	s.queued += len(data)
	s.startFlush()
}

func (s *socket) startFlush() {
	if s.conn != nil && s.queued > 0 && !s.flushing {
		s.flushing = true
		go s.flush()
	}
}

// flush writes the queue to a slow reader, waiting outside the lock.
func (s *socket) flush() {
	var batch net.Buffers
	var written int64
	var err error
	for {
		batch = nil
		s.process.step(func() { batch = s.nextBatch(int(written), err) })
		if batch == nil {
			return
		}
		written, err = batch.WriteTo(s.conn)
	}
}

func (s *socket) nextBatch(written int, err error) net.Buffers {
	s.queued -= written
	switch {
	case err != nil:
		s.fail(plain(err))
		s.Abort()
	case len(s.queue) > 0:
		batch := s.queue[:min(len(s.queue), 64):min(len(s.queue), 64)]
		s.queue = s.queue[len(batch):]
		return batch
	case s.closed:
		s.Abort()
	default:
		s.flushing = false
		s.input.Drained()
	}
	return nil
}

// fail tells the node that the connection has ended.
func (s *socket) fail(err error) {
	if !s.closed {
		s.Close()
		s.input.Closed(err)
	}
}

func (s *socket) Queued() int { return s.queued }

func (s *socket) Close() {
	if !s.flushing {
		s.Abort()
		return
	}
	s.closed = true
	_ = s.conn.SetWriteDeadline(time.Now().Add(linger))
}

func (s *socket) Abort() {
	s.closed, s.queue = true, nil
	if s.conn != nil {
		delete(s.process.sockets, s)
		s.process.spec.Network.closed(s.conn)
		go s.conn.Close() // Close waits for the reader, which may be this goroutine, or wait for the lock
	}
}

func (s *socket) Local() netip.AddrPort  { return addrPort(s.conn.LocalAddr()) }
func (s *socket) Remote() netip.AddrPort { return addrPort(s.conn.RemoteAddr()) }
func (s *socket) PeerName() string       { return s.process.spec.Network.peerName(s.conn) }

func addrPort(addr net.Addr) netip.AddrPort {
	ap := addr.(*net.TCPAddr).AddrPort()
	return netip.AddrPortFrom(ap.Addr().Unmap(), ap.Port())
}
