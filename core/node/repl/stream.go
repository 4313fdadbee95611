package repl

import (
	"math"
	"strconv"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/trace"
)

// stream is the part of a link that applies the master's commands.
type stream struct {
	// session is nil until the replica has synced.
	session Session
	parser  resp.RequestParser
	// open is the bytes of a transaction so far, and applied its commands for the trace. They count only
	// at EXEC: a link that breaks before then must be asked for the whole transaction again.
	open    []byte
	applied []*trace.Command
	// held says that a pause keeps input waiting.
	held    bool
	wantAck bool
	upSince int64
}

func (l *link) startStream() {
	r := l.r
	l.stream = stream{session: r.node.Attach(l.conn), parser: resp.RequestParser{MaxBulk: math.MaxInt32}, wantAck: true, upSince: r.node.Now().Unix()}
	if r.lastContact != 0 {
		r.downSeconds += r.secondsSince(r.lastContact)
	}
	l.heard, r.lastContact, r.refusal = r.node.Now(), r.node.Now(), ""
}

func (l *link) readStream(data []byte) (used int) {
	if l.held = l.r.node.Paused(); l.held {
		return 0
	}
	args, size, err := l.parser.Parse(data)
	if err != nil {
		l.refuse(err.Error())
	}
	if size == 0 {
		return 0
	}
	if err := l.apply(args); err != "" {
		l.refuse(resp.Quote(command.Excerpt(args[0], 64)) + " gave " + string(err))
		return 0
	}
	l.advance(data[:size])
	return size
}

func (l *link) apply(args [][]byte) command.Error {
	switch {
	case len(args) == 0, command.Equal(args[0], "ping"):
	case command.Equal(args[0], "replconf"):
		l.wantAck = true
	case command.Equal(args[0], "cluster") && len(args) > 2 && command.Equal(args[1], "syncslots") && command.Equal(args[2], "conf"):
		// Redis 8.8 reports on an atomic slot migration. Its keys come as ordinary commands.
	default:
		if l.r.trace.On() {
			l.describe(args)
		}
		return l.session.Apply(args)
	}
	return ""
}

func (l *link) describe(args [][]byte) {
	if described := l.session.Describe(args); described.Write {
		l.applied = append(l.applied, described)
	}
}

// advance counts a command's bytes, and passes them on unchanged, so that offsets agree down a chain.
func (l *link) advance(raw []byte) {
	if open := l.session.InTransaction(); open || l.open != nil {
		if l.open = append(l.open, raw...); open {
			return
		}
		raw, l.open = l.open, nil
	}
	l.r.extend(raw)
	for _, applied := range l.applied {
		l.r.trace.Emit(trace.Event{Kind: trace.Replicated, Peer: l.conn.PeerName(), Command: applied, Position: l.r.at})
	}
	l.applied = l.applied[:0]
}

// refuse stops at a command that cannot be applied. To skip it would leave the replica wrong while its
// offset claimed otherwise, and to continue would meet it again: only a snapshot can lead past it.
func (l *link) refuse(cause string) {
	r := l.r
	r.log.Warning("Replication stopped at offset %d, because the master's %s. Asking for a full resynchronization.", r.at.Offset, cause)
	r.refusal = cause
	r.lose(trace.MasterUnintelligible, cause)
	r.Disown()
}

func (l *link) acknowledge() {
	if !l.wantAck {
		return
	}
	l.wantAck = false
	ack := []string{"REPLCONF", "ACK", strconv.FormatInt(l.r.at.Offset, 10)}
	if fsynced, ok := l.r.node.Durable(); ok {
		ack = append(ack, "FACK", strconv.FormatInt(fsynced, 10))
	}
	l.conn.Send(resp.AppendCommand(nil, ack...))
}
