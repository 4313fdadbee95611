//go:build !linux

package tcp

import "net"

// wire reads and writes a socket by portable means alone.
type wire struct{ conn net.Conn }

func (w *wire) attach(c net.Conn) { w.conn = c }

// tryWrite takes nothing, since a net.Conn cannot be written without waiting. All output is queued.
func (w *wire) tryWrite([]byte) int { return 0 }

// readAll hands take what arrives, until take returns false or the connection ends.
func (w *wire) readAll(take func([]byte) bool) error {
	for buf := make([]byte, minRead); ; {
		n, err := w.conn.Read(buf)
		if err != nil || !take(buf[:n]) {
			return err
		}
		buf = regrow(buf, n)
	}
}
