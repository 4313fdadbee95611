package tcp

import (
	"errors"
	"io"
	"net"
	"os"
	"syscall"
	"time"
	"unsafe"
)

// A connection that has had busyReads reads is busy. It stays so while it has that many in a busyPeriod.
const (
	busyReads  = 16
	busyPeriod = 100 * time.Millisecond
)

// wire reads and writes a socket with one system call for each. Unpipelined requests cost little else.
type wire struct {
	conn    net.Conn
	raw     syscall.RawConn
	attempt func(fd uintptr) bool // made once, so that a write allocates nothing
	data    []byte
	written int
}

func (w *wire) attach(c net.Conn) {
	w.conn = c
	w.raw, _ = c.(syscall.Conn).SyscallConn() // it fails only for a nil connection
	w.attempt = func(fd uintptr) bool {
		w.written, _ = transfer(syscall.SYS_WRITE, fd, w.data) // the write that waits will meet any error again
		return true
	}
}

// tryWrite writes what the kernel takes at once.
func (w *wire) tryWrite(data []byte) int {
	w.data, w.written = data, 0
	_ = w.raw.Write(w.attempt)
	w.data = nil
	return w.written
}

// readAll hands take what arrives, until take returns false or the connection ends.
//
// Go reads until the kernel says that nothing is left, which is one more system call for each request.
// On a busy connection a short read is taken as proof enough. That misses a close that came with the
// data, so a deadline makes it look again soon.
func (w *wire) readAll(take func([]byte) bool) (end error) {
	buf, reads, busy := make([]byte, minRead), 0, false
	read := func(fd uintptr) (done bool) {
		for busy || reads < busyReads {
			n, errno := transfer(syscall.SYS_READ, fd, buf)
			switch {
			case errno == syscall.EAGAIN:
				return false
			case errno != 0:
				end = errno
			case n == 0 || !take(buf[:n]):
				end = io.EOF
			}
			if reads++; end != nil || busy && n < len(buf) {
				return end != nil
			}
			buf = regrow(buf, n)
		}
		return true
	}
	for end == nil {
		if err := w.raw.Read(read); err != nil && !errors.Is(err, os.ErrDeadlineExceeded) {
			return err
		}
		var deadline time.Time
		if busy, reads = reads >= busyReads, 0; busy {
			deadline = time.Now().Add(busyPeriod)
		}
		_ = w.conn.SetReadDeadline(deadline)
	}
	return end
}

// transfer does not tell Go's scheduler of the call, as it cannot block. Told, the scheduler would often
// wake another thread to stand in.
func transfer(call, fd uintptr, buf []byte) (int, syscall.Errno) {
	for {
		n, _, errno := syscall.RawSyscall(call, fd, uintptr(unsafe.Pointer(unsafe.SliceData(buf))), uintptr(len(buf)))
		if errno != syscall.EINTR {
			return max(int(n), 0), errno
		}
	}
}
