//go:build unix

package tcp

import "syscall"

// eagerWriter writes what the kernel takes at once, and never waits.
type eagerWriter struct {
	raw     syscall.RawConn
	attempt func(fd uintptr) bool // made once, so that a write allocates nothing
	data    []byte
	written int
}

func (w *eagerWriter) attach(raw syscall.RawConn) {
	w.raw = raw
	w.attempt = func(fd uintptr) bool {
		w.written, _ = syscall.Write(int(fd), w.data) // the write that waits will meet any error again
		return true
	}
}

func (w *eagerWriter) write(data []byte) int {
	w.data, w.written = data, 0
	_ = w.raw.Write(w.attempt)
	w.data = nil
	return max(w.written, 0)
}
