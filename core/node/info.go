package node

import "fmt"

// report is the text of INFO.
type report struct{ text []byte }

// line adds one line, such as "role:master".
func (r *report) line(format string, args ...any) {
	r.text = append(fmt.Appendf(r.text, format, args...), '\r', '\n')
}

// bit is a truth as INFO prints it.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (n *Node) logo() string {
	return fmt.Sprintf("slotlab in %s mode, Port: %d, PID: %d", n.mode(), n.cfg.Port, n.host.PID())
}

type stats struct{ commands uint64 }
