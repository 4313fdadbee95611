//go:build !unix

package tcp

import "syscall"

// eagerWriter writes nothing where a socket cannot be written without waiting. All output is queued.
type eagerWriter struct{}

func (*eagerWriter) attach(syscall.RawConn) {}
func (*eagerWriter) write([]byte) int       { return 0 }
